//! The public enums and flags, and their counterparts in the shared GLSL.

use std::fmt;
use std::ops::BitOr;

use crate::physics::{self, BodyType, CombineRule, JointType, LockedAxes, ShapeType};

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyKind {
    /// Moved by gravity, forces and contacts.
    Dynamic,
    /// Moved only by the user. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Never moved by the simulation.
    Fixed,
}

impl BodyKind {
    pub(crate) fn body_type(self) -> BodyType {
        match self {
            Self::Dynamic => BodyType::Dynamic,
            Self::Kinematic => BodyType::Kinematic,
            Self::Fixed => BodyType::Fixed,
        }
    }

    pub(crate) fn of(pose: &physics::Pose) -> Self {
        match pose.body_type() {
            BodyType::Dynamic => Self::Dynamic,
            BodyType::Kinematic => Self::Kinematic,
            _ => Self::Fixed,
        }
    }
}

impl fmt::Display for BodyKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Dynamic => "dynamic",
            Self::Kinematic => "kinematic",
            Self::Fixed => "fixed",
        })
    }
}

/// A set of ways to move, along or about the world's axes. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axes(pub(crate) u32);

impl Axes {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Translation along X.
    pub const TRANSLATION_X: Self = Self(LockedAxes::TRANSLATION_X.word());
    /// Translation along Y.
    pub const TRANSLATION_Y: Self = Self(LockedAxes::TRANSLATION_Y.word());
    /// Translation along Z.
    pub const TRANSLATION_Z: Self = Self(LockedAxes::TRANSLATION_Z.word());
    /// Rotation about X.
    pub const ROTATION_X: Self = Self(LockedAxes::ROTATION_X.word());
    /// Rotation about Y.
    pub const ROTATION_Y: Self = Self(LockedAxes::ROTATION_Y.word());
    /// Rotation about Z.
    pub const ROTATION_Z: Self = Self(LockedAxes::ROTATION_Z.word());
    /// Translation along any axis.
    pub const TRANSLATION: Self = Self(LockedAxes::TRANSLATION.word());
    /// Rotation about any axis.
    pub const ROTATION: Self = Self(LockedAxes::ROTATION.word());

    /// Whether all of `other` is in this set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Axes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A kind of collider. Each has its own draw list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A sphere, made by [`Collider::sphere`](crate::Collider::sphere).
    Sphere,
    /// A box, made by [`Collider::cuboid`](crate::Collider::cuboid).
    Cuboid,
    /// A capsule, made by [`Collider::capsule`](crate::Collider::capsule).
    Capsule,
    /// A cylinder, made by [`Collider::cylinder`](crate::Collider::cylinder).
    Cylinder,
    /// A convex hull, made by [`Collider::convex_hull`](crate::Collider::convex_hull).
    ConvexHull,
    /// A triangle mesh, made by [`Collider::mesh`](crate::Collider::mesh) or
    /// [`Collider::heightfield`](crate::Collider::heightfield).
    Mesh,
}

impl Shape {
    /// Every shape.
    pub const ALL: &'static [Shape] =
        &[Self::Sphere, Self::Cuboid, Self::Capsule, Self::Cylinder, Self::ConvexHull, Self::Mesh];

    /// The shape's number in shaders: `PHYSICS_SPHERE` and so on.
    pub fn code(self) -> u32 {
        match self {
            Self::Sphere => physics::PHYSICS_SPHERE,
            Self::Cuboid => physics::PHYSICS_CUBOID,
            Self::Capsule => physics::PHYSICS_CAPSULE,
            Self::Cylinder => physics::PHYSICS_CYLINDER,
            Self::ConvexHull => physics::PHYSICS_HULL,
            Self::Mesh => physics::PHYSICS_MESH,
        }
    }

    pub(crate) fn of(record: &physics::Collider) -> Self {
        Self::ALL[record.shape_type() as usize - ShapeType::Sphere as usize]
    }

    pub(crate) fn index(self) -> usize {
        self as usize
    }
}

/// How two colliders' frictions, or their restitutions, make that of their contact. A rule that is set beats one
/// that is not, and of two that differ, the earlier here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// Half their sum.
    Average = CombineRule::Average as isize,
    /// The lesser.
    Min = CombineRule::Min as isize,
    /// The greater.
    Max = CombineRule::Max as isize,
    /// Their product.
    Multiply = CombineRule::Multiply as isize,
    /// Half their sum, unless the other collider has any of the rules above. It is glTF's default.
    WeakAverage = CombineRule::WeakAverage as isize,
}

impl Combine {
    /// `None` for a word that is no rule.
    pub(crate) fn from_word(word: u32) -> Option<Self> {
        let rules = [Self::Average, Self::Min, Self::Max, Self::Multiply, Self::WeakAverage];
        rules.into_iter().find(|rule| *rule as u32 == word)
    }
}

/// A kind of joint, which says what relative motion it leaves free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// A ball joint: free rotation about a point.
    Ball = JointType::Ball as isize,
    /// A hinge: rotation about one axis.
    Hinge = JointType::Hinge as isize,
    /// A slider: translation along one axis.
    Slider = JointType::Slider as isize,
    /// A weld: no relative motion.
    Fixed = JointType::Fixed as isize,
    /// A distance joint: only the distance between two points is constrained.
    Distance = JointType::Distance as isize,
    /// A joint whose six axes are each free, locked, limited or driven.
    SixAxis = JointType::SixAxis as isize,
    /// Gears: one body's turn is a multiple of the other's.
    Gear = JointType::Gear as isize,
    /// A rack and pinion: one body's travel is a multiple of the other's turn.
    Rack = JointType::Rack as isize,
    /// A rope over two pulleys.
    Pulley = JointType::Pulley as isize,
}
