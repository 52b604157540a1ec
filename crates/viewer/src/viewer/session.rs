//! A world that is being shown, with all that goes when another takes its place.

use std::path::PathBuf;

use anyhow::Result;
use scenes::marble_run::MarbleRun;
use scenes::{AnyScene, DT, Look, SceneSet};
use vulkan_physics::{BodyId, FrameRequest, World, WorldConfig};

use super::Camera;
use super::history::History;
use super::lines::Lines;
use super::mouse_joint::MouseJoint;
use super::painter::View;
use super::player::{Keys, Player};
use super::timings::Timings;

#[derive(Clone, PartialEq)]
pub enum Content {
    /// With about so many bodies, particles or vertices.
    Scene(AnyScene, u32),
    File(PathBuf),
    MarbleRun,
}

impl Content {
    pub fn name(&self) -> String {
        match self {
            Self::Scene(scene, _) => scene.name(),
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
            Self::MarbleRun => "marbles".into(),
        }
    }

    pub fn world_config(&self) -> WorldConfig {
        match self {
            Self::Scene(scene, _) => scene.world_config(),
            Self::File(_) => WorldConfig::default(),
            Self::MarbleRun => MarbleRun::config(),
        }
    }

    /// Builds a scene. A file is staged by whoever has read it, and a game sets itself up.
    pub fn build(&self, world: &mut World) -> vulkan_physics::Result<()> {
        if let Self::Scene(scene, count) = self { scene.build(*count, world) } else { Ok(()) }
    }

    /// Makes the edits that a scene wants before so many steps.
    pub fn direct(&self, world: &mut World, steps: u32) -> vulkan_physics::Result<()> {
        if let Self::Scene(scene, _) = self { scene.direct(world, steps) } else { Ok(()) }
    }

    /// Those of the first particle systems.
    pub fn looks(&self) -> &'static [Look] {
        if let Self::Scene(scene, _) = self { scene.looks() } else { &[] }
    }

    /// A file has a camera of its own, once it is staged.
    pub fn camera(&self) -> Camera {
        match self {
            Self::Scene(scene, count) => {
                let camera = Camera::around(scene.landmarks(*count).into_iter());
                if scene.has_fine_detail() { camera.close_up() } else { camera }
            }
            Self::File(_) => Camera::around(std::iter::empty()),
            Self::MarbleRun => Camera::around(MarbleRun::landmarks().into_iter()).head_on(),
        }
    }
}

pub struct Session {
    pub content: Content,
    pub world: World,
    pub game: Option<MarbleRun>,
    /// None until a key has been pressed.
    pub player: Option<Player>,
    pub mouse_joint: Option<MouseJoint>,
    pub picked: Option<BodyId>,
    pub paused: bool,
    /// Steps to take although paused.
    single_steps: u32,
    pub history: History,
    pub timings: Timings,
    pub lines: Lines,
    pub lines_left_out: u32,
}

impl Session {
    /// `world` has been built, unless it is for a game.
    pub fn new(content: Content, mut world: World, lines: Lines) -> Result<Self> {
        let game = (content == Content::MarbleRun).then(|| MarbleRun::new(&mut world)).transpose()?;
        let mut history = History::new(&world);
        // A game's own state is in no snapshot.
        history.is_recording &= game.is_none();
        Ok(Self {
            content,
            game,
            player: None,
            mouse_joint: None,
            picked: None,
            paused: false,
            single_steps: 0,
            history,
            timings: Timings::new(world.profile()),
            lines,
            lines_left_out: 0,
            world,
        })
    }

    pub fn take_single_step(&mut self) {
        self.paused = true;
        self.single_steps += 1;
    }

    /// Makes the edits for a frame in which `due` steps are, and returns its request.
    pub fn prepare_frame(&mut self, due: u32, keys: Keys, view: &mut View) -> Result<FrameRequest> {
        let world = &mut self.world;
        let steps = due + std::mem::take(&mut self.single_steps);
        self.history.collect(world);
        self.timings.note(world.profile());
        match &mut self.game {
            Some(game) => game.update(world, steps, |_| keys.for_marbles())?,
            None => drop(world.drain_events()),
        }
        self.content.direct(world, steps)?;
        if self.player.is_none() && keys != Keys::default() {
            self.player = Player::of(world).inspect(|_| view.camera.distance = 15.0);
        }
        if let Some(player) = &self.player {
            player.play(world, steps, keys, &mut view.camera)?;
        }

        self.picked = self.picked.filter(|id| world.body(*id).is_ok());
        let request = FrameRequest::new(DT, steps)
            .read_stats(true)
            .read_bodies(self.player.iter().map(|player| player.body).chain(self.picked))
            .read_contacts(self.picked)
            .read_joints(self.picked.is_some())
            // One that held the mouse's spring would bring that back for good.
            .snapshot(self.history.note_frame(world.next_step(), steps) && self.mouse_joint.is_none());
        Ok(self.lines.add_to(request, *view))
    }

    /// Pauses at an earlier step, or at a later one that has been gone back from. No frame may be in flight.
    pub fn seek(&mut self, step: u64) -> Result<()> {
        self.history.collect(&mut self.world);
        let Some(snapshot) = self.history.before(step) else { return Ok(()) };
        self.paused = true;
        self.mouse_joint = None;
        self.world.restore(snapshot)?;
        let steps = (step - snapshot.step()) as u32;
        self.content.direct(&mut self.world, steps)?;
        Ok(self.world.step_many(DT, steps)?)
    }

    pub fn title(&self) -> String {
        let world = &self.world;
        let stats = world.particle_systems().filter_map(|id| world.particle_stats(id).ok());
        let particles: usize = stats.map(|stats| stats.alive).sum();
        let activity = match self.player.as_ref().and_then(|player| world.body(player.body).ok()) {
            _ if self.mouse_joint.is_some() => ", holding a body".to_owned(),
            Some(body) => format!(", playing at {:.0} m/s", body.linear_velocity().with_y(0.0).length()),
            None => String::new(),
        };
        format!(
            "{} | {} bodies{} | {} | {:.2} ms a step | step {}{}{}{activity}",
            self.content.name(),
            world.bodies().count(),
            if particles > 0 { format!(", {particles} particles") } else { String::new() },
            world.backend(),
            self.timings.recent().iter().sum::<f32>(),
            world.next_step(),
            self.game.as_ref().map_or(String::new(), |game| format!(", score {}", game.score)),
            if self.paused { ", paused" } else { "" },
        )
    }
}
