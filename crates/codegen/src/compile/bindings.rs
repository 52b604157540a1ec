//! A kernel's buffers: their layout, and their binding numbers.

use anyhow::{Result, ensure};
use rspirv::dr::{Module, Operand};
use rspirv::spirv::StorageClass::StorageBuffer;
use rspirv::spirv::{Decoration, Word};

use crate::spirv::strict::decoration;
use crate::spirv::{Index, Type, id};

/// The storage buffers that Vulkan guarantees for a descriptor set.
const MAX_BUFFERS: usize = 24;
/// For a kernel that a device may go without.
const MAX_OPTIONAL_BUFFERS: usize = 32;

/// Numbers the buffers in the order of their declarations, and marks those that are only read.
pub fn number(module: &mut Module, is_optional: bool) -> Result<()> {
    let index = Index::new(module);
    let written = index.stored_roots();
    let buffers: Vec<Word> = index.buffers().collect();
    let is_storage = |buffer: &&Word| index.definition(**buffer).operands[0] == Operand::StorageClass(StorageBuffer);
    let count = buffers.iter().filter(is_storage).count();
    let most = if is_optional { MAX_OPTIONAL_BUFFERS } else { MAX_BUFFERS };
    ensure!(count <= most, "it uses {count} storage buffers; the limit is {most}");
    module.annotations.retain(|each| each.operands[1] != Operand::Decoration(Decoration::Binding));
    for (binding, buffer) in (0..).zip(buffers) {
        module.annotations.push(decoration(buffer, Decoration::Binding, Some(binding)));
        if !written.contains(&buffer) {
            module.annotations.push(decoration(buffer, Decoration::NonWritable, None));
        }
    }
    Ok(())
}

/// Fails if std430 pads anything in a buffer, for then Rust's struct would differ from it.
pub fn check_layouts(index: &Index) -> Result<()> {
    for each in &index.module.annotations {
        let target = id(each, 0);
        match each.operands[1..] {
            [Operand::Decoration(Decoration::ArrayStride), Operand::LiteralBit32(stride)] => {
                let element = index.resolve(id(index.definition(target), 0))?;
                ensure!(element.packed_size() == stride, "{element:?} needs padding to {stride} bytes");
            }
            [Operand::LiteralBit32(member), Operand::Decoration(Decoration::Offset), Operand::LiteralBit32(offset)] => {
                let Type::Struct(name, fields) = index.resolve(target)? else { continue };
                let packed: u32 = fields[..member as usize].iter().map(|(_, field)| field.packed_size()).sum();
                ensure!(packed == offset, "{name} needs padding before `{}`", fields[member as usize].0);
            }
            _ => {}
        }
    }
    Ok(())
}
