//! The crate's one error type.

use ash::vk;

use super::ids::{BodyId, CharacterId, ColliderId, JointId, ParticleSystemId, SoftBodyId, VehicleId};
use super::types::{BodyKind, JointKind};

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Unless a variant says otherwise, the call changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is not finite, or lies outside its limits.
    #[error("{field} is {value}; it must be between {min} and {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number stands for.
        field: &'static str,
        /// The number; for a vector, its first offending component.
        value: f32,
        /// The least value allowed.
        min: f32,
        /// The greatest value allowed.
        max: f32,
    },
    /// A count lies outside its limits.
    #[error("{field} is {value}; it must be {}", counts_allowed(*.min, *.max))]
    #[non_exhaustive]
    CountOutOfRange {
        /// What is counted.
        field: &'static str,
        /// The count that was given.
        value: u64,
        /// The least count allowed.
        min: u64,
        /// The greatest count allowed.
        max: u64,
    },
    /// The body was removed, or never was in this world.
    #[error("{0:?} is stale: no such body is in this world")]
    StaleBody(BodyId),
    /// The collider was removed, or never was in this world.
    #[error("{0:?} is stale: no such collider is in this world")]
    StaleCollider(ColliderId),
    /// The joint was removed, or never was in this world.
    #[error("{0:?} is stale: no such joint is in this world")]
    StaleJoint(JointId),
    /// A joint was given one body twice.
    #[error("a joint needs two bodies, and was given {0:?} twice")]
    SameBody(BodyId),
    /// A joint of this kind has no such setting.
    #[error("{field} cannot be set on a joint of the kind {kind:?}")]
    #[non_exhaustive]
    WrongJoint {
        /// The setting that was refused.
        field: &'static str,
        /// The joint's kind.
        kind: JointKind,
    },
    /// Points or triangles make no shape, or one that cannot serve here.
    #[error("{0}")]
    BadGeometry(String),
    /// The particle system was removed, or never was in this world.
    #[error("{0:?} is stale: no such particle system is in this world")]
    StaleParticleSystem(ParticleSystemId),
    /// A particle system of this kind has no such setting or call.
    #[error("{field} is not for {kind}")]
    #[non_exhaustive]
    WrongSystem {
        /// The setting or call that was refused.
        field: &'static str,
        /// What the system's particles are.
        kind: &'static str,
    },
    /// A step is too long for the smallest particles of a liquid or of grains, which gravity would crush in it.
    #[error(
        "a spacing of {spacing} m is too fine for this gravity and step, which need {least} m; raise it or fine_steps, \
        or remove any far lighter matter"
    )]
    #[non_exhaustive]
    SpacingTooFine {
        /// The liquid's spacing or the grains' diameter, in metres.
        spacing: f32,
        /// The least that the step can hold, in metres.
        least: f32,
    },
    /// An index names no part of what it was given for.
    #[error("there is no {what} {index}; there are {count}, counted from zero")]
    #[non_exhaustive]
    NoSuchPart {
        /// The sort of part.
        what: &'static str,
        /// The index that was given.
        index: usize,
        /// How many such parts there are.
        count: usize,
    },
    /// The call makes no sense for a body of this kind.
    #[error("{field} cannot be set on a {kind} body")]
    #[non_exhaustive]
    WrongKind {
        /// The setting that was refused.
        field: &'static str,
        /// The body's kind.
        kind: BodyKind,
    },
    /// One element of a call for many bodies was refused, and so the call has changed nothing.
    #[error("element {index} was refused: {cause}")]
    #[non_exhaustive]
    InBulk {
        /// The element's place among those given, counted from zero.
        index: usize,
        /// The error that it would have had by itself.
        cause: Box<Error>,
    },
    /// A step found too many colliders close together. That step was not taken, nor the rest of a
    /// blocking call's; earlier steps, the earlier stretches of a long one, and all edits stand. Frames
    /// recorded afterwards try again.
    #[error("a step found more than {limit} pairs of nearby colliders; spread the bodies out or raise max_pairs")]
    #[non_exhaustive]
    TooManyPairs {
        /// The limit in force; see [`WorldConfig::max_pairs`](crate::WorldConfig::max_pairs).
        limit: u32,
    },
    /// There is no Vulkan loader, driver or suitable device, or the world was made without one.
    #[error("no GPU is available: {0}")]
    NoGpu(String),
    /// The device lacks what is named.
    #[error("the device lacks {0}")]
    Unsupported(String),
    /// Memory for what is named could not be had, or is more than one buffer can hold.
    #[error("out of memory for {0}")]
    OutOfMemory(String),
    /// The device was lost. The world continues on the CPU, from the bodies as they were last read and without its
    /// particles, until [`World::set_gpu`](crate::World::set_gpu) gives it another. Soft bodies start again from their
    /// shape at rest.
    #[error("the Vulkan device was lost, and with it {steps_lost} steps")]
    #[non_exhaustive]
    DeviceLost {
        /// The steps that had been asked for and that the world's state does not show.
        steps_lost: u64,
    },
    /// The driver could not compile one of the engine's kernels. A world that meets this moves to the CPU instead
    /// of failing.
    #[error("the driver refused to compile the kernel {kernel}: {result}")]
    #[non_exhaustive]
    KernelRefused {
        /// The kernel's name.
        kernel: &'static str,
        /// The result that the driver returned.
        result: vk::Result,
    },
    /// The bytes are not a snapshot, or have been cut short or altered.
    #[error("the snapshot cannot be read: {0}")]
    BadSnapshot(String),
    /// The snapshot was written by a later release.
    #[error("the snapshot has format version {version}, and this release reads up to {supported}")]
    #[non_exhaustive]
    NewerSnapshot {
        /// The snapshot's format version.
        version: u32,
        /// The latest format version that this release knows.
        supported: u32,
    },
    /// Any other failure of a Vulkan call.
    #[error("{call} failed: {result}")]
    #[non_exhaustive]
    Vulkan {
        /// The Vulkan function.
        call: &'static str,
        /// The result that the function returned.
        result: vk::Result,
    },
    /// Frames must be completed or discarded before this call.
    #[error(
        "{in_flight} frames are in flight, and {call} allows {allowed}; complete or discard them first{}",
        instead_of(call)
    )]
    #[non_exhaustive]
    FramesInFlight {
        /// The call that was refused.
        call: &'static str,
        /// How many frames are in flight.
        in_flight: usize,
        /// How many frames in flight the call allows.
        allowed: usize,
    },
    /// An edit was meant for a step that has been taken or recorded already.
    #[error("step {step} has been recorded already; the earliest that can take edits is {next}")]
    #[non_exhaustive]
    StepRecorded {
        /// The step that was asked for.
        step: u64,
        /// The world's [next step](crate::World::next_step).
        next: u64,
    },

    /// What was asked for cannot be done in this way.
    #[error("{what} is not available; {instead}")]
    #[non_exhaustive]
    Unavailable {
        /// What was asked for.
        what: &'static str,
        /// What to do instead.
        instead: &'static str,
    },

    /// The frame belongs to another world, or was already discarded (when completing it) or completed (when
    /// discarding it).
    #[error("that frame is not in flight in this world")]
    UnknownFrame,
    /// The character was removed, or never was in this world.
    #[error("{0:?} is stale: no such character is in this world")]
    StaleCharacter(CharacterId),
    /// The vehicle or its chassis was removed, or it never was in this world.
    #[error("{0:?} is stale: no such vehicle is in this world")]
    StaleVehicle(VehicleId),
    /// The call would change what a character decides of its own body or collider.
    #[error("a character's body and collider do not allow {field}")]
    #[non_exhaustive]
    OnCharacter {
        /// The setting that was refused.
        field: &'static str,
    },
    /// One of a vehicle's wheels was refused.
    #[error("wheel {index} was refused: {cause}")]
    #[non_exhaustive]
    InWheel {
        /// The wheel's place in its vehicle, counted from zero.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// The soft body was removed, or never was in this world.
    #[error("{0:?} is stale: no such soft body is in this world")]
    StaleSoftBody(SoftBodyId),
    /// A soft body of this kind has no such setting.
    #[error("{field} is not for {kind}")]
    #[non_exhaustive]
    WrongSoftBody {
        /// The setting that was refused.
        field: &'static str,
        /// What the soft body is.
        kind: &'static str,
    },
    /// A soft body's vertex cannot do what was asked.
    #[error("vertex {vertex} {fault}")]
    #[non_exhaustive]
    WrongVertex {
        /// The vertex, counted from zero.
        vertex: u32,
        /// Why not.
        fault: &'static str,
    },
}

/// What serves in place of a blocking call while frames are in flight.
fn instead_of(call: &str) -> &'static str {
    match call {
        "step" => ", or use record_frame",
        "contacts" => ", or use FrameRequest::read_contacts",
        "snapshot" => ", or use FrameRequest::snapshot",
        "state_hash" | "first_difference" => ", or restore a FrameRequest::snapshot into another world",
        "read_particles" => ", or use FrameRequest::read_stats or the draw buffers",
        "read_soft_body" | "cast_soft_ray" => ", or use the draw buffers",
        _ => "",
    }
}

fn counts_allowed(min: u64, max: u64) -> String {
    if min == max { min.to_string() } else { format!("between {min} and {max}") }
}
