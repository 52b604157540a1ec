//! Translates shared GLSL to safe Rust, by way of its unoptimised SPIR-V.
//!
//! Structs and functions are generic over `Lanes`. A function whose control flow cannot be
//! expressed with masks is emitted for `Scalar` alone. An unknown opcode fails the build.

mod control_flow;
mod function;
mod operations;
mod types;

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use anyhow::{Context, Result, bail};
use rspirv::dr::{Function, Module};
use rspirv::spirv::{Op, Word};

use crate::spirv::{CONSTANT_PREFIX, Index, Type, body, id, ids, literal};
use function::{Divergent, Emitter, Width};

/// The function through which shared code reads a buffer, and the parameter that stands for that buffer.
const GEOMETRY_READER: &str = "geometry_at";
const GEOMETRY: &str = "geometry: &[[u32; 4]]";

/// How a parameter is passed in Rust.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    Shared,
    Mutable,
}

pub struct Signature {
    width: Width,
    reads_geometry: bool,
    parameters: Vec<Passing>,
}

struct Translator<'a> {
    index: &'a Index<'a>,
    written: HashSet<Word>,
    signatures: HashMap<Word, Signature>,
    rust: String,
}

pub fn to_rust(module: &Module) -> Result<String> {
    let index = Index::new(module);

    let mut translator =
        Translator { index: &index, written: index.stored_roots(), signatures: HashMap::new(), rust: String::new() };
    for each in module.types_global_values.iter().filter(|each| each.class.opcode == Op::TypeStruct) {
        translator.rust += &types::definition(&index.resolve(each.result_id.context("a struct has no id")?)?)?;
    }
    for function in &module.functions {
        match index.name(function_id(function)) {
            "main" => translator.constants(function)?,
            _ => translator.function(function_id(function))?,
        }
    }
    Ok(translator.rust)
}

fn function_id(function: &Function) -> Word {
    function.def_id().expect("a function has an id")
}

impl Translator<'_> {
    fn constants(&mut self, main: &Function) -> Result<()> {
        for store in body(main).filter(|each| each.class.opcode == Op::Store) {
            let Some(name) = self.index.name(id(store, 0)).strip_prefix(CONSTANT_PREFIX) else { continue };
            let bits = || literal(self.index.definition(id(store, 1)), 0);
            match self.index.type_of(id(store, 1))? {
                Type::Float => writeln!(self.rust, "pub const {name}: f32 = {:?};", f32::from_bits(bits()))?,
                Type::Uint => writeln!(self.rust, "pub const {name}: u32 = {};", bits())?,
                Type::Int => writeln!(self.rust, "pub const {name}: i32 = {};", bits() as i32)?,
                _ => bail!("the constant {name} must be a float, a uint or an int"),
            }
        }
        Ok(())
    }

    /// Translates a function after those that it calls, whose signatures it needs.
    fn function(&mut self, target: Word) -> Result<()> {
        if self.signatures.contains_key(&target) {
            return Ok(());
        }
        let index = self.index;
        let function =
            index.module.functions.iter().find(|each| function_id(each) == target).context("no such function")?;
        for call in body(function).filter(|each| each.class.opcode == Op::FunctionCall) {
            self.function(id(call, 0))?;
            let arguments = ids(call).skip(1).zip(&self.signatures[&id(call, 0)].parameters);
            self.written.extend(
                arguments
                    .filter(|(_, passing)| **passing == Passing::Mutable)
                    .map(|(argument, _)| index.root(argument)),
            );
        }

        let mut parameters = Vec::new();
        for parameter in function.parameters.iter().filter_map(|each| each.result_id) {
            parameters.push(match index.type_of(parameter)? {
                _ if self.written.contains(&parameter) => Passing::Mutable,
                Type::Struct(..) => Passing::Shared,
                _ => Passing::Value,
            });
        }

        let mut callees = body(function).filter(|each| each.class.opcode == Op::FunctionCall).map(|call| id(call, 0));
        let reads_geometry =
            index.name(target) == GEOMETRY_READER || callees.any(|callee| self.signatures[&callee].reads_geometry);
        if index.name(target) == GEOMETRY_READER {
            self.rust += &format!(
                "#[inline(always)]\npub fn {GEOMETRY_READER}({GEOMETRY}, row: u32) -> [u32; 4] {{ geometry[row as usize] }}\n"
            );
            self.signatures.insert(target, Signature { width: Width::Scalar, reads_geometry, parameters });
            return Ok(());
        }

        let emit = |width| {
            Ok((width, Emitter::new(index, &self.signatures, function, width).emit(&parameters, reads_geometry)?))
        };
        let (width, rust) = emit(Width::Wide)
            .or_else(|error: anyhow::Error| if error.is::<Divergent>() { emit(Width::Scalar) } else { Err(error) })
            .with_context(|| format!("translating {}", index.name(target)))?;
        self.rust += &rust;
        self.signatures.insert(target, Signature { width, reads_geometry, parameters });
        Ok(())
    }
}
