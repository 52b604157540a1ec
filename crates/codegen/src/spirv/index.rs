//! Look-ups in a SPIR-V module.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail};
use rspirv::dr::{Function, Instruction, Module, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Bool,
    Int,
    Uint,
    Float,
    /// A vector or an array.
    Sequence(Box<Type>, u32),
    Struct(String, Vec<(String, Type)>),
}

impl Type {
    pub fn scalar(&self) -> &Type {
        match self {
            Type::Sequence(element, _) => element.scalar(),
            other => other,
        }
    }

    /// The size in bytes with no padding, which is how Rust lays it out.
    #[cfg(feature = "compile-shaders")]
    pub fn packed_size(&self) -> u32 {
        match self {
            Type::Sequence(element, length) => element.packed_size() * length,
            Type::Struct(_, fields) => fields.iter().map(|(_, field)| field.packed_size()).sum(),
            _ => 4,
        }
    }
}

/// The path to each scalar in a value, such as `.origin.normal[1]`, with its type.
pub fn leaves(kind: &Type) -> Vec<(String, &Type)> {
    let nested =
        |prefix: String, part| leaves(part).into_iter().map(move |(path, leaf)| (format!("{prefix}{path}"), leaf));
    match kind {
        Type::Sequence(element, length) => (0..*length).flat_map(|i| nested(format!("[{i}]"), element)).collect(),
        Type::Struct(_, fields) => fields.iter().flat_map(|(name, field)| nested(format!(".{name}"), field)).collect(),
        scalar => vec![(String::new(), scalar)],
    }
}

pub fn id(instruction: &Instruction, operand: usize) -> Word {
    instruction.operands[operand].unwrap_id_ref()
}

pub fn ids(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

pub fn literal(instruction: &Instruction, operand: usize) -> u32 {
    instruction.operands[operand].unwrap_literal_bit32()
}

pub fn body(function: &Function) -> impl Iterator<Item = &Instruction> {
    function.blocks.iter().flat_map(|block| &block.instructions)
}

pub fn function_id(function: &Function) -> Word {
    function.def_id().expect("a function has an id")
}

pub struct Index<'a> {
    pub module: &'a Module,
    definitions: HashMap<Word, &'a Instruction>,
    names: HashMap<Word, &'a str>,
    member_names: HashMap<(Word, u32), &'a str>,
}

impl<'a> Index<'a> {
    pub fn new(module: &'a Module) -> Self {
        let definitions = module.all_inst_iter().filter_map(|each| Some((each.result_id?, each))).collect();
        let mut index = Self { module, definitions, names: HashMap::new(), member_names: HashMap::new() };
        for each in &module.debug_names {
            match &each.operands[..] {
                // A function's name carries its parameter types after a bracket.
                [_, Operand::LiteralString(name)] => {
                    index.names.insert(id(each, 0), name.split('(').next().unwrap_or(name))
                }
                [_, _, Operand::LiteralString(name)] => {
                    index.member_names.insert((id(each, 0), literal(each, 1)), name)
                }
                _ => None,
            };
        }
        index
    }

    pub fn definition(&self, target: Word) -> &'a Instruction {
        self.definitions[&target]
    }

    pub fn function(&self, target: Word) -> Result<&'a Function> {
        self.module.functions.iter().find(|each| function_id(each) == target).context("no such function")
    }

    pub fn name(&self, target: Word) -> &'a str {
        self.names.get(&target).copied().unwrap_or("")
    }

    /// `file:line` of an `OpLine`.
    pub fn location(&self, line: &Instruction) -> String {
        format!("{}:{}", self.definition(id(line, 0)).operands[0].unwrap_literal_string(), literal(line, 1))
    }

    /// The type of a value, or of what a pointer points at.
    pub fn type_of(&self, value: Word) -> Result<Type> {
        self.resolve(self.definition(value).result_type.context("not a value")?)
    }

    pub fn resolve(&self, type_id: Word) -> Result<Type> {
        let definition = self.definition(type_id);
        let sequence = |length| Ok(Type::Sequence(Box::new(self.resolve(id(definition, 0))?), length));
        Ok(match definition.class.opcode {
            Op::TypeVoid => Type::Void,
            Op::TypeBool => Type::Bool,
            Op::TypeFloat if literal(definition, 0) == 32 => Type::Float,
            Op::TypeInt if literal(definition, 0) == 32 => {
                [Type::Uint, Type::Int][literal(definition, 1) as usize].clone()
            }
            Op::TypeVector => return sequence(literal(definition, 1)),
            Op::TypeArray => return sequence(literal(self.definition(id(definition, 1)), 0)),
            Op::TypeRuntimeArray => return sequence(0),
            Op::TypePointer => self.resolve(id(definition, 1))?,
            Op::TypeStruct => {
                let field =
                    |(member, field)| Ok((self.member_names[&(type_id, member)].to_owned(), self.resolve(field)?));
                Type::Struct(
                    self.name(type_id).to_owned(),
                    (0..).zip(ids(definition)).map(field).collect::<Result<_>>()?,
                )
            }
            other => bail!("the type {other:?} is not allowed"),
        })
    }

    /// The variable or parameter that a pointer leads into.
    pub fn root(&self, pointer: Word) -> Word {
        match self.definitions.get(&pointer) {
            Some(definition) if definition.class.opcode == Op::AccessChain => self.root(id(definition, 0)),
            _ => pointer,
        }
    }

    /// The variables and parameters that are stored to or changed atomically.
    pub fn stored_roots(&self) -> HashSet<Word> {
        let writes = |each: &&Instruction| {
            each.class.opcode == Op::Store
                || (each.class.opname.starts_with("Atomic") && each.class.opcode != Op::AtomicLoad)
        };
        self.module.all_inst_iter().filter(writes).map(|each| self.root(id(each, 0))).collect()
    }

    /// The name of the table that a buffer holds.
    pub fn table_name(&self, buffer: Word) -> Result<String> {
        let Type::Struct(block, _) = self.type_of(buffer)? else { bail!("a buffer is no block") };
        Ok(block.strip_suffix("_block").with_context(|| format!("{block} must end in _block"))?.into())
    }

    /// The buffers that the module declares, in order.
    pub fn buffers(&self) -> impl Iterator<Item = Word> {
        let is_buffer = |each: &&Instruction| {
            each.class.opcode == Op::Variable
                && matches!(
                    each.operands[0],
                    Operand::StorageClass(StorageClass::StorageBuffer | StorageClass::Uniform)
                )
        };
        self.module.types_global_values.iter().filter(is_buffer).filter_map(|each| each.result_id)
    }
}
