//! Builds C and C++ programs against the libraries, and runs them under AddressSanitizer.

#![cfg(target_os = "linux")]

mod cmake;
mod header;
mod misuse;
mod programs;
mod twins;

use std::fs;
use std::process::Command;

use programs::{Program, in_crate, scratch};

#[test]
fn edits_read_back_and_queries_find_what_is_there() {
    for name in ["rigid", "joints", "controllers", "matter", "world", "released"] {
        assert!(Program::build(&in_crate(&format!("tests/c/{name}.c"))).run().ends_with("passed\n"), "{name}");
    }
}

#[test]
fn frames_on_a_lent_device_bring_back_what_they_ask_for() {
    assert!(Program::build(&in_crate("tests/c/frames.cpp")).run().ends_with("passed\n"));
}

#[test]
fn world_that_is_not_destroyed_shows_as_a_leak() {
    let source = scratch("leak.c");
    fs::write(&source, "#include \"check.h\"\nint main(void) { for (int i = 0; i < 3; i++) world_on(NULL); }\n")
        .unwrap();
    let output = Command::new(Program::build(&source).0).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("detected memory leaks"));
}
