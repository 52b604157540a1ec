//! The scenes of the examples, the cross-check, the tests and the benchmarks. A layout is plain
//! data, so that another engine can be given the very same one.

// Each program that includes this uses a part of it.
#![allow(dead_code, unused_imports)]

#[path = "game_scenes.rs"]
pub mod game_scenes;
#[path = "level_scenes.rs"]
pub mod level_scenes;
#[path = "particle_scenes.rs"]
pub mod particle_scenes;
#[path = "random.rs"]
pub mod random;

use std::f32::consts::TAU;
use std::fmt;

use clap::ValueEnum;
pub use game_scenes::GameScene;
pub use particle_scenes::ParticleScene;
use random::Random;
use vulkan_physics::glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use vulkan_physics::{Body, BodyId, Collider, Joint, World, WorldConfig};

pub const DT: f32 = 1.0 / 60.0;
const CUBE: Solid = Solid::Cuboid(Vec3::splat(0.5));

/// A family of scenes, the first of which is the default. A count is of bodies, or of particles.
pub trait Show: ValueEnum + Copy + Send + Sync + 'static {
    fn build(self, count: u32, world: &mut World) -> vulkan_physics::Result<()>;
    /// Points that a camera should take in.
    fn landmarks(self, count: u32) -> Vec<Vec3>;
    fn usual_count(self) -> u32;
    fn usual_steps(self) -> u32;

    fn config() -> WorldConfig {
        config()
    }

    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }
}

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
    /// The same with tumbling cubes
    BoxPile,
    /// Spheres of many sizes, and a huge one on top
    MixedSizes,
    /// Every convex shape, dropped on a mesh of hills
    Terrain,
    /// Figures of eleven parts, dropped on each other
    Ragdolls,
    /// A car that drives over hinged planks
    Bridge,
}

impl fmt::Display for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.name())
    }
}

impl Show for Scene {
    fn build(self, count: u32, world: &mut World) -> vulkan_physics::Result<()> {
        self.layout(count).add_to(world).map(drop)
    }

    fn landmarks(self, count: u32) -> Vec<Vec3> {
        self.layout(count).standing().collect()
    }

    fn usual_count(self) -> u32 {
        match self {
            Self::Towers => 1_500,
            Self::Pyramid => 1_275,
            Self::ManyPyramids => 10_780,
            Self::SpherePile | Self::BoxPile | Self::MixedSizes | Self::Terrain => 10_000,
            Self::Ragdolls => 1_000 * level_scenes::RAGDOLL_PARTS,
            Self::Bridge => 25,
        }
    }

    fn usual_steps(self) -> u32 {
        match self {
            Self::Pyramid => 600,
            Self::ManyPyramids => 200,
            _ => 300,
        }
    }
}

impl Scene {
    /// The piles have exactly this many small bodies. The others come as near as whole buildings do.
    pub fn layout(self, bodies: u32) -> Layout {
        match self {
            Self::Towers => towers(bodies),
            Self::Pyramid => pyramids(1, (((8.0 * f64::from(bodies) + 1.0).sqrt() - 1.0) / 2.0).round() as u32),
            Self::ManyPyramids => pyramids(bodies.div_ceil(55), 10),
            Self::SpherePile => pile(bodies, 1.2, |_, at| Item::new(Solid::Sphere(0.5), at)),
            Self::BoxPile => {
                pile(bodies, 2.0, |random, at| Item { rotation: random.rotation(), ..Item::new(CUBE, at) })
            }
            Self::MixedSizes => mixed_sizes(bodies),
            Self::Terrain => level_scenes::terrain(bodies),
            Self::Ragdolls => level_scenes::ragdolls(bodies),
            Self::Bridge => level_scenes::bridges(bodies),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Solid {
    Sphere(f32),
    Cuboid(Vec3),
    Capsule {
        half_height: f32,
        radius: f32,
    },
    Cylinder {
        half_height: f32,
        radius: f32,
    },
    /// See `level_scenes` for these two.
    Rock(u8),
    Ground {
        reach: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Turning {
    /// About the line from the anchor to the second body.
    Ball {
        cone: f32,
        twist: f32,
    },
    Hinge {
        axis: Vec3,
        limits: Option<(f32, f32)>,
        motor: Option<(f32, f32)>,
    },
}

/// A joint between two of the dynamic bodies, or with no `a`, between the first fixed one and `b`.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub a: Option<usize>,
    pub b: usize,
    pub anchor: Vec3,
    pub turning: Turning,
}

impl Link {
    fn describe(&self, a: BodyId, b: BodyId) -> Joint {
        match self.turning {
            Turning::Ball { cone, twist } => {
                Joint::ball(a, b, self.anchor).cone_limit(cone).twist_limits(-twist, twist)
            }
            Turning::Hinge { axis, limits, motor } => {
                let hinge = limits
                    .into_iter()
                    .fold(Joint::hinge(a, b, self.anchor, axis), |hinge, (min, max)| hinge.limits(min, max));
                motor.into_iter().fold(hinge, |hinge, (speed, effort)| hinge.motor(speed, effort))
            }
        }
    }
}

/// A body of one collider, with a density of 1000 and a friction of 0.5.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub solid: Solid,
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub mass: Option<f32>,
}

impl Item {
    fn new(solid: Solid, position: Vec3) -> Self {
        Self { solid, position, rotation: Quat::IDENTITY, velocity: Vec3::ZERO, mass: None }
    }

    fn describe(&self, blank: Body) -> Body {
        let collider = match self.solid {
            Solid::Sphere(radius) => Collider::sphere(radius),
            Solid::Cuboid(half_extents) => Collider::cuboid(half_extents),
            Solid::Capsule { half_height, radius } => Collider::capsule(half_height, radius),
            Solid::Cylinder { half_height, radius } => Collider::cylinder(half_height, radius),
            Solid::Rock(number) => Collider::convex_hull(&level_scenes::rock(number)),
            Solid::Ground { reach } => {
                let (vertices, triangles) = level_scenes::ground_mesh(reach);
                Collider::mesh(&vertices, &triangles)
            }
        };
        let body =
            blank.position(self.position).rotation(self.rotation).linear_velocity(self.velocity).collider(collider);
        self.mass.into_iter().fold(body, Body::mass)
    }
}

pub struct Layout {
    pub fixed: Vec<Item>,
    pub dynamic: Vec<Item>,
    pub links: Vec<Link>,
    /// How far from the origin, along X and Z, the walls or the ground let a body be.
    pub reach: Vec2,
}

pub fn config() -> WorldConfig {
    WorldConfig::default().sleeping(false)
}

impl Layout {
    fn on_ground(dynamic: Vec<Item>, margin: f32) -> Self {
        let reach = dynamic.iter().fold(Vec2::ZERO, |reach, item| reach.max(item.position.xz().abs())) + margin;
        let ground = Item::new(Solid::Cuboid(Vec3::new(reach.x, 0.5, reach.y)), Vec3::NEG_Y * 0.5);
        Self { fixed: vec![ground], dynamic, links: Vec::new(), reach }
    }

    /// Returns the dynamic bodies, in order. Each one's user data is its height at the start, as a
    /// share of the greatest, in 65,535ths.
    pub fn add_to(&self, world: &mut World) -> vulkan_physics::Result<Vec<BodyId>> {
        let fixed: Vec<BodyId> =
            self.fixed.iter().map(|item| world.add_body(item.describe(Body::fixed()))).collect::<Result<_, _>>()?;
        let top = self.dynamic.iter().fold(1.0, |top, item| item.position.y.max(top));
        let height = |item: &Item| (item.position.y / top * 65_535.0) as u64;
        let add = |item| world.add_body(Item::describe(item, Body::dynamic().user_data(height(item))));
        let ids: Vec<BodyId> = self.dynamic.iter().map(add).collect::<Result<_, _>>()?;
        for link in &self.links {
            world.add_joint(link.describe(link.a.map_or(fixed[0], |a| ids[a]), ids[link.b]))?;
        }
        Ok(ids)
    }

    /// Where the bodies are that start at rest.
    pub fn standing(&self) -> impl Iterator<Item = Vec3> {
        self.dynamic.iter().filter(|item| item.velocity == Vec3::ZERO).map(|item| item.position)
    }

    pub fn has_escaped(&self, position: Vec3) -> bool {
        let floor = match self.fixed[0].solid {
            Solid::Ground { reach } => level_scenes::ground_height(position.x, position.z, reach as f32),
            _ => 0.0,
        };
        !(position.y > floor && position.xz().abs().cmplt(self.reach).all())
    }
}

/// The centres of a square grid about the origin, row by row, without end.
fn grid(cells: u32, pitch: Vec2) -> (u32, impl Iterator<Item = Vec3> + Clone) {
    let side = f64::from(cells.max(1)).sqrt().ceil() as u32;
    let middle = (side - 1) as f32 / 2.0;
    let at = move |i: u32| {
        Vec3::new(((i % side) as f32 - middle) * pitch.x, 0.0, ((i / side % side) as f32 - middle) * pitch.y)
    };
    (side, (0..).map(at))
}

fn pyramids(count: u32, base: u32) -> Layout {
    let mut cubes = Vec::new();
    for foot in grid(count, Vec2::new(12.0, 4.0)).1.take(count as usize) {
        for (row, length) in (1..=base).rev().enumerate() {
            let at = |i: u32| foot + Vec3::new(i as f32 - (length - 1) as f32 / 2.0, row as f32 + 0.5, 0.0);
            cubes.extend((0..length).map(|i| Item::new(CUBE, at(i))));
        }
    }
    Layout::on_ground(cubes, 50.0)
}

fn pile(count: u32, pitch: f32, item: impl Fn(&mut Random, Vec3) -> Item) -> Layout {
    const LAYERS: u32 = 10;
    let mut random = Random(1);
    let (side, cells) = grid(count.div_ceil(LAYERS), Vec2::splat(pitch));
    let place = |(index, cell): (u32, Vec3)| {
        let jitter = random.vector(0.09).with_y(1.0 + (index / (side * side)) as f32 * pitch);
        item(&mut random, cell + jitter)
    };
    let mut layout = Layout::on_ground((0..count).zip(cells).map(place).collect(), 10.0);

    let (reach, half_height) = (side as f32 * pitch / 2.0, LAYERS as f32 * pitch);
    layout.reach = Vec2::splat(reach);
    for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let half_extents = Vec3::select(outward.cmpne(Vec3::ZERO), Vec3::splat(0.5), Vec3::splat(reach + 1.0));
        let wall = Solid::Cuboid(half_extents.with_y(half_height));
        layout.fixed.push(Item::new(wall, (outward * (reach + 0.5)).with_y(half_height)));
    }
    layout
}

fn mixed_sizes(count: u32) -> Layout {
    let weighing = |mass, radius, at| Item { mass: Some(mass), ..Item::new(Solid::Sphere(radius), at) };
    let mut layout = pile(count, 1.2, |random, at| weighing(100.0, random.between(0.1, 0.5), at));
    let radius = (layout.reach.x / 2.0).min(10.0);
    let top = layout.dynamic.last().map_or(0.0, |item| item.position.y + 0.5);
    layout.dynamic.push(weighing(2000.0, radius, Vec3::Y * (top + 1.0 + radius)));
    layout
}

fn towers(bodies: u32) -> Layout {
    const BRICKS_IN_A_RING: u32 = 15;
    const RINGS: u32 = 25;
    const RADIUS: f32 = 3.9;
    let count = bodies.div_ceil(BRICKS_IN_A_RING * RINGS);
    let mut random = Random(2);
    let mut items = Vec::new();
    for foot in grid(count, Vec2::splat(15.0)).1.take(count as usize) {
        for (ring, brick) in
            (0..RINGS).flat_map(|ring| (0..BRICKS_IN_A_RING).map(move |brick| (ring as f32, brick as f32)))
        {
            let rotation = Quat::from_rotation_y((brick + ring / 2.0) * TAU / BRICKS_IN_A_RING as f32);
            let at = foot + rotation * Vec3::new(0.0, 0.4 + 0.8 * ring, RADIUS);
            items.push(Item { rotation, ..Item::new(Solid::Cuboid(Vec3::new(0.7, 0.4, 0.4)), at) });
        }
        // A lob that comes down on the tower, a little later for each.
        let (flight, target) = (random.between(1.0, 2.0), foot + Vec3::Y * random.between(7.0, 14.0));
        let start = (target + Vec3::new(-22.0, 0.0, random.between(-4.0, 4.0)) * flight).with_y(16.0);
        let velocity = (target - start) / flight + Vec3::Y * (9.81 / 2.0 * flight);
        items.push(Item { velocity, mass: Some(60_000.0), ..Item::new(Solid::Sphere(1.8), start) });
    }
    Layout::on_ground(items, 400.0)
}
