//! Builds every `.comp` file, and writes the Rust enums that name the kernels and their buffers.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use crate::compile::Compiler;
use crate::module::{Index, Type, body, id, ids};
use crate::repair;
use crate::strict::{self, decoration};

const MAX_BUFFERS: usize = 24;

struct Buffer {
    variable: Word,
    name: String,
    element_size: u32,
    written: bool,
}

pub fn build_all(compiler: &Compiler, out: &Path) -> Result<String> {
    let mut element_sizes = BTreeMap::new();
    let (mut variants, mut descriptions) = (String::new(), String::new());
    for path in sources(&compiler.root)? {
        let name = path.file_stem().and_then(|stem| stem.to_str()).context("a kernel's name is not text")?;
        let mut module = compiler.compile(&path.display().to_string(), &fs::read_to_string(&path)?)?;
        let index = Index::new(&module);
        strict::check(&index)?;
        index.check_layouts()?;
        let buffers = used_buffers(&index)?;
        ensure!(buffers.len() <= MAX_BUFFERS, "{name} uses {} buffers; the limit is {MAX_BUFFERS}", buffers.len());

        repair::convert_stored_structs(&mut module);
        strict::enforce(&mut module);
        bind(&mut module, &buffers);
        strip_sources(&mut module);
        let bytes: Vec<u8> = module.assemble().into_iter().flat_map(u32::to_le_bytes).collect();
        fs::write(out.join(format!("{name}.spv")), bytes)?;

        let slots: Vec<String> = buffers.iter().map(|buffer| format!("Slot::{}", buffer.name)).collect();
        writeln!(variants, "    {},", camel_case(name))?;
        writeln!(
            descriptions,
            "    KernelCode {{ name: {name:?}, slots: &[{}], spirv: include_bytes!(concat!(env!(\"OUT_DIR\"), \"/{name}.spv\")) }},",
            slots.join(", ")
        )?;
        element_sizes.extend(buffers.into_iter().map(|buffer| (buffer.name, buffer.element_size)));
    }

    let slots = element_sizes.keys().cloned().collect::<Vec<_>>().join(", ");
    let sizes: Vec<&u32> = element_sizes.values().collect();
    Ok(format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum Kernel {{\n{variants}}}\n\
         pub static KERNELS: &[KernelCode] = &[\n{descriptions}];\n\
         #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum Slot {{ {slots} }}\n\
         pub const SLOTS: usize = {};\npub const ELEMENT_SIZES: [u64; SLOTS] = {sizes:?};\n",
        sizes.len()
    ))
}

fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(sources(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "comp") {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn is_buffer(instruction: &Instruction) -> bool {
    instruction.class.opcode == Op::Variable
        && instruction.operands[0] == Operand::StorageClass(StorageClass::StorageBuffer)
}

fn used_buffers(index: &Index) -> Result<Vec<Buffer>> {
    let used: HashSet<Word> = index.module.functions.iter().flat_map(body).flat_map(ids).collect();
    let written = index.stored_roots();
    let declared = index.module.types_global_values.iter().filter(|each| is_buffer(each));
    let mut buffers = Vec::new();
    for variable in declared.filter_map(|each| each.result_id).filter(|variable| used.contains(variable)) {
        let Type::Struct(block, fields) = index.type_of(variable)? else { continue };
        let name = block.strip_suffix("_block").with_context(|| format!("{block} must end in _block"))?;
        let element_size = match &fields.last().context("an empty block")?.1 {
            Type::Sequence(element, 0) => element.packed_size(),
            single => single.packed_size(),
        };
        buffers.push(Buffer { variable, name: camel_case(name), element_size, written: written.contains(&variable) });
    }
    Ok(buffers)
}

/// Drops the unused buffers, and numbers the rest in order.
fn bind(module: &mut Module, buffers: &[Buffer]) {
    let declared: HashSet<Word> =
        module.types_global_values.iter().filter(|each| is_buffer(each)).filter_map(|each| each.result_id).collect();
    let is_unused = |word: Word| declared.contains(&word) && buffers.iter().all(|buffer| buffer.variable != word);
    module.types_global_values.retain(|each| !each.result_id.is_some_and(is_unused));
    module.debug_names.retain(|each| !is_unused(id(each, 0)));
    module
        .annotations
        .retain(|each| !is_unused(id(each, 0)) && each.operands[1] != Operand::Decoration(Decoration::Binding));
    for entry_point in &mut module.entry_points {
        entry_point.operands.retain(|operand| !operand.id_ref_any().is_some_and(is_unused));
    }
    for (binding, buffer) in (0..).zip(buffers) {
        module.annotations.push(decoration(buffer.variable, Decoration::Binding, Some(binding)));
        if !buffer.written {
            module.annotations.push(decoration(buffer.variable, Decoration::NonWritable, None));
        }
    }
}

fn strip_sources(module: &mut Module) {
    let is_code = |each: &Instruction| !matches!(each.class.opcode, Op::Line | Op::NoLine);
    module.debug_string_source.clear();
    module.debug_module_processed.clear();
    module.types_global_values.retain(is_code);
    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.instructions.retain(is_code);
    }
}
