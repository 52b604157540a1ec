//! Finds the arguments that a call can borrow where they lie.
//!
//! glslang copies each argument into a variable of its own, and an `inout` one back again. Translated as it stands,
//! that loads all of a constraint before any of it is needed, which spills it to the stack, and stores all of it
//! afterwards, changed or not. A driver's compiler removes the copies, but spends half of its time on them. A borrow
//! means the same unless the call can also reach that place in another way.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use anyhow::Result;
use rspirv::dr::{Function, Instruction};
use rspirv::spirv::{Op, Word};

use super::{Index, Type, body, function_id, id, ids, leaves, literal};

/// Some of a value's scalars, as indices into its `leaves`.
pub type LeafSet = BTreeSet<usize>;

/// An argument's copy that can be left out.
pub struct Loan {
    pub callee: Word,
    /// The pointer that it was copied from.
    pub source: Word,
    /// The loads that serve only to copy it, in or back. Each is stored once.
    pub loads: Vec<Word>,
}

#[derive(Default)]
pub struct Lending {
    /// By the variable that holds an argument's copy, how to do without it.
    pub loans: HashMap<Word, Loan>,
    pub written: Written,
}

/// By function, the scalars of each parameter that it may change.
type Written = HashMap<Word, Vec<LeafSet>>;

impl Lending {
    pub fn of(index: &Index) -> Result<Self> {
        let mut lending = Self::default();
        index.module.functions.iter().try_for_each(|function| lending.add(index, function))?;
        Ok(lending)
    }

    /// Takes a function after those that it calls.
    fn add(&mut self, index: &Index, function: &Function) -> Result<()> {
        if self.written.contains_key(&function_id(function)) {
            return Ok(());
        }
        for call in body(function).filter(|each| each.class.opcode == Op::FunctionCall) {
            self.add(index, index.function(id(call, 0))?)?;
        }
        let loans = loans(index, function, &self.written)?;
        self.written.insert(function_id(function), written_leaves(index, function, &self.written, &loans)?);
        self.loans.extend(loans);
        Ok(())
    }
}

/// The scalars of a variable that a pointer may lead to. An array counts whole, as it does for Rust's borrows.
struct Extent {
    root: Word,
    leaves: Range<usize>,
    is_in_array: bool,
}

impl Extent {
    fn of(index: &Index, pointer: Word) -> Result<Self> {
        let chain = index.definition(pointer);
        if chain.class.opcode != Op::AccessChain {
            return Ok(Self { root: pointer, leaves: 0..leaves(&index.type_of(pointer)?).len(), is_in_array: false });
        }
        let mut extent = Self::of(index, id(chain, 0))?;
        let mut kind = &index.type_of(id(chain, 0))?;
        for step in ids(chain).skip(1) {
            let (Type::Struct(_, fields), false) = (kind, extent.is_in_array) else {
                return Ok(Self { is_in_array: true, ..extent });
            };
            let member = literal(index.definition(step), 0) as usize;
            let start =
                extent.leaves.start + fields[..member].iter().map(|(_, each)| leaves(each).len()).sum::<usize>();
            kind = &fields[member].1;
            extent.leaves = start..start + leaves(kind).len();
        }
        Ok(extent)
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.root == other.root && self.leaves.start < other.leaves.end && other.leaves.start < self.leaves.end
    }
}

fn is_same_place(index: &Index, one: Word, other: Word) -> bool {
    let [a, b] = [one, other].map(|pointer| index.definition(pointer));
    one == other || ([a, b].iter().all(|each| each.class.opcode == Op::AccessChain) && ids(a).eq(ids(b)))
}

/// A load whose value is stored at once.
struct Transfer {
    load: Word,
    from: Word,
    to: Word,
}

/// The transfers at the start of some instructions, up to the first that could write anything else.
fn transfers<'a>(
    index: &Index,
    code: impl Iterator<Item = &'a Instruction>,
    is_wanted: impl Fn(Option<Word>, Word) -> bool,
) -> Vec<Transfer> {
    let mut found = Vec::new();
    for each in code.filter(|each| matches!(each.class.opcode, Op::Store | Op::FunctionCall)) {
        if each.class.opcode == Op::FunctionCall {
            break;
        }
        let value = index.definition(id(each, 1));
        let from = (value.class.opcode == Op::Load).then(|| id(value, 0));
        if !is_wanted(from, id(each, 0)) {
            break;
        }
        found.extend(from.map(|from| Transfer { load: id(each, 1), from, to: id(each, 0) }));
    }
    found
}

fn loans(index: &Index, function: &Function, callees: &Written) -> Result<HashMap<Word, Loan>> {
    let mut loans = HashMap::new();
    let is_local = |pointer| {
        let root = index.root(pointer);
        function.parameters.iter().chain(&function.blocks[0].instructions).any(|each| each.result_id == Some(root))
    };
    for code in function.blocks.iter().map(|block| &block.instructions) {
        for (at, call) in code.iter().enumerate().filter(|(_, each)| each.class.opcode == Op::FunctionCall) {
            let is_copy = |pointer| index.name(pointer) == "param" && ids(call).any(|each| each == pointer);
            let inward = transfers(index, code[..at].iter().rev(), |_, to| is_copy(to));
            let outward = transfers(index, code[at + 1..].iter(), |from, _| from.is_some_and(is_copy));
            // A load from before some other write holds what was there then.
            let writes = |each: &Instruction| match each.class.opcode {
                Op::Store => !is_copy(id(each, 0)),
                opcode => opcode == Op::FunctionCall,
            };
            let unwritten = &code[code[..at].iter().rposition(writes).map_or(0, |last| last + 1)..at];
            let is_fresh = |load| unwritten.iter().any(|each| each.result_id == Some(load));

            for (argument, written) in ids(call).skip(1).zip(&callees[&id(call, 0)]) {
                let Some(&Transfer { load, from: source, .. }) = inward.iter().find(|each| each.to == argument) else {
                    continue;
                };
                if !is_fresh(load) || !is_local(source) || leaves(&index.type_of(argument)?).len() == 1 {
                    continue;
                }
                let back = outward.iter().find(|each| each.from == argument);
                let is_returned = back.is_some_and(|back| is_same_place(index, back.to, source));
                let mut is_sound = if written.is_empty() { back.is_none() } else { is_returned };
                let extent = Extent::of(index, source)?;
                for other in outward.iter().filter(|each| each.from != argument) {
                    is_sound &= !extent.overlaps(&Extent::of(index, other.to)?);
                }
                if is_sound {
                    let loads = [load].into_iter().chain(back.map(|back| back.load)).collect();
                    loans.insert(argument, Loan { callee: id(call, 0), source, loads });
                }
            }
        }
    }
    Ok(loans)
}

fn written_leaves(
    index: &Index,
    function: &Function,
    callees: &Written,
    loans: &HashMap<Word, Loan>,
) -> Result<Vec<LeafSet>> {
    let mut written: HashMap<Word, LeafSet> = HashMap::new();
    let is_lent = |value| loans.values().any(|loan| loan.loads.contains(&value));
    for each in body(function) {
        if each.class.opcode == Op::Store && !is_lent(id(each, 1)) {
            let Extent { root, leaves, .. } = Extent::of(index, id(each, 0))?;
            written.entry(root).or_default().extend(leaves);
        } else if each.class.opcode == Op::FunctionCall {
            for (argument, own) in ids(each).skip(1).zip(&callees[&id(each, 0)]).filter(|(_, own)| !own.is_empty()) {
                let Extent { root, leaves, is_in_array } =
                    Extent::of(index, loans.get(&argument).map_or(argument, |loan| loan.source))?;
                let all = written.entry(root).or_default();
                if is_in_array { all.extend(leaves) } else { all.extend(own.iter().map(|leaf| leaves.start + leaf)) }
            }
        }
    }
    let parameters = function.parameters.iter().filter_map(|each| each.result_id);
    Ok(parameters.map(|parameter| written.remove(&parameter).unwrap_or_default()).collect())
}
