//! Cloth, ropes, strands and solids.

mod collisions;
mod elasticity;
mod lifetimes;
mod matter;
mod meshes;
mod sleep;

use testkit::harness::{Sim, config};
use vulkan_physics::glam::Vec3;

/// Runs a test about the origin, and two kilometres from it.
fn near_and_far(gravity: f32, test: impl Fn(&mut Sim, Vec3)) {
    for at in [Vec3::ZERO, Vec3::new(1414.0, 0.0, -1414.0)] {
        test(&mut Sim::long(config().gravity(Vec3::NEG_Y * gravity)), at);
    }
}
