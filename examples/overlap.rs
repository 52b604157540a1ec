//! Physics on a queue of its own, where each frame's steps overlap the drawing of the frame before: see "A queue of its
//! own" in `docs/embedding.md`. The rest is as in `embed.rs`, and so is the picture that it saves.

use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use viewer::renderer::queues::{submit, wait_for};
use viewer::renderer::{Attachments, Context, Meshes, Objects, Setup, Target};
use viewer::shaders::{EMBED_FRAG, EMBED_VERT};
use vulkan_physics::ash::vk;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{
    Body, Collider, FixedTimestep, Frame, FrameRequest, GpuConfig, GpuPhysics, Shape, SharedDevice, World, WorldConfig,
};

const IN_FLIGHT: usize = 2;

#[derive(Parser)]
struct Options {
    /// Where to save the last frame
    #[arg(default_value = "overlap.png")]
    picture: String,
    /// Turn on Vulkan's validation layer
    #[arg(long)]
    validate: bool,
    #[command(flatten)]
    gpu: viewer::GpuFlag,
}

fn main() -> anyhow::Result<()> {
    let Options { picture, validate, gpu } = Options::parse();
    viewer::logger::install();
    let context = Context::new(Setup { gpu: gpu.chosen()?.as_ref(), validation: validate, ..Setup::default() })?;
    let Context { instance, api_version, physical_device, device, queue_family, queue, compute, .. } = &*context;

    // 1. Lend the compute queue, and name the family that draws.
    let shared = SharedDevice::new(instance, *api_version, *physical_device, device, compute.family, compute.queue)
        .draw_queue_family(*queue_family)
        .allocator(Arc::clone(&context.allocator));
    // SAFETY: `context` outlives the world, and no other thread uses the queues.
    let gpu = unsafe { GpuPhysics::shared(shared, GpuConfig::default()) }?;
    let mut world = World::with_gpu(WorldConfig::default(), gpu.clone())?;
    world.add_body(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(Vec3::new(6.0, 0.5, 4.0))))?;
    for level in (1..=12).map(|level| level as f32) {
        let cube = Body::dynamic().position(Vec3::Y * 1.5 * level).rotation(Quat::from_rotation_z(level));
        world.add_body(cube.collider(Collider::cuboid(Vec3::splat(0.5))))?;
    }

    let mut objects = Objects::new(&context);
    let size = vk::Extent2D { width: 512, height: 512 };
    let target = Target::new(&context, size, Attachments::ColourAndDepth(vk::SampleCountFlags::TYPE_1))?;
    let layout = objects.pipeline_layout(&[gpu.descriptor_set_layout()])?;
    let pipeline = target.pipeline(&mut objects, layout, EMBED_VERT, Some(EMBED_FRAG))?;
    let meshes = Meshes::new(&mut objects, 1, &world)?;
    world.set_render_config(meshes.config.clone().frames_in_flight(IN_FLIGHT as u32))?;

    // 2. Three command buffers for each frame in flight, and two timeline semaphores that count frames.
    let mut ring = Vec::new();
    for _ in 0..IN_FLIGHT {
        let mut commands = |family| objects.command_buffer(family);
        ring.push([commands(compute.family)?, commands(compute.family)?, commands(*queue_family)?]);
    }
    let (published, drawn) = (objects.timeline()?, objects.timeline()?);

    let mut in_flight: [Option<Frame>; IN_FLIGHT] = Default::default();
    let mut clock = FixedTimestep::new(1.0 / 60.0)?;
    for number in 1..=100_u64 {
        let place = number as usize % IN_FLIGHT;
        let [stepping, publishing, drawing] = ring[place];
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: frames are submitted in order, and each is completed only once it has been drawn.
        unsafe {
            if let Some(frame) = in_flight[place].take() {
                wait_for(device, (drawn, number - IN_FLIGHT as u64))?;
                world.complete_frame(frame)?;
            }
            ring[place].iter().try_for_each(|commands| device.begin_command_buffer(*commands, &Default::default()))?;

            // 3. Record the steps apart from the writing of the draw buffers.
            let ticks = clock.advance(Duration::from_millis(20));
            let frame = world.record_split_frame(stepping, publishing, FrameRequest::new(clock.dt(), ticks.steps))?;

            let cuboids = frame.buffers().draw_command(Shape::Cuboid);
            target.draw(drawing, [0.1, 0.1, 0.1, 1.0], || {
                device.cmd_bind_pipeline(drawing, graphics, pipeline);
                device.cmd_bind_descriptor_sets(drawing, graphics, layout, 0, &[frame.descriptor_set()], &[]);
                device.cmd_push_constants(drawing, layout, vk::ShaderStageFlags::ALL, 0, &ticks.blend.to_ne_bytes());
                meshes.bind(device, drawing);
                device.cmd_draw_indexed_indirect(drawing, cuboids.buffer, cuboids.offset, 1, 0);
            });

            // 4. The steps wait for nothing. Publishing waits for the last frame's draws, and this one's for it.
            submit(device, compute.queue, stepping, None, None)?;
            submit(device, compute.queue, publishing, Some((drawn, number - 1)), Some((published, number)))?;
            submit(device, *queue, drawing, Some((published, number)), Some((drawn, number)))?;
            in_flight[place] = Some(frame);
        }
    }

    context.wait_idle();
    target.save(picture.as_ref())?;
    let whose = if compute.queue == *queue { "the device's only queue" } else { "a queue of its own" };
    println!("stepped on the {} of {}, on {whose}, and saved {picture}", world.backend(), gpu.device_name());
    Ok(())
}
