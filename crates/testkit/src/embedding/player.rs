//! A game's loop with nothing drawn, on recorded frames or on blocking steps.

use scenes::DT;
use viewer::renderer::{Frames, Objects};
use vulkan_physics::ash::vk;
use vulkan_physics::gpu_allocator::MemoryLocation;
use vulkan_physics::{Backend, BufferRange, DrawBuffers, FrameRequest, GpuConfig, GpuPhysics, World, WorldConfig};

use super::station::Station;

/// A renderer's device. The fields are in the order in which they must be dropped.
pub struct Console {
    gpu: GpuPhysics,
    station: Station,
}

/// The fields are in the order in which they must be dropped.
pub struct Player<'a> {
    /// None for blocking steps.
    pub frames: Option<Frames>,
    pub world: World,
    console: &'a Console,
}

impl Console {
    pub fn new(config: GpuConfig) -> Self {
        Self::on(Station::borrowed(true), config)
    }

    /// It has the validation layer only if `VALIDATE_ALL` is set.
    pub fn for_long_runs() -> Self {
        Self::on(Station::borrowed(false), GpuConfig::default())
    }

    fn on(station: Station, config: GpuConfig) -> Self {
        // SAFETY: see the order of the fields, and a player borrows its console.
        Self { gpu: unsafe { station.physics(config) }, station }
    }

    /// With no frames in flight, it takes blocking steps on the CPU.
    pub fn player(&self, config: WorldConfig, in_flight: usize) -> Player<'_> {
        let frames = (in_flight > 0).then(|| Frames::new(self.station.context(), in_flight).unwrap());
        let world = if frames.is_some() { World::with_gpu(config, self.gpu.clone()) } else { World::cpu(config) };
        Player { frames, world: world.unwrap(), console: self }
    }
}

impl Player<'_> {
    /// Completes the oldest frame if the ring is full, and records another. Returns its buffers.
    pub fn frame(&mut self, request: FrameRequest) -> DrawBuffers {
        let frames = self.frames.as_mut().unwrap();
        let commands = frames.begin(&mut self.world).unwrap();
        // SAFETY: `begin` has waited for this place in the ring, and the frame is submitted here.
        unsafe {
            let frame = self.world.record_frame(commands, request).unwrap();
            let buffers = *frame.buffers();
            frames.submit(frame, None, None).unwrap();
            buffers
        }
    }

    /// Takes steps, in a frame that reads back what is awake, or blocking.
    pub fn advance(&mut self, steps: u32) {
        match self.frames {
            Some(_) => _ = self.frame(FrameRequest::new(DT, steps).read_awake(true)),
            None => self.world.step_many(DT, steps).unwrap(),
        }
    }

    /// Completes every frame. The world must have kept to the GPU, unless that was turned off.
    #[track_caller]
    pub fn finish(&mut self) {
        if let Some(frames) = &mut self.frames {
            frames.finish(&mut self.world).unwrap();
            assert_eq!(self.world.backend() == Backend::Gpu, self.world.gpu_enabled());
        }
    }

    /// The words of one of the last frame's buffers.
    pub fn words(&mut self, range: BufferRange) -> Vec<u32> {
        self.finish();
        let mut objects = Objects::new(self.console.station.context());
        let mut copy = objects.host_buffer(&vec![0u32; range.size as usize / 4], MemoryLocation::GpuToCpu).unwrap();
        let region = vk::BufferCopy::default().src_offset(range.offset).size(range.size);
        // SAFETY: no frame is in flight, and the copy is waited for.
        unsafe {
            objects
                .run_once(|device, commands| device.cmd_copy_buffer(commands, range.buffer, copy.handle, &[region]))
                .unwrap();
            copy.contents().to_vec()
        }
    }
}
