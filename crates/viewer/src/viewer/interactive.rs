//! A world running in a window.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use vulkan_physics::ash::vk;
use vulkan_physics::glam::{Vec2, Vec3};
use vulkan_physics::{
    Body, Collider, FixedTimestep, FrameRequest, GpuConfig, GpuPhysics, Profile, Stage, World, WorldConfig,
};
use winit::window::Window;

use super::loading::Loading;
use super::mouse_joint::MouseJoint;
use super::player::{Keys, Player};
use super::swapchain::Swapchain;
use super::{Camera, FRAMES_IN_FLIGHT, Painter, SceneFile, Staged, ViewerConfig};
use crate::renderer::{Context, Frames, Setup, WindowHandles};
use scenes::DT;
use scenes::marble_run::MarbleRun;

const TITLE_PERIOD: Duration = Duration::from_millis(500);

/// The fields are in the order in which they must be dropped.
pub struct Viewer {
    frames: Frames,
    swapchain: Option<Swapchain>,
    painter: Painter,
    pub world: World,
    gpu: GpuPhysics,
    context: Rc<Context>,
    pub window: Window,
    pub camera: Camera,
    pub paused: bool,
    /// Steps to take although paused.
    pub single_steps: u32,
    pub mouse_joint: Option<MouseJoint>,
    game: Option<MarbleRun>,
    pub keys: Keys,
    /// None until a key has been pressed.
    player: Option<Player>,
    /// The file that is shown, in place of a scene.
    pub file: Option<PathBuf>,
    /// The one that is to follow.
    pub loading: Option<Loading>,
    clock: FixedTimestep,
    last_frame: Instant,
    last_title: (Instant, Profile),
    step_time: Duration,
}

fn samples_on(gpu: &GpuPhysics) -> vk::SampleCountFlags {
    if gpu.is_software() { vk::SampleCountFlags::TYPE_1 } else { vk::SampleCountFlags::TYPE_4 }
}

impl Viewer {
    pub fn new(window: Window, config: &ViewerConfig) -> Result<Self> {
        let handles =
            WindowHandles { display: window.display_handle()?.as_raw(), window: window.window_handle()?.as_raw() };
        let context = Context::new(Setup { gpu: config.gpu, window: Some(handles), validation: config.validation })?;
        // SAFETY: see the order of the fields.
        let gpu = unsafe { context.physics(GpuConfig::default().timestamps(true)) }?;
        println!("device: {}", gpu.device_name());
        // A software driver compiles most of a kernel only when it first runs.
        if !gpu.is_software() {
            println!("compiling pipelines");
            // The world falls back by itself, if it needs a kernel that is refused.
            gpu.compile_pipelines().unwrap_or_else(|error| log::warn!("{error}"));
        }
        let mut world = (config.build)(gpu.clone())?;
        let game = config.game.map(|set_up| set_up(&mut world)).transpose()?;
        let staged = config.file.map(|file| file.stage(&mut world)).transpose()?;
        let placed = staged.as_ref().map(|staged| &staged.placed);
        Ok(Self {
            frames: Frames::new(&context, FRAMES_IN_FLIGHT)?,
            swapchain: None,
            painter: Painter::new(&context, &gpu, &mut world, config.looks, placed, config.size, samples_on(&gpu))?,
            last_title: (Instant::now(), world.profile()),
            world,
            gpu,
            context,
            window,
            camera: staged.map_or(config.camera, |staged| staged.camera),
            paused: false,
            single_steps: 0,
            mouse_joint: None,
            game,
            keys: Keys::default(),
            player: None,
            file: config.file.map(|file| file.path.clone()),
            loading: None,
            clock: FixedTimestep::new(DT)?.max_steps(2),
            last_frame: Instant::now(),
            step_time: Duration::ZERO,
        })
    }

    /// Goes over to a world of a file's. An error in the file leaves the old one. The camera stays if it is the same
    /// file.
    fn show_file(&mut self, file: &SceneFile) -> Result<()> {
        let mut world = World::with_gpu(WorldConfig::default(), self.gpu.clone())?;
        world.set_gpu_enabled(self.world.gpu_enabled())?;
        let Staged { placed, camera } = file.stage(&mut world)?;
        let (size, samples) = (self.painter.target.size, samples_on(&self.gpu));
        let painter = Painter::new(&self.context, &self.gpu, &mut world, &[], Some(&placed), size, samples)?;
        self.frames.finish(&mut self.world)?;
        self.painter = painter;
        self.last_title.1 = world.profile();
        self.world = world;
        (self.mouse_joint, self.game, self.player) = (None, None, None);
        if self.file.replace(file.path.clone()).as_ref() != Some(&file.path) {
            self.camera = camera;
        }
        Ok(())
    }

    pub fn note_resized(&mut self) {
        self.swapchain = None;
    }

    pub fn throw(&mut self) -> Result<()> {
        // A file's scene may be of any size.
        let scale = if self.file.is_some() { (self.camera.distance / 60.0).min(1.0) } else { 1.0 };
        let speed = 40.0 * scale.sqrt();
        let aim = (self.camera.focus - self.camera.eye()).normalize();
        let range = (0.8 * self.camera.distance).min(speed);
        let velocity = aim * speed + Vec3::Y * (9.81 / 2.0 * range / speed);
        let ball =
            Body::dynamic().position(self.camera.focus - aim * range).linear_velocity(velocity).user_data(65_535);
        self.world.add_body(ball.collider(Collider::sphere(1.2 * scale).density(4000.0)))?;
        Ok(())
    }

    fn aim(&self, cursor: Vec2) -> Vec3 {
        let vk::Extent2D { width, height } = self.painter.target.size;
        self.camera.aim(cursor, Vec2::new(width as f32, height as f32))
    }

    /// A click is rare enough to wait for the frames in flight, and for one more that reads back what has moved.
    pub fn grab(&mut self, cursor: Vec2) -> Result<()> {
        let commands = self.frames.begin(&mut self.world)?;
        let request = FrameRequest::new(DT, 0).read_awake(true);
        // SAFETY: `begin` has waited for this place in the ring, and the frame is submitted here.
        unsafe {
            let frame = self.world.record_frame(commands, request)?;
            self.frames.submit(frame, None, None)?;
        }
        self.frames.finish(&mut self.world)?;
        let aim = self.aim(cursor);
        self.mouse_joint = MouseJoint::pick(&mut self.world, self.camera.eye(), aim)?;
        Ok(())
    }

    pub fn drag(&mut self, cursor: Vec2) -> Result<()> {
        let aim = self.aim(cursor);
        self.mouse_joint.iter().try_for_each(|mouse_joint| mouse_joint.follow(&mut self.world, self.camera.eye(), aim))
    }

    pub fn let_go(&mut self) -> Result<()> {
        self.mouse_joint.take().map_or(Ok(()), |mouse_joint| mouse_joint.release(&mut self.world))
    }

    pub fn frame(&mut self, config: &ViewerConfig) -> Result<()> {
        if let Some(loading) = self.loading.take_if(|loading| loading.is_finished())
            && let Err(error) = loading.finish().and_then(|file| self.show_file(&file))
        {
            eprintln!("error: {error:#}");
        }
        if self.swapchain.is_none() {
            self.swapchain = Swapchain::new(&self.context, &self.window, FRAMES_IN_FLIGHT)?;
        }
        let Some(swapchain) = &self.swapchain else { return Ok(()) };
        if self.painter.target.size != swapchain.size {
            self.painter.resize(swapchain.size)?;
        }

        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let ticks = self.clock.advance(if self.paused { Duration::ZERO } else { elapsed });
        let commands = self.frames.begin(&mut self.world)?;
        // SAFETY: `begin` has waited for this place in the ring, and the frame is submitted here.
        let suits = unsafe {
            let Some(image) = swapchain.acquire(self.frames.current())? else {
                self.note_resized();
                return Ok(());
            };
            let steps = ticks.steps + std::mem::take(&mut self.single_steps);
            if let Some(game) = &mut self.game {
                game.update(&mut self.world, steps, |_| self.keys.for_marbles())?;
            }
            if self.file.is_none() {
                (config.direct)(&mut self.world, steps)?;
            }
            if self.player.is_none() && self.keys != Keys::default() {
                self.player = Player::of(&self.world).inspect(|_| self.camera.distance = 15.0);
            }
            if let Some(player) = &self.player {
                player.play(&mut self.world, steps, self.keys, &mut self.camera)?;
            }
            let followed = self.player.as_ref().map(|player| player.body);
            let frame = self
                .world
                .record_frame(commands, FrameRequest::new(DT, steps).read_stats(true).read_bodies(followed))?;
            self.painter.paint(commands, &frame, &self.camera, if self.paused { 1.0 } else { ticks.blend });
            swapchain.copy(commands, &self.painter.target, &image);
            self.frames.submit(frame, Some(image.before), Some(image.after))?;
            swapchain.present(image)?
        };
        if !suits {
            self.note_resized();
        }
        if self.last_title.0.elapsed() >= TITLE_PERIOD {
            self.retitle();
        }
        Ok(())
    }

    fn retitle(&mut self) {
        let now = self.world.profile();
        let (_, before) = std::mem::replace(&mut self.last_title, (Instant::now(), now));
        let time: Duration = Stage::ALL.iter().map(|stage| now.time(*stage) - before.time(*stage)).sum();
        self.step_time = time.checked_div((now.steps - before.steps) as u32).unwrap_or(self.step_time);
        let vk::Extent2D { width, height } = self.painter.target.size;
        let stats = self.world.particle_systems().filter_map(|id| self.world.particle_stats(id).ok());
        let particles: usize = stats.map(|stats| stats.alive).sum();
        let activity = match self.player.as_ref().and_then(|player| self.world.body(player.body).ok()) {
            _ if self.mouse_joint.is_some() => ", holding a body".to_owned(),
            Some(body) => format!(", playing at {:.0} m/s", body.linear_velocity().with_y(0.0).length()),
            None => String::new(),
        };
        let activity = self.loading.as_ref().map_or(activity, |loading| format!(", {loading}"));
        let name = self
            .file
            .as_ref()
            .and_then(|path| path.file_name())
            .map_or("vulkan-physics".into(), |name| name.to_string_lossy());
        self.window.set_title(&format!(
            "{name} | {} bodies{} | {} | {:.2} ms a step | step {}{}{}{} | {width}x{height}",
            self.world.bodies().count(),
            if particles > 0 { format!(", {particles} particles") } else { String::new() },
            self.world.backend(),
            1000.0 * self.step_time.as_secs_f64(),
            now.steps,
            self.game.as_ref().map_or(String::new(), |game| format!(", score {}", game.score)),
            if self.paused { ", paused" } else { "" },
            activity,
        ));
    }
}
