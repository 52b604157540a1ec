//! Compiles the kernels to SPIR-V with strict floats, and translates the shared GLSL to Rust.

#[path = "build/compile.rs"]
mod compile;
#[path = "build/declarations.rs"]
mod declarations;
#[path = "build/kernels.rs"]
mod kernels;
#[path = "build/module.rs"]
mod module;
#[path = "build/repair.rs"]
mod repair;
#[path = "build/strict.rs"]
mod strict;
#[path = "build/translate/mod.rs"]
mod translate;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// The GLSL that Rust needs as well.
const SHARED: [&str; 4] = ["physics/all.glsl", "interface.glsl", "known_answer.glsl", "control_flow.glsl"];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    if env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimized");
    }

    let out = PathBuf::from(env::var_os("OUT_DIR").context("OUT_DIR is not set")?);
    let compiler = compile::Compiler::new(Path::new("shaders"))?;
    let includes: String = SHARED.iter().map(|file| format!("#include \"{file}\"\n")).collect();
    fs::write(out.join("physics.rs"), translate::to_rust(&compiler, &includes)?)?;
    fs::write(out.join("kernels.rs"), kernels::build_all(&compiler, &out)?)?;
    Ok(())
}
