//! Refuses a kernel that reaches one field of a buffer both atomically and plainly. Vulkan counts that as a data race
//! even where either value would do; `relaxed_load` and `relaxed_store` cost nothing, and are none.

use anyhow::{Result, bail};
use rspirv::dr::Instruction;
use rspirv::spirv::{Op, Word};

use crate::spirv::{Index, Type, body, id, literal};

/// A kernel whose atomic and plain accesses have barriers between them says so with this line.
const EXEMPTION: &str = "#define PASSES_MEET_AT_BARRIERS";

struct Access {
    /// The table's name, and those of the fields within its record.
    path: Vec<String>,
    is_atomic: bool,
    location: String,
}

pub fn check(index: &Index, source: &str) -> Result<()> {
    if source.lines().any(|line| line == EXEMPTION) {
        return Ok(());
    }
    let buffers: Vec<Word> = index.buffers().collect();
    let mut accesses = Vec::new();
    let mut location = String::new();
    for each in index.module.functions.iter().flat_map(body) {
        let is_atomic = each.class.opname.starts_with("Atomic");
        if each.class.opcode == Op::Line {
            location = index.location(each);
        } else if (is_atomic || matches!(each.class.opcode, Op::Load | Op::Store))
            && buffers.contains(&index.root(id(each, 0)))
        {
            accesses.push(Access {
                path: path(index, index.definition(id(each, 0)))?,
                is_atomic,
                location: location.clone(),
            });
        }
    }
    let (atomic, plain): (Vec<_>, Vec<_>) = accesses.into_iter().partition(|access| access.is_atomic);
    let race_of = |plain: &Access| {
        let Access { path, location, .. } = atomic.iter().find(|atomic| atomic.path.starts_with(&plain.path))?;
        Some(format!("{}: this reaches {}, which {location} uses atomically", plain.location, path.join(".")))
    };
    let races: Vec<String> = plain.iter().filter_map(race_of).collect();
    if !races.is_empty() {
        bail!("{}", races.join("\n"));
    }
    Ok(())
}

/// The fields that a pointer leads through. All elements of an array count as one.
fn path(index: &Index, pointer: &Instruction) -> Result<Vec<String>> {
    if pointer.class.opcode != Op::AccessChain {
        return Ok(Vec::new());
    }
    let mut path = path(index, index.definition(id(pointer, 0)))?;
    let mut kind = index.type_of(id(pointer, 0))?;
    for operand in 1..pointer.operands.len() {
        kind = match kind {
            Type::Struct(_, mut fields) => {
                let (name, field) = fields.swap_remove(literal(index.definition(id(pointer, operand)), 0) as usize);
                path.push(name);
                field
            }
            Type::Sequence(element, _) => *element,
            _ => bail!("a pointer leads into a scalar"),
        };
    }
    Ok(path)
}
