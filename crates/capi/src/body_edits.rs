//! Changing bodies, one or many at a time.

use std::mem::MaybeUninit;

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{BodyId, BodyMut, BulkEdit};

use crate::args::{Float3, Float4, array, give, quaternions, vectors};
use crate::bodies::{VphAxes, VphBodyKind, axes_of};
use crate::choice::{choice, known};
use crate::collider_def::VphColliderDef;
use crate::def::read;
use crate::error::{Result, VphResult, run};
use crate::ids::{VphBodyId, VphColliderId, ids_of};
use crate::world::{VphWorld, timed};

unsafe fn body_mut<'a>(world: *mut VphWorld, body: VphBodyId) -> Result<BodyMut<'a>> {
    timed!(world.body_mut(body.into()))
}

/// Adds a collider. The body's mass follows, unless that was set outright. It cannot wait for a later step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_add_collider(
    world: *mut VphWorld,
    body: VphBodyId,
    def: *const VphColliderDef,
    collider: *mut VphColliderId,
) -> VphResult {
    give(collider, || Ok(body_mut(world, body)?.add_collider(read(def)?.describe()?)?.into()))
}

/// Wakes the body, and in the next step its island. Every other change does that too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_wake(world: *mut VphWorld, body: VphBodyId) -> VphResult {
    run(|| Ok(body_mut(world, body)?.wake()?))
}

/// Teleports the body's origin to a position in world space, in metres. The body keeps its velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_position(world: *mut VphWorld, body: VphBodyId, position: Float3) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_position(position.read("position")?)?))
}

/// Sets the body's rotation at once, turning it about its origin. The quaternion is normalised if need be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_rotation(world: *mut VphWorld, body: VphBodyId, rotation: Float4) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_rotation(rotation.read("rotation")?)?))
}

/// Sets the velocity of the body's centre of mass, in m/s. A fixed body refuses any but zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_linear_velocity(
    world: *mut VphWorld,
    body: VphBodyId,
    velocity: Float3,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_linear_velocity(velocity.read("velocity")?)?))
}

/// Sets the velocity of the body's centre of mass along the translation axes among `axes`, in m/s. The other axes
/// keep what the simulation has by then, and go on being read back. Between recorded frames, use this to steer a
/// body that must still fall: setting a velocity that was read would put back its old parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_linear_velocity_along(
    world: *mut VphWorld,
    body: VphBodyId,
    axes: VphAxes,
    velocity: Float3,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_linear_velocity_along(axes_of(axes)?, velocity.read("velocity")?)?))
}

/// Sets the body's angular velocity about the world's axes, in rad/s. A fixed body refuses any but zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_angular_velocity(
    world: *mut VphWorld,
    body: VphBodyId,
    velocity: Float3,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_angular_velocity(velocity.read("velocity")?)?))
}

/// Adds a force, in newtons, at the body's centre of mass, for the next step alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_apply_force(world: *mut VphWorld, body: VphBodyId, force: Float3) -> VphResult {
    run(|| Ok(body_mut(world, body)?.apply_force(force.read("force")?)?))
}

/// Adds a torque, in newton metres, for the next step alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_apply_torque(world: *mut VphWorld, body: VphBodyId, torque: Float3) -> VphResult {
    run(|| Ok(body_mut(world, body)?.apply_torque(torque.read("torque")?)?))
}

/// Adds a force, in newtons, at a point in world space, for the next step alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_apply_force_at(
    world: *mut VphWorld,
    body: VphBodyId,
    force: Float3,
    world_point: Float3,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.apply_force_at(force.read("force")?, world_point.read("world_point")?)?))
}

/// Applies an impulse, in newton seconds, at the body's centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_apply_impulse(world: *mut VphWorld, body: VphBodyId, impulse: Float3) -> VphResult {
    run(|| Ok(body_mut(world, body)?.apply_impulse(impulse.read("impulse")?)?))
}

/// Applies an angular impulse, in newton metre seconds, about the world's axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_apply_angular_impulse(
    world: *mut VphWorld,
    body: VphBodyId,
    impulse: Float3,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.apply_angular_impulse(impulse.read("impulse")?)?))
}

/// Applies an impulse, in newton seconds, at a point in world space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_apply_impulse_at(
    world: *mut VphWorld,
    body: VphBodyId,
    impulse: Float3,
    world_point: Float3,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.apply_impulse_at(impulse.read("impulse")?, world_point.read("world_point")?)?))
}

/// Applies an impulse, in newton seconds and world space, at a point in the body's frame. The point goes with the
/// body, so a hit that is some frames old still lands where it should.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_apply_impulse_at_local(
    world: *mut VphWorld,
    body: VphBodyId,
    impulse: Float3,
    local_point: Float3,
) -> VphResult {
    run(|| {
        Ok(body_mut(world, body)?.apply_impulse_at_local(impulse.read("impulse")?, local_point.read("local_point")?)?)
    })
}

/// Sets a force at the centre of mass, in newtons and world space, that acts in every step until it is changed.
/// Like gravity, it lets a body at rest sleep. Setting the same again wakes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_constant_force(
    world: *mut VphWorld,
    body: VphBodyId,
    force: Float3,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_constant_force(force.read("force")?)?))
}

/// Sets a torque, in newton metres and world space, that acts in every step until it is changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_constant_torque(
    world: *mut VphWorld,
    body: VphBodyId,
    torque: Float3,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_constant_torque(torque.read("torque")?)?))
}

/// Sets a kinematic body's pose after the next step. It gets there with the velocity that this takes, carrying and
/// pushing what it touches, and then stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_move_to(
    world: *mut VphWorld,
    body: VphBodyId,
    position: Float3,
    rotation: Float4,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.move_to(position.read("position")?, rotation.read("rotation")?)?))
}

/// Has a kinematic body reach a pose evenly in up to 3,600 seconds, and stay there. Another target or a velocity
/// replaces the move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_move_over(
    world: *mut VphWorld,
    body: VphBodyId,
    position: Float3,
    rotation: Float4,
    seconds: f32,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.move_over(position.read("position")?, rotation.read("rotation")?, seconds)?))
}

/// Makes the body dynamic, kinematic or fixed. It keeps its velocity unless it becomes fixed, and loses any force
/// or target meant for the next step. Making a body dynamic fails if it has a mesh, or a mass out of range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_kind(
    world: *mut VphWorld,
    body: VphBodyId,
    kind: MaybeUninit<VphBodyKind>,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_kind(known(kind)?.into())?))
}

/// Switches the body off or on. A disabled body keeps its id, its pose and its velocity, which can all be set, and
/// takes impulses. It touches nothing, no query finds it, its joints are idle, and steps pass over it and drop its
/// forces and targets. Disabling a kinematic body on its way to a target stops it there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_enabled(world: *mut VphWorld, body: VphBodyId, enabled: bool) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_enabled(enabled)?))
}

/// Sets the body's linear damping, per second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_linear_damping(world: *mut VphWorld, body: VphBodyId, damping: f32) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_linear_damping(damping)?))
}

/// Sets the body's angular damping, per second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_angular_damping(
    world: *mut VphWorld,
    body: VphBodyId,
    damping: f32,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_angular_damping(damping)?))
}

/// Sets the factor on the world's gravity for this body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_gravity_scale(world: *mut VphWorld, body: VphBodyId, scale: f32) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_gravity_scale(scale)?))
}

/// Sets the body's mass, in kilograms. The body keeps its velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_mass(world: *mut VphWorld, body: VphBodyId, mass: f32) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_mass(mass)?))
}

/// Sets the body's centre of mass in its own frame, in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_center_of_mass(
    world: *mut VphWorld,
    body: VphBodyId,
    local: Float3,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_center_of_mass(local.read("local")?)?))
}

/// Sets the body's inertia: its principal moments in kg·m², and their frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_inertia(
    world: *mut VphWorld,
    body: VphBodyId,
    principal: Float3,
    frame: Float4,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_inertia(principal.read("principal")?, frame.read("frame")?)?))
}

/// Has the body's mass, centre of mass and inertia follow its colliders again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_reset_mass(world: *mut VphWorld, body: VphBodyId) -> VphResult {
    run(|| Ok(body_mut(world, body)?.reset_mass()?))
}

/// Replaces the set of the body's locked axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_locked_axes(world: *mut VphWorld, body: VphBodyId, axes: VphAxes) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_locked_axes(axes_of(axes)?)?))
}

/// Sets the groups of all the body's colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_groups(
    world: *mut VphWorld,
    body: VphBodyId,
    memberships: u32,
    filter: u32,
) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_groups(memberships, filter)?))
}

/// Sets the body's user data. It wakes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_set_user_data(world: *mut VphWorld, body: VphBodyId, user_data: u64) -> VphResult {
    run(|| Ok(body_mut(world, body)?.set_user_data(user_data)?))
}

/// A change for `vph_world_edit_bodies`. Each takes three floats for a body, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphBulkEdit {
    /// As `vph_body_set_position`.
    Positions,
    /// As `vph_body_set_rotation`, with four floats.
    Rotations,
    /// As `vph_body_set_linear_velocity`.
    LinearVelocities,
    /// As `vph_body_set_angular_velocity`.
    AngularVelocities,
    /// As `vph_body_apply_force`.
    Forces,
    /// As `vph_body_apply_torque`.
    Torques,
    /// As `vph_body_apply_impulse`.
    Impulses,
    /// As `vph_body_apply_angular_impulse`.
    AngularImpulses,
    /// As `vph_body_move_to`, with seven floats: the position, and then the rotation.
    Targets,
}

choice!(VphBulkEdit:
    Positions, Rotations, LinearVelocities, AngularVelocities, Forces, Torques, Impulses, AngularImpulses, Targets
);

/// Makes one kind of change to all of these bodies, in their order, or else to none. `values` has the floats for
/// each in turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_edit_bodies(
    world: *mut VphWorld,
    bodies: *const VphBodyId,
    count: usize,
    edit: MaybeUninit<VphBulkEdit>,
    values: *const f32,
) -> VphResult {
    run(|| {
        let bodies: Vec<BodyId> = ids_of(bodies, count, "bodies")?;
        let each = || vectors(values, count, "values");
        let pose = |floats: &[f32; 7]| (Vec3::from_slice(floats), Quat::from_slice(&floats[3..]));
        let edit = match known(edit)? {
            VphBulkEdit::Positions => BulkEdit::Positions(each()?),
            VphBulkEdit::Rotations => BulkEdit::Rotations(&quaternions(values, count, "values")?),
            VphBulkEdit::LinearVelocities => BulkEdit::LinearVelocities(each()?),
            VphBulkEdit::AngularVelocities => BulkEdit::AngularVelocities(each()?),
            VphBulkEdit::Forces => BulkEdit::Forces(each()?),
            VphBulkEdit::Torques => BulkEdit::Torques(each()?),
            VphBulkEdit::Impulses => BulkEdit::Impulses(each()?),
            VphBulkEdit::AngularImpulses => BulkEdit::AngularImpulses(each()?),
            VphBulkEdit::Targets => {
                BulkEdit::Targets(&Vec::from_iter(array(values.cast(), count, "values")?.iter().map(pose)))
            }
        };
        timed!(world.edit_bodies(&bodies, edit))
    })
}

/// An explosion: each dynamic body whose centre of mass is within `radius` of `center` is pushed straight away from
/// there. The impulse, in newton seconds, falls evenly to nothing at the radius; a negative one pulls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_apply_radial_impulse(
    world: *mut VphWorld,
    center: Float3,
    radius: f32,
    impulse: f32,
) -> VphResult {
    run(|| timed!(world.apply_radial_impulse(center.read("center")?, radius, impulse)))
}
