//! The shortest complete embedding: `docs/embedding.md` walks through it. It draws two seconds of
//! falling cubes, and saves the last frame as `embed.png`, or as the file that its argument names.
//!
//! The module `renderer` stands for the one that you have already. The shaders are `embed.vert` and `embed.frag`, in
//! `crates/viewer/shaders`.

use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use viewer::renderer::{Attachments, Context, Meshes, Objects, Setup, Target};
use viewer::shaders::{EMBED_FRAG, EMBED_VERT};
use vulkan_physics::ash::vk;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{
    Body, Collider, FixedTimestep, Frame, FrameRequest, GpuConfig, GpuPhysics, Shape, SharedDevice, World, WorldConfig,
};

#[derive(Parser)]
struct Options {
    /// Where to save the last frame
    #[arg(default_value = "embed.png")]
    picture: String,
    #[command(flatten)]
    gpu: viewer::GpuFlag,
}

fn main() -> anyhow::Result<()> {
    let Options { picture, gpu } = Options::parse();
    let context = Context::new(Setup { gpu: gpu.chosen()?.as_ref(), ..Setup::default() })?;
    let Context { instance, api_version, physical_device, device, queue_family, queue, .. } = &*context;

    // 1. Lend the engine the device.
    let shared = SharedDevice::new(instance, *api_version, *physical_device, device, *queue_family, *queue);
    // SAFETY: `context` outlives the world, and no other thread uses the queue.
    let gpu = unsafe { GpuPhysics::shared(shared.allocator(Arc::clone(&context.allocator)), GpuConfig::default()) }?;
    let mut world = World::with_gpu(WorldConfig::default(), gpu.clone())?;
    world.add_body(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(Vec3::new(6.0, 0.5, 4.0))))?;
    for level in (1..=12).map(|level| level as f32) {
        let cube = Body::dynamic().position(Vec3::Y * 1.5 * level).rotation(Quat::from_rotation_z(level));
        world.add_body(cube.collider(Collider::cuboid(Vec3::splat(0.5))))?;
    }

    // 2. Give the pipeline the engine's set layout, and tell the world where each shape's mesh lies.
    let mut objects = Objects::new(&context);
    let target = Target::new(
        &context,
        vk::Extent2D { width: 512, height: 512 },
        Attachments::ColourAndDepth(vk::SampleCountFlags::TYPE_1),
    )?;
    let layout = objects.pipeline_layout(&[gpu.descriptor_set_layout()])?;
    let pipeline = target.pipeline(&mut objects, layout, EMBED_VERT, Some(EMBED_FRAG))?;
    let meshes = Meshes::new(&mut objects, 1, &world)?;
    world.set_render_config(meshes.config.clone().frames_in_flight(2))?;

    let ring = [objects.commands()?, objects.commands()?];
    let mut in_flight: [Option<Frame>; 2] = [None, None];
    let mut clock = FixedTimestep::new(1.0 / 60.0)?;
    for place in (0..ring.len()).cycle().take(100) {
        let (commands, fence) = ring[place];
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: frames are submitted in order, and each is completed only after its fence.
        unsafe {
            // 3. Give back the frame that has run.
            device.wait_for_fences(&[fence], true, u64::MAX)?;
            if let Some(frame) = in_flight[place].take() {
                world.complete_frame(frame)?;
            }

            // 4. Record the steps that are due.
            device.begin_command_buffer(commands, &Default::default())?;
            let ticks = clock.advance(Duration::from_millis(20));
            let frame = world.record_frame(commands, FrameRequest::new(clock.dt(), ticks.steps))?;

            // 5. Draw every cuboid with one call.
            let cuboids = frame.buffers().draw_command(Shape::Cuboid);
            target.draw(commands, [0.1, 0.1, 0.1, 1.0], || {
                device.cmd_bind_pipeline(commands, graphics, pipeline);
                device.cmd_bind_descriptor_sets(commands, graphics, layout, 0, &[frame.descriptor_set()], &[]);
                device.cmd_push_constants(commands, layout, vk::ShaderStageFlags::ALL, 0, &ticks.blend.to_ne_bytes());
                meshes.bind(device, commands);
                device.cmd_draw_indexed_indirect(commands, cuboids.buffer, cuboids.offset, 1, 0);
            });

            device.end_command_buffer(commands)?;
            device.reset_fences(&[fence])?;
            device.queue_submit(*queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], fence)?;
            in_flight[place] = Some(frame);
        }
    }

    // 6. Let the device finish before the world is dropped.
    context.wait_idle();
    target.save(picture.as_ref())?;
    println!("stepped on the {} of {}, and saved {picture}", world.backend(), gpu.device_name());
    Ok(())
}
