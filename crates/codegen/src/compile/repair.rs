//! Mends a fault of glslang 12 and older. Where `?:` chooses a struct from a buffer, they store it
//! with the buffer's type into a local variable of another, which is invalid.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Op, Word};

use crate::spirv::id;

pub fn convert_stored_structs(module: &mut Module) {
    let types: HashMap<Word, Word> =
        module.all_inst_iter().filter_map(|each| each.result_id.zip(each.result_type)).collect();
    let pointers = module.types_global_values.iter().filter(|each| each.class.opcode == Op::TypePointer);
    let pointees: HashMap<Word, Word> = pointers.filter_map(|each| Some((each.result_id?, id(each, 1)))).collect();
    let bound = &mut module.header.as_mut().expect("a compiled module has a header").bound;

    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for mut each in std::mem::take(&mut block.instructions) {
            let wanted = (each.class.opcode == Op::Store).then(|| pointees[&types[&id(&each, 0)]]);
            if wanted.is_some_and(|wanted| wanted != types[&id(&each, 1)]) {
                let value = std::mem::replace(&mut each.operands[1], Operand::IdRef(*bound));
                block.instructions.push(Instruction::new(Op::CopyLogical, wanted, Some(*bound), vec![value]));
                *bound += 1;
            }
            block.instructions.push(each);
        }
    }
}
