//! The build step of `vulkan-physics`. Its API serves that crate's build scripts, and is not stable.
//!
//! The first half turns a folder of GLSL into SPIR-V modules. With the feature `compile-shaders` it runs
//! shaderc, and otherwise it unpacks the folder's committed archive. The second half is the same either
//! way: it translates the shared GLSL to Rust, and describes the kernels.

mod archive;
#[cfg(feature = "compile-shaders")]
mod compile;
mod kernels;
mod sources;
mod spirv;
mod translate;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

pub use sources::Sources;

/// SPIR-V modules, by the path of their source.
type Modules = BTreeMap<String, Vec<u32>>;

/// Writes the engine's kernels and its generated Rust to `OUT_DIR`. Call it from a build script.
pub fn build_engine(folder: &Path) -> Result<()> {
    let (sources, out) = (Sources::engine(folder)?, out_dir()?);
    let mut modules = load_modules(&sources)?;
    let shared = modules.remove(sources::SHARED).context("the shared GLSL has no module")?;
    fs::write(out.join("physics.rs"), translate::to_rust(&spirv::parse(&shared)?)?)?;
    fs::write(out.join("kernels.rs"), kernels::to_rust(&modules)?)?;
    write_modules(&modules, &out)
}

/// Writes each `.vert`, `.frag` and `.comp` file of a renderer to `OUT_DIR`, as its file name and `.spv`.
/// They may include each other, and the files in `include`. Call it from a build script.
pub fn build_renderer(folder: &Path, include: &Path) -> Result<()> {
    write_modules(&load_modules(&Sources::renderer(folder, include)?)?, &out_dir()?)
}

/// Fails unless the folder's archive was made from its sources as they are now.
pub fn check_archive(sources: &Sources) -> Result<()> {
    archive::read(sources).map(drop)
}

/// Compiles a folder, and replaces its archive.
#[cfg(feature = "compile-shaders")]
pub fn renew_archive(sources: &Sources) -> Result<()> {
    archive::write(sources, &compile::all(sources)?)
}

/// Translates one file of shared GLSL to Rust.
#[cfg(feature = "compile-shaders")]
pub fn translate(glsl: &str) -> Result<String> {
    let modules = compile::all(&Sources::shared_text(glsl))?;
    translate::to_rust(&spirv::parse(&modules[sources::SHARED])?)
}

fn load_modules(sources: &Sources) -> Result<Modules> {
    for folder in &sources.folders {
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    #[cfg(feature = "compile-shaders")]
    return compile::all(sources);
    #[cfg(not(feature = "compile-shaders"))]
    archive::read(sources)
}

fn write_modules(modules: &Modules, out: &Path) -> Result<()> {
    for (path, words) in modules {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        fs::write(out.join(format!("{}.spv", sources::file_name(path))), bytes)?;
    }
    Ok(())
}

fn out_dir() -> Result<PathBuf> {
    env::var_os("OUT_DIR").map(PathBuf::from).context("OUT_DIR is not set")
}
