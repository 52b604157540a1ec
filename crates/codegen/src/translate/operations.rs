//! The instructions inside a block.

use anyhow::{Context, Result, bail};
use rspirv::dr::Instruction;
use rspirv::spirv::{Op, Word};

use super::function::{Emitter, Width};
use crate::spirv::{ABS, Type, id, ids, literal};

/// How one component of a result is computed, with `{0}` and `{1}` for the operands' components.
enum Formula {
    Lanes(&'static str),
    /// From `int`s or uniform booleans to another such.
    Uniform(&'static str),
    ScalarOnly(&'static str),
}

fn formula(instruction: &Instruction, from: &Type, to: &Type, uniform: bool) -> Option<Formula> {
    use Formula::*;
    use Type::{Bool, Float, Int, Uint};
    Some(match (instruction.class.opcode, from, to) {
        (Op::FAdd, ..) => Lanes("L::add({0}, {1})"),
        (Op::FSub, ..) => Lanes("L::sub({0}, {1})"),
        (Op::FMul | Op::VectorTimesScalar, ..) => Lanes("L::mul({0}, {1})"),
        (Op::FNegate, ..) => Lanes("L::neg({0})"),
        (Op::ExtInst, ..) if instruction.operands[1] == ABS => Lanes("L::abs({0})"),
        (Op::FOrdLessThan, ..) => Lanes("L::less({0}, {1})"),
        (Op::FOrdGreaterThan, ..) => Lanes("L::less({1}, {0})"),
        (Op::FOrdLessThanEqual, ..) => Lanes("L::at_most({0}, {1})"),
        (Op::FOrdGreaterThanEqual, ..) => Lanes("L::at_most({1}, {0})"),
        (Op::FOrdEqual, ..) => Lanes("L::equal({0}, {1})"),
        (Op::FUnordNotEqual, ..) => Lanes("L::not(L::equal({0}, {1}))"),

        (Op::IAdd, Uint, _) => Lanes("L::add_words({0}, {1})"),
        (Op::ISub, Uint, _) => Lanes("L::sub_words({0}, {1})"),
        (Op::IMul, Uint, _) => Lanes("L::mul_words({0}, {1})"),
        (Op::BitwiseAnd, Uint, _) => Lanes("L::and_words({0}, {1})"),
        (Op::BitwiseOr, Uint, _) => Lanes("L::or_words({0}, {1})"),
        (Op::BitwiseXor, Uint, _) => Lanes("L::xor_words({0}, {1})"),
        (Op::Not, Uint, _) => Lanes("L::xor_words({0}, L::splat_word(u32::MAX))"),
        (Op::ShiftLeftLogical, Uint, _) => Lanes("L::shift_left({0}, {1})"),
        (Op::ShiftRightLogical, Uint, _) => Lanes("L::shift_right({0}, {1})"),
        (Op::IEqual, Uint, _) => Lanes("L::equal_words({0}, {1})"),
        (Op::INotEqual, Uint, _) => Lanes("L::not(L::equal_words({0}, {1}))"),
        (Op::ULessThan, Uint, _) => Lanes("L::less_words({0}, {1})"),
        (Op::UGreaterThan, Uint, _) => Lanes("L::less_words({1}, {0})"),
        (Op::ULessThanEqual, Uint, _) => Lanes("L::not(L::less_words({1}, {0}))"),
        (Op::UGreaterThanEqual, Uint, _) => Lanes("L::not(L::less_words({0}, {1}))"),
        (Op::UDiv, Uint, _) => ScalarOnly("{0} / {1}"),
        (Op::UMod, Uint, _) => ScalarOnly("{0} % {1}"),

        (Op::IAdd, Int, _) => Uniform("{0}.wrapping_add({1})"),
        (Op::ISub, Int, _) => Uniform("{0}.wrapping_sub({1})"),
        (Op::IMul, Int, _) => Uniform("{0}.wrapping_mul({1})"),
        (Op::SNegate, Int, _) => Uniform("{0}.wrapping_neg()"),
        (Op::SMod, Int, _) => Uniform("{0}.rem_euclid({1})"),
        (Op::IEqual, Int, _) => Uniform("{0} == {1}"),
        (Op::INotEqual, Int, _) => Uniform("{0} != {1}"),
        (Op::SLessThan, Int, _) => Uniform("{0} < {1}"),
        (Op::SGreaterThan, Int, _) => Uniform("{0} > {1}"),
        (Op::SLessThanEqual, Int, _) => Uniform("{0} <= {1}"),
        (Op::SGreaterThanEqual, Int, _) => Uniform("{0} >= {1}"),

        (Op::LogicalAnd, ..) if uniform => Uniform("{0} && {1}"),
        (Op::LogicalOr, ..) if uniform => Uniform("{0} || {1}"),
        (Op::LogicalNot, ..) if uniform => Uniform("!{0}"),
        (Op::LogicalAnd, ..) => Lanes("L::and({0}, {1})"),
        (Op::LogicalOr, ..) => Lanes("L::or({0}, {1})"),
        (Op::LogicalNot, ..) => Lanes("L::not({0})"),
        (Op::LogicalNotEqual, ..) => Lanes("L::select_mask({0}, L::not({1}), {1})"),

        (Op::Select, _, Float) => Lanes("L::select({0}, {1}, {2})"),
        (Op::Select, _, Uint) => Lanes("L::select_word({0}, {1}, {2})"),
        (Op::Select, _, Bool) => Lanes("L::select_mask({0}, {1}, {2})"),
        (Op::Select, _, Int) => ScalarOnly("if {0} { {1} } else { {2} }"),

        (Op::Bitcast, Float, Uint) => Lanes("L::to_bits({0})"),
        (Op::Bitcast, Uint, Float) => Lanes("L::from_bits({0})"),
        (Op::Bitcast, Int, Uint) => Lanes("L::splat_word({0} as u32)"),
        (Op::Bitcast, Uint, Int) | (Op::ConvertFToS, ..) => ScalarOnly("{0} as i32"),
        (Op::ConvertFToU, ..) => Lanes("L::truncate({0})"),
        (Op::ConvertUToF, ..) => Lanes("L::to_float({0})"),
        (Op::ConvertSToF, ..) => Lanes("L::splat({0} as f32)"),
        _ => return None,
    })
}

impl Emitter<'_> {
    pub fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        match instruction.class.opcode {
            Op::Line => self.location = self.index.location(instruction),
            Op::NoLine | Op::Variable | Op::Phi | Op::SelectionMerge | Op::LoopMerge => {}
            Op::Load if instruction.result_id.is_some_and(|load| self.needless.contains(&load)) => {}
            Op::Store if self.needless.contains(&id(instruction, 1)) => {}
            Op::Store => self.store(id(instruction, 0), &self.lanes(id(instruction, 1))?)?,
            other => {
                let result = instruction
                    .result_id
                    .with_context(|| format!("{}: {other:?} cannot be translated", self.location))?;
                if other == Op::AccessChain {
                    let place = self.access(instruction)?;
                    self.places.insert(result, place);
                } else {
                    self.define(result, instruction)?;
                }
            }
        }
        Ok(())
    }

    fn define(&mut self, result: Word, instruction: &Instruction) -> Result<()> {
        let kind = self.index.type_of(result)?;
        let expression = match instruction.class.opcode {
            Op::FunctionCall => return self.call(result, instruction),
            Op::Load => self.load(id(instruction, 0))?,
            Op::CopyLogical => self.value(id(instruction, 0))?,
            Op::CompositeConstruct => self.composite(&kind, ids(instruction))?,
            Op::CompositeExtract => {
                let (mut path, mut part) = (self.value(id(instruction, 0))?, self.index.type_of(id(instruction, 0))?);
                for operand in 1..instruction.operands.len() {
                    part = descend(&mut path, part, literal(instruction, operand))?;
                }
                path
            }
            Op::VectorShuffle => {
                let Type::Sequence(_, first_length) = self.index.type_of(id(instruction, 0))? else {
                    bail!("not a vector")
                };
                let (first, second) = (self.value(id(instruction, 0))?, self.value(id(instruction, 1))?);
                let pick = |i| {
                    if i < first_length { format!("{first}[{i}]") } else { format!("{second}[{}]", i - first_length) }
                };
                let parts: Vec<String> =
                    (2..instruction.operands.len()).map(|operand| pick(literal(instruction, operand))).collect();
                format!("[{}]", parts.join(", "))
            }
            Op::Select if matches!(kind, Type::Struct(..)) => {
                self.line(format!("let mut v{result} = {};", self.value(id(instruction, 2))?));
                return self.blend(
                    &format!("v{result}"),
                    &kind,
                    &self.lanes(id(instruction, 0))?,
                    &self.value(id(instruction, 1))?,
                );
            }
            Op::Select if self.value(id(instruction, 2))? == "L::splat(0.0)" => {
                format!("L::or_zero({}, {})", self.lanes(id(instruction, 0))?, self.value(id(instruction, 1))?)
            }
            _ => self.componentwise(result, &kind, instruction)?,
        };
        self.line(format!("let v{result} = {expression};"));
        Ok(())
    }

    fn place(&self, pointer: Word) -> Result<String> {
        self.places.get(&pointer).cloned().with_context(|| format!("{}: shared code cannot use globals", self.location))
    }

    /// A table of enums or flags holds their Rust type, and shared code works on words.
    fn load(&self, pointer: Word) -> Result<String> {
        let table = self.tables.get(&self.index.root(pointer));
        let is_typed = table.is_some_and(|table| self.declarations.word_types.contains_key(&table.record));
        Ok(self.place(pointer)? + if is_typed { ".word()" } else { "" })
    }

    /// Reads a quadword in each lane. That is quicker if the index is a sum whose second term is the same in all.
    fn gather(&self, table: &str, index: Word) -> Result<String> {
        let (sum, mask) = (self.index.definition(index), self.mask());
        let term = (sum.class.opcode == Op::IAdd).then(|| self.index.definition(id(sum, 1)));
        Ok(match term.filter(|term| term.class.opcode == Op::Bitcast).map(|cast| id(cast, 0)) {
            Some(offset) if self.index.type_of(offset)? == Type::Int => {
                let (first, offset) = (self.value(id(sum, 0))?, self.value(offset)?);
                format!("gather_quadwords_after::<L>({table}, {mask}, {first}, {offset} as u32)")
            }
            _ => format!("gather_quadwords::<L>({table}, {mask}, {})", self.value(index)?),
        })
    }

    fn access(&self, instruction: &Instruction) -> Result<String> {
        let base = id(instruction, 0);
        let (mut path, mut kind, skipped) = match (self.tables.get(&base), self.index.type_of(base)?) {
            // The first step leads from the buffer's block to its one member.
            (Some(table), _) if self.width == Width::Masked && table.record == "uvec4" => {
                (self.gather(&table.name, id(instruction, 2))?, Type::Sequence(Box::new(Type::Uint), 4), 3)
            }
            (Some(table), Type::Struct(_, mut members)) => {
                self.require_scalar()?;
                (table.name.clone(), members.swap_remove(0).1, 2)
            }
            (_, kind) => (self.place(base)?, kind, 1),
        };
        for step in ids(instruction).skip(skipped) {
            let definition = self.index.definition(step);
            kind = match kind {
                whole if definition.class.opcode == Op::Constant => descend(&mut path, whole, literal(definition, 0))?,
                Type::Sequence(element, _) => {
                    if self.index.type_of(step)? != Type::Int {
                        self.require_scalar()?;
                    }
                    path += &format!("[{} as usize]", self.value(step)?);
                    *element
                }
                other => bail!("{other:?} cannot be indexed"),
            };
        }
        Ok(path)
    }

    fn componentwise(&mut self, result: Word, kind: &Type, instruction: &Instruction) -> Result<String> {
        // An extended instruction's first id is its instruction set.
        let operands: Vec<Word> = ids(instruction).skip(usize::from(instruction.class.opcode == Op::ExtInst)).collect();
        let unknown = || format!("{}: {} cannot be translated", self.location, instruction.class.opname);
        let from = self.index.type_of(*operands.first().with_context(unknown)?)?;
        let all_uniform = operands.iter().all(|operand| self.is_uniform(*operand));
        let (template, uniform) =
            match formula(instruction, from.scalar(), kind.scalar(), all_uniform).with_context(unknown)? {
                Formula::Lanes(template) => (template, false),
                Formula::Uniform(template) => (template, true),
                Formula::ScalarOnly(template) => self.require_scalar().map(|()| (template, false))?,
            };
        if uniform && *kind == Type::Bool {
            self.uniform.insert(result);
        }

        let component = |i: u32| -> Result<String> {
            let mut text = template.to_owned();
            for (position, operand) in operands.iter().enumerate() {
                let mut value = if uniform { self.value(*operand)? } else { self.lanes(*operand)? };
                match self.index.type_of(*operand)? {
                    Type::Sequence(..) => value += &format!("[{i}]"),
                    // As in `count++`, whose step is an `int`.
                    Type::Int if *from.scalar() == Type::Uint => value = format!("L::splat_word({value} as u32)"),
                    _ => {}
                }
                text = text.replace(&format!("{{{position}}}"), &value);
            }
            Ok(text)
        };
        match kind {
            Type::Sequence(_, length) => {
                Ok(format!("[{}]", (0..*length).map(component).collect::<Result<Vec<_>>>()?.join(", ")))
            }
            _ => component(0),
        }
    }
}

/// Extends `path` to one part of a value, and returns that part's type.
fn descend(path: &mut String, whole: Type, part: u32) -> Result<Type> {
    match whole {
        Type::Sequence(element, _) => {
            *path += &format!("[{part}]");
            Ok(*element)
        }
        Type::Struct(_, mut fields) => {
            let (name, field) = fields.swap_remove(part as usize);
            *path += &format!(".{name}");
            Ok(field)
        }
        other => bail!("{other:?} has no parts"),
    }
}
