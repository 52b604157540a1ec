//! One user's supply of frame resources and transfer buffers.

use std::sync::Arc;

use super::check::During;
use super::commands::{CommandTarget, Recorded, Usage};
use super::device::Device;
use super::frame_resources::FrameResources;
use super::memory::BufferPool;
use super::recorder::Recorder;
use crate::{Error, Result};

pub struct ResourcePool {
    device: Arc<Device>,
    buffers: BufferPool,
    spare: Vec<FrameResources>,
    /// Counts the pipelines that its recorders had to compile.
    pub pipelines_compiled: u64,
}

impl ResourcePool {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { device: device.clone(), buffers: BufferPool::default(), spare: Vec::new(), pipelines_compiled: 0 }
    }

    pub fn recorder(&mut self) -> Recorder<'_> {
        self.buffers.age();
        let resources = self.spare.pop().unwrap_or_else(|| FrameResources::new(&self.device));
        Recorder::new(&mut self.buffers, resources, &mut self.pipelines_compiled)
    }

    /// Gives back the memory of idle transfer buffers.
    pub fn release_memory(&mut self) {
        self.buffers.release();
    }

    /// Runs the commands on the device's queue, and waits for them.
    pub fn run(&mut self, mut recorded: Recorded, usage: &mut Usage) -> Result<()> {
        let (commands, fence) = recorded.resources.begin_own_commands()?;
        // SAFETY: the command buffer is ours and has just begun, and `recorded` outlives the wait.
        unsafe {
            recorded.play(&CommandTarget::new(commands), None, usage);
            self.device.vulkan.end_command_buffer(commands).during("vkEndCommandBuffer")?;
            usage.submissions += 1;
            self.device.submit(commands, fence)?;
            match self.device.wait(fence) {
                Ok(()) if recorded.has_run() => {}
                Ok(()) | Err(Error::DeviceLost { .. }) => return Err(Error::DeviceLost { steps_lost: 0 }),
                Err(error) => {
                    // The commands may still be running, so nothing that they use can ever be freed.
                    log::error!("giving up the device, and leaking its memory: {error}");
                    std::mem::forget(recorded);
                    return Err(Error::DeviceLost { steps_lost: 0 });
                }
            }
        }
        self.complete(recorded, usage);
        Ok(())
    }

    /// Takes back the resources of commands that have run.
    pub fn complete(&mut self, recorded: Recorded, usage: &mut Usage) {
        recorded.charge_times(usage);
        self.discard(recorded);
    }

    /// Takes back the resources of commands that will never run.
    pub fn discard(&mut self, recorded: Recorded) {
        let mut resources = recorded.resources;
        if resources.reset().is_ok() {
            self.spare.push(resources);
        }
    }
}
