//! Adding, removing and reading bodies.

use std::mem::MaybeUninit;
use std::ptr;

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Axes, Body, BodyKind};

use crate::args::{IDENTITY, UNSET, check_array, fill, give, if_all_set, list};
use crate::choice::{flags_of, known, mirror};
use crate::collider_def::VphColliderDef;
use crate::def::{Builder, Def, initialise, only_with, read, read_each};
use crate::error::{Result, VphResult, run};
use crate::ids::{VphBodyId, VphColliderId};
use crate::world::{VphWorld, engine, now, timed};

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphBodyKind {
    /// Moved by gravity, forces and contacts.
    Dynamic,
    /// Moved only by the user. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Never moved by the simulation.
    Fixed,
}

mirror!(VphBodyKind = BodyKind: Dynamic, Kinematic, Fixed);

/// A set of ways to move: `VPH_AXES_TRANSLATION_X` and the rest, combined with `|`.
pub type VphAxes = u32;

/// In the order of their bits in the header's preamble.
const AXES: [Axes; 6] = [
    Axes::TRANSLATION_X,
    Axes::TRANSLATION_Y,
    Axes::TRANSLATION_Z,
    Axes::ROTATION_X,
    Axes::ROTATION_Y,
    Axes::ROTATION_Z,
];

pub fn axes_of(bits: VphAxes) -> Result<Axes> {
    Ok(flags_of(bits, &AXES, "VphAxes")?.fold(Axes::NONE, |all, axis| all | axis))
}

fn bits_of(axes: Axes) -> VphAxes {
    AXES.iter().enumerate().map(|(place, &axis)| u32::from(axes.contains(axis)) << place).sum()
}

/// A body to be added.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphBodyDef {
    /// `sizeof(VphBodyDef)`, which `vph_default_body_def` sets.
    pub size: usize,
    /// How it moves. Default: dynamic.
    pub kind: MaybeUninit<VphBodyKind>,
    /// The position of its origin in world space. Default: zero.
    pub position: [f32; 3],
    /// Its rotation in world space. Default: none.
    pub rotation: [f32; 4],
    /// The velocity of its centre of mass, in m/s. Default: zero.
    pub linear_velocity: [f32; 3],
    /// Its angular velocity about the world's axes, in rad/s. Default: zero.
    pub angular_velocity: [f32; 3],
    /// Its colliders. A body with none touches nothing, and moves like a ball of 1 kg, 1 m across.
    pub colliders: *const VphColliderDef,
    /// The number of its colliders.
    pub collider_count: usize,
    /// Its mass in kilograms, with which its inertia scales. Default: unset, for what its colliders' densities
    /// give.
    pub mass: f32,
    /// Its centre of mass in its own frame. Default: unset, for that of its colliders.
    pub center_of_mass: [f32; 3],
    /// Its principal moments of inertia, in kg·m². Default: unset, for those of its colliders.
    pub inertia: [f32; 3],
    /// The rotation from the axes of `inertia` to the body's. Default: none.
    pub inertia_frame: [f32; 4],
    /// A force at its centre of mass that acts in every step, in newtons and world space. Default: zero.
    pub constant_force: [f32; 3],
    /// A torque that acts in every step, in newton metres and world space. Default: zero.
    pub constant_torque: [f32; 3],
    /// Its speed decays as `exp(-linear_damping * seconds)`. Default: 0.
    pub linear_damping: f32,
    /// Its angular speed decays as `exp(-angular_damping * seconds)`. Default: 0.
    pub angular_damping: f32,
    /// Multiplies the world's gravity for this body. Default: 1.
    pub gravity_scale: f32,
    /// The world axes along or about which it may not move. Default: none.
    pub locked_axes: VphAxes,
    /// Whether it starts enabled. Default: yes.
    pub enabled: bool,
    /// A value of yours, which shaders can read too. Default: 0.
    pub user_data: u64,
}

impl Def for VphBodyDef {
    const NAME: &str = "VphBodyDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            kind: MaybeUninit::new(VphBodyKind::Dynamic),
            position: [0.0; 3],
            rotation: IDENTITY,
            linear_velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            colliders: ptr::null(),
            collider_count: 0,
            mass: UNSET,
            center_of_mass: [UNSET; 3],
            inertia: [UNSET; 3],
            inertia_frame: IDENTITY,
            constant_force: [0.0; 3],
            constant_torque: [0.0; 3],
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locked_axes: 0,
            enabled: true,
            user_data: 0,
        }
    }
}

/// Sets a `VphBodyDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_body_def(def: *mut VphBodyDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphBodyDef {
    unsafe fn describe(&self) -> Result<Body> {
        only_with!(self, "`inertia`" if self.inertia != [UNSET; 3] => inertia_frame);
        let body = match known(self.kind)? {
            VphBodyKind::Dynamic => Body::dynamic(),
            VphBodyKind::Kinematic => Body::kinematic(),
            VphBodyKind::Fixed => Body::fixed(),
        };
        let colliders = read_each(self.colliders, self.collider_count, "colliders", VphColliderDef::describe)?;
        let inertia_frame = Quat::from_array(self.inertia_frame);
        Ok(colliders
            .into_iter()
            .fold(body, Body::collider)
            .position(self.position.into())
            .rotation(Quat::from_array(self.rotation))
            .linear_velocity(self.linear_velocity.into())
            .angular_velocity(self.angular_velocity.into())
            .with_set(self.mass, Body::mass)
            .with(if_all_set(self.center_of_mass, "center_of_mass")?.map(Vec3::from), Body::center_of_mass)
            .with(if_all_set(self.inertia, "inertia")?, |body, moments| body.inertia(moments.into(), inertia_frame))
            .constant_force(self.constant_force.into())
            .constant_torque(self.constant_torque.into())
            .linear_damping(self.linear_damping)
            .angular_damping(self.angular_damping)
            .gravity_scale(self.gravity_scale)
            .lock_axes(axes_of(self.locked_axes)?)
            .enabled(self.enabled)
            .user_data(self.user_data))
    }
}

/// Adds a body with its colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_add_body(
    world: *mut VphWorld,
    def: *const VphBodyDef,
    body: *mut VphBodyId,
) -> VphResult {
    give(body, || Ok(now(world)?.add_body(read(def)?.describe()?)?.into()))
}

/// Adds all of these bodies in their order, or else none, and writes an id for each. They are checked and weighed
/// in parallel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_add_bodies(
    world: *mut VphWorld,
    defs: *const VphBodyDef,
    count: usize,
    bodies: *mut VphBodyId,
) -> VphResult {
    run(|| {
        check_array(bodies, count, "bodies")?;
        let ids = now(world)?.add_bodies(&read_each(defs, count, "defs", VphBodyDef::describe)?)?;
        fill(bodies, count, ids.into_iter().map(Into::into));
        Ok(())
    })
}

/// Removes a body, with its colliders, its joints, and any character or vehicle that it is. Soft bodies that were
/// attached to it are released.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_remove_body(world: *mut VphWorld, body: VphBodyId) -> VphResult {
    run(|| timed!(world.remove_body(body.into())))
}

/// Lists every body, in the order of their slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_bodies(
    world: *const VphWorld,
    bodies: *mut VphBodyId,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(bodies, capacity, count, || Ok(engine(world)?.bodies().map(|body| body.id().into())))
}

/// What steps change of a body, as it was last read, with every edit made since.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphBodyState {
    /// The position of its origin in world space.
    pub position: [f32; 3],
    /// Its rotation in world space.
    pub rotation: [f32; 4],
    /// The velocity of its centre of mass, in m/s.
    pub linear_velocity: [f32; 3],
    /// Its angular velocity about the world's axes, in rad/s.
    pub angular_velocity: [f32; 3],
    /// Its centre of mass in world space.
    pub center_of_mass: [f32; 3],
    /// How many steps the world had taken when this was read.
    pub step: u64,
    /// Whether it is asleep. A fixed or a disabled body never is.
    pub is_sleeping: bool,
    /// Whether it has gone too far, and been set aside.
    pub is_set_aside: bool,
}

/// Reads where a body is, and how it moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_get_state(
    world: *const VphWorld,
    body: VphBodyId,
    state: *mut VphBodyState,
) -> VphResult {
    give(state, || {
        let body = engine(world)?.body(body.into())?;
        Ok(VphBodyState {
            position: body.position().into(),
            rotation: body.rotation().into(),
            linear_velocity: body.linear_velocity().into(),
            angular_velocity: body.angular_velocity().into(),
            center_of_mass: body.center_of_mass().into(),
            step: body.step(),
            is_sleeping: body.is_sleeping(),
            is_set_aside: body.is_set_aside(),
        })
    })
}

/// A body's settings.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphBodyInfo {
    /// How it moves.
    pub kind: VphBodyKind,
    /// The mass that it has, or would have if it were dynamic, in kilograms.
    pub mass: f32,
    /// Its centre of mass in its own frame.
    pub center_of_mass: [f32; 3],
    /// Its principal moments of inertia, in kg·m².
    pub inertia: [f32; 3],
    /// The rotation from the axes of `inertia` to the body's.
    pub inertia_frame: [f32; 4],
    /// The force that acts in every step, in newtons.
    pub constant_force: [f32; 3],
    /// The torque that acts in every step, in newton metres.
    pub constant_torque: [f32; 3],
    /// Its linear damping, per second.
    pub linear_damping: f32,
    /// Its angular damping, per second.
    pub angular_damping: f32,
    /// The factor on the world's gravity for this body.
    pub gravity_scale: f32,
    /// The world axes along or about which it may not move.
    pub locked_axes: VphAxes,
    /// Whether it is enabled.
    pub enabled: bool,
    /// The value of yours that it was given.
    pub user_data: u64,
}

/// Reads a body's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_get_info(
    world: *const VphWorld,
    body: VphBodyId,
    info: *mut VphBodyInfo,
) -> VphResult {
    give(info, || {
        let body = engine(world)?.body(body.into())?;
        let (inertia, inertia_frame) = body.inertia();
        Ok(VphBodyInfo {
            kind: body.kind().into(),
            mass: body.mass(),
            center_of_mass: body.local_center_of_mass().into(),
            inertia: inertia.into(),
            inertia_frame: inertia_frame.into(),
            constant_force: body.constant_force().into(),
            constant_torque: body.constant_torque().into(),
            linear_damping: body.linear_damping(),
            angular_damping: body.angular_damping(),
            gravity_scale: body.gravity_scale(),
            locked_axes: bits_of(body.locked_axes()),
            enabled: body.is_enabled(),
            user_data: body.user_data(),
        })
    })
}

/// Lists a body's colliders, in the order in which they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_body_get_colliders(
    world: *const VphWorld,
    body: VphBodyId,
    colliders: *mut VphColliderId,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(colliders, capacity, count, || Ok(engine(world)?.body(body.into())?.colliders().map(Into::into)))
}
