//! A second queue for physics, and submissions that timeline semaphores order.

use anyhow::Result;
use vulkan_physics::ash::vk;

/// A timeline semaphore, and a value of it.
pub type Moment = (vk::Semaphore, u64);

#[derive(Clone, Copy)]
pub struct ComputeQueue {
    pub family: u32,
    pub queue: vk::Queue,
}

/// The family and the index of the best queue to step on: one that cannot draw, which the hardware runs beside
/// graphics; or else a second of the family that draws; or else its only one.
pub fn choose_compute_queue(families: &[vk::QueueFamilyProperties], drawing_family: u32) -> (u32, u32) {
    use vk::QueueFlags as Flags;
    let only_computes =
        |family: &vk::QueueFamilyProperties| family.queue_flags & (Flags::COMPUTE | Flags::GRAPHICS) == Flags::COMPUTE;
    match families.iter().position(only_computes) {
        Some(family) => (family as u32, 0),
        None => (drawing_family, u32::from(families[drawing_family as usize].queue_count > 1)),
    }
}

/// Ends a command buffer, and submits it to run after `wait` and then to `signal`.
///
/// # Safety
/// The commands are valid, and are for this queue of this device.
pub unsafe fn submit(
    device: &vulkan_physics::ash::Device,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
    wait: Option<Moment>,
    signal: Option<Moment>,
) -> Result<()> {
    let (waits, wait_values): (Vec<_>, Vec<_>) = wait.into_iter().unzip();
    let (signals, signal_values): (Vec<_>, Vec<_>) = signal.into_iter().unzip();
    let stages = vec![vk::PipelineStageFlags::ALL_COMMANDS; waits.len()];
    let mut values = vk::TimelineSemaphoreSubmitInfo::default()
        .wait_semaphore_values(&wait_values)
        .signal_semaphore_values(&signal_values);
    let submission = vk::SubmitInfo::default()
        .command_buffers(std::slice::from_ref(&commands))
        .wait_semaphores(&waits)
        .wait_dst_stage_mask(&stages)
        .signal_semaphores(&signals)
        .push_next(&mut values);
    // SAFETY: the caller's promise.
    unsafe {
        device.end_command_buffer(commands)?;
        Ok(device.queue_submit(queue, &[submission], vk::Fence::null())?)
    }
}

/// # Safety
/// The semaphore is this device's, and a submission signals the value.
pub unsafe fn wait_for(device: &vulkan_physics::ash::Device, (semaphore, value): Moment) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        device.wait_semaphores(&vk::SemaphoreWaitInfo::default().semaphores(&[semaphore]).values(&[value]), u64::MAX)
    }?;
    Ok(())
}
