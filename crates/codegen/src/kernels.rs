//! Writes the Rust enums that name the kernels and their buffers.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail};
use heck::ToUpperCamelCase;

use crate::spirv::{self, Index, Type};
use crate::{Modules, sources};

pub fn to_rust(modules: &Modules) -> Result<String> {
    let mut element_sizes = BTreeMap::new();
    let (mut variants, mut descriptions) = (String::new(), String::new());
    for (path, words) in modules {
        let name = sources::file_name(path).trim_end_matches(".comp");
        let module = spirv::parse(words)?;
        let index = Index::new(&module);
        let mut slots = Vec::new();
        for variable in index.buffers() {
            let Type::Struct(block, fields) = index.type_of(variable)? else { bail!("a buffer is no block") };
            let name = block.strip_suffix("_block").with_context(|| format!("{block} must end in _block"))?;
            let element_size = match &fields.last().context("an empty block")?.1 {
                Type::Sequence(element, 0) => element.packed_size(),
                single => single.packed_size(),
            };
            slots.push(format!("Slot::{}", name.to_upper_camel_case()));
            element_sizes.insert(name.to_upper_camel_case(), element_size);
        }
        writeln!(variants, "    {},", name.to_upper_camel_case())?;
        writeln!(
            descriptions,
            "    KernelCode {{ name: {name:?}, slots: &[{}], spirv: include_bytes!(concat!(env!(\"OUT_DIR\"), \"/{name}.comp.spv\")) }},",
            slots.join(", ")
        )?;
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
