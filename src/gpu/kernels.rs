//! A struct for each kernel, and the sizes of dispatches. The build writes the structs from the kernels' GLSL.

use ash::vk::DescriptorType;
pub use generated::*;

use crate::physics::{self, Table};
use crate::vulkan::{self, Binding, Device, SharedBuffer, Size, Variant};

// Some kernels serve only tests, or kinds with a tree of their own.
#[allow(dead_code, unused_variables)]
mod generated {
    use super::*;
    use crate::physics::*;
    use crate::vulkan::{Constant, KernelCall, KernelCode};

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

const _: () = assert!(physics::GROUP_SIZE == vulkan::GROUP_SIZE);

/// The uniform buffer that holds a frame's `Sizes`.
pub const SIZES: Binding = Binding { source: Table::ALL.len(), descriptor_type: DescriptorType::UNIFORM_BUFFER };

const fn storage(table: Table) -> Binding {
    Binding { source: table as usize, descriptor_type: DescriptorType::STORAGE_BUFFER }
}

impl From<Table> for usize {
    fn from(table: Table) -> Self {
        storage(table).source
    }
}

/// What a device must be able to bind.
pub fn most_storage_buffers() -> u32 {
    KERNELS.iter().filter(|kernel| !kernel.is_optional).map(|kernel| kernel.storage_buffers()).max().unwrap_or(0)
}

/// Every variant of every kernel that the device can run, the largest kernels first.
pub fn variants(device: &Device) -> Vec<Variant> {
    let usable = KERNELS.iter().filter(|kernel| device.can_bind(kernel));
    let mut variants: Vec<Variant> = usable.flat_map(|kernel| kernel.variants()).collect();
    variants.sort_by_key(|variant| std::cmp::Reverse(variant.code.spirv.len()));
    variants
}

/// The variants that a frame needs even while its world is on the CPU, or on its way there.
pub fn variants_for_fallback() -> Vec<Variant> {
    let kernels = [&PUBLISH_BODIES, &PUBLISH_INSTANCES, &PUBLISH_KEYS, &PUBLISH_PARTICLES, &PUBLISH_SYSTEMS];
    kernels
        .into_iter()
        .chain([&GATHER_MOTIONS, &GATHER_CONTACTS, &SUM_STATISTICS])
        .flat_map(|kernel| kernel.variants())
        .collect()
}

/// An invocation for each of this many items.
pub fn items(count: u32) -> Size<'static> {
    groups(count.div_ceil(physics::GROUP_SIZE))
}

pub fn groups(count: u32) -> Size<'static> {
    Size::Groups(count)
}

/// As many workgroups as an earlier kernel has left in this entry of a table of dispatches.
pub fn indirect(dispatches: &SharedBuffer, entry: u32) -> Size<'_> {
    Size::Indirect { buffer: dispatches, offset: Table::Dispatches.bytes(entry) }
}
