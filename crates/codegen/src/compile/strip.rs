//! Takes out of a module what nothing reads. Every kernel declares every buffer, and uses a few.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, Word};

use crate::spirv::{id, ids};

/// Drops the text of the source, and keeps the names of its files.
pub fn sources(mut module: Module) -> Module {
    module.debug_string_source.retain(|each| each.class.opcode == Op::String);
    module.debug_module_processed.clear();
    module
}

pub fn sources_and_lines(mut module: Module) -> Module {
    let is_code = |each: &Instruction| !matches!(each.class.opcode, Op::Line | Op::NoLine);
    module.debug_string_source.clear();
    module.debug_module_processed.clear();
    module.types_global_values.retain(is_code);
    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.instructions.retain(is_code);
    }
    module
}

/// Drops the types, constants and global variables that no function reaches.
pub fn unused_declarations(mut module: Module) -> Module {
    let used = reachable(&module);
    let globals: HashSet<Word> = module.types_global_values.iter().filter_map(|each| each.result_id).collect();
    let is_kept = |word: Word| used.contains(&word) || !globals.contains(&word);
    module.types_global_values.retain(|each| each.result_id.is_none_or(is_kept));
    module.debug_names.retain(|each| is_kept(id(each, 0)));
    module.annotations.retain(|each| is_kept(id(each, 0)));
    for entry_point in &mut module.entry_points {
        entry_point.operands.retain(|operand| operand.id_ref_any().is_none_or(is_kept));
    }
    module
}

fn reachable(module: &Module) -> HashSet<Word> {
    let operands = |each: &Instruction| ids(each).chain(each.result_type).collect::<Vec<_>>();
    let globals: HashMap<Word, &Instruction> =
        module.types_global_values.iter().filter_map(|each| Some((each.result_id?, each))).collect();
    // The workgroup's size acts through its decoration, though no function may read it.
    let built_in = |each: &&Instruction| each.operands[1] == Operand::Decoration(Decoration::BuiltIn);
    let mut pending: Vec<Word> = module.annotations.iter().filter(built_in).map(|each| id(each, 0)).collect();
    pending.extend(module.functions.iter().flat_map(|function| function.all_inst_iter()).flat_map(operands));
    pending.extend(module.execution_modes.iter().flat_map(operands));
    let mut used = HashSet::new();
    while let Some(word) = pending.pop() {
        if let Some(definition) = globals.get(&word)
            && used.insert(word)
        {
            pending.extend(operands(definition));
        }
    }
    used
}
