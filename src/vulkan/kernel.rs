//! Kernels, their variants, and calls of them.

use std::fmt;

use ash::vk;

/// The push constants that Vulkan guarantees, in two parts: those common to a run of calls, and a call's own.
pub const PUSH_WORDS: usize = 32;
pub const ARGUMENT_WORDS: usize = 8;
/// The specialization constants that a kernel may have, with the ids from 1 up. The others are the device's.
pub const OWN_CONSTANTS: usize = 4;
/// No kernel has more storage buffers.
pub const MAX_BINDINGS: u32 = 32;

pub struct Binding {
    /// The number by which the recorder is given the buffer.
    pub source: usize,
    pub descriptor_type: vk::DescriptorType,
}

/// A specialization constant, and every value that it can have.
pub struct Constant {
    pub id: usize,
    pub name: &'static str,
    pub values: &'static [u32],
}

pub struct KernelCode {
    /// The kernel's name, which must be unique.
    pub name: &'static str,
    pub bindings: &'static [Binding],
    pub constants: &'static [Constant],
    /// Whether it writes indirect dispatches, which takes wider barriers.
    pub writes_dispatches: bool,
    /// Whether it is only a speed-up, which a device that cannot bind its buffers goes without.
    pub is_optional: bool,
    pub spirv: &'static [u8],
}

impl KernelCode {
    pub fn storage_buffers(&self) -> u32 {
        self.bindings.iter().filter(|binding| binding.descriptor_type == vk::DescriptorType::STORAGE_BUFFER).count()
            as u32
    }

    /// A variant for each combination of the constants' values.
    pub fn variants(&'static self) -> Vec<Variant> {
        self.constants.iter().fold(vec![Variant { code: self, constants: [0; _] }], |variants, constant| {
            let with_each =
                |variant: Variant| constant.values.iter().map(move |value| variant.with(constant.id, *value));
            variants.into_iter().flat_map(with_each).collect()
        })
    }
}

/// A kernel with its specialization constants: what one pipeline is made from.
#[derive(Clone, Copy)]
pub struct Variant {
    pub code: &'static KernelCode,
    pub constants: [u32; OWN_CONSTANTS],
}

/// What tells one variant from another.
pub type VariantKey = (&'static str, [u32; OWN_CONSTANTS]);

impl Variant {
    fn with(mut self, id: usize, value: u32) -> Self {
        self.constants[id - 1] = value;
        self
    }

    pub fn key(&self) -> VariantKey {
        (self.code.name, self.constants)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.code.name)?;
        let mut constants = self.code.constants.iter();
        constants.try_for_each(|constant| write!(formatter, " {}={}", constant.name, self.constants[constant.id - 1]))
    }
}

/// A variant with its arguments.
#[derive(Clone, Copy)]
pub struct KernelCall {
    pub variant: Variant,
    pub arguments: [u32; ARGUMENT_WORDS],
}

impl KernelCall {
    /// `constants` are the specialization constants, each an id and a value.
    pub fn new(code: &'static KernelCode, arguments: &[u32], constants: &[(usize, u32)]) -> Self {
        let plain = Variant { code, constants: [0; _] };
        let variant = constants.iter().fold(plain, |variant, (id, value)| variant.with(*id, *value));
        let mut call = Self { variant, arguments: [0; _] };
        call.arguments[..arguments.len()].copy_from_slice(arguments);
        call
    }
}
