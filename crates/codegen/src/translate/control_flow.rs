//! Rebuilds `if`s and loops from glslang's merge blocks. An `if` on lanes runs both arms under masks.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use rspirv::dr::{Block, Instruction};
use rspirv::spirv::{Op, Word};

use super::function::{Divergent, Emitter, Width};
use crate::spirv::{Type, id, ids};

/// An arm with more instructions than this, or with a call, is skipped when no lane takes it.
const SHORT_ARM: usize = 24;

pub struct Mask {
    pub name: String,
    /// The variables and parameters that are also used outside the arm.
    pub outer_variables: HashSet<Word>,
}

#[derive(Clone, Copy)]
pub struct Loop {
    header: Word,
    merge: Word,
    continuation: Word,
    /// How many masks are in force in its body.
    depth: usize,
    /// Whether the last of them is its own, from which lanes drop as they finish.
    is_masked: bool,
}

fn find(block: &Block, opcode: Op) -> Option<&Instruction> {
    block.instructions.iter().find(|each| each.class.opcode == opcode)
}

impl<'a> Emitter<'a> {
    fn block(&self, label: Word) -> &'a Block {
        self.function.blocks.iter().find(|block| block.label_id() == Some(label)).expect("a branch has a target")
    }

    /// Emits the code from `label` on, until it reaches `stop` or leaves.
    pub fn walk(&mut self, label: Word, stop: Option<Word>) -> Result<()> {
        let block = self.block(label);
        let Some(merge) = find(block, Op::LoopMerge) else { return self.straight(label, stop) };
        let (merge, continuation) = (id(merge, 0), id(merge, 1));
        let is_masked = self.width == Width::Masked && !self.is_counted(label, merge);
        if is_masked {
            let blocks = self.blocks_between(label, merge);
            let mut outer_variables = self.used_outside(&blocks);
            // A counter that is only started outside the loop stays the same in all lanes.
            let read_outside = self.ids_outside(&blocks, |each| each.class.opcode != Op::Store);
            outer_variables
                .retain(|each| read_outside.contains(each) || self.index.type_of(*each).ok() != Some(Type::Int));
            self.line(format!("let mut mask_{label} = {};", self.mask()));
            self.masks.push(Mask { name: format!("mask_{label}"), outer_variables });
        }
        let this = Loop { header: label, merge, continuation, depth: self.masks.len(), is_masked };
        self.line(format!("'l{label}: loop {{"));
        self.loops.push(this);
        self.straight(label, None)?;
        self.loops.pop();
        self.masks.truncate(this.depth - usize::from(is_masked));
        self.line("}");
        self.walk(this.merge, stop)
    }

    /// Whether a loop's condition only compares `int`s, so that all lanes leave it together.
    fn is_counted(&self, header: Word, merge: Word) -> bool {
        let first = self.block(header).instructions.last().map(|branch| self.block(id(branch, 0)));
        let exit = first.and_then(|block| find(block, Op::BranchConditional)).filter(|exit| id(exit, 2) == merge);
        exit.is_some_and(|exit| {
            let comparison = self.index.definition(id(exit, 0)).class.opcode;
            matches!(comparison, Op::SLessThan | Op::SLessThanEqual | Op::SGreaterThan | Op::SGreaterThanEqual)
        })
    }

    /// Has the running lanes of a masked function return.
    fn leave(&mut self, value: Option<Word>) -> Result<()> {
        let is_early = self.masks.len() > 1;
        if is_early && self.has_outputs {
            bail!(Divergent);
        }
        if let Some(value) = value {
            if is_early || self.has_returned {
                self.blend("result", &self.index.type_of(value)?, &self.mask(), &self.lanes(value)?)?;
            } else {
                self.line(format!("result = {};", self.lanes(value)?));
            }
        }
        if is_early {
            self.has_returned = true;
            self.line(format!("let others = L::not({});", self.mask()));
            let updates: String =
                self.masks.iter().map(|mask| format!("{0} = L::and({0}, others);", mask.name)).collect();
            self.line(updates);
        }
        self.line(if is_early { "if !L::any(active) { return result; }" } else { "return result;" });
        Ok(())
    }

    fn straight(&mut self, label: Word, stop: Option<Word>) -> Result<()> {
        let block = self.block(label);
        let (last, instructions) = block.instructions.split_last().context("an empty block")?;
        for each in instructions {
            self.instruction(each)?;
        }
        match last.class.opcode {
            Op::Return | Op::ReturnValue | Op::Unreachable if self.width == Width::Masked => {
                self.leave(ids(last).next())?
            }
            Op::Return | Op::ReturnValue if !self.masks.is_empty() => bail!(Divergent),
            Op::Return => self.line("return;"),
            Op::ReturnValue => self.line(format!("return {};", self.lanes(id(last, 0))?)),
            Op::Unreachable => self.line("unreachable!();"),
            Op::Branch => self.jump(label, id(last, 0), stop)?,
            Op::BranchConditional => {
                let merge = find(block, Op::SelectionMerge).map(|merge| id(merge, 0));
                self.fork(label, last, merge, stop)?;
                if let Some(merge) = merge {
                    self.walk(merge, stop)?;
                }
            }
            other => bail!("{}: {other:?} cannot be translated", self.location),
        }
        Ok(())
    }

    fn jump(&mut self, from: Word, to: Word, stop: Option<Word>) -> Result<()> {
        for phi in self.block(to).instructions.iter().filter(|each| each.class.opcode == Op::Phi) {
            let sources: Vec<Word> = ids(phi).collect();
            let source = sources.chunks(2).find(|source| source[1] == from).context("a phi lacks a source")?;
            self.store(phi.result_id.context("a phi has no id")?, &self.lanes(source[0])?)?;
        }
        match self.loops.last().copied() {
            _ if Some(to) == stop => {}
            Some(inner) if [inner.header, inner.merge, inner.continuation].contains(&to) => {
                if inner.depth != self.masks.len() {
                    bail!(Divergent);
                } else if to == inner.continuation {
                    self.walk(to, None)?;
                } else {
                    self.line(format!("{} 'l{};", if to == inner.merge { "break" } else { "continue" }, inner.header));
                }
            }
            _ => self.walk(to, stop)?,
        }
        Ok(())
    }

    fn fork(&mut self, from: Word, branch: &Instruction, merge: Option<Word>, stop: Option<Word>) -> Result<()> {
        let condition = self.value(id(branch, 0))?;
        if self.width == Width::Scalar || self.is_uniform(id(branch, 0)) {
            self.line(format!("if {condition} {{"));
            self.jump(from, id(branch, 1), merge.or(stop))?;
            self.line("} else {");
            self.jump(from, id(branch, 2), merge.or(stop))?;
            self.line("}");
            return Ok(());
        }

        let own_loop = self.loops.last().filter(|inner| inner.is_masked && inner.depth == self.masks.len());
        if let Some(&Loop { header, .. }) = own_loop.filter(|inner| merge.is_none() && inner.merge == id(branch, 2)) {
            self.line(format!("mask_{header} = L::held(L::and(mask_{header}, {condition}));"));
            self.line(format!("if !L::any(mask_{header}) {{ break 'l{header}; }}"));
            return self.jump(from, id(branch, 1), stop);
        }

        let merge = merge.ok_or(Divergent)?;
        for (arm, lanes) in [(id(branch, 1), condition.clone()), (id(branch, 2), format!("L::not({condition})"))] {
            let name = format!("mask_{arm}");
            let lanes = self.masks.last().map_or(lanes.clone(), |outer| format!("L::and({}, {lanes})", outer.name));
            let blocks = self.blocks_between(arm, merge);
            let inside = blocks.iter().flat_map(|label| &self.block(*label).instructions);
            let work: Vec<Op> = inside.map(|each| each.class.opcode).filter(|opcode| *opcode != Op::Line).collect();
            let long = work.len() > SHORT_ARM || work.contains(&Op::FunctionCall) || work.contains(&Op::ReturnValue);
            let outer_variables = self.used_outside(&blocks);

            let lanes = if self.width == Width::Masked { format!("L::held({lanes})") } else { lanes };
            self.line(format!("let mut {name} = {lanes};"));
            self.line(if long { format!("if L::any({name}) {{") } else { "{".into() });
            if arm == id(branch, 1) && self.is_rare(id(branch, 0)) {
                self.line("crate::simd::cold();");
            }
            self.masks.push(Mask { name, outer_variables });
            self.jump(from, arm, Some(merge))?;
            self.masks.pop();
            self.line("}");
        }
        Ok(())
    }

    /// What the chosen instructions of all other blocks refer to.
    fn ids_outside(&self, blocks: &HashSet<Word>, is_chosen: impl Fn(&Instruction) -> bool) -> HashSet<Word> {
        let is_outside = |block: &&Block| block.label_id().is_none_or(|label| !blocks.contains(&label));
        let code = self.function.blocks.iter().filter(is_outside).flat_map(|block| &block.instructions);
        let phis = code.clone().filter(|each| each.class.opcode == Op::Phi).chain(&self.function.parameters);
        code.filter(|each| is_chosen(each)).flat_map(ids).chain(phis.filter_map(|each| each.result_id)).collect()
    }

    fn used_outside(&self, blocks: &HashSet<Word>) -> HashSet<Word> {
        self.ids_outside(blocks, |_| true)
    }

    /// Whether a condition is a call of `rarely`.
    fn is_rare(&self, condition: Word) -> bool {
        let definition = self.index.definition(condition);
        definition.class.opcode == Op::FunctionCall
            && self.index.name(id(definition, 0)).split('(').next() == Some("rarely")
    }

    fn blocks_between(&self, start: Word, end: Word) -> HashSet<Word> {
        let mut seen = HashSet::new();
        let mut pending = vec![start];
        while let Some(label) = pending.pop() {
            if label != end && seen.insert(label) {
                let targets = self.block(label).instructions.last().into_iter().flat_map(ids);
                pending.extend(targets.filter(|target| self.index.definition(*target).class.opcode == Op::Label));
            }
        }
        seen
    }
}
