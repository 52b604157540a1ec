//! Scenes with what games hold: sleepers, bullets and events; bounces and seams; water and rides; and all at once.

use clap::ValueEnum;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Body, Collider, Joint, World, WorldConfig};

use crate::{Look, Random, SceneSet, arcade, fairground, village, workshop};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum GameScene {
    /// Stacks that fall asleep, and bullets that come from afar to wake them
    Playground,
    /// Cradles, rods, ropes and coins that bounce and slide on a tiled floor
    Arcade,
    /// Pools, conveyors, one-way lifts and scaled meshes, with edits that wait for their steps
    Fairground,
    /// Characters, carts, driven arms, gears, pulleys and heavy loads
    Workshop,
    /// Everything at once: a character, a car, ragdolls, cloth, jelly, water and smoke on a mesh
    Village,
}

const BODIES_PER_LANE: u32 = 7;

fn lane_origin(lane: u32) -> Vec3 {
    Vec3::new((lane % 4) as f32 * 6.0, 0.0, (lane / 4) as f32 * 4.0)
}

fn lanes(count: u32) -> impl Iterator<Item = Vec3> {
    (0..count.div_ceil(BODIES_PER_LANE)).map(lane_origin)
}

fn playground(count: u32, world: &mut World) -> vulkan_physics::Result<()> {
    let mut random = Random(7);
    let ground = world.add_body(
        Body::fixed().position(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(Vec3::new(200.0, 0.5, 5000.0))),
    )?;
    for origin in lanes(count) {
        let shapes = [
            Collider::cuboid(Vec3::splat(0.5)),
            Collider::cylinder(0.5, 0.45),
            Collider::cuboid(Vec3::new(0.4, 0.5, 0.4)),
        ];
        for (level, shape) in (0..).zip(shapes) {
            world.add_body(
                Body::dynamic().position(origin + Vec3::Y * (0.5 + level as f32)).collider(shape.events(true)),
            )?;
        }
        let lamp = origin + Vec3::new(1.2, 2.0, 0.0);
        let bulb = world.add_body(Body::dynamic().position(lamp).collider(Collider::capsule(0.2, 0.2)))?;
        world.add_joint(Joint::ball(ground, bulb, lamp + Vec3::Y).break_force(2000.0))?;
        world.add_body(
            Body::fixed()
                .position(origin + Vec3::new(2.5, 1.0, 0.0))
                .collider(Collider::cuboid(Vec3::new(0.01, 1.0, 1.5))),
        )?;
        world.add_body(
            Body::fixed()
                .position(origin + Vec3::Y * 4.0)
                .collider(Collider::cuboid(Vec3::new(2.0, 0.05, 1.5)).sensor(true)),
        )?;

        let velocity = Vec3::new(random.between(-40.0, 40.0), -random.between(60.0, 200.0), random.between(-9.0, 9.0));
        let start = origin + Vec3::Y * 2.5 + random.vector(0.6) - velocity * random.between(1.2, 4.0);
        let bullet =
            if random.word().is_multiple_of(2) { Collider::sphere(0.1) } else { Collider::cuboid(Vec3::splat(0.1)) };
        world.add_body(
            Body::dynamic()
                .position(start)
                .linear_velocity(velocity)
                .gravity_scale(0.0)
                .mass(20.0)
                .collider(bullet.restitution(0.3)),
        )?;
    }
    Ok(())
}

impl SceneSet for GameScene {
    fn build(self, count: u32, world: &mut World) -> vulkan_physics::Result<()> {
        match self {
            Self::Playground => playground(count, world),
            Self::Arcade => arcade::build(lanes(count), world),
            Self::Fairground => fairground::build(lanes(count), world),
            Self::Workshop => workshop::build(lanes(count), world),
            Self::Village => village::build(count, world),
        }
    }

    fn landmarks(self, count: u32) -> Vec<Vec3> {
        match self {
            Self::Village => village::plots(count).into_iter().flat_map(village::landmarks).collect(),
            _ => lanes(count).collect(),
        }
    }

    fn looks(self) -> &'static [Look] {
        if self == Self::Village { village::LOOKS } else { &[] }
    }

    fn has_fine_detail(self) -> bool {
        false
    }

    fn default_count(self) -> u32 {
        140
    }

    fn default_steps(self) -> u32 {
        300
    }

    fn config() -> WorldConfig {
        WorldConfig::default()
    }
}
