//! The build step of `vulkan-physics`. Its API serves that crate's build scripts, and is not stable.
//!
//! The first half turns a folder of GLSL into SPIR-V modules. With the feature `compile-shaders` it runs
//! shaderc, and otherwise it unpacks the folder's committed archive. The second half is the same either
//! way: it translates the shared GLSL to Rust, and describes the kernels.

mod archive;
#[cfg(feature = "compile-shaders")]
mod compile;
mod declarations;
mod kernels;
mod sources;
mod spirv;
mod tables;
mod translate;
mod word_types;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use declarations::Declarations;
pub use sources::Sources;

/// SPIR-V modules, by the path of their source.
type Modules = BTreeMap<String, Vec<u32>>;

/// Writes the engine's kernels and its generated Rust to `OUT_DIR`. Call it from a build script.
pub fn build_engine(folder: &Path) -> Result<()> {
    let (sources, out) = (Sources::engine(folder)?, out_dir()?);
    let mut modules = load_modules(&sources)?;
    let shared = modules.remove(sources::SHARED).context("the shared GLSL has no module")?;
    let declarations = Declarations::of(&sources)?;
    fs::write(out.join("physics.rs"), translate::to_rust(&spirv::parse(&shared)?, &declarations)?)?;
    fs::write(out.join("tables.rs"), tables::to_rust(&declarations)?)?;
    fs::write(out.join("kernels.rs"), kernels::to_rust(&modules, &sources, &declarations)?)?;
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
    let sources = Sources::shared_text(glsl);
    let modules = compile::all(&sources)?;
    translate::to_rust(&spirv::parse(&modules[sources::SHARED])?, &Declarations::of(&sources)?)
}

/// Compiles each file of shared GLSL on its own, which fails for one that does not include what it uses.
#[cfg(feature = "compile-shaders")]
pub fn check_includes(sources: &Sources) -> Result<()> {
    compile::each_shared_file(sources)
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
