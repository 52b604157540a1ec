//! Calls, of whichever translation of the callee suits the caller.

use anyhow::Result;
use rspirv::dr::Instruction;
use rspirv::spirv::Word;

use super::Passing;
use super::function::{Emitter, MASKED_SUFFIX, Width};
use super::types::{rust_type, zero};
use crate::spirv::{Type, id, ids};

impl Emitter<'_> {
    pub fn call(&mut self, result: Word, instruction: &Instruction) -> Result<()> {
        let signature = &self.signatures[&id(instruction, 0)];
        let name = self.index.name(id(instruction, 0));
        let mut arguments = Vec::from_iter(signature.tables.argument());
        let callee = match (signature.width, self.width) {
            (Width::Wide, _) if matches!(name, "exact_min" | "exact_max") => format!("L::{name}"),
            (Width::Wide, _) => format!("{name}::<L>"),
            (Width::Masked, Width::Masked) => {
                arguments.push(self.mask());
                format!("{name}{MASKED_SUFFIX}::<L>")
            }
            (Width::Scalar, Width::Masked) => return self.call_lane_by_lane(result, instruction),
            _ => self.require_scalar().map(|()| name.into())?,
        };
        // Under a mask, the callee changes every lane, and the others are then set back.
        let mut masked = Vec::new();
        for ((argument, passing), written) in
            ids(instruction).skip(1).zip(&signature.parameters).zip(&signature.written)
        {
            let pointer = self.lent.get(&argument).copied().unwrap_or(argument);
            let place = self.argument(pointer)?;
            if let Some(mask) = self.mask_for(pointer).filter(|_| *passing == Passing::Mutable) {
                self.line(format!("let before_{argument} = {place};"));
                masked.push((argument, place.clone(), written, mask));
            }
            arguments.push(match passing {
                Passing::Value => place,
                Passing::Shared => format!("&{place}"),
                Passing::Mutable => format!("&mut {place}"),
            });
        }
        self.line(format!("let v{result} = {callee}({});", arguments.join(", ")));
        masked.into_iter().try_for_each(|(argument, place, written, mask)| {
            self.restore(&place, &self.index.type_of(argument)?, written, &mask, &format!("before_{argument}"))
        })
    }

    fn argument(&self, argument: Word) -> Result<String> {
        self.places.get(&argument).cloned().map_or_else(|| self.lanes(argument), Ok)
    }

    /// Calls a function that only one lane can run, once for each active lane.
    fn call_lane_by_lane(&mut self, result: Word, instruction: &Instruction) -> Result<()> {
        let signature = &self.signatures[&id(instruction, 0)];
        let kind = self.index.type_of(result)?;
        self.line(format!("let mut v{result}: {} = {};", rust_type(&kind), zero(&kind)));
        self.line(format!("for lane in each_lane(L::bits({})) {{", self.mask()));
        let mut arguments = Vec::from_iter(signature.tables.argument());
        let mut written = Vec::new();
        for (argument, passing) in ids(instruction).skip(1).zip(&signature.parameters) {
            let (place, own) = (self.argument(argument)?, format!("own_{}", arguments.len()));
            let value = match self.index.type_of(argument)? {
                Type::Int => place.clone(),
                Type::Bool => format!("L::bits({place}) >> lane & 1 != 0"),
                _ => format!("lane_of::<L, _, _>(&{place}, lane)"),
            };
            self.line(format!("let mut {own} = {value};"));
            arguments.push(match passing {
                Passing::Value => own,
                Passing::Shared => format!("&{own}"),
                Passing::Mutable => {
                    written.push(format!("set_lane::<L, _, _>(&mut {place}, lane, &{own});"));
                    format!("&mut {own}")
                }
            });
        }
        let call = format!("{}({})", self.index.name(id(instruction, 0)), arguments.join(", "));
        self.line(match kind {
            Type::Void => format!("{call};"),
            Type::Bool => format!("v{result} = L::or(v{result}, mask_of::<L>(u32::from({call}) << lane));"),
            _ => format!("set_lane::<L, _, _>(&mut v{result}, lane, &{call});"),
        });
        written.into_iter().for_each(|line| self.line(line));
        self.line("}");
        Ok(())
    }
}
