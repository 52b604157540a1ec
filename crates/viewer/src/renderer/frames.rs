//! A ring of frames in flight, each with the world's token for it.

use std::rc::Rc;

use anyhow::Result;
use vulkan_physics::ash::vk;
use vulkan_physics::{Frame, Readback, World};

use super::{Context, Objects};

struct Slot {
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    frame: Option<Frame>,
}

/// The ring of frames. Dropping it waits for the device, so drop it before its world.
pub struct Frames {
    slots: Vec<Slot>,
    current: usize,
    objects: Objects,
}

impl Frames {
    pub fn new(context: &Rc<Context>, count: usize) -> Result<Self> {
        let mut objects = Objects::new(context);
        let slot = |(commands, fence)| Slot { commands, fence, frame: None };
        let slots = (0..count).map(|_| objects.commands().map(slot)).collect::<Result<_>>()?;
        Ok(Self { slots, current: 0, objects })
    }

    /// The place in the ring of the next frame to be submitted.
    pub fn current(&self) -> usize {
        self.current
    }

    /// Waits for the frame that was submitted at this place, if any, and gives it back to the world.
    pub fn complete(&mut self, place: usize, world: &mut World) -> Result<Option<Readback>> {
        let slot = &mut self.slots[place];
        let Some(frame) = slot.frame.take() else { return Ok(None) };
        // SAFETY: the fence shows that the frame has run.
        unsafe {
            self.objects.context.device.wait_for_fences(&[slot.fence], true, u64::MAX)?;
            Ok(Some(world.complete_frame(frame)?))
        }
    }

    pub fn begin(&mut self, world: &mut World) -> Result<vk::CommandBuffer> {
        self.complete(self.current, world)?;
        let commands = self.slots[self.current].commands;
        // SAFETY: its last submission has run.
        unsafe {
            self.objects.context.device.reset_command_buffer(commands, Default::default())?;
            self.objects.context.device.begin_command_buffer(commands, &Default::default())?;
        }
        Ok(commands)
    }

    /// Submits the current frame. Its transfers wait for `before`, and `after` is signalled at the end.
    ///
    /// # Safety
    /// The commands since `begin` are valid, and `frame` was recorded into them.
    pub unsafe fn submit(
        &mut self,
        frame: Frame,
        before: Option<vk::Semaphore>,
        after: Option<vk::Semaphore>,
    ) -> Result<()> {
        let Context { device, queue, .. } = &*self.objects.context;
        let slot = &mut self.slots[self.current];
        let commands = [slot.commands];
        let stage = before.map(|_| vk::PipelineStageFlags::TRANSFER);
        let submission = vk::SubmitInfo::default().command_buffers(&commands).signal_semaphores(after.as_slice());
        let submission = submission.wait_semaphores(before.as_slice()).wait_dst_stage_mask(stage.as_slice());
        // SAFETY: the caller's promise.
        unsafe {
            device.end_command_buffer(slot.commands)?;
            device.reset_fences(&[slot.fence])?;
            device.queue_submit(*queue, &[submission], slot.fence)?;
        }
        slot.frame = Some(frame);
        self.current = (self.current + 1) % self.slots.len();
        Ok(())
    }

    /// Completes every frame, the oldest first.
    pub fn finish(&mut self, world: &mut World) -> Result<()> {
        (self.current..self.slots.len())
            .chain(0..self.current)
            .try_for_each(|place| self.complete(place, world).map(drop))
    }
}
