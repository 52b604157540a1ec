//! Buffers, and a pool of those that serve one frame.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::During;
use super::device::Device;
use super::faults::{self, Call};

use crate::{Error, Result, lock};

/// Whatever records a use of a buffer holds it until that use has completed.
pub type SharedBuffer = Arc<Buffer>;

pub struct Buffer {
    device: Arc<Device>,
    pub handle: vk::Buffer,
    pub size: u64,
    pub location: MemoryLocation,
    allocation: Allocation,
}

impl Buffer {
    pub fn new(device: &Arc<Device>, name: &str, size: u64, location: MemoryLocation) -> Result<SharedBuffer> {
        use vk::BufferUsageFlags as Usage;
        faults::before(if location == MemoryLocation::GpuOnly {
            Call::AllocateOnDevice
        } else {
            Call::AllocateForHost
        })?;
        let limit = device.limits.max_storage_buffer_range;
        if size > limit.into() {
            return Err(Error::OutOfMemory(format!("{name}: it needs {size} bytes, and a buffer holds {limit}")));
        }
        let usage = Usage::STORAGE_BUFFER | Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let vulkan = &device.vulkan;
        // SAFETY: the buffer is bound once, to memory that suits it and that it owns until dropped.
        unsafe {
            let handle = vulkan
                .create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)
                .during("vkCreateBuffer")?;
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

    /// The first `count` elements. Call it only once the frame that writes them has completed.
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

/// Buffers for transfers. One is free again when nothing but the pool holds it.
#[derive(Default)]
pub struct Pool {
    /// Each with the number of frames since it was last taken.
    buffers: Vec<(SharedBuffer, u32)>,
}

impl Pool {
    pub fn take(&mut self, device: &Arc<Device>, bytes: u64, location: MemoryLocation) -> Result<&mut SharedBuffer> {
        const SMALLEST: u64 = 4096;
        let suits = |buffer: &SharedBuffer| {
            buffer.location == location && (bytes..=SMALLEST.max(2 * bytes)).contains(&buffer.size)
        };
        let index = match self.buffers.iter().position(|(buffer, _)| Arc::strong_count(buffer) == 1 && suits(buffer)) {
            Some(index) => index,
            None => {
                let roomy =
                    (bytes + bytes / 8).next_multiple_of(SMALLEST).min(device.limits.max_storage_buffer_range.into());
                self.buffers.push((Buffer::new(device, "transfer", roomy.max(bytes).max(SMALLEST), location)?, 0));
                self.buffers.len() - 1
            }
        };
        let (buffer, idle) = &mut self.buffers[index];
        *idle = 0;
        Ok(buffer)
    }

    pub fn filled(&mut self, device: &Arc<Device>, bytes: &[u8]) -> Result<SharedBuffer> {
        let buffer = self.take(device, bytes.len() as u64, MemoryLocation::CpuToGpu)?;
        let mapped = Arc::get_mut(buffer).and_then(|buffer| buffer.allocation.mapped_slice_mut());
        mapped.expect("a free upload buffer is unshared and mapped")[..bytes.len()].copy_from_slice(bytes);
        Ok(buffer.clone())
    }

    /// Call once a frame. Lets go of buffers that have lain unused for a while.
    pub fn age(&mut self) {
        const PATIENCE: u32 = 16;
        self.buffers.retain_mut(|(_, idle)| {
            *idle += 1;
            *idle <= PATIENCE
        });
    }

    pub fn release(&mut self) {
        self.buffers.clear();
    }
}
