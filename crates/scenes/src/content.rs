//! Scenes of what games hold: mixed props, vast levels, compound bodies, machines and nets. The trees, the washer, the
//! grid and the large world are modelled on Box3D's benchmarks.

use vulkan_physics::glam::{UVec2, Vec2, Vec3};

use crate::Random;
use crate::layout::{BodyDef, JointDef, JointType, Layout, Partner, grid};
use crate::shapes::{ShapeDef, TRUNK_PRISMS, trunk_center};

const CAPSULE: ShapeDef = ShapeDef::Capsule { half_height: 0.4, radius: 0.25 };

/// Bodies at random rotations, in about so many square layers. Also returns half of the lattice's width.
fn lattice(count: u32, layers: u32, pitch: f32, shape: impl Fn(u32) -> ShapeDef) -> (Vec<BodyDef>, f32) {
    let mut random = Random(7);
    let (side, cells) = grid(count.div_ceil(layers), Vec2::splat(pitch));
    let def = |(index, cell): (u32, Vec3)| {
        let place = cell + random.vector(0.09).with_y(1.5 + pitch * (index / (side * side)) as f32);
        BodyDef { rotation: random.rotation(), ..BodyDef::new(shape(index), place) }
    };
    ((0..count).zip(cells).map(def).collect(), side as f32 * pitch / 2.0)
}

fn on_waves(dynamic: Vec<BodyDef>, size: UVec2, cells_per_metre: u32) -> Layout {
    let waves = ShapeDef::Waves { cells: size * cells_per_metre, cell_width: 1.0 / cells_per_metre as f32 };
    Layout::new(vec![BodyDef::new(waves, Vec3::ZERO)], dynamic, size.as_vec2() / 2.0)
}

pub fn small_level(count: u32) -> Layout {
    let shape = |index: u32| match index % 4 {
        0 => ShapeDef::Sphere(0.4),
        1 => ShapeDef::Cuboid(Vec3::new(0.5, 0.3, 0.4)),
        2 => CAPSULE,
        _ => ShapeDef::Rock { seed: index, points: 16, radii: Vec3::splat(0.5) },
    };
    let (props, reach) = lattice(count, 3, 1.6, shape);
    on_waves(props, UVec2::splat(2 * (reach as u32 + 42)), 1)
}

/// Up to 100 balls on a square of flush fixed boxes, which make up the rest of `bodies`.
pub fn large_world(bodies: u32) -> Layout {
    let side = bodies.isqrt().max(1);
    let tile = |cell: Vec3| BodyDef::new(ShapeDef::Cuboid(Vec3::new(2.0, 0.25, 2.0)), cell.with_y(-0.25));
    let tiles = grid(side * side, Vec2::splat(4.0)).1.take((side * side) as usize).map(tile);
    let balls = (side * 2 / 5).clamp(1, 10).pow(2);
    let ball = |cell: Vec3| BodyDef::new(ShapeDef::Sphere(0.5), cell.with_y(1.5));
    let balls = grid(balls, Vec2::splat(10.0)).1.take(balls as usize).map(ball);
    Layout::new(tiles.collect(), balls.collect(), Vec2::splat(2.0 * side as f32))
}

/// Trunks of about so many prisms in all, which topple to the left and the right in turn.
pub fn trees(prisms: u32, cells_per_metre: u32) -> Layout {
    let count = prisms.div_ceil(TRUNK_PRISMS);
    let upward = Vec3::Y * trunk_center();
    let trunk = |index: u32| {
        let foot = Vec3::new(0.0, 1.0, 3.0 * (index as f32 - (count - 1) as f32 / 2.0));
        let rate = 0.25 + 0.25 * index as f32 / count as f32;
        let spin = Vec3::Z * if index.is_multiple_of(2) { rate } else { -rate };
        BodyDef { spin, velocity: spin.cross(upward), ..BodyDef::new(ShapeDef::Trunk, foot + upward) }
    };
    on_waves((0..count).map(trunk).collect(), UVec2::new(150, (4 * count).max(20)), cells_per_metre)
}

/// A block of up to 27 cubes a side, in a turning drum.
pub fn washer(bodies: u32) -> Layout {
    let axis = Vec3::Y * 21.0;
    let side = (f64::from(bodies).cbrt().round() as u32).clamp(1, 27);
    let cube = |index: u32| {
        let cell = Vec3::from([index % side, index / side % side, index / (side * side)].map(|each| each as f32));
        BodyDef::new(ShapeDef::Cuboid(Vec3::splat(0.2)), axis + 0.8 * (cell - (side - 1) as f32 / 2.0))
    };
    let drum = BodyDef { spin: Vec3::Z * 25f32.to_radians(), ..BodyDef::new(ShapeDef::Drum, axis) };
    Layout { kinematic: vec![drum], ..Layout::on_ground((0..side.pow(3)).map(cube).collect(), 200.0) }
}

pub fn hull_pile(count: u32) -> Layout {
    let (rocks, reach) = lattice(count, 10, 1.4, |seed| ShapeDef::Rock { seed, points: 24, radii: Vec3::splat(0.6) });
    Layout::in_pit(rocks, reach, 14.0)
}

pub fn capsule_pile(count: u32) -> Layout {
    let (capsules, reach) = lattice(count, 10, 1.5, |_| CAPSULE);
    Layout::in_pit(capsules, reach, 15.0)
}

/// A square net of balls that do not collide, which hangs from its top row.
pub fn joint_grid(bodies: u32) -> Layout {
    let side = bodies.isqrt().max(2) as usize;
    let place = |index: usize| {
        Vec3::new((index % side) as f32 - (side - 1) as f32 / 2.0, (2 * side - index / side) as f32, 0.0)
    };
    let ball = |index| BodyDef { collides: false, ..BodyDef::new(ShapeDef::Sphere(0.4), place(index)) };
    let joint = |a: usize, b: usize| JointDef {
        a: a.checked_sub(side).map_or(Partner::Fixed(a), Partner::Dynamic),
        b: b - side,
        anchor: place(a).midpoint(place(b)),
        kind: JointType::Ball { limits: None },
    };
    let hanging = side..side * side;
    let links = |index: usize| {
        [Some(joint(index - side, index)), (!index.is_multiple_of(side)).then(|| joint(index - 1, index))]
    };
    Layout {
        joints: hanging.clone().flat_map(links).flatten().collect(),
        ..Layout::new((0..side).map(ball).collect(), hanging.map(ball).collect(), Vec2::splat(side as f32))
    }
}
