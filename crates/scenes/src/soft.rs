//! The scenes with soft bodies. A count is of vertices.

use std::f32::consts::{PI, TAU};

use clap::ValueEnum;
use vulkan_physics::glam::{Quat, UVec3, Vec3};
use vulkan_physics::{Body, Collider, Grains, Liquid, ParticleSystem, Result, SoftBody, SoftBodyId, World};

use crate::matter::SPACING;
use crate::matter::add_ground;
use crate::{DT, Random, SceneSet};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum SoftScene {
    /// A cloth that falls over a ball
    Drape,
    /// A tall sheet that folds up on the ground
    Fold,
    /// Cubes of jelly, dropped three high
    Jellies,
    /// Ropes that are let go level
    Ropes,
    /// Flags in a gusty wind
    Flags,
    /// Curls on a head that turns and nods
    Hair,
    /// Water and sand, each dropped on a tarpaulin
    Tarps,
}

pub const DRAPE_BALL: (Vec3, f32) = (Vec3::new(0.0, 1.2, 0.0), 0.5);
pub const ROPE_POINTS: u32 = 33;
const JELLY_CELLS: u32 = 5;
const FLAG_CELLS: [u32; 2] = [12, 18];
const STRAND_POINTS: u32 = 12;
const HEAD: (Vec3, f32) = (Vec3::new(0.0, 0.9, 0.0), 0.25);

/// The side of a square that holds this many.
fn side_for(count: u32) -> u32 {
    (count.max(1) - 1).isqrt() + 1
}

/// Where the `index`th of so many things stands, in a square about the origin.
fn place_in_square(index: u32, count: u32, spacing: f32) -> Vec3 {
    let side = side_for(count);
    (Vec3::new((index % side) as f32, 0.0, (index / side) as f32) - Vec3::new(0.5, 0.0, 0.5) * (side - 1) as f32)
        * spacing
}

/// A box of cells, with five tetrahedra in each. Its vertices go along x, then y, then z.
pub fn block(corner: Vec3, size: Vec3, cells: UVec3) -> Solid {
    let at = |index: u32, counts: UVec3| UVec3::new(index, index / counts.x, index / (counts.x * counts.y)) % counts;
    let counts = cells + 1;
    let vertices =
        (0..counts.element_product()).map(|index| corner + size * at(index, counts).as_vec3() / cells.as_vec3());
    let tetrahedra = (0..cells.element_product()).flat_map(|index| {
        let cell = at(index, cells);
        let vertex = |bits: u32| {
            let corner = cell + (UVec3::splat(bits ^ (cell.element_sum() % 2)) >> UVec3::new(0, 1, 2) & 1);
            corner.x + counts.x * (corner.y + counts.y * corner.z)
        };
        [[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]].map(|corners| corners.map(vertex))
    });
    (vertices.collect(), tetrahedra.collect())
}

/// A globe as exporters write one: split along a meridian, and with a row of vertices at each pole.
pub fn globe(center: Vec3, radius: f32, rings: u32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let row = 2 * rings + 1;
    let vertex = |index: u32| {
        let [down, round] = [index / row, index % row].map(|steps| steps as f32 * PI / rings as f32);
        center + Vec3::new(down.sin() * round.cos(), down.cos(), down.sin() * round.sin()) * radius
    };
    let corners = (0..rings * row).filter(|index| index % row < row - 1);
    let triangles = corners.flat_map(|a| [[a, a + 1, a + row], [a + 1, a + row + 1, a + row]]);
    ((0..(rings + 1) * row).map(vertex).collect(), triangles.collect())
}

/// A cloth three metres square, as its corner, its sides and its cells along each.
pub fn drape_grid(count: u32) -> ([Vec3; 3], u32) {
    ([Vec3::new(-1.5, 1.8, -1.5), Vec3::X * 3.0, Vec3::Z * 3.0], (side_for(count) - 1).max(2))
}

pub fn drape(count: u32, self_collision: bool, world: &mut World) -> Result<SoftBodyId> {
    add_ground(world)?;
    world.add_body(Body::fixed().position(DRAPE_BALL.0).collider(Collider::sphere(DRAPE_BALL.1)))?;
    let ([corner, across, down], cells) = drape_grid(count);
    let cloth = SoftBody::cloth_grid(corner, across, down, cells, cells).self_collision(self_collision);
    world.add_soft_body(cloth.thickness((0.25 * across.x / cells as f32).min(0.01)))
}

/// A sheet one metre by three, nearly upright, as its corner, its sides and its cells across.
pub fn fold_grid(count: u32) -> ([Vec3; 3], u32) {
    let up = Quat::from_rotation_x(3.6_f32.to_radians()) * Vec3::Y * 3.0;
    ([Vec3::new(-0.5, 0.1, 0.0), Vec3::X, up], (count / 3).isqrt().max(2))
}

pub fn fold(count: u32, world: &mut World) -> Result<SoftBodyId> {
    add_ground(world)?;
    let ([corner, across, up], cells) = fold_grid(count);
    world.add_soft_body(SoftBody::cloth_grid(corner, across, up, cells, 3 * cells).self_collision(true))
}

/// Vertices and tetrahedra.
pub type Solid = (Vec<Vec3>, Vec<[u32; 4]>);

/// One jelly about the origin, and where each of them is put.
pub fn jelly_places(count: u32) -> (Solid, Vec<Vec3>) {
    let jellies = (count / (JELLY_CELLS + 1).pow(3)).max(2);
    let mut random = Random(18);
    let place = |index: u32| {
        let height = 0.27 + 0.53 * (index % 3) as f32;
        place_in_square(index / 3, jellies.div_ceil(3), 0.7) + random.vector(0.03).with_y(height)
    };
    (block(Vec3::splat(-0.25), Vec3::splat(0.5), UVec3::splat(JELLY_CELLS)), (0..jellies).map(place).collect())
}

/// The points of each rope, which hangs from its first.
pub fn rope_points(count: u32) -> impl Iterator<Item = Vec<Vec3>> {
    let ropes = (count / ROPE_POINTS).max(1);
    (0..ropes).map(move |index| {
        let along = Quat::from_rotation_y(0.004 * index as f32) * Vec3::X * 0.1;
        let top = place_in_square(index, ropes, 0.25) + Vec3::Y * 3.5;
        (0..ROPE_POINTS).map(|point| top + along * point as f32).collect()
    })
}

fn flag_count(count: u32) -> u32 {
    (count / ((FLAG_CELLS[0] + 1) * (FLAG_CELLS[1] + 1))).max(1)
}

fn flags(count: u32, world: &mut World) -> Result<()> {
    add_ground(world)?;
    let [tall, long] = FLAG_CELLS;
    let flag = SoftBody::cloth_grid(Vec3::Y * 3.0, Vec3::NEG_Y, Vec3::X * 1.5, tall, long).density(0.15).pin(0..=tall);
    for place in (0..flag_count(count)).map(|index| place_in_square(index, flag_count(count), 2.5)) {
        world.add_body(
            Body::fixed().position(place + Vec3::new(-0.04, 1.52, 0.0)).collider(Collider::capsule(1.5, 0.025)),
        )?;
        world.add_soft_body(flag.clone().offset(place).wind(Vec3::ZERO))?;
    }
    Ok(())
}

/// Gusts that travel downwind, and veer.
fn blow(world: &mut World) -> Result<()> {
    let time = world.next_step() as f32 * DT;
    for id in world.soft_bodies().map(|flag| flag.id()).collect::<Vec<_>>() {
        let phase = time - 0.37 * id.slot() as f32;
        let wind =
            Vec3::new(7.0 + 2.0 * (1.3 * phase).sin(), 0.5, 2.5 * (7.0 * phase).sin() + 1.5 * (12.0 * phase).sin());
        world.soft_body_mut(id)?.set_wind(wind)?;
    }
    Ok(())
}

fn hair(count: u32, world: &mut World) -> Result<()> {
    add_ground(world)?;
    let (center, radius) = HEAD;
    let head =
        world.add_body(Body::kinematic().position(center).user_data(36_000).collider(Collider::sphere(radius)))?;
    let strands = (count / STRAND_POINTS).max(1);
    let strand = |index: u32| {
        // A golden spiral over the crown, which is tipped back.
        let (height, round) = (1.0 - 0.95 * (index as f32 + 0.5) / strands as f32, 2.399_963 * index as f32);
        let wide = (1.0 - height * height).sqrt();
        let outward = Quat::from_rotation_x(-0.6) * Vec3::new(wide * round.cos(), height, wide * round.sin());
        let curl = move |point: u32| {
            let turn = Quat::from_axis_angle(outward, TAU * point as f32 / 6.0);
            turn * outward.any_orthonormal_vector() * if point == 0 { 0.0 } else { 0.018 }
        };
        (0..STRAND_POINTS).map(move |point| center + outward * (radius + 0.025 * point as f32) + curl(point))
    };
    let points: Vec<Vec3> = (0..strands).flat_map(strand).collect();
    let roots = (0..strands).map(|strand| strand * STRAND_POINTS);
    let hair = SoftBody::strands(&points, STRAND_POINTS).thickness(0.004).bend(3e-4).damping(2.0).friction(0.1);
    world.add_soft_body(hair.attach(roots, head).user_data(3)).map(drop)
}

fn turn_head(world: &mut World) -> Result<()> {
    let time = world.next_step() as f32 * DT;
    let head = world.soft_bodies().next().and_then(|hair| hair.attachment(0).ok().flatten());
    let spin = Vec3::new(0.8 * (5.0 * time).cos(), 3.5 * (3.0 * time).cos(), 0.0);
    head.into_iter().try_for_each(|head| world.body_mut(head)?.set_angular_velocity(spin))
}

/// The vertices on the rim of a square `cloth_grid` with this many cells along each side.
pub fn rim(cells: u32) -> impl Iterator<Item = u32> {
    let row = cells + 1;
    (0..row * row).filter(move |vertex| (vertex % row).is_multiple_of(cells) || (vertex / row).is_multiple_of(cells))
}

/// A tarpaulin's side, and its cells along that.
fn tarp_size(count: u32) -> (f32, u32) {
    let cells = (side_for(count / 2) - 1).max(6);
    (0.075 * cells as f32, cells)
}

fn tarps(count: u32, world: &mut World) -> Result<()> {
    add_ground(world)?;
    let (side, cells) = tarp_size(count);
    let radius = 0.2 * side;
    let capacity = (2.0 * radius / SPACING).powi(3) as u32;
    let water = ParticleSystem::liquid(capacity, Liquid::water(SPACING));
    for (x, system) in [(-0.5, water), (0.5, ParticleSystem::grains(capacity, Grains::sand(SPACING)))] {
        let middle = Vec3::new(x, 0.3, 0.0) * side;
        let row = cells + 1;
        let [across, along] = [Vec3::X, Vec3::Z].map(|axis| axis * side);
        let corner = -0.5 * (across + along);
        let tarp = SoftBody::cloth_grid(middle + corner, across, along, cells, cells).damping(2.0).pin(rim(cells));
        let tarp = world.add_soft_body(tarp)?;
        // Its rim is drawn in, so that it hangs slack.
        let place = |at: u32| corner + (across * (at % row) as f32 + along * (at / row) as f32) / cells as f32;
        world.soft_body_mut(tarp)?.move_pins(rim(cells).map(|at| (at, middle + 0.88 * place(at))))?;
        let id = world.add_particle_system(system.damping(2.0))?;
        world.fill_particles(id, &Collider::sphere(radius), middle + Vec3::Y * (radius + SPACING))?;
    }
    Ok(())
}

impl SceneSet for SoftScene {
    fn default_count(self) -> u32 {
        match self {
            Self::Drape => 65 * 65,
            Self::Fold => 21 * 61,
            Self::Jellies => 27 * (JELLY_CELLS + 1).pow(3),
            Self::Ropes => 1000 * ROPE_POINTS,
            Self::Flags => 4000,
            Self::Hair => 1500 * STRAND_POINTS,
            Self::Tarps => 2 * 25 * 25,
        }
    }

    fn default_steps(self) -> u32 {
        if self == Self::Jellies { 90 } else { 120 }
    }

    fn build(self, count: u32, world: &mut World) -> Result<()> {
        match self {
            Self::Drape => drape(count, false, world).map(drop),
            Self::Fold => fold(count, world).map(drop),
            Self::Jellies => {
                add_ground(world)?;
                let ((vertices, tetrahedra), places) = jelly_places(count);
                let jelly = SoftBody::solid(&vertices, &tetrahedra);
                places.into_iter().try_for_each(|place| world.add_soft_body(jelly.clone().offset(place)).map(drop))
            }
            Self::Ropes => {
                add_ground(world)?;
                rope_points(count)
                    .try_for_each(|points| world.add_soft_body(SoftBody::rope(&points).groups(0, 0).pin([0])).map(drop))
            }
            Self::Flags => flags(count, world),
            Self::Hair => hair(count, world),
            Self::Tarps => tarps(count, world),
        }
    }

    fn direct(self, world: &mut World, _steps: u32) -> Result<()> {
        match self {
            Self::Flags => blow(world),
            Self::Hair => turn_head(world),
            _ => Ok(()),
        }
    }

    fn has_fine_detail(self) -> bool {
        true
    }

    fn landmarks(self, count: u32) -> Vec<Vec3> {
        let spread = |things: u32, spacing: f32| 0.5 * spacing * side_for(things) as f32;
        let (wide, tall) = match self {
            Self::Drape => (1.0, 3.0),
            Self::Fold => (0.5, 0.6),
            Self::Jellies => (spread(count / (JELLY_CELLS + 1).pow(3) / 3, 0.7), 3.0),
            Self::Ropes => (spread(count / ROPE_POINTS, 0.25) + 1.0, 5.5),
            Self::Flags => (spread(flag_count(count), 2.5), 4.5),
            Self::Hair => (0.5, 2.0 * HEAD.0.y),
            Self::Tarps => (0.8 * tarp_size(count).0, 0.9 * tarp_size(count).0),
        };
        vec![Vec3::new(-wide, 0.0, -wide), Vec3::new(wide, tall, wide)]
    }
}
