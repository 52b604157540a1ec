//! Passes a kernel's variables to functions where they lie, in place of their copies.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Op, Word};

use crate::spirv::lending::Lending;
use crate::spirv::{Index, ids};

/// SPIR-V lets a call take a whole variable, and no part of one, so parts are still copied.
pub fn whole_variables(module: &mut Module) -> Result<()> {
    let index = Index::new(module);
    let mut loans = Lending::of(&index)?.loans;
    loans.retain(|_, loan| index.root(loan.source) == loan.source);
    let sources: HashMap<Word, Word> = loans.iter().map(|(copy, loan)| (*copy, loan.source)).collect();
    let needless: HashSet<Word> =
        loans.into_iter().flat_map(|(copy, loan)| [copy].into_iter().chain(loan.loads)).collect();
    let is_kept = |each: &Instruction| !ids(each).chain(each.result_id).any(|word| needless.contains(&word));

    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        let calls = block.instructions.iter_mut().filter(|each| each.class.opcode == Op::FunctionCall);
        for argument in calls.flat_map(|call| &mut call.operands).filter_map(Operand::id_ref_any_mut) {
            *argument = sources.get(argument).copied().unwrap_or(*argument);
        }
        block.instructions.retain(is_kept);
    }
    module.debug_names.retain(is_kept);
    Ok(())
}
