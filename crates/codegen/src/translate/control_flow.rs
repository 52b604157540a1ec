//! Rebuilds `if`s and loops from glslang's merge blocks. An `if` on lanes runs both arms under masks.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use rspirv::dr::{Block, Instruction};
use rspirv::spirv::{Op, Word};

use super::function::{Divergent, Emitter, Width};
use crate::spirv::{id, ids};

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
    /// How many masks were in force when the loop began.
    depth: usize,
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
        let this = Loop { header: label, merge: id(merge, 0), continuation: id(merge, 1), depth: self.masks.len() };
        self.line(format!("'l{label}: loop {{"));
        self.loops.push(this);
        self.straight(label, None)?;
        self.loops.pop();
        self.line("}");
        self.walk(this.merge, stop)
    }

    fn straight(&mut self, label: Word, stop: Option<Word>) -> Result<()> {
        let block = self.block(label);
        let (last, instructions) = block.instructions.split_last().context("an empty block")?;
        for each in instructions {
            self.instruction(each)?;
        }
        match last.class.opcode {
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

        let merge = merge.ok_or(Divergent)?;
        for (arm, lanes) in [(id(branch, 1), condition.clone()), (id(branch, 2), format!("L::not({condition})"))] {
            let name = format!("mask_{arm}");
            let lanes = self.masks.last().map_or(lanes.clone(), |outer| format!("L::and({}, {lanes})", outer.name));
            let blocks = self.blocks_between(arm, merge);
            let (inside, outside): (Vec<&Block>, Vec<&Block>) = self
                .function
                .blocks
                .iter()
                .partition(|block| block.label_id().is_some_and(|label| blocks.contains(&label)));
            let work: Vec<Op> =
                inside.iter().flat_map(|block| &block.instructions).map(|each| each.class.opcode).collect();
            let long = work.contains(&Op::FunctionCall)
                || work.iter().filter(|opcode| **opcode != Op::Line).count() > SHORT_ARM;

            let outer_code = outside.iter().flat_map(|block| &block.instructions);
            let phis = outer_code.clone().filter(|each| each.class.opcode == Op::Phi).chain(&self.function.parameters);
            let outer_variables = outer_code.flat_map(ids).chain(phis.filter_map(|each| each.result_id)).collect();

            self.line(format!("let {name} = {lanes};"));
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
