//! Renews or checks the committed archives of SPIR-V.

use std::path::Path;

use anyhow::{Result, bail};
use vulkan_physics_codegen::{Sources, check_archive, renew_archive};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (renews, engine, renderers) = match &arguments[..] {
        [verb, engine, renderers @ ..] if verb == "renew" || verb == "check" => {
            (verb == "renew", Path::new(engine), renderers)
        }
        _ => bail!("usage: shader-archive renew|check ENGINE_SHADERS [RENDERER_SHADERS]..."),
    };
    let mut all = vec![Sources::engine(engine)?];
    for folder in renderers {
        all.push(Sources::renderer(Path::new(folder), &engine.join("include"))?);
    }
    for sources in &all {
        match check_archive(sources) {
            Err(_) if renews => renew_archive(sources)?,
            checked => checked?,
        }
    }
    Ok(())
}
