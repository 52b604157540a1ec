//! The forces that a renderer's shaders wrote.

use gpu_allocator::MemoryLocation;

use crate::Result;
use crate::physics::{Table, Wrench};
use crate::vulkan::{Recorder, SharedBuffer};

/// One frame's forces, kept until the steps that use them are known to have run.
#[derive(Clone)]
pub struct KeptForces {
    pub(super) buffer: SharedBuffer,
    pub(super) slots: u32,
}

impl KeptForces {
    pub fn on_device(&self) -> (&SharedBuffer, u32) {
        (&self.buffer, self.slots)
    }

    /// A copy that the host can read once this frame has completed.
    pub fn download(&self, recorder: &mut Recorder) -> Result<Self> {
        Ok(Self { buffer: recorder.download(&self.buffer, Table::Wrenches.bytes(self.slots))?, slots: self.slots })
    }

    pub fn is_for_host(&self) -> bool {
        self.buffer.location == MemoryLocation::GpuToCpu
    }

    /// The frame that made this copy for the host must have completed.
    pub fn wrenches(&self) -> &[Wrench] {
        self.buffer.read(self.slots as usize)
    }
}
