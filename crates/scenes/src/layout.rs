//! A scene of rigid bodies as plain data, so that another engine can be given the very same one.

use vulkan_physics::glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use vulkan_physics::{Body, BodyId, Joint, World};

use crate::actors;
use crate::shapes::ShapeDef;

/// A ball joint's limits in radians, about the line from the anchor to the second body.
#[derive(Clone, Copy, Debug)]
pub struct BallLimits {
    pub cone: f32,
    pub twist: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum JointType {
    Ball { limits: Option<BallLimits> },
    Hinge { axis: Vec3, limits: Option<(f32, f32)>, motor: Option<(f32, f32)> },
}

/// A joint's first body, by its index among the layout's bodies of that kind.
#[derive(Clone, Copy, Debug)]
pub enum Partner {
    Fixed(usize),
    Dynamic(usize),
}

impl Partner {
    pub fn among<'a, T>(self, fixed: &'a [T], dynamic: &'a [T]) -> &'a T {
        match self {
            Self::Fixed(index) => &fixed[index],
            Self::Dynamic(index) => &dynamic[index],
        }
    }
}

/// A joint, whose `b` is one of the dynamic bodies.
#[derive(Clone, Copy, Debug)]
pub struct JointDef {
    pub a: Partner,
    pub b: usize,
    pub anchor: Vec3,
    pub kind: JointType,
}

impl JointDef {
    fn describe(&self, a: BodyId, b: BodyId) -> Joint {
        match self.kind {
            JointType::Ball { limits } => limits.into_iter().fold(Joint::ball(a, b, self.anchor), |ball, limits| {
                ball.cone_limit(limits.cone).twist_limits(-limits.twist, limits.twist)
            }),
            JointType::Hinge { axis, limits, motor } => {
                let hinge = limits
                    .into_iter()
                    .fold(Joint::hinge(a, b, self.anchor, axis), |hinge, (min, max)| hinge.limits(min, max));
                motor.into_iter().fold(hinge, |hinge, (speed, effort)| hinge.motor(speed, effort))
            }
        }
    }
}

/// A drive toward where a joint starts.
#[derive(Clone, Copy, Debug)]
pub struct DriveDef {
    pub hertz: f32,
    pub damping_ratio: f32,
    pub max_torque: f32,
}

/// A body with a density of 1000 and a friction of 0.5.
#[derive(Clone, Copy, Debug)]
pub struct BodyDef {
    pub shape: ShapeDef,
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub mass: Option<f32>,
    pub collides: bool,
}

impl BodyDef {
    pub(crate) fn new(shape: ShapeDef, position: Vec3) -> Self {
        let (velocity, spin) = (Vec3::ZERO, Vec3::ZERO);
        Self { shape, position, rotation: Quat::IDENTITY, velocity, spin, mass: None, collides: true }
    }

    fn describe(&self, blank: Body) -> Body {
        let body = blank.position(self.position).rotation(self.rotation);
        let body = self.shape.parts().iter().fold(body, |body, part| {
            body.collider(if self.collides { part.collider() } else { part.collider().groups(1, 0) })
        });
        self.mass.into_iter().fold(body.linear_velocity(self.velocity).angular_velocity(self.spin), Body::mass)
    }
}

pub struct Layout {
    pub fixed: Vec<BodyDef>,
    pub kinematic: Vec<BodyDef>,
    pub dynamic: Vec<BodyDef>,
    pub joints: Vec<JointDef>,
    /// That of every joint.
    pub drive: Option<DriveDef>,
    /// The centres of the characters.
    pub walkers: Vec<Vec3>,
    /// Which of the dynamic bodies have wheels.
    pub cars: Vec<usize>,
    /// How far from the origin, along X and Z, the walls or the ground let a body be.
    pub reach: Vec2,
}

impl Layout {
    pub(crate) fn new(fixed: Vec<BodyDef>, dynamic: Vec<BodyDef>, reach: Vec2) -> Self {
        Self {
            fixed,
            kinematic: Vec::new(),
            dynamic,
            joints: Vec::new(),
            drive: None,
            walkers: Vec::new(),
            cars: Vec::new(),
            reach,
        }
    }

    pub(crate) fn on_ground(dynamic: Vec<BodyDef>, margin: f32) -> Self {
        let reach = dynamic.iter().fold(Vec2::ZERO, |reach, def| reach.max(def.position.xz().abs())) + margin;
        let ground = BodyDef::new(ShapeDef::Cuboid(Vec3::new(reach.x, 0.5, reach.y)), Vec3::NEG_Y * 0.5);
        Self::new(vec![ground], dynamic, reach)
    }

    /// Bodies on the ground, between four walls that are `reach` from the origin.
    pub(crate) fn in_pit(dynamic: Vec<BodyDef>, reach: f32, half_height: f32) -> Self {
        let mut layout = Self { reach: Vec2::splat(reach), ..Self::on_ground(dynamic, 10.0) };
        for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let half_extents = Vec3::select(outward.cmpne(Vec3::ZERO), Vec3::splat(0.5), Vec3::splat(reach + 1.0));
            let wall = ShapeDef::Cuboid(half_extents.with_y(half_height));
            layout.fixed.push(BodyDef::new(wall, (outward * (reach + 0.5)).with_y(half_height)));
        }
        layout
    }

    /// Adds the layout, and returns its dynamic bodies in order. Each one's user data is its height at the start, as
    /// a share of the greatest, in 65,535ths.
    pub fn add_to(&self, world: &mut World) -> vulkan_physics::Result<Vec<BodyId>> {
        let fixed: Vec<BodyId> =
            self.fixed.iter().map(|def| world.add_body(def.describe(Body::fixed()))).collect::<Result<_, _>>()?;
        for def in &self.kinematic {
            world.add_body(def.describe(Body::kinematic()))?;
        }
        let top = self.dynamic.iter().fold(1.0, |top, def| def.position.y.max(top));
        let height = |def: &BodyDef| (def.position.y / top * 65_535.0) as u64;
        let add = |def| world.add_body(BodyDef::describe(def, Body::dynamic().user_data(height(def))));
        let ids: Vec<BodyId> = self.dynamic.iter().map(add).collect::<Result<_, _>>()?;
        for joint in &self.joints {
            let joint = joint.describe(*joint.a.among(&fixed, &ids), ids[joint.b]);
            world.add_joint(self.drive.into_iter().fold(
                joint,
                |joint, DriveDef { hertz, damping_ratio, max_torque }| {
                    joint.drive(Quat::IDENTITY, hertz, damping_ratio, max_torque)
                },
            ))?;
        }
        self.walkers.iter().try_for_each(|position| actors::add_walker(world, *position))?;
        self.cars.iter().try_for_each(|chassis| actors::add_car(world, ids[*chassis]))?;
        Ok(ids)
    }

    pub fn bodies_of(&self, joint: &JointDef) -> [&BodyDef; 2] {
        [joint.a.among(&self.fixed, &self.dynamic), &self.dynamic[joint.b]]
    }

    /// The positions of the characters, and of the dynamic bodies that are not thrown in from afar.
    pub fn standing(&self) -> impl Iterator<Item = Vec3> {
        let is_thrown = |def: &BodyDef| def.velocity != Vec3::ZERO && def.spin == Vec3::ZERO;
        self.dynamic
            .iter()
            .filter(move |def| !is_thrown(def))
            .map(|def| def.position)
            .chain(self.walkers.iter().copied())
    }

    /// Whether it has anything that [`actors::direct`] gives orders to.
    pub fn has_actors(&self) -> bool {
        self.drive.is_some() || !self.walkers.is_empty() || !self.cars.is_empty()
    }

    pub fn has_escaped(&self, position: Vec3) -> bool {
        !(position.y > self.fixed[0].shape.height(position.xz()) && position.xz().abs().cmplt(self.reach).all())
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
