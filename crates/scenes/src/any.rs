//! The scenes of all families as one.

use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Result, World, WorldConfig};

use crate::{GameScene, Look, ParticleScene, Scene, SceneSet, SoftScene};

macro_rules! families {
    ($($variant:ident($family:ty)),+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum AnyScene {
            $($variant($family)),+
        }

        $(impl From<$family> for AnyScene {
            fn from(scene: $family) -> Self {
                Self::$variant(scene)
            }
        })+

        static ALL: LazyLock<Vec<AnyScene>> = LazyLock::new(|| {
            std::iter::empty()$(.chain(<$family>::value_variants().iter().copied().map(AnyScene::from)))+.collect()
        });

        /// Evaluates an expression with the scene as its own family has it.
        macro_rules! in_family {
            ($any:expr, $scene:ident => $value:expr) => {
                match $any {
                    $(AnyScene::$variant($scene) => $value),+
                }
            };
        }
    };
}

families!(Rigid(Scene), Particles(ParticleScene), Game(GameScene), Soft(SoftScene));

impl AnyScene {
    /// The settings of its family.
    pub fn world_config(self) -> WorldConfig {
        fn config_of<S: SceneSet>(_: S) -> WorldConfig {
            S::config()
        }
        in_family!(self, scene => config_of(scene))
    }
}

impl ValueEnum for AnyScene {
    fn value_variants<'a>() -> &'a [Self] {
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        in_family!(self, scene => scene.to_possible_value())
    }
}

impl SceneSet for AnyScene {
    fn build(self, count: u32, world: &mut World) -> Result<()> {
        in_family!(self, scene => scene.build(count, world))
    }

    fn landmarks(self, count: u32) -> Vec<Vec3> {
        in_family!(self, scene => scene.landmarks(count))
    }

    fn default_count(self) -> u32 {
        in_family!(self, scene => scene.default_count())
    }

    fn default_steps(self) -> u32 {
        in_family!(self, scene => scene.default_steps())
    }

    fn looks(self) -> &'static [Look] {
        in_family!(self, scene => scene.looks())
    }

    fn has_fine_detail(self) -> bool {
        in_family!(self, scene => scene.has_fine_detail())
    }

    fn direct(self, world: &mut World, steps: u32) -> Result<()> {
        in_family!(self, scene => scene.direct(world, steps))
    }
}
