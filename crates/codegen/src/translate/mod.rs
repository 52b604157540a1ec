//! Translates shared GLSL to safe Rust, by way of its unoptimised SPIR-V.
//!
//! Structs and functions are generic over `Lanes`. A function whose control flow cannot be
//! expressed with plain masks is emitted for `Scalar`, and also in a masked form if an `IN_LANES` function
//! needs it. An unknown opcode fails the build.

mod calls;
mod control_flow;
mod function;
mod operations;
mod tables;
mod types;

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use rspirv::dr::{Function, Module};
use rspirv::spirv::{Op, Word};

use crate::declarations::{Declarations, Table};
use crate::spirv::lending::{LeafSet, Lending};
use crate::spirv::{CONSTANT_PREFIX, Index, Type, body, function_id, id, ids, literal};
use crate::word_types;
use function::{Divergent, Emitter, Width};
use tables::TablesRead;

/// How a parameter is passed in Rust.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    Shared,
    Mutable,
}

pub struct Signature {
    /// That of its widest translation.
    width: Width,
    tables: TablesRead,
    parameters: Vec<Passing>,
    /// What it may change of each parameter.
    written: Vec<LeafSet>,
}

struct Translator<'a> {
    index: &'a Index<'a>,
    declarations: &'a Declarations,
    /// The declared table behind each buffer variable.
    tables: HashMap<Word, &'a Table>,
    signatures: HashMap<Word, Signature>,
    lending: Lending,
    rust: String,
}

pub fn to_rust(module: &Module, declarations: &Declarations) -> Result<String> {
    let index = &Index::new(module);
    let table_of = |buffer| Ok((buffer, declarations.table(&index.table_name(buffer)?)?));
    let mut translator = Translator {
        index,
        declarations,
        tables: index.buffers().map(table_of).collect::<Result<_>>()?,
        signatures: HashMap::new(),
        lending: Lending::of(index)?,
        rust: String::new(),
    };
    if let Some(table) = index.stored_roots().iter().find_map(|root| translator.tables.get(root)) {
        bail!("shared code writes to {}, and may only read tables", table.name);
    }
    translator.structs()?;
    for function in &module.functions {
        match index.name(function_id(function)) {
            "main" => translator.constants(function)?,
            _ => translator.function(function_id(function))?,
        }
    }
    for name in &declarations.in_lanes {
        let root = module.functions.iter().map(function_id).find(|each| index.name(*each) == name);
        let root = root.with_context(|| format!("IN_LANES({name}) names no function"))?;
        translator.masked_function(root, &mut HashSet::new())?;
        ensure!(translator.signatures[&root].width == Width::Masked, "{name} cannot have a masked translation");
    }
    Ok(translator.rust)
}

impl<'a> Translator<'a> {
    /// A struct that also lies in a buffer is there twice, the second time with offsets.
    fn structs(&mut self) -> Result<()> {
        let mut seen = HashSet::new();
        for each in self.index.module.types_global_values.iter().filter(|each| each.class.opcode == Op::TypeStruct) {
            let target = each.result_id.context("a struct has no id")?;
            let name = self.index.name(target);
            if !name.ends_with("_block") && seen.insert(name) {
                self.rust += &types::definition(&self.index.resolve(target)?)?;
            }
        }
        Ok(())
    }

    fn constants(&mut self, main: &Function) -> Result<()> {
        let mut members = HashMap::new();
        for store in body(main).filter(|each| each.class.opcode == Op::Store) {
            let Some(name) = self.index.name(id(store, 0)).strip_prefix(CONSTANT_PREFIX) else { continue };
            let bits = || literal(self.index.definition(id(store, 1)), 0);
            match self.index.type_of(id(store, 1))? {
                Type::Uint if self.declarations.is_member(name) => _ = members.insert(name.to_owned(), bits()),
                Type::Float => writeln!(self.rust, "pub const {name}: f32 = {:?};", f32::from_bits(bits()))?,
                Type::Uint => writeln!(self.rust, "pub const {name}: u32 = {};", bits())?,
                Type::Int => writeln!(self.rust, "pub const {name}: i32 = {};", bits() as i32)?,
                _ => bail!("the constant {name} must be a float, a uint or an int"),
            }
        }
        self.rust += &word_types::to_rust(self.declarations, &members)?;
        Ok(())
    }

    /// Gives a scalar function and those that it calls a masked translation, where they can have one.
    fn masked_function(&mut self, target: Word, tried: &mut HashSet<Word>) -> Result<()> {
        if self.signatures[&target].width != Width::Scalar || !tried.insert(target) {
            return Ok(());
        }
        let function = self.index.function(target)?;
        for call in body(function).filter(|each| each.class.opcode == Op::FunctionCall) {
            self.masked_function(id(call, 0), tried)?;
        }
        let Signature { parameters, tables, .. } = &self.signatures[&target];
        match Emitter::new(self, function, Width::Masked).emit(parameters, tables) {
            Ok(rust) => self.rust += &rust,
            Err(error) if error.is::<Divergent>() => return Ok(()),
            Err(error) => return Err(error),
        }
        self.signatures.entry(target).and_modify(|signature| signature.width = Width::Masked);
        Ok(())
    }

    /// Translates a function after those that it calls, whose signatures it needs.
    fn function(&mut self, target: Word) -> Result<()> {
        if self.signatures.contains_key(&target) {
            return Ok(());
        }
        let index = self.index;
        let function = self.index.function(target)?;
        for call in body(function).filter(|each| each.class.opcode == Op::FunctionCall) {
            self.function(id(call, 0))?;
        }

        let written = self.lending.written[&target].clone();
        let mut parameters = Vec::new();
        for (parameter, written) in function.parameters.iter().filter_map(|each| each.result_id).zip(&written) {
            parameters.push(match index.type_of(parameter)? {
                _ if !written.is_empty() => Passing::Mutable,
                Type::Struct(..) => Passing::Shared,
                _ => Passing::Value,
            });
        }

        let operands: Vec<Word> = body(function).flat_map(ids).collect();
        let own = operands.iter().filter_map(|operand| self.tables.get(operand).copied());
        let callees = operands.iter().filter_map(|operand| self.signatures.get(operand));
        let tables = TablesRead::new(index.name(target), own, callees.map(|callee| &callee.tables));
        self.rust += &tables.definition();

        let emit = |width| {
            let emitter = Emitter::new(self, function, width);
            Ok((width, emitter.emit(&parameters, &tables)?))
        };
        let (width, rust) = emit(Width::Wide)
            .or_else(|error: anyhow::Error| if error.is::<Divergent>() { emit(Width::Scalar) } else { Err(error) })
            .with_context(|| format!("translating {}", index.name(target)))?;
        self.rust += &rust;
        self.signatures.insert(target, Signature { width, tables, parameters, written });
        Ok(())
    }
}
