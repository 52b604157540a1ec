//! How fast the device copies memory, which is the yardstick for each stage's traffic.

use std::rc::Rc;

use anyhow::Result;
use viewer::renderer::{Context, Objects};
use vulkan_physics::ash::{Device, vk};
use vulkan_physics::gpu_allocator::MemoryLocation;

/// The device's rate of copying, in bytes a second: the best of a few tries, each far larger than any cache.
pub fn measure(context: &Rc<Context>) -> Result<f64> {
    const BYTES: u64 = 512 << 20;
    const COPIES: u32 = 8;
    let mut objects = Objects::new(context);
    let [from, to] = [(); 2].map(|()| objects.buffer(BYTES as usize, MemoryLocation::GpuOnly));
    let from = from?.0;
    let to = to?.0;
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
    let transfer = vk::PipelineStageFlags::TRANSFER;
    let any = vk::AccessFlags::TRANSFER_READ | vk::AccessFlags::TRANSFER_WRITE;
    let barrier = [vk::MemoryBarrier::default().src_access_mask(any).dst_access_mask(any)];
    let mut best = u64::MAX;
    // SAFETY: each copy lies within both buffers, and each run is waited for.
    unsafe {
        let clock = objects.make(Device::create_query_pool, Device::destroy_query_pool, info)?;
        objects.run_once(|device, commands| device.cmd_fill_buffer(commands, from, 0, BYTES, 0x9E37_79B9))?;
        for _ in 0..3 {
            objects.run_once(|device, commands| {
                device.cmd_reset_query_pool(commands, clock, 0, 2);
                device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, clock, 0);
                for _ in 0..COPIES {
                    device.cmd_pipeline_barrier(commands, transfer, transfer, Default::default(), &barrier, &[], &[]);
                    device.cmd_copy_buffer(commands, from, to, &[vk::BufferCopy::default().size(BYTES)]);
                }
                device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, clock, 1);
            })?;
            let mut ticks = [0u64; 2];
            context.device.get_query_pool_results(
                clock,
                0,
                &mut ticks,
                vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT,
            )?;
            best = best.min(ticks[1].wrapping_sub(ticks[0]));
        }
        let period = context.instance.get_physical_device_properties(context.physical_device).limits.timestamp_period;
        Ok(2.0 * BYTES as f64 * f64::from(COPIES) / (best as f64 * f64::from(period) * 1e-9))
    }
}
