//! Has a kernel mark each sector that it reads or writes, as the library's `src/vulkan/meter.rs` lays down.
//!
//! A load of a whole record marks all of it, although a driver may leave out the fields that go unused.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Instruction, Module, Operand};
use rspirv::spirv::{Decoration, MemorySemantics, Op, Scope, StorageClass, Word};
use vulkan_physics::testing::traffic::SECTOR_BYTES;

/// Which of a sector's two bits an access sets.
#[derive(Clone, Copy)]
enum Access {
    Read = 0,
    Write = 1,
}

fn accesses_of(opcode: Op, name: &str) -> &'static [Access] {
    match opcode {
        Op::Load | Op::AtomicLoad => &[Access::Read],
        Op::Store | Op::AtomicStore => &[Access::Write],
        _ if name.starts_with("Atomic") => &[Access::Read, Access::Write],
        _ => &[],
    }
}

fn id(instruction: &Instruction, operand: usize) -> Word {
    instruction.operands[operand].unwrap_id_ref()
}

/// The kernel as it came. Its records have no padding, which the build checks.
struct Kernel<'a> {
    definitions: HashMap<Word, &'a Instruction>,
    bindings: HashMap<Word, u32>,
}

/// Where a pointer leads in a storage buffer.
struct Place {
    binding: u32,
    /// The offset is the sum of this and of each index times its stride.
    fixed_offset: u32,
    indices: Vec<(Word, u32)>,
    pointee: Word,
}

impl<'a> Kernel<'a> {
    fn new(module: &'a Module) -> Self {
        let binding = |each: &Instruction| match each.operands[..] {
            [Operand::IdRef(buffer), Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(number)] => {
                Some((buffer, number))
            }
            _ => None,
        };
        Self {
            definitions: module.all_inst_iter().filter_map(|each| Some((each.result_id?, each))).collect(),
            bindings: module.annotations.iter().filter_map(binding).collect(),
        }
    }

    fn constant(&self, constant: Word) -> u32 {
        self.definitions[&constant].operands[0].unwrap_literal_bit32()
    }

    fn size_of(&self, type_id: Word) -> u32 {
        let definition = self.definitions[&type_id];
        match definition.class.opcode {
            Op::TypeVector => self.size_of(id(definition, 0)) * definition.operands[1].unwrap_literal_bit32(),
            Op::TypeArray => self.size_of(id(definition, 0)) * self.constant(id(definition, 1)),
            Op::TypeStruct => self.size_of_fields(&definition.operands),
            _ => size_of::<u32>() as u32,
        }
    }

    fn size_of_fields(&self, fields: &[Operand]) -> u32 {
        fields.iter().map(|field| self.size_of(field.unwrap_id_ref())).sum()
    }

    fn place_of(&self, pointer: Word) -> Option<Place> {
        let definition = self.definitions[&pointer];
        if definition.class.opcode != Op::AccessChain {
            let is_storage = definition.operands.first() == Some(&Operand::StorageClass(StorageClass::StorageBuffer));
            let binding = *self.bindings.get(&pointer).filter(|_| is_storage)?;
            let pointee = id(self.definitions[&definition.result_type?], 1);
            return Some(Place { binding, fixed_offset: 0, indices: Vec::new(), pointee });
        }
        let mut place = self.place_of(id(definition, 0))?;
        for index in definition.operands[1..].iter().map(Operand::unwrap_id_ref) {
            let outer = self.definitions[&place.pointee];
            if outer.class.opcode == Op::TypeStruct {
                let field = self.constant(index) as usize;
                place.fixed_offset += self.size_of_fields(&outer.operands[..field]);
                place.pointee = id(outer, field);
            } else {
                place.pointee = id(outer, 0);
                place.indices.push((index, self.size_of(place.pointee)));
            }
        }
        Some(place)
    }
}

/// Declares the marks, and writes the instructions that set them.
struct Marker {
    builder: Builder,
    uint: Word,
    word_pointer: Word,
    marks: Word,
    constants: HashMap<u32, Word>,
    code: Vec<Instruction>,
}

impl Marker {
    fn new(module: Module, binding: u32) -> Self {
        let mut builder = Builder::new_from_module(module);
        let uint = builder.type_int(32, 0);
        let (words, block) = (builder.id(), builder.id());
        builder.type_runtime_array_id(Some(words), uint);
        builder.type_struct_id(Some(block), [words]);
        let block_pointer = builder.type_pointer(None, StorageClass::StorageBuffer, block);
        let word_pointer = builder.type_pointer(None, StorageClass::StorageBuffer, uint);
        let marks = builder.variable(block_pointer, None, StorageClass::StorageBuffer, None);
        builder.decorate(words, Decoration::ArrayStride, [Operand::LiteralBit32(4)]);
        builder.decorate(block, Decoration::Block, []);
        builder.member_decorate(block, 0, Decoration::Offset, [Operand::LiteralBit32(0)]);
        builder.decorate(marks, Decoration::DescriptorSet, [Operand::LiteralBit32(0)]);
        builder.decorate(marks, Decoration::Binding, [Operand::LiteralBit32(binding)]);
        builder.module_mut().entry_points[0].operands.push(Operand::IdRef(marks));
        Self { builder, uint, word_pointer, marks, constants: HashMap::new(), code: Vec::new() }
    }

    fn constant(&mut self, value: u32) -> Word {
        *self.constants.entry(value).or_insert_with(|| self.builder.constant_bit32(self.uint, value))
    }

    fn emit(&mut self, opcode: Op, result_type: Word, operands: Vec<Operand>) -> Word {
        let result = self.builder.id();
        self.code.push(Instruction::new(opcode, Some(result_type), Some(result), operands));
        result
    }

    fn compute(&mut self, opcode: Op, operands: &[Word]) -> Word {
        self.emit(opcode, self.uint, operands.iter().copied().map(Operand::IdRef).collect())
    }

    fn with_constant(&mut self, opcode: Op, value: Word, constant: u32) -> Word {
        let constant = self.constant(constant);
        self.compute(opcode, &[value, constant])
    }

    fn word_at(&mut self, index: Word) -> Word {
        let path = [self.marks, self.constant(0), index];
        self.emit(Op::AccessChain, self.word_pointer, path.map(Operand::IdRef).into())
    }

    fn mark(&mut self, place: &Place, size: u32, accesses: &[Access]) {
        let mut offset = self.constant(place.fixed_offset);
        for (index, stride) in &place.indices {
            let term = self.with_constant(Op::IMul, *index, *stride);
            offset = self.compute(Op::IAdd, &[offset, term]);
        }
        let binding = self.constant(place.binding);
        let start = self.word_at(binding);
        let start = self.compute(Op::Load, &[start]);
        let bits = self.constant(accesses.iter().map(|access| 1 << *access as u32).sum());
        let scope = Operand::IdScope(self.constant(Scope::Device as u32));
        let semantics = Operand::IdMemorySemantics(self.constant(MemorySemantics::RELAXED.bits()));

        // Only an access of several words can straddle two sectors.
        let last = (size > 4).then(|| size - 1);
        for byte in (0..size).step_by(SECTOR_BYTES as usize).chain(last) {
            let byte = self.with_constant(Op::IAdd, offset, byte);
            let sector = self.with_constant(Op::UDiv, byte, SECTOR_BYTES);
            let bit = self.with_constant(Op::IMul, sector, 2);
            let word = self.with_constant(Op::UDiv, bit, u32::BITS);
            let word = self.compute(Op::IAdd, &[start, word]);
            let word = Operand::IdRef(self.word_at(word));
            let shift = self.with_constant(Op::UMod, bit, u32::BITS);
            let bits = Operand::IdRef(self.compute(Op::ShiftLeftLogical, &[bits, shift]));
            self.emit(Op::AtomicOr, self.uint, vec![word, scope.clone(), semantics.clone(), bits]);
        }
    }
}

pub fn instrument(spirv: &[u32]) -> Vec<u32> {
    let original = rspirv::dr::load_words(spirv).expect("a kernel is valid SPIR-V");
    let kernel = Kernel::new(&original);
    let mut marker = Marker::new(original.clone(), kernel.bindings.len() as u32);
    let mut functions = original.functions.clone();
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for each in std::mem::take(&mut block.instructions) {
            let accesses = accesses_of(each.class.opcode, each.class.opname);
            if let Some(place) = accesses.first().and_then(|_| kernel.place_of(id(&each, 0))) {
                marker.mark(&place, kernel.size_of(place.pointee), accesses);
            }
            marker.code.push(each);
        }
        block.instructions = std::mem::take(&mut marker.code);
    }
    Module { functions, ..marker.builder.module() }.assemble()
}
