//! GLSL to unoptimised SPIR-V. Optimising here would reorder floats before they are made strict.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use shaderc::{CompileOptions, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};

pub struct Compiler {
    shaderc: shaderc::Compiler,
    pub root: PathBuf,
}

impl Compiler {
    /// Includes are found relative to `root`.
    pub fn new(root: &Path) -> Result<Self> {
        Ok(Self { shaderc: shaderc::Compiler::new()?, root: root.to_owned() })
    }

    pub fn preprocess(&self, source: &str) -> Result<String> {
        Ok(self.shaderc.preprocess(source, "shared", "main", Some(&self.options()?))?.as_text())
    }

    /// The module keeps names and line numbers.
    pub fn compile(&self, name: &str, source: &str) -> Result<rspirv::dr::Module> {
        let binary =
            self.shaderc.compile_into_spirv(source, ShaderKind::Compute, name, "main", Some(&self.options()?))?;
        rspirv::dr::load_words(binary.as_binary()).map_err(|error| anyhow!("{name}: {error}"))
    }

    fn options(&self) -> Result<CompileOptions<'_>> {
        let mut options = CompileOptions::new()?;
        options.set_forced_version_profile(450, shaderc::GlslProfile::Core);
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        options.set_optimization_level(OptimizationLevel::Zero);
        options.set_generate_debug_info();
        options.set_warnings_as_errors();
        options.set_include_callback(|name, _, _, _| {
            let content = fs::read_to_string(self.root.join(name)).map_err(|error| format!("{name}: {error}"))?;
            Ok(ResolvedInclude { resolved_name: name.to_owned(), content })
        });
        Ok(options)
    }
}
