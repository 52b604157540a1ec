//! One function's signature, values and stores.

use std::collections::{HashMap, HashSet};
use std::fmt;

use anyhow::{Result, bail};
use rspirv::dr::Function;
use rspirv::spirv::{Op, Word};

use super::control_flow::{Loop, Mask};
use super::tables::TablesRead;
use super::types::{rust_type, zero};
use super::{Passing, Signature, Translator};
use crate::declarations::{Declarations, Table};
use crate::spirv::lending::{LeafSet, Loan};
use crate::spirv::{Index, Type, body, function_id, ids, leaves, literal};

#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    /// Every lane runs it all, whether or not its result is wanted.
    Wide,
    /// It is told which lanes are active, so they may loop, return and read quadwords each in their own way.
    Masked,
    Scalar,
}

/// What the masked translation adds to a function's name. The plain name is its scalar translation.
pub const MASKED_SUFFIX: &str = "_in_lanes";
/// A masked or scalar function with more instructions than this is not marked for inlining.
const SHORT_FUNCTION: usize = 80;

/// The function does something that lanes cannot do together.
#[derive(Debug)]
pub struct Divergent;

impl fmt::Display for Divergent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("its lanes diverge")
    }
}

impl std::error::Error for Divergent {}

fn select_of(leaf: &Type) -> Result<&'static str> {
    Ok(match leaf {
        Type::Float => "select",
        Type::Uint => "select_word",
        Type::Bool => "select_mask",
        _ => bail!(Divergent),
    })
}

pub struct Emitter<'a> {
    pub index: &'a Index<'a>,
    pub declarations: &'a Declarations,
    pub tables: &'a HashMap<Word, &'a Table>,
    pub signatures: &'a HashMap<Word, Signature>,
    pub function: &'a Function,
    pub width: Width,
    /// The Rust place expression for each pointer.
    pub places: HashMap<Word, String>,
    /// By argument, the pointer that a call borrows in its place.
    pub lent: HashMap<Word, Word>,
    /// The loads, and so their stores, that this makes needless.
    pub needless: HashSet<Word>,
    /// Booleans that are the same in all lanes, and so plain `bool`s.
    pub uniform: HashSet<Word>,
    pub masks: Vec<Mask>,
    pub loops: Vec<Loop>,
    /// Whether the function has `out` or `inout` parameters.
    pub has_outputs: bool,
    /// Whether some lanes may have put their value in `result` and gone.
    pub has_returned: bool,
    pub location: String,
    rust: String,
}

impl<'a> Emitter<'a> {
    pub(super) fn new(translator: &'a Translator<'a>, function: &'a Function, width: Width) -> Self {
        let index = translator.index;
        // A local that is lent to a function which is not inlined would have to live in memory.
        let pays = |loan: &Loan| match translator.signatures[&loan.callee].width {
            _ if width == Width::Scalar => true,
            Width::Wide => true,
            Width::Masked => index.definition(index.root(loan.source)).class.opcode == Op::FunctionParameter,
            Width::Scalar => false,
        };
        let variables = function.blocks[0].instructions.iter().filter_map(|each| each.result_id);
        let loans =
            variables.filter_map(|each| translator.lending.loans.get_key_value(&each)).filter(|(_, loan)| pays(loan));
        Self {
            lent: loans.clone().map(|(argument, loan)| (*argument, loan.source)).collect(),
            needless: loans.flat_map(|(_, loan)| loan.loads.iter().copied()).collect(),
            index,
            declarations: translator.declarations,
            tables: &translator.tables,
            signatures: &translator.signatures,
            function,
            width,
            places: HashMap::new(),
            uniform: HashSet::new(),
            masks: Vec::new(),
            loops: Vec::new(),
            has_outputs: false,
            has_returned: false,
            location: String::new(),
            rust: String::new(),
        }
    }

    pub fn emit(mut self, passings: &[Passing], tables: &TablesRead) -> Result<String> {
        let mut parameters = Vec::from_iter(tables.parameter());
        if self.width == Width::Masked {
            parameters.push("mut active: L::M".into());
            self.masks.push(Mask { name: "active".into(), outer_variables: HashSet::new() });
            let kind = self.index.type_of(function_id(self.function))?;
            self.line(format!("let mut result: {} = {};", rust_type(&kind), zero(&kind)));
        }
        self.has_outputs = passings.contains(&Passing::Mutable);
        for (parameter, passing) in self.function.parameters.iter().filter_map(|each| each.result_id).zip(passings) {
            let (name, kind) = (self.local_name(parameter), rust_type(&self.index.type_of(parameter)?));
            let (reference, place) = match passing {
                Passing::Value => ("", name.clone()),
                Passing::Shared => ("&", format!("(*{name})")),
                Passing::Mutable => ("&mut ", format!("(*{name})")),
            };
            parameters.push(format!("{name}: {reference}{kind}"));
            self.places.insert(parameter, place);
        }
        for local in body(self.function).filter(|each| matches!(each.class.opcode, Op::Variable | Op::Phi)) {
            let Some(result) = local.result_id.filter(|each| !self.lent.contains_key(each)) else { continue };
            let (name, kind) = (self.local_name(result), self.index.type_of(result)?);
            let first = if local.class.opcode == Op::Variable { ids(local).next() } else { None };
            let first = first.map_or_else(|| Ok(zero(&kind)), |value| self.lanes(value))?;
            self.line(format!("let mut {name}: {} = {first};", rust_type(&kind)));
            self.places.insert(result, name);
        }
        self.walk(self.function.blocks[0].label_id().expect("a block has a label"), None)?;

        let target = function_id(self.function);
        let head = format!("({}) -> {}", parameters.join(", "), rust_type(&self.index.type_of(target)?));
        let name = self.index.name(target);
        let is_long = body(self.function).filter(|each| each.class.opcode != Op::Line).count() > SHORT_FUNCTION;
        // Wide code must be inlined to get its caller's instruction set. Unoptimised, that would
        // overflow the stack.
        Ok(match self.width {
            Width::Wide => {
                format!("#[cfg_attr(optimized, inline(always))]\npub fn {name}<L: Lanes>{head} {{\n{}}}\n", self.rust)
            }
            Width::Masked => {
                let wrapper = if is_long { "vectorized!(L, " } else { "(" };
                format!(
                    "#[cfg_attr(optimized, inline(always))]\npub fn {name}{MASKED_SUFFIX}<L: Lanes>{head} {{\n{wrapper}{{\n{}}})\n}}\n",
                    self.rust
                )
            }
            Width::Scalar => {
                // Inlining spares a caller the building of the struct.
                let inline = if tables.needs_struct() || !is_long { "#[inline]\n" } else { "" };
                format!(
                    "{inline}pub fn {name}{} {{\ntype L = Scalar;\n{}}}\n",
                    head.replace("<L as", "<Scalar as").replace("<L>", ""),
                    self.rust
                )
            }
        })
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        self.rust += text.as_ref();
        self.rust.push('\n');
    }

    fn local_name(&self, target: Word) -> String {
        format!("{}_{target}", self.index.name(target))
    }

    pub fn require_scalar(&self) -> Result<()> {
        if self.width == Width::Scalar { Ok(()) } else { Err(Divergent.into()) }
    }

    /// The lanes that are running, in a masked function.
    pub fn mask(&self) -> String {
        self.masks.last().expect("a masked function has a mask").name.clone()
    }

    pub fn is_uniform(&self, value: Word) -> bool {
        self.uniform.contains(&value)
            || matches!(self.index.definition(value).class.opcode, Op::ConstantTrue | Op::ConstantFalse)
    }

    /// The expression for a value. A uniform boolean is a plain `bool`.
    pub fn value(&self, value: Word) -> Result<String> {
        let definition = self.index.definition(value);
        Ok(match (definition.class.opcode, self.index.type_of(value)?) {
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::Constant, Type::Float) => format!("L::splat({:?})", f32::from_bits(literal(definition, 0))),
            (Op::Constant, Type::Uint) => format!("L::splat_word({})", literal(definition, 0)),
            (Op::Constant, _) => format!("({}i32)", literal(definition, 0) as i32),
            (Op::ConstantComposite, kind) => self.composite(&kind, ids(definition))?,
            (Op::ConstantNull | Op::Undef, kind) => zero(&kind),
            (Op::Phi | Op::FunctionParameter, _) => self.places[&value].clone(),
            _ => format!("v{value}"),
        })
    }

    /// The expression for a value, with any boolean as a mask.
    pub fn lanes(&self, value: Word) -> Result<String> {
        let expression = self.value(value)?;
        Ok(if self.is_uniform(value) { format!("L::splat_mask({expression})") } else { expression })
    }

    pub fn composite(&self, kind: &Type, parts: impl Iterator<Item = Word>) -> Result<String> {
        let mut expressions = Vec::new();
        for part in parts {
            match (kind, self.index.type_of(part)?) {
                // A vector can be put together from shorter ones.
                (Type::Sequence(element, _), Type::Sequence(inner, length)) if *element == inner => {
                    let whole = self.lanes(part)?;
                    expressions.extend((0..length).map(|i| format!("{whole}[{i}]")));
                }
                _ => expressions.push(self.lanes(part)?),
            }
        }
        Ok(match kind {
            Type::Struct(name, fields) => {
                let fields: Vec<String> =
                    fields.iter().zip(expressions).map(|((name, _), value)| format!("{name}: {value}")).collect();
                format!("({name}::<L> {{ {} }})", fields.join(", "))
            }
            _ => format!("[{}]", expressions.join(", ")),
        })
    }

    /// Sets `place` to `value` in the lanes of `mask`.
    pub fn blend(&mut self, place: &str, kind: &Type, mask: &str, value: &str) -> Result<()> {
        self.line(format!("{{ let chosen = {value};"));
        for (path, leaf) in leaves(kind) {
            let select = select_of(leaf)?;
            self.line(format!("{place}{path} = L::{select}({mask}, chosen{path}, {place}{path});"));
        }
        self.line("}");
        Ok(())
    }

    /// Sets the `written` scalars of `place` back to those of `before`, in the lanes that `mask` lacks.
    pub fn restore(&mut self, place: &str, kind: &Type, written: &LeafSet, mask: &str, before: &str) -> Result<()> {
        let leaves = leaves(kind);
        for (path, leaf) in written.iter().map(|index| &leaves[*index]) {
            self.line(format!("{place}{path} = L::{}({mask}, {place}{path}, {before}{path});", select_of(leaf)?));
        }
        Ok(())
    }

    /// The mask that a write through `pointer` must respect. A variable that lives wholly under
    /// the mask needs none.
    pub fn mask_for(&self, pointer: Word) -> Option<String> {
        let mask = self.masks.last()?;
        mask.outer_variables.contains(&self.index.root(pointer)).then(|| mask.name.clone())
    }

    pub fn store(&mut self, pointer: Word, value: &str) -> Result<()> {
        let place = self.places[&pointer].clone();
        match self.mask_for(pointer) {
            Some(mask) => self.blend(&place, &self.index.type_of(pointer)?, &mask, value)?,
            None => self.line(format!("{place} = {value};")),
        }
        Ok(())
    }
}
