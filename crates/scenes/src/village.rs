//! Everything at once: on a mesh, each plot has a character, a car, ragdolls, cloth, a rope, jelly, water and smoke.

use vulkan_physics::glam::{Quat, UVec2, Vec2, Vec3};
use vulkan_physics::{
    Body, Collider, Emitter, Liquid, Particle, ParticleSystem, ParticleSystemId, Result, SoftBody, World,
};

use crate::layout::{BodyDef, Layout, grid};
use crate::levels::add_ragdoll;
use crate::shapes::ShapeDef;
use crate::{Look, Random, actors};

/// About how many bodies, drops and vertices a plot has.
const THINGS_IN_A_PLOT: u32 = 400;
const PLOT_WIDTH: f32 = 14.0;
/// Metres between the drops of water.
const SPACING: f32 = 0.16;
const DROPS_IN_A_TROUGH: u32 = 256;
const PUFFS_IN_A_PLOT: u32 = 200;
/// Above the waves of the ground.
const PAVEMENT: f32 = 0.5;

pub const LOOKS: &[Look] = &[Look::Liquid, Look::Smoke];

pub fn plots(count: u32) -> Vec<Vec3> {
    let plots = count.div_ceil(THINGS_IN_A_PLOT);
    grid(plots, Vec2::splat(PLOT_WIDTH)).1.take(plots as usize).collect()
}

/// The corners of the part of a plot in which things happen.
pub fn landmarks(plot: Vec3) -> [Vec3; 2] {
    [plot - Vec3::new(3.0, 0.0, 2.0), plot + Vec3::new(3.0, 2.5, 2.0)]
}

fn slab(position: Vec3, half_extents: Vec3) -> Body {
    Body::fixed().position(position).collider(Collider::cuboid(half_extents))
}

/// The ground, and the ragdolls, the crates and the cars on it.
fn layout(plots: &[Vec3]) -> Layout {
    let mut random = Random(20);
    let reach = plots.iter().fold(0.0, |reach: f32, plot| reach.max(plot.abs().max_element())) + 2.0 * PLOT_WIDTH;
    let ground = ShapeDef::Waves { cells: UVec2::splat(reach as u32), cell_width: 2.0 };
    let mut layout = Layout::new(vec![BodyDef::new(ground, Vec3::NEG_Y * 0.3)], Vec::new(), Vec2::splat(reach));
    for &plot in plots {
        let lying = Quat::from_rotation_x(1.4) * Quat::from_rotation_y(random.between(-0.5, 0.5));
        // One falls into the hammock, and one on to the crates.
        add_ragdoll(plot + Vec3::new(-2.0, 2.2, 0.0), lying, &mut layout.dynamic, &mut layout.joints);
        add_ragdoll(plot + Vec3::new(0.2, 2.3, -1.3), random.rotation(), &mut layout.dynamic, &mut layout.joints);
        for place in [Vec3::new(0.0, 0.2, -1.2), Vec3::new(0.42, 0.2, -1.2), Vec3::new(0.2, 0.6, -1.2)] {
            let box_def = BodyDef::new(ShapeDef::Cuboid(Vec3::splat(0.2)), plot + place + Vec3::Y * PAVEMENT);
            layout.dynamic.push(BodyDef { mass: Some(10.0), ..box_def });
        }
        layout.cars.push(layout.dynamic.len());
        let chassis = BodyDef::new(ShapeDef::Cuboid(Vec3::new(1.9, 0.25, 0.7)), plot + Vec3::new(-3.0, 0.9, -4.2));
        layout.dynamic.push(BodyDef { mass: Some(actors::car::MASS), ..chassis });
        layout.walkers.push(plot + Vec3::new(0.2, PAVEMENT + 0.91, 1.6));
    }
    layout
}

/// A trough of water, with a block that floats in it and jelly that falls in.
fn add_trough(world: &mut World, water: ParticleSystemId, floor: Vec3) -> Result<()> {
    const REACH: f32 = 4.0 * SPACING;
    for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let half_extents = Vec3::select(outward.cmpne(Vec3::ZERO), Vec3::splat(0.06), Vec3::splat(REACH + 0.12));
        world.add_body(slab(floor + outward * (REACH + 0.06) + Vec3::Y * 0.48, half_extents.with_y(0.48)))?;
    }
    let depth = DROPS_IN_A_TROUGH as f32 / 64.0 * SPACING;
    let body_of_water = Collider::cuboid(Vec3::new(REACH, depth / 2.0, REACH));
    world.fill_particles(water, &body_of_water, floor + Vec3::Y * (depth / 2.0))?;
    let block = Collider::cuboid(Vec3::splat(0.2)).density(400.0);
    world.add_body(Body::dynamic().position(floor + Vec3::new(0.3, 1.0, 0.2)).collider(block))?;
    let corners =
        [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| floor + Vec3::new(-0.5, 0.9, -0.5) + 0.5 * corner);
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    world.add_soft_body(SoftBody::solid_from_mesh(&corners, &faces, 0.2).density(600.0).thickness(0.05)).map(drop)
}

/// A hammock, and a lantern that swings on a rope.
fn add_hangings(world: &mut World, plot: Vec3) -> Result<()> {
    let hammock = SoftBody::cloth_grid(plot + Vec3::new(-2.8, 1.7, -1.2), Vec3::X * 1.6, Vec3::Z * 2.4, 6, 9);
    world.add_soft_body(hammock.pin((0..7).chain(63..70)).density(4.0).thickness(0.04).wind(Vec3::X))?;
    let points: Vec<Vec3> = (0..7).map(|point| plot + Vec3::new(2.0 - 0.2 * point as f32, 3.2, 1.6)).collect();
    let lantern = Body::dynamic().position(points[6]).mass(1.0).collider(Collider::cone(0.15, 0.12));
    let lantern = world.add_body(lantern)?;
    world.add_soft_body(SoftBody::rope(&points).pin([0]).attach([6], lantern)).map(drop)
}

pub fn build(count: u32, world: &mut World) -> Result<()> {
    let plots = plots(count);
    layout(&plots).add_to(world)?;
    let drops = DROPS_IN_A_TROUGH * plots.len() as u32;
    let water = world.add_particle_system(ParticleSystem::liquid(drops, Liquid::water(SPACING)))?;
    let mut smoke = ParticleSystem::new(PUFFS_IN_A_PLOT * plots.len() as u32).gravity_scale(-0.1).growth(0.08);
    for (index, &plot) in plots.iter().enumerate() {
        world.add_body(slab(plot, Vec3::new(3.4, PAVEMENT, 2.4)))?;
        add_trough(world, water, plot + Vec3::new(2.0, PAVEMENT, 0.0))?;
        add_hangings(world, plot)?;
        // A pond for the car to ford.
        let pond = Collider::cuboid(Vec3::new(1.5, 0.5, 1.5)).water(1000.0, 1.0);
        world.add_body(Body::fixed().position(plot + Vec3::new(1.0, -0.2, -4.2)).collider(pond))?;
        let puff = Particle::new(plot + Vec3::new(2.8, 0.6, -1.8)).velocity(Vec3::Y).mass(0.001).radius(0.06);
        // A system has only so many emitters.
        if index < 1024 {
            smoke = smoke.emitter(Emitter::new(puff.lifetime(2.0), PUFFS_IN_A_PLOT as f32 / 2.5).cone(0.3));
        }
    }
    world.add_particle_system(smoke.collide_with_bodies(true))?;

    let first = world.next_step();
    for id in world.characters().map(|character| character.id()).collect::<Vec<_>>() {
        world.character_mut(id)?.set_walk_velocity(Vec3::NEG_Z * 1.5)?;
        world.at_step(first + 20)?.character_mut(id)?.jump(3.0)?;
        world.at_step(first + 120)?.character_mut(id)?.set_walk_velocity(Vec3::ZERO)?;
    }
    for id in world.vehicles().map(|vehicle| vehicle.id()).collect::<Vec<_>>() {
        world.vehicle_mut(id)?.set_controls(350.0, 0.0, 0.0)?;
        world.at_step(first + 110)?.vehicle_mut(id)?.set_controls(0.0, 900.0, 0.0)?;
    }
    Ok(())
}
