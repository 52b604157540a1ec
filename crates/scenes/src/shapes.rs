//! The shapes of the scenes' bodies, and the colliders that each is made of.

use std::f32::consts::{PI, TAU};

use vulkan_physics::Collider;
use vulkan_physics::glam::{UVec2, Vec2, Vec3};

use crate::Random;

#[derive(Clone, Copy, Debug)]
pub enum ShapeDef {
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
    /// The convex hull of random points on an ellipsoid.
    Rock {
        seed: u32,
        points: u32,
        radii: Vec3,
    },
    /// A tapering stack of hexagonal prisms along Y, about its centre of mass.
    Trunk,
    /// A tube along Z with four paddles inside, all of hulls.
    Drum,
    /// A mesh of rolling hills in cells a metre wide, which rise to a rim at `reach`.
    Hills {
        reach: u32,
    },
    /// A mesh of low waves.
    Waves {
        cells: UVec2,
        cell_width: f32,
    },
}

/// One collider, in its body's frame.
pub enum Part {
    Sphere(f32),
    Cuboid(Vec3),
    Capsule { half_height: f32, radius: f32 },
    Cylinder { half_height: f32, radius: f32 },
    Hull(Vec<Vec3>),
    Mesh(Vec<Vec3>, Vec<[u32; 3]>),
}

impl Part {
    pub fn collider(&self) -> Collider {
        match self {
            Self::Sphere(radius) => Collider::sphere(*radius),
            Self::Cuboid(half_extents) => Collider::cuboid(*half_extents),
            Self::Capsule { half_height, radius } => Collider::capsule(*half_height, *radius),
            Self::Cylinder { half_height, radius } => Collider::cylinder(*half_height, *radius),
            Self::Hull(points) => Collider::convex_hull(points),
            Self::Mesh(vertices, triangles) => Collider::mesh(vertices, triangles),
        }
    }
}

impl ShapeDef {
    pub fn parts(self) -> Vec<Part> {
        match self {
            Self::Sphere(radius) => vec![Part::Sphere(radius)],
            Self::Cuboid(half_extents) => vec![Part::Cuboid(half_extents)],
            Self::Capsule { half_height, radius } => vec![Part::Capsule { half_height, radius }],
            Self::Cylinder { half_height, radius } => vec![Part::Cylinder { half_height, radius }],
            Self::Rock { seed, points, radii } => {
                let mut random = Random(seed.into());
                vec![Part::Hull((0..points).map(|_| random.vector(1.0).normalize() * radii).collect())]
            }
            Self::Trunk => trunk(),
            Self::Drum => drum(),
            Self::Hills { reach } => vec![self.ground(UVec2::splat(2 * reach), 1.0)],
            Self::Waves { cells, cell_width } => vec![self.ground(cells, cell_width)],
        }
    }

    /// The height of the shape as a ground. That of any but a mesh is zero.
    pub fn height(self, Vec2 { x, y: z }: Vec2) -> f32 {
        let wave = |along: f32| {
            let phase = 2.0 * (along - along.floor()) - 1.0;
            4.0 * phase * (1.0 - phase.abs())
        };
        match self {
            Self::Hills { reach } => {
                let rim = (x.abs().max(z.abs()) - (reach as f32 - 10.0)).max(0.0);
                2.0 + 1.2 * wave(x / 23.0) * wave(z / 19.0) + 0.3 * wave(x / 7.0 + z / 11.0) + 0.12 * rim * rim
            }
            Self::Waves { .. } => 0.4 * (0.2 * PI * x).sin() * (0.1 * PI * z).sin(),
            _ => 0.0,
        }
    }

    fn ground(self, cells: UVec2, cell_width: f32) -> Part {
        let row = cells.x + 1;
        let vertex = |index: u32| {
            let place = (UVec2::new(index % row, index / row).as_vec2() - cells.as_vec2() / 2.0) * cell_width;
            Vec3::new(place.x, self.height(place), place.y)
        };
        let corners = (0..cells.y).flat_map(|z| (0..cells.x).map(move |x| z * row + x));
        let triangles =
            corners.flat_map(|first| [[first, first + row, first + 1], [first + 1, first + row, first + row + 1]]);
        Part::Mesh((0..row * (cells.y + 1)).map(vertex).collect(), triangles.collect())
    }
}

pub const TRUNK_PRISMS: u32 = 22;

/// Each prism's radius, and the heights of its ends above the trunk's foot.
fn trunk_prisms() -> impl Iterator<Item = (f32, [f32; 2])> {
    let prism = |radius: f32, base: f32| (radius, [base, base + 1.5 + 2.0 * radius]);
    std::iter::successors(Some(prism(0.75, 0.0)), move |(radius, [_, top])| Some(prism(0.95 * radius, *top)))
        .take(TRUNK_PRISMS as usize)
}

/// The height of a trunk's centre of mass above its foot.
pub fn trunk_center() -> f32 {
    let volume = |(radius, [base, top]): (f32, [f32; 2])| radius * radius * (top - base);
    let moment: f32 = trunk_prisms().map(|prism| volume(prism) * prism.1[0].midpoint(prism.1[1])).sum();
    moment / trunk_prisms().map(volume).sum::<f32>()
}

fn trunk() -> Vec<Part> {
    let center = trunk_center();
    let prism = |(radius, ends): (f32, [f32; 2])| {
        let rim = (0..6).map(|corner| Vec2::from_angle(corner as f32 * TAU / 6.0) * radius);
        Part::Hull(rim.flat_map(|corner| ends.map(|end| Vec3::new(corner.x, end - center, corner.y))).collect())
    };
    trunk_prisms().map(prism).collect()
}

fn drum() -> Vec<Part> {
    const STAVES: u32 = 36;
    let stave = |index: u32, radii: [f32; 2]| {
        let sides = [index, (index + 1) % STAVES].map(|side| Vec2::from_angle(side as f32 * TAU / STAVES as f32));
        let corners = sides.into_iter().flat_map(|side| radii.map(|radius| side * radius));
        Part::Hull(corners.flat_map(|corner| [corner.extend(-10.0), corner.extend(10.0)]).collect())
    };
    let wall = (0..STAVES).map(|index| stave(index, [16.0, 18.0]));
    wall.chain((0..4).map(|paddle| stave(paddle * STAVES / 4, [14.0, 16.0]))).collect()
}
