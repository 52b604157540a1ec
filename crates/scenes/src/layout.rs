//! A scene of rigid bodies as plain data, so that another engine can be given the very same one.

use vulkan_physics::glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use vulkan_physics::{Body, BodyId, Collider, Joint, World};

use crate::levels;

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
    /// The convex hull of [`levels::rock`].
    Rock(u8),
    /// The triangles of [`levels::ground_mesh`].
    Ground {
        reach: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum JointType {
    /// A ball joint, whose cone and twist are about the line from the anchor to the second body.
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
pub struct JointDef {
    pub a: Option<usize>,
    pub b: usize,
    pub anchor: Vec3,
    pub kind: JointType,
}

impl JointDef {
    fn describe(&self, a: BodyId, b: BodyId) -> Joint {
        match self.kind {
            JointType::Ball { cone, twist } => {
                Joint::ball(a, b, self.anchor).cone_limit(cone).twist_limits(-twist, twist)
            }
            JointType::Hinge { axis, limits, motor } => {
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
pub struct BodyDef {
    pub shape: ShapeDef,
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub mass: Option<f32>,
}

impl BodyDef {
    pub(crate) fn new(shape: ShapeDef, position: Vec3) -> Self {
        Self { shape, position, rotation: Quat::IDENTITY, velocity: Vec3::ZERO, mass: None }
    }

    fn describe(&self, blank: Body) -> Body {
        let collider = match self.shape {
            ShapeDef::Sphere(radius) => Collider::sphere(radius),
            ShapeDef::Cuboid(half_extents) => Collider::cuboid(half_extents),
            ShapeDef::Capsule { half_height, radius } => Collider::capsule(half_height, radius),
            ShapeDef::Cylinder { half_height, radius } => Collider::cylinder(half_height, radius),
            ShapeDef::Rock(number) => Collider::convex_hull(&levels::rock(number)),
            ShapeDef::Ground { reach } => {
                let (vertices, triangles) = levels::ground_mesh(reach);
                Collider::mesh(&vertices, &triangles)
            }
        };
        let body =
            blank.position(self.position).rotation(self.rotation).linear_velocity(self.velocity).collider(collider);
        self.mass.into_iter().fold(body, Body::mass)
    }
}

pub struct Layout {
    pub fixed: Vec<BodyDef>,
    pub dynamic: Vec<BodyDef>,
    pub joints: Vec<JointDef>,
    /// How far from the origin, along X and Z, the walls or the ground let a body be.
    pub reach: Vec2,
}

impl Layout {
    pub(crate) fn on_ground(dynamic: Vec<BodyDef>, margin: f32) -> Self {
        let reach = dynamic.iter().fold(Vec2::ZERO, |reach, def| reach.max(def.position.xz().abs())) + margin;
        let ground = BodyDef::new(ShapeDef::Cuboid(Vec3::new(reach.x, 0.5, reach.y)), Vec3::NEG_Y * 0.5);
        Self { fixed: vec![ground], dynamic, joints: Vec::new(), reach }
    }

    /// Adds the layout, and returns its dynamic bodies in order. Each one's user data is its height at the start, as
    /// a share of the greatest, in 65,535ths.
    pub fn add_to(&self, world: &mut World) -> vulkan_physics::Result<Vec<BodyId>> {
        let fixed: Vec<BodyId> =
            self.fixed.iter().map(|def| world.add_body(def.describe(Body::fixed()))).collect::<Result<_, _>>()?;
        let top = self.dynamic.iter().fold(1.0, |top, def| def.position.y.max(top));
        let height = |def: &BodyDef| (def.position.y / top * 65_535.0) as u64;
        let add = |def| world.add_body(BodyDef::describe(def, Body::dynamic().user_data(height(def))));
        let ids: Vec<BodyId> = self.dynamic.iter().map(add).collect::<Result<_, _>>()?;
        for joint in &self.joints {
            world.add_joint(joint.describe(joint.a.map_or(fixed[0], |a| ids[a]), ids[joint.b]))?;
        }
        Ok(ids)
    }

    /// The positions of the dynamic bodies that start with no velocity.
    pub fn standing(&self) -> impl Iterator<Item = Vec3> {
        self.dynamic.iter().filter(|def| def.velocity == Vec3::ZERO).map(|def| def.position)
    }

    pub fn has_escaped(&self, position: Vec3) -> bool {
        let floor = match self.fixed[0].shape {
            ShapeDef::Ground { reach } => levels::ground_height(position.x, position.z, reach as f32),
            _ => 0.0,
        };
        !(position.y > floor && position.xz().abs().cmplt(self.reach).all())
    }
}

/// The centres of a square grid about the origin, row by row, without end.
pub(crate) fn grid(cells: u32, pitch: Vec2) -> (u32, impl Iterator<Item = Vec3> + Clone) {
    let side = f64::from(cells.max(1)).sqrt().ceil() as u32;
    let middle = (side - 1) as f32 / 2.0;
    let at = move |i: u32| {
        Vec3::new(((i % side) as f32 - middle) * pitch.x, 0.0, ((i / side % side) as f32 - middle) * pitch.y)
    };
    (side, (0..).map(at))
}
