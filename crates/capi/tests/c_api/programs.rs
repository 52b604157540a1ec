//! Compiling and running.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const STRICT: [&str; 7] =
    ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

pub fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("c-{name}"))
}

/// Cargo leaves the libraries beside this test.
pub fn library_folder() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().into()
}

/// What a command prints. It must succeed.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; run scripts/setup"));
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{command:?}: {}\n{printed}{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    printed
}

pub struct Program(pub PathBuf);

impl Program {
    pub fn build(source: &Path) -> Self {
        let program = scratch(source.file_stem().unwrap().to_str().unwrap());
        let is_cpp = source.extension().unwrap() == "cpp";
        let mut compiler = Command::new("cc");
        compiler.args(STRICT).arg(source).arg("-o").arg(&program);
        for folder in ["include", "tests/c", "../../examples/c"] {
            compiler.arg("-I").arg(in_crate(folder));
        }
        compiler.args(if is_cpp { ["-lvulkan", "-lstdc++"] } else { ["-std=c11", "-lm"] });
        compiler.arg("-xc").arg(in_crate("../../examples/c/driver_leaks.c")).arg("-xnone");
        compiler.arg(format!("-Wl,-rpath,{}", library_folder().display()));
        output_of(compiler.arg(library_folder().join("libvulkan_physics_c.so")));
        Self(program)
    }

    pub fn run(&self) -> String {
        output_of(&mut Command::new(&self.0))
    }
}
