//! The scenes of the examples, the cross-check, the tests and the benchmarks.

pub mod actors;
mod any;
mod arcade;
mod content;
mod fairground;
mod game;
mod glb;
mod layout;
pub mod levels;
pub mod marble_run;
pub mod matter;
pub mod particles;
mod random;
mod rigid;
mod shapes;
pub mod soft;
pub mod stars;
mod village;
mod workshop;

use clap::ValueEnum;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{World, WorldConfig};

pub use any::AnyScene;
pub use arcade::coin;
pub use game::GameScene;
pub use glb::glb;
pub use layout::{BallLimits, BodyDef, JointDef, JointType, Layout, Partner};
pub use particles::ParticleScene;
pub use random::Random;
pub use rigid::Scene;
pub use shapes::{Part, ShapeDef};
pub use soft::SoftScene;

/// The length of every scene's step, in seconds.
pub const DT: f32 = 1.0 / 60.0;

/// The settings of most scenes. Sleeping is off, so that every step does the same work.
pub fn config() -> WorldConfig {
    WorldConfig::default().sleeping(false)
}

/// How a viewer should draw a particle system.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Look {
    /// Balls or flakes.
    #[default]
    Solid,
    Sand,
    /// One surface over all of them.
    Liquid,
    /// Soft sprites, which glow while they are hot.
    Smoke,
    /// Points of light in the night.
    Stars,
}

/// A family of scenes, the first of which is the default. A count is of bodies, of particles or of vertices.
pub trait SceneSet: ValueEnum + Copy + Send + Sync + 'static {
    fn build(self, count: u32, world: &mut World) -> vulkan_physics::Result<()>;
    /// Points that a camera should take in.
    fn landmarks(self, count: u32) -> Vec<Vec3>;
    fn default_count(self) -> u32;
    fn default_steps(self) -> u32;

    /// The look of each of its particle systems, as far as any is not the default.
    fn looks(self) -> &'static [Look] {
        &[]
    }

    /// Whether it is best seen from near.
    fn has_fine_detail(self) -> bool {
        matches!(self.looks(), [Look::Liquid | Look::Sand, ..])
    }

    /// Makes the edits that the scene wants before the world's next steps.
    fn direct(self, _world: &mut World, _steps: u32) -> vulkan_physics::Result<()> {
        Ok(())
    }

    fn config() -> WorldConfig {
        config()
    }

    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }
}
