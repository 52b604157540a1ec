//! From GLSL to the SPIR-V that an archive holds.

mod bindings;
mod glsl;
mod lend;
mod probe;
mod races;
mod repair;
mod strip;

use anyhow::{Context, Result};
use rspirv::binary::Assemble;
use rspirv::dr::Module;

use crate::sources::SHARED;
use crate::spirv::{Index, strict};
use crate::{Modules, Sources, kernels};
use glsl::Compiler;

pub fn all(sources: &Sources) -> Result<Modules> {
    let compiler = Compiler::new(sources)?;
    let is_engine = sources.files.contains_key(SHARED);
    let mut modules = Modules::new();
    for (path, text) in &sources.files {
        let module = match path.as_str() {
            SHARED => shared(&compiler, text)?,
            _ if path.ends_with(".glsl") => continue,
            _ if is_engine => kernel(compiler.compile(path, text)?, text).with_context(|| format!("in {path}"))?,
            _ => strip::sources_and_lines(compiler.compile(path, text)?),
        };
        modules.insert(path.clone(), module.assemble());
    }
    Ok(modules)
}

pub fn each_shared_file(sources: &Sources) -> Result<()> {
    let compiler = Compiler::new(sources)?;
    for path in sources.files.keys().filter(|path| path.starts_with("shared/")) {
        compiler.compile("alone.comp", &format!("#include \"{path}\"\nvoid main() {{}}\n"))?;
    }
    Ok(())
}

/// The module that is translated to Rust. It keeps its line numbers, for the translator's errors.
fn shared(compiler: &Compiler, text: &str) -> Result<Module> {
    let module = compiler.compile(SHARED, &probe::using_everything(text, &compiler.preprocess(text)?)?)?;
    strict::check(&Index::new(&module))?;
    Ok(strip::sources(module))
}

fn kernel(mut module: Module, text: &str) -> Result<Module> {
    let index = Index::new(&module);
    strict::check(&index)?;
    bindings::check_layouts(&index)?;
    races::check(&index, text)?;
    repair::convert_stored_structs(&mut module);
    if !kernels::defines(text, "KEEPS_COPIES") {
        lend::whole_variables(&mut module)?;
    }
    strict::enforce(&mut module);
    let mut module = strip::unused_declarations(strip::sources_and_lines(module));
    bindings::number(&mut module, kernels::is_optional(text))?;
    Ok(module)
}
