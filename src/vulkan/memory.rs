//! Buffers, and a pool of the staging and temporary buffers that serve one frame.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::check::During;
use super::device::Device;
use super::faults::{self, Call};
use crate::common::lock;
use crate::{Error, Result};

/// Whatever records a use of a buffer holds it until that use has completed.
pub type SharedBuffer = Arc<Buffer>;

/// Who uses a buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Private,
    WithRenderer,
}

pub struct Buffer {
    device: Arc<Device>,
    pub handle: vk::Buffer,
    pub size: u64,
    pub location: MemoryLocation,
    allocation: Allocation,
}

impl Buffer {
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        size: u64,
        location: MemoryLocation,
        sharing: Sharing,
    ) -> Result<SharedBuffer> {
        use vk::BufferUsageFlags as Usage;
        faults::before(if location == MemoryLocation::GpuOnly {
            Call::AllocateOnDevice
        } else {
            Call::AllocateForHost
        })?;
        let limit = device.limits().max_storage_buffer_range;
        if size > limit.into() {
            return Err(Error::OutOfMemory(format!("{name}: it needs {size} bytes, and a buffer holds {limit}")));
        }
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        let families = [device.queue_family, device.draw_queue_family];
        let mut info = vk::BufferCreateInfo::default().size(size).usage(usage);
        if sharing == Sharing::WithRenderer && families[0] != families[1] {
            info = info.sharing_mode(vk::SharingMode::CONCURRENT).queue_family_indices(&families);
        }
        let vulkan = &device.vulkan;
        // SAFETY: the buffer is bound once, to memory that suits it and that it owns until dropped.
        unsafe {
            let handle = vulkan.create_buffer(&info, None).during("vkCreateBuffer")?;
            let mut buffer = Self { device: device.clone(), handle, size, location, allocation: Allocation::default() };
            let requirements = vulkan.get_buffer_memory_requirements(handle);
            let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
            buffer.allocation = lock(&device.allocator)
                .allocate(&AllocationCreateDesc { name, requirements, location, linear: true, allocation_scheme })
                .map_err(|error| Error::OutOfMemory(format!("{name}: {error}")))?;
            vulkan
                .bind_buffer_memory(handle, buffer.allocation.memory(), buffer.allocation.offset())
                .during("vkBindBufferMemory")?;
            device.set_name(handle, name);
            Ok(Arc::new(buffer))
        }
    }

    /// The first `count` elements. Valid only once the frame that writes them has completed.
    pub fn read<T: Pod>(&self, count: usize) -> &[T] {
        bytemuck::cast_slice(
            &self.allocation.mapped_slice().expect("a buffer for the host is mapped")[..count * size_of::<T>()],
        )
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the last holder is gone, so no frame uses it.
        unsafe { self.device.vulkan.destroy_buffer(self.handle, None) };
        if let Err(error) = lock(&self.device.allocator).free(std::mem::take(&mut self.allocation)) {
            log::warn!("a buffer's memory could not be freed: {error}");
        }
    }
}

/// Staging, readback and temporary buffers. A buffer is free again when nothing but the pool holds it.
#[derive(Default)]
pub struct BufferPool {
    /// The buffers that nothing else held when this frame began, and that it has not taken.
    free: Vec<Pooled>,
    busy: Vec<Pooled>,
}

struct Pooled {
    buffer: SharedBuffer,
    /// The frames since it was last taken.
    idle_frames: u32,
}

impl BufferPool {
    pub fn take(&mut self, device: &Arc<Device>, bytes: u64, location: MemoryLocation) -> Result<&mut SharedBuffer> {
        const SMALLEST: u64 = 4096;
        let suits = |Pooled { buffer, .. }: &Pooled| {
            buffer.location == location && (bytes..=SMALLEST.max(2 * bytes)).contains(&buffer.size)
        };
        let buffer = match self.free.iter().rposition(suits) {
            Some(index) => self.free.swap_remove(index).buffer,
            None => {
                let padded =
                    (bytes + bytes / 8).next_multiple_of(SMALLEST).min(device.limits().max_storage_buffer_range.into());
                Buffer::new(device, "transfer", padded.max(bytes).max(SMALLEST), location, Sharing::Private)?
            }
        };
        let index = self.busy.len();
        self.busy.push(Pooled { buffer, idle_frames: 0 });
        Ok(&mut self.busy[index].buffer)
    }

    pub fn filled(&mut self, device: &Arc<Device>, bytes: &[u8]) -> Result<SharedBuffer> {
        let buffer = self.take(device, bytes.len() as u64, MemoryLocation::CpuToGpu)?;
        let mapped = Arc::get_mut(buffer).and_then(|buffer| buffer.allocation.mapped_slice_mut());
        mapped.expect("a free upload buffer is unshared and mapped")[..bytes.len()].copy_from_slice(bytes);
        Ok(buffer.clone())
    }

    /// Call before each frame. Finds the buffers that are free again, and lets go of those long unused.
    pub fn age(&mut self) {
        const MAX_IDLE_FRAMES: u32 = 16;
        self.free.extend(self.busy.extract_if(.., |pooled| Arc::strong_count(&pooled.buffer) == 1));
        for list in [&mut self.free, &mut self.busy] {
            list.retain_mut(|pooled| {
                pooled.idle_frames += 1;
                pooled.idle_frames <= MAX_IDLE_FRAMES
            });
        }
    }

    pub fn release(&mut self) {
        *self = Self::default();
    }
}
