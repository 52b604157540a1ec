//! Makes a module's floats exact: rejects operations that Vulkan leaves inexact, forbids fusing
//! and reordering of the rest, and starts every local at zero, as the Rust translation does.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, Word};

use super::{ABS, Index, Type, body, id, ids, literal};

const ARITHMETIC: [Op; 5] = [Op::FAdd, Op::FSub, Op::FMul, Op::FNegate, Op::VectorTimesScalar];

pub fn check(index: &Index) -> Result<()> {
    let mut location = String::new();
    for each in index.module.functions.iter().flat_map(body) {
        if each.class.opcode == Op::Line {
            location = index.location(each);
        } else if !is_exact(index, each) {
            bail!(
                "{location}: {} is not exact on every driver; build it from shared/math/arithmetic.glsl",
                if each.class.opcode == Op::ExtInst { "this built-in function" } else { each.class.opname }
            );
        }
    }
    Ok(())
}

fn is_exact(index: &Index, instruction: &Instruction) -> bool {
    use Op::*;
    let is_float = |value| index.type_of(value).is_ok_and(|kind| *kind.scalar() == Type::Float);
    // A matrix has no `Type`, so it fails the last test.
    let uses_floats = ids(instruction).chain(instruction.result_id).any(is_float)
        || instruction.result_type.is_some_and(|kind| index.resolve(kind).is_err());
    match instruction.class.opcode {
        Variable | Load | Store | AccessChain | CopyLogical | CopyObject | FunctionCall | ReturnValue | Phi
        | Select | CompositeConstruct | CompositeExtract | CompositeInsert | VectorShuffle | VectorExtractDynamic
        | Bitcast | ConvertFToU | ConvertFToS | ConvertUToF | ConvertSToF | FOrdEqual | FUnordNotEqual
        | FOrdNotEqual | FOrdLessThan | FOrdGreaterThan | FOrdLessThanEqual | FOrdGreaterThanEqual => true,
        ExtInst if instruction.operands[1] == ABS => true,
        opcode => ARITHMETIC.contains(&opcode) || !uses_floats,
    }
}

/// Turns each product of a vector and a scalar into one of two vectors. SPIRV-Cross, and so MoltenVK, honours
/// `NoContraction` only on the latter.
fn lower_scalar_products(module: &mut Module) {
    let vectors = module.types_global_values.iter().filter(|each| each.class.opcode == Op::TypeVector);
    let lengths: BTreeMap<Option<Word>, u32> = vectors.map(|each| (each.result_id, literal(each, 1))).collect();
    let bound = &mut module.header.as_mut().expect("a compiled module has a header").bound;
    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for mut each in std::mem::take(&mut block.instructions) {
            if each.class.opcode == Op::VectorTimesScalar {
                let copies = vec![each.operands[1].clone(); lengths[&each.result_type] as usize];
                block.instructions.push(Instruction::new(
                    Op::CompositeConstruct,
                    each.result_type,
                    Some(*bound),
                    copies,
                ));
                let factors = vec![each.operands[0].clone(), Operand::IdRef(*bound)];
                each = Instruction::new(Op::FMul, each.result_type, each.result_id, factors);
                *bound += 1;
            }
            block.instructions.push(each);
        }
    }
}

pub fn enforce(module: &mut Module) {
    lower_scalar_products(module);
    let index = Index::new(module);
    let pointees: BTreeMap<Word, Word> = (module.functions.iter().flat_map(body))
        .filter(|each| each.class.opcode == Op::Variable)
        .filter_map(|each| each.result_type)
        .map(|pointer| (pointer, id(index.definition(pointer), 1)))
        .collect();

    let header = module.header.as_mut().expect("a compiled module has a header");
    let mut zeros = BTreeMap::new();
    for (pointer, pointee) in pointees {
        zeros.insert(pointer, header.bound);
        module.types_global_values.push(Instruction::new(Op::ConstantNull, Some(pointee), Some(header.bound), vec![]));
        header.bound += 1;
    }

    let blocks = module.functions.iter_mut().flat_map(|function| &mut function.blocks);
    for each in blocks.flat_map(|block| &mut block.instructions) {
        let (Some(kind), Some(result)) = (each.result_type, each.result_id) else { continue };
        if ARITHMETIC.contains(&each.class.opcode) {
            module.annotations.push(decoration(result, Decoration::NoContraction, None));
        } else if each.class.opcode == Op::Variable && each.operands.len() == 1 {
            each.operands.push(Operand::IdRef(zeros[&kind]));
        }
    }
}

pub fn decoration(target: Word, decoration: Decoration, value: Option<u32>) -> Instruction {
    let operands = [Operand::IdRef(target), Operand::Decoration(decoration)].into_iter();
    Instruction::new(Op::Decorate, None, None, operands.chain(value.map(Operand::LiteralBit32)).collect())
}
