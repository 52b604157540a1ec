//! GLSL to unoptimised SPIR-V. Optimising here would reorder floats before they are made strict.

use std::cell::RefCell;
use std::collections::HashSet;

use anyhow::Result;
use rspirv::dr::Module;
use shaderc::{CompileOptions, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};

use crate::{Sources, spirv};

pub struct Compiler<'a> {
    shaderc: shaderc::Compiler,
    sources: &'a Sources,
}

impl<'a> Compiler<'a> {
    /// An include names a file by its path within the sources, and does nothing the second time.
    pub fn new(sources: &'a Sources) -> Result<Self> {
        Ok(Self { shaderc: shaderc::Compiler::new()?, sources })
    }

    pub fn preprocess(&self, text: &str) -> Result<String> {
        Ok(self.shaderc.preprocess(text, "shared", "main", Some(&self.options()?))?.as_text())
    }

    /// The path's ending gives the stage. The module keeps names and line numbers.
    pub fn compile(&self, path: &str, text: &str) -> Result<Module> {
        let stage = match path.rsplit('.').next() {
            Some("vert") => ShaderKind::Vertex,
            Some("frag") => ShaderKind::Fragment,
            _ => ShaderKind::Compute,
        };
        spirv::parse(self.shaderc.compile_into_spirv(text, stage, path, "main", Some(&self.options()?))?.as_binary())
    }

    fn options(&self) -> Result<CompileOptions<'_>> {
        let mut options = CompileOptions::new()?;
        options.set_forced_version_profile(450, shaderc::GlslProfile::Core);
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        options.set_optimization_level(OptimizationLevel::Zero);
        options.set_generate_debug_info();
        options.set_warnings_as_errors();
        let included = RefCell::new(HashSet::new());
        options.set_include_callback(move |path, _, _, _| {
            let content = self.sources.files.get(path).ok_or_else(|| format!("there is no {path}"))?;
            let is_first = included.borrow_mut().insert(path.to_owned());
            let content = if is_first { content.clone() } else { "\n".into() };
            Ok(ResolvedInclude { resolved_name: path.to_owned(), content })
        });
        Ok(options)
    }
}
