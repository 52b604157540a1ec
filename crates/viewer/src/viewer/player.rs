//! Walking and driving with the keyboard.

use scenes::marble_run::Input;
use vulkan_physics::glam::{Vec2, Vec3};
use vulkan_physics::{BodyId, CharacterId, Result, VehicleId, World};

use super::Camera;

pub const HELP: &str = "arrows: walk or drive | enter: jump, or pull the handbrake";

/// The keys that are held.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Keys {
    pub left: bool,
    pub right: bool,
    pub up: bool,
    pub down: bool,
    pub enter: bool,
}

impl Keys {
    pub fn for_marbles(self) -> Input {
        Input { left: self.left, right: self.right, puff: self.up }
    }

    /// Rightward and forward, from -1 to 1.
    fn stick(self) -> Vec2 {
        Vec2::new(f32::from(self.right) - f32::from(self.left), f32::from(self.up) - f32::from(self.down))
    }
}

#[derive(Clone, Copy)]
enum Actor {
    Walker(CharacterId),
    Car(VehicleId),
}

/// The character or the vehicle that the keys move, and that the camera follows.
pub struct Player {
    actor: Actor,
    pub body: BodyId,
}

impl Player {
    /// Takes over the world's first character, or else its first vehicle.
    pub fn of(world: &World) -> Option<Self> {
        let walker = world.characters().next().map(|each| Self { actor: Actor::Walker(each.id()), body: each.body() });
        walker
            .or_else(|| world.vehicles().next().map(|each| Self { actor: Actor::Car(each.id()), body: each.chassis() }))
    }

    /// Gives the orders for the next steps, which override any that were given before.
    pub fn play(&self, world: &mut World, steps: u32, keys: Keys, camera: &mut Camera) -> Result<()> {
        camera.focus = world.body(self.body)?.position();
        let (stick, first) = (keys.stick(), world.next_step());
        let ahead = (camera.focus - camera.eye()).with_y(0.0).normalize_or_zero();
        for step in first..first + u64::from(steps) {
            match self.actor {
                Actor::Walker(id) => {
                    let mut walker = world.at_step(step)?.character_mut(id)?;
                    walker.set_walk_velocity(
                        4.0 * (ahead * stick.y + ahead.cross(Vec3::Y) * stick.x).normalize_or_zero(),
                    )?;
                    if keys.enter {
                        walker.jump(5.0)?;
                    }
                }
                Actor::Car(id) => {
                    let mut car = world.at_step(step)?.vehicle_mut(id)?;
                    car.set_controls(450.0 * stick.y, if stick.y == 0.0 { 60.0 } else { 0.0 }, -0.5 * stick.x)?;
                    car.set_handbrake(if keys.enter { 3000.0 } else { 0.0 })?;
                }
            }
        }
        Ok(())
    }
}
