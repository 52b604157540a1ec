//! The examples, run as a user runs them. `cargo test` builds them first; `cargo test --test
//! programs` does not.

mod files;
mod headless;
mod pictures;
mod window;

use std::path::PathBuf;
use std::process::Command;

fn example(name: &str, arguments: &str) -> Command {
    let this = std::env::current_exe().unwrap();
    let mut command = Command::new(this.ancestors().nth(2).unwrap().join("examples").join(name));
    command.args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// Runs a program and returns its output. It must exit with `code`, and with no message from the validation layer.
#[track_caller]
fn output_of(command: &mut Command, code: i32) -> String {
    let output = command.output().expect("the examples must be built first");
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.code() == Some(code) && !stderr.contains("vulkan:"), "{}\n{stdout}\n{stderr}", output.status);
    stdout
}

fn scratch_file(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}
