//! Finds the top-level declarations of preprocessed GLSL, and writes a shader that uses them all.
//! glslang drops what is unused and does not name constants, so it needs that shader to show them.

use std::fmt::Write;

use anyhow::{Context, Result};

use crate::spirv::CONSTANT_PREFIX;

pub fn using_everything(includes: &str, preprocessed: &str) -> Result<String> {
    let mut body = String::new();
    for head in heads(preprocessed) {
        let words: Vec<&str> = head.split_whitespace().collect();
        match words[..] {
            ["const", kind, name, ..] => writeln!(body, "{kind} {CONSTANT_PREFIX}{name} = {name};")?,
            [.., block] if block.ends_with("_block") => {}
            ["struct", name] => writeln!(body, "{{ {name} value; {name} copy = value; }}")?,
            _ => writeln!(body, "{}", call(&head).with_context(|| format!("shared GLSL cannot declare `{head}`"))?)?,
        }
    }
    Ok(format!("{includes}void main() {{\n{body}}}\n"))
}

/// The text of each top-level declaration, up to its `{` or `;`.
fn heads(source: &str) -> Vec<String> {
    let mut heads = Vec::new();
    let mut head = String::new();
    let mut depth = 0;
    let code = source.lines().filter(|line| !line.trim_start().starts_with('#'));
    for character in code.flat_map(|line| line.chars().chain([' '])) {
        match character {
            '{' | ';' if depth == 0 && !head.trim().is_empty() => heads.push(std::mem::take(&mut head)),
            '{' | '}' | ';' => {}
            _ if depth == 0 => head.push(character),
            _ => {}
        }
        depth += i32::from(character == '{') - i32::from(character == '}');
    }
    heads
}

fn call(signature: &str) -> Option<String> {
    let (start, rest) = signature.split_once('(')?;
    let name = start.split_whitespace().nth(1)?;
    let mut locals = String::new();
    let mut arguments = Vec::new();
    for parameter in rest.split_once(')')?.0.split(',').filter(|text| !text.trim().is_empty()) {
        let kind = parameter.split_whitespace().rev().nth(1)?;
        locals += &format!("{kind} argument_{}; ", arguments.len());
        arguments.push(format!("argument_{}", arguments.len()));
    }
    Some(format!("{{ {locals}{name}({}); }}", arguments.join(", ")))
}
