//! A world running in a window.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use scenes::DT;
use vulkan_physics::ash::vk;
use vulkan_physics::glam::{Vec2, Vec3};
use vulkan_physics::{Body, Collider, Error, FixedTimestep, FrameRequest, GpuConfig, GpuPhysics, World, WorldConfig};
use winit::window::Window;

use super::loading::Loading;
use super::mouse_joint::{self, MouseJoint};
use super::painter::View;
use super::panel::{Panel, Request};
use super::player::Keys;
use super::session::{Content, Session};
use super::swapchain::Swapchain;
use super::{Camera, FRAMES_IN_FLIGHT, Import, Painter, Prepared, SceneFile, ViewerConfig};
use crate::renderer::{Context, Frames, Setup, WindowHandles};

const TITLE_PERIOD: Duration = Duration::from_millis(500);

/// The fields are in the order in which they must be dropped.
pub struct Viewer {
    frames: Frames,
    swapchain: Option<Swapchain>,
    pub panel: Panel,
    painter: Painter,
    pub session: Session,
    gpu: GpuPhysics,
    context: Rc<Context>,
    pub window: Window,
    pub camera: Camera,
    pub keys: Keys,
    import: Import,
    /// The file that is to follow, and the settings for its world.
    pub loading: Option<(Loading, WorldConfig)>,
    clock: FixedTimestep,
    last_frame: Instant,
    last_title: Instant,
}

fn samples_on(gpu: &GpuPhysics) -> vk::SampleCountFlags {
    if gpu.is_software() { vk::SampleCountFlags::TYPE_1 } else { vk::SampleCountFlags::TYPE_4 }
}

/// Whether an error is one that the panel's settings can bring about, and mend.
fn is_refused_step(error: &Error) -> bool {
    matches!(error, Error::SpacingTooFine { .. } | Error::TooManyPairs { .. })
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
        let Prepared { world, placed, camera } = config.prepare(&gpu)?;
        let mut session = Session::new(config.content.clone(), world, config.lines.clone())?;
        let (looks, samples) = (config.content.looks(), samples_on(&gpu));
        let painter = Painter::new(&context, &gpu, &mut session.world, looks, placed.as_ref(), config.size, samples)?;
        Ok(Self {
            frames: Frames::new(&context, FRAMES_IN_FLIGHT)?,
            swapchain: None,
            panel: Panel::new(&context, &window, &painter.target, &session)?,
            painter,
            session,
            gpu,
            context,
            window,
            camera,
            keys: Keys::default(),
            import: config.import,
            loading: None,
            clock: FixedTimestep::new(DT)?.max_steps(2),
            last_frame: Instant::now(),
            last_title: Instant::now(),
        })
    }

    /// Goes over to a new world. An error leaves the old one. The camera stays if the content does.
    fn show(&mut self, content: Content, file: Option<&SceneFile>, config: WorldConfig) -> Result<()> {
        let mut world = World::with_gpu(config, self.gpu.clone())?;
        world.set_gpu_enabled(self.session.world.gpu_enabled())?;
        let Prepared { world, placed, camera } = Prepared::new(world, &content, file)?;
        let mut session = Session::new(content, world, self.session.lines.clone())?;
        let (looks, size, samples) = (session.content.looks(), self.painter.target.size, samples_on(&self.gpu));
        let painter =
            Painter::new(&self.context, &self.gpu, &mut session.world, looks, placed.as_ref(), size, samples)?;
        self.frames.finish(&mut self.session.world)?;
        if session.content != self.session.content {
            self.camera = camera;
        }
        self.painter = painter;
        self.session = session;
        Ok(())
    }

    pub fn load(&mut self, path: std::path::PathBuf, config: WorldConfig) {
        self.loading = Some((Loading::start(path, self.import), config));
    }

    /// Does what the panel or a key has asked for. Whatever goes wrong is reported, and leaves the viewer running.
    pub fn serve(&mut self, request: Request) {
        let outcome = match request {
            Request::Scene(scene, count) => self.show(Content::Scene(scene, count), None, scene.world_config()),
            Request::Restart { sleeping } => self.restart(sleeping),
            Request::Seek(step) => self.frames.finish(&mut self.session.world).and_then(|()| self.session.seek(step)),
        };
        outcome.unwrap_or_else(|error| self.report(&error));
    }

    fn restart(&mut self, sleeping: bool) -> Result<()> {
        let Session { content, world, .. } = &self.session;
        let config = content.world_config().sleeping(sleeping).continuous(world.continuous());
        let config = config.substeps(world.substeps()).fine_steps(world.fine_steps()).gravity(world.gravity());
        match content.clone() {
            Content::File(_) if self.loading.is_some() => {}
            Content::File(path) => self.load(path, config),
            content => self.show(content, None, config)?,
        }
        Ok(())
    }

    fn report(&mut self, error: &anyhow::Error) {
        eprintln!("error: {error:#}");
        self.panel.report(error);
    }

    pub fn note_resized(&mut self) {
        self.swapchain = None;
    }

    pub fn throw(&mut self) -> Result<()> {
        // A file's scene may be of any size.
        let is_file = matches!(self.session.content, Content::File(_));
        let scale = if is_file { (self.camera.distance / 60.0).min(1.0) } else { 1.0 };
        let speed = 40.0 * scale.sqrt();
        let aim = (self.camera.focus - self.camera.eye()).normalize();
        let range = (0.8 * self.camera.distance).min(speed);
        let velocity = aim * speed + Vec3::Y * (9.81 / 2.0 * range / speed);
        let ball =
            Body::dynamic().position(self.camera.focus - aim * range).linear_velocity(velocity).user_data(65_535);
        self.session.world.add_body(ball.collider(Collider::sphere(1.2 * scale).density(4000.0)))?;
        Ok(())
    }

    fn aim(&self, cursor: Vec2) -> Vec3 {
        let vk::Extent2D { width, height } = self.painter.target.size;
        self.camera.aim(cursor, Vec2::new(width as f32, height as f32))
    }

    /// A click is rare enough to wait for the frames in flight, and for one more that reads back what has moved.
    pub fn grab(&mut self, cursor: Vec2) -> Result<()> {
        let (eye, aim) = (self.camera.eye(), self.aim(cursor));
        let world = &mut self.session.world;
        let commands = self.frames.begin(world)?;
        // SAFETY: `begin` has waited for this place in the ring, and the frame is submitted here.
        unsafe {
            let frame = world.record_frame(commands, FrameRequest::new(DT, 0).read_awake(true))?;
            self.frames.submit(frame, None, None)?;
        }
        self.frames.finish(world)?;
        let hit = mouse_joint::pick(world, eye, aim)?;
        self.session.picked = hit.map(|hit| hit.body).or(self.session.picked);
        self.session.mouse_joint = hit.map_or(Ok(None), |hit| MouseJoint::hold(world, eye, hit))?;
        Ok(())
    }

    pub fn drag(&mut self, cursor: Vec2) -> Result<()> {
        let aim = self.aim(cursor);
        let Session { mouse_joint, world, .. } = &mut self.session;
        mouse_joint.iter().try_for_each(|mouse_joint| mouse_joint.follow(world, self.camera.eye(), aim))
    }

    pub fn let_go(&mut self) -> Result<()> {
        self.session.mouse_joint.take().map_or(Ok(()), |mouse_joint| mouse_joint.release(&mut self.session.world))
    }

    pub fn frame(&mut self) -> Result<()> {
        if let Some((loading, config)) = self.loading.take_if(|(loading, _)| loading.is_finished()) {
            let shown =
                loading.finish().and_then(|file| self.show(Content::File(file.path.clone()), Some(&file), config));
            shown.unwrap_or_else(|error| self.report(&error));
        }
        if let Some(request) = self.panel.run(&self.window, &mut self.session) {
            self.serve(request);
        }
        match self.draw() {
            Err(error) if error.downcast_ref().is_some_and(is_refused_step) => {
                self.session.paused = true;
                self.report(&error);
            }
            outcome => outcome?,
        }
        if self.last_title.elapsed() >= TITLE_PERIOD {
            self.last_title = Instant::now();
            let vk::Extent2D { width, height } = self.painter.target.size;
            let loading = self.loading.as_ref().map_or(String::new(), |(loading, _)| format!(", {loading}"));
            self.window.set_title(&format!("{}{loading} | {width}x{height}", self.session.title()));
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        if self.swapchain.is_none() {
            self.swapchain = Swapchain::new(&self.context, &self.window, FRAMES_IN_FLIGHT)?;
        }
        let Some(swapchain) = &self.swapchain else { return Ok(()) };
        if self.painter.target.size != swapchain.size {
            self.painter.resize(swapchain.size)?;
        }

        let (session, place) = (&mut self.session, self.frames.current());
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let ticks = self.clock.advance(if session.paused { Duration::ZERO } else { elapsed });
        if let Some(readback) = self.frames.complete(place, &mut session.world)? {
            session.lines_left_out = readback.debug_lines_left_out;
        }
        let commands = self.frames.begin(&mut session.world)?;
        let blend = if session.paused { 1.0 } else { ticks.blend };
        let mut view = View { camera: self.camera, blend, surfaces: session.lines.surfaces };
        let request = session.prepare_frame(ticks.steps, self.keys, &mut view)?;
        self.camera = view.camera;
        // SAFETY: `begin` has waited for this place in the ring, and the frame is submitted or discarded here.
        let suits = unsafe {
            let drawing = self.panel.prepare(place, swapchain.size)?;
            let frame = session.world.record_frame(commands, request)?;
            match swapchain.acquire(place)? {
                Some(image) => {
                    self.painter.paint(commands, &frame, view, || self.panel.draw(commands, &drawing));
                    swapchain.copy(commands, &self.painter.target, &image);
                    self.frames.submit(frame, Some(image.before), Some(image.after))?;
                    swapchain.present(image)?
                }
                None => session.world.discard_frame(frame).map(|()| false)?,
            }
        };
        if !suits {
            self.note_resized();
        }
        Ok(())
    }
}
