//! Every change that can wait for a later step, as plain data. None has been checked.
//!
//! Snapshots hold these as words, so a variant's number and fields never change.

use glam::{Quat, Vec3};

use super::joint::Spring;
use super::words::saved_enum;
use crate::{Axes, BodyId, BodyKind, CharacterId, ColliderId, Combine, JointId, VehicleId};

saved_enum!(Edit {
    1 => Body(id: BodyId, edit: BodySetting),
    2 => Collider(id: ColliderId, edit: ColliderSetting),
    3 => Joint(id: JointId, edit: JointSetting),
    4 => RemoveBody(id: BodyId),
    5 => RemoveCollider(id: ColliderId),
    6 => RemoveJoint(id: JointId),
    7 => Gravity(gravity: Vec3),
    8 => RadialImpulse(center: Vec3, radius: f32, impulse: f32),
    9 => Character(id: CharacterId, edit: CharacterSetting),
    10 => Vehicle(id: VehicleId, edit: VehicleSetting),
    11 => RemoveVehicle(id: VehicleId),
});

saved_enum!(BodySetting {
    1 => Wake,
    2 => Position(position: Vec3),
    3 => Rotation(rotation: Quat),
    4 => LinearVelocity(velocity: Vec3),
    5 => LinearVelocityAlong(axes: Axes, velocity: Vec3),
    6 => AngularVelocity(velocity: Vec3),
    7 => Force(force: Vec3),
    8 => Torque(torque: Vec3),
    9 => ForceAt(force: Vec3, point: Vec3),
    10 => Impulse(impulse: Vec3),
    11 => AngularImpulse(impulse: Vec3),
    12 => ImpulseAt(impulse: Vec3, point: Vec3),
    13 => ImpulseAtLocal(impulse: Vec3, point: Vec3),
    14 => Target(position: Vec3, rotation: Quat, seconds: f32),
    15 => LinearDamping(damping: f32),
    16 => AngularDamping(damping: f32),
    17 => GravityScale(scale: f32),
    18 => LockedAxes(axes: Axes),
    19 => Mass(mass: f32),
    20 => CenterOfMass(local: Vec3),
    21 => Inertia(principal: Vec3, frame: Quat),
    22 => ResetMass,
    23 => Kind(kind: BodyKind),
    24 => Enabled(enabled: bool),
    25 => ConstantForce(force: Vec3),
    26 => ConstantTorque(torque: Vec3),
    27 => UserData(user_data: u64),
    28 => Groups(memberships: u32, filter: u32),
});

saved_enum!(ColliderSetting {
    1 => Friction(friction: f32),
    2 => Restitution(restitution: f32),
    3 => Density(density: f32),
    4 => Groups(memberships: u32, filter: u32),
    5 => Events(events: bool),
    6 => Sensor(sensor: bool),
    7 => Offset(offset: Vec3),
    8 => Rotation(rotation: Quat),
    9 => Scale(scale: Vec3),
    10 => TwoSided(two_sided: bool),
    11 => FrictionCombine(rule: Option<Combine>),
    12 => RestitutionCombine(rule: Option<Combine>),
    13 => RollingResistance(metres: f32),
    14 => SurfaceVelocity(velocity: Vec3),
    15 => OneWay(normal: Option<Vec3>),
    16 => Water(density: f32, drag: f32),
    17 => ClearWater,
    18 => ImpactEvents(least_impulse: Option<f32>),
    19 => DrawKey(key: Option<u16>),
});

saved_enum!(JointSetting {
    1 => Limits(min: f32, max: f32),
    2 => ConeLimit(max_angle: f32),
    3 => TwistLimits(min: f32, max: f32),
    4 => ClearLimits,
    5 => Motor(speed: f32, max_effort: f32),
    6 => ClearMotor,
    7 => Spring(hertz: f32, damping_ratio: f32),
    8 => ClearSpring,
    9 => Rest(measure: f32),
    10 => BreakForce(force: f32),
    11 => BreakTorque(torque: f32),
    12 => ClearBreaking,
    13 => CollideConnected(collides: bool),
    14 => LocalFrames(anchor_a: Vec3, rotation_a: Quat, anchor_b: Vec3, rotation_b: Quat),
    15 => Drive(target: Quat, hertz: f32, damping_ratio: f32, max_torque: f32),
    16 => DriveTarget(target: Quat),
    17 => ClearDrive,
    18 => Free(axes: Axes),
    19 => Range(axes: Axes, min: f32, max: f32, spring: Option<Spring>),
    20 => AxisDrive(axes: Axes, position: f32, speed: f32, spring: Spring, max_effort: f32),
    21 => Ratio(ratio: f32),
});

saved_enum!(CharacterSetting {
    1 => Walk(velocity: Vec3),
    2 => Jump(speed: f32),
    3 => Height(height: f32),
    4 => Teleport(position: Vec3),
});

saved_enum!(VehicleSetting {
    1 => Controls(drive: f32, brake: f32, steer: f32),
    2 => WheelControls(wheel: u64, drive: f32, brake: f32, steer: f32),
    3 => Handbrake(torque: f32),
});
