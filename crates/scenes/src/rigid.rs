//! The scenes of rigid bodies, and the layouts of the stacks and piles among them.

use std::f32::consts::TAU;
use std::fmt;

use clap::ValueEnum;
use vulkan_physics::World;
use vulkan_physics::glam::{Quat, Vec2, Vec3};

use crate::layout::{BodyDef, Layout, grid};
use crate::shapes::{ShapeDef, TRUNK_PRISMS};
use crate::{Random, SceneSet, actors, content, levels};

const CUBE: ShapeDef = ShapeDef::Cuboid(Vec3::splat(0.5));

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Scene {
    /// Brick towers under fire
    Towers,
    /// One planar pyramid of cubes
    Pyramid,
    /// A field of pyramids of base 10
    ManyPyramids,
    /// Ten layers of spheres, dropped into a pit
    SpherePile,
    /// Ten layers of tumbling cubes, dropped into a pit
    BoxPile,
    /// Spheres of many sizes, and a huge one on top
    MixedSizes,
    /// Every convex shape, dropped on a mesh of hills
    Terrain,
    /// Figures of eleven parts, dropped on each other
    Ragdolls,
    /// A car that drives over hinged planks
    Bridge,
    /// Balls, boxes, capsules and rocks, dropped on a mesh of waves
    SmallLevel,
    /// A few balls on a vast floor of fixed boxes
    LargeWorld,
    /// Trunks of 22 hulls each, which topple onto a mesh
    Trees,
    /// The same, with sixteen times the triangles
    TreesFine,
    /// Small cubes in a turning drum
    Washer,
    /// Ten layers of rocks, dropped into a pit
    HullPile,
    /// Ten layers of capsules, dropped into a pit
    CapsulePile,
    /// A hanging net of ball joints
    JointGrid,
    /// Characters that walk over hills and stairs, among props
    Crowd,
    /// Cars that weave about on a mesh of waves
    Traffic,
    /// Ragdolls whose driven joints follow a march
    Puppets,
}

impl fmt::Display for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.name())
    }
}

impl SceneSet for Scene {
    fn build(self, count: u32, world: &mut World) -> vulkan_physics::Result<()> {
        self.layout(count).add_to(world).map(drop)
    }

    fn landmarks(self, count: u32) -> Vec<Vec3> {
        self.layout(count).standing().collect()
    }

    fn direct(self, world: &mut World, steps: u32) -> vulkan_physics::Result<()> {
        let first = world.next_step();
        match self {
            Self::Crowd | Self::Traffic | Self::Puppets => actors::direct(world, first..first + u64::from(steps)),
            _ => Ok(()),
        }
    }

    fn default_count(self) -> u32 {
        match self {
            Self::Towers => 1_500,
            Self::Pyramid => 1_275,
            Self::ManyPyramids => 10_780,
            Self::SpherePile | Self::BoxPile | Self::MixedSizes | Self::Terrain => 10_000,
            Self::Ragdolls | Self::Puppets => 1_000 * levels::RAGDOLL_PARTS,
            Self::Bridge => 25,
            Self::SmallLevel => 300,
            Self::LargeWorld => 250_100,
            Self::Trees | Self::TreesFine => 50 * TRUNK_PRISMS,
            Self::Washer => 3_375,
            Self::HullPile | Self::CapsulePile => 4_840,
            Self::JointGrid | Self::Crowd => 10_000,
            Self::Traffic => 1_000,
        }
    }

    fn default_steps(self) -> u32 {
        match self {
            Self::Pyramid | Self::SmallLevel => 600,
            Self::Trees | Self::TreesFine => 500,
            Self::Washer => 400,
            Self::JointGrid => 100,
            Self::ManyPyramids => 200,
            _ => 300,
        }
    }
}

impl Scene {
    /// Lays the scene out. A pile has exactly `bodies` small bodies, and the others come as near as whole buildings do.
    /// Each prism of a tree counts as one.
    pub fn layout(self, bodies: u32) -> Layout {
        match self {
            Self::Towers => towers(bodies),
            Self::Pyramid => pyramids(1, (((8.0 * f64::from(bodies) + 1.0).sqrt() - 1.0) / 2.0).round() as u32),
            Self::ManyPyramids => pyramids(bodies.div_ceil(55), 10),
            Self::SpherePile => pile(bodies, 1.2, |_, at| BodyDef::new(ShapeDef::Sphere(0.5), at)),
            Self::BoxPile => {
                pile(bodies, 2.0, |random, at| BodyDef { rotation: random.rotation(), ..BodyDef::new(CUBE, at) })
            }
            Self::MixedSizes => mixed_sizes(bodies),
            Self::Terrain => levels::terrain(bodies),
            Self::Ragdolls => levels::ragdolls(bodies),
            Self::Bridge => levels::bridges(bodies),
            Self::SmallLevel => content::small_level(bodies),
            Self::LargeWorld => content::large_world(bodies),
            Self::Trees => content::trees(bodies, 1),
            Self::TreesFine => content::trees(bodies, 4),
            Self::Washer => content::washer(bodies),
            Self::HullPile => content::hull_pile(bodies),
            Self::CapsulePile => content::capsule_pile(bodies),
            Self::JointGrid => content::joint_grid(bodies),
            Self::Crowd => actors::crowd(bodies),
            Self::Traffic => actors::traffic(bodies),
            Self::Puppets => actors::puppets(bodies),
        }
    }
}

fn pyramids(count: u32, base: u32) -> Layout {
    let mut cubes = Vec::new();
    for foot in grid(count, Vec2::new(12.0, 4.0)).1.take(count as usize) {
        for (row, length) in (1..=base).rev().enumerate() {
            let at = |i: u32| foot + Vec3::new(i as f32 - (length - 1) as f32 / 2.0, row as f32 + 0.5, 0.0);
            cubes.extend((0..length).map(|i| BodyDef::new(CUBE, at(i))));
        }
    }
    Layout::on_ground(cubes, 50.0)
}

fn pile(count: u32, pitch: f32, def: impl Fn(&mut Random, Vec3) -> BodyDef) -> Layout {
    const LAYERS: u32 = 10;
    let mut random = Random(1);
    let (side, cells) = grid(count.div_ceil(LAYERS), Vec2::splat(pitch));
    let place = |(index, cell): (u32, Vec3)| {
        let jitter = random.vector(0.09).with_y(1.0 + (index / (side * side)) as f32 * pitch);
        def(&mut random, cell + jitter)
    };
    Layout::in_pit((0..count).zip(cells).map(place).collect(), side as f32 * pitch / 2.0, LAYERS as f32 * pitch)
}

fn mixed_sizes(count: u32) -> Layout {
    let weighing = |mass, radius, at| BodyDef { mass: Some(mass), ..BodyDef::new(ShapeDef::Sphere(radius), at) };
    let mut layout = pile(count, 1.2, |random, at| weighing(100.0, random.between(0.1, 0.5), at));
    let radius = (layout.reach.x / 2.0).min(10.0);
    let top = layout.dynamic.last().map_or(0.0, |def| def.position.y + 0.5);
    layout.dynamic.push(weighing(2000.0, radius, Vec3::Y * (top + 1.0 + radius)));
    layout
}

fn towers(bodies: u32) -> Layout {
    const BRICKS_IN_A_RING: u32 = 15;
    const RINGS: u32 = 25;
    const RADIUS: f32 = 3.9;
    let count = bodies.div_ceil(BRICKS_IN_A_RING * RINGS);
    let mut random = Random(2);
    let mut defs = Vec::new();
    for foot in grid(count, Vec2::splat(15.0)).1.take(count as usize) {
        for (ring, brick) in
            (0..RINGS).flat_map(|ring| (0..BRICKS_IN_A_RING).map(move |brick| (ring as f32, brick as f32)))
        {
            let rotation = Quat::from_rotation_y((brick + ring / 2.0) * TAU / BRICKS_IN_A_RING as f32);
            let at = foot + rotation * Vec3::new(0.0, 0.4 + 0.8 * ring, RADIUS);
            defs.push(BodyDef { rotation, ..BodyDef::new(ShapeDef::Cuboid(Vec3::new(0.7, 0.4, 0.4)), at) });
        }
        // A lob that comes down on the tower, a little later for each.
        let flight = random.between(1.0, 2.0);
        let target = foot + Vec3::Y * random.between(7.0, 14.0);
        let start = (target + Vec3::new(-22.0, 0.0, random.between(-4.0, 4.0)) * flight).with_y(16.0);
        let velocity = (target - start) / flight + Vec3::Y * (9.81 / 2.0 * flight);
        defs.push(BodyDef { velocity, mass: Some(60_000.0), ..BodyDef::new(ShapeDef::Sphere(1.8), start) });
    }
    Layout::on_ground(defs, 400.0)
}
