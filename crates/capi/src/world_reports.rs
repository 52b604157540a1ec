//! A world's totals, timings and hash.

use vulkan_physics::Stage;

use crate::args::{borrow_mut, give};
use crate::choice::mirror;
use crate::error::{Failure, VphResult};
use crate::world::{VphWorld, engine, engine_mut};
use crate::world_settings::VphText;

/// Totals over a world, the same on every backend.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphStats {
    /// The number of bodies of every kind.
    pub bodies: usize,
    /// The number of dynamic and kinematic bodies that are not asleep.
    pub awake_bodies: usize,
    /// The number of pairs of colliders that touched in the last step.
    pub contacts: usize,
    /// The kinetic energy of the dynamic bodies, rotation included, in joules.
    pub kinetic_energy: f64,
    /// The speed of the fastest body's centre of mass, in m/s.
    pub max_speed: f32,
}

impl From<vulkan_physics::Stats> for VphStats {
    fn from(stats: vulkan_physics::Stats) -> Self {
        Self {
            bodies: stats.bodies,
            awake_bodies: stats.awake_bodies,
            contacts: stats.contacts,
            kinetic_energy: stats.kinetic_energy,
            max_speed: stats.max_speed,
        }
    }
}

/// Reads a world's totals. Between recorded frames, they are those last read back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_stats(world: *const VphWorld, stats: *mut VphStats) -> VphResult {
    give(stats, || Ok(engine(world)?.stats().into()))
}

/// A part of the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphStage {
    /// Finding the pairs of nearby colliders.
    BroadPhase,
    /// Finding where those pairs touch.
    NarrowPhase,
    /// Colouring and solving contacts.
    Resolve,
    /// Applying forces and moving bodies.
    Integrate,
    /// All the work on particles.
    Particles,
    /// All the work on soft bodies.
    SoftBodies,
}

mirror!(VphStage = Stage: BroadPhase, NarrowPhase, Resolve, Integrate, Particles, SoftBodies);

/// Running totals since the world was made, and its present size. Subtract two to measure a span.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphProfile {
    /// The time in each `VphStage`. Steps on a GPU count only if it has `timestamps`.
    pub stage_seconds: [f64; 16],
    /// Steps known to have run.
    pub steps: u64,
    /// Compute dispatches recorded, empty ones included.
    pub dispatches: u64,
    /// The engine's own submissions to the queue.
    pub submissions: u64,
    /// Pipelines that this world had to compile.
    pub pipelines: u64,
    /// Times that a step outgrew its buffers and was run again.
    pub overflows: u64,
    /// Bytes written by the host for the device to read.
    pub uploaded_bytes: u64,
    /// Bytes written by the device for the host to read.
    pub downloaded_bytes: u64,
    /// The size of the simulation's buffers on the device now.
    pub device_bytes: u64,
    /// Pairs of nearby colliders in the last step.
    pub pairs: usize,
    /// Contacts of one point that the last step solved.
    pub point_manifolds: usize,
    /// Contact manifolds of up to four points that the last step solved.
    pub patch_manifolds: usize,
}

/// Reads a world's counters and timings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_profile(world: *const VphWorld, profile: *mut VphProfile) -> VphResult {
    give(profile, || {
        let profile = engine(world)?.profile();
        let mut stage_seconds = [0.0; 16];
        for &stage in Stage::ALL {
            stage_seconds[VphStage::from(stage) as usize] = profile.time(stage).as_secs_f64();
        }
        Ok(VphProfile {
            stage_seconds,
            steps: profile.steps,
            dispatches: profile.dispatches,
            submissions: profile.submissions,
            pipelines: profile.pipelines,
            overflows: profile.overflows,
            uploaded_bytes: profile.uploaded_bytes,
            downloaded_bytes: profile.downloaded_bytes,
            device_bytes: profile.device_bytes,
            pairs: profile.pairs,
            point_manifolds: profile.point_manifolds,
            patch_manifolds: profile.patch_manifolds,
        })
    })
}

/// Hashes everything that affects later steps. Within one release the hash is the same on every backend and
/// machine, and from Rust. It costs more than a step. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_hash_state(world: *mut VphWorld, hash: *mut u64) -> VphResult {
    give(hash, || Ok(engine_mut(world)?.state_hash()?))
}

/// Says where two worlds' states first differ: the stage, the body, the field and both values. The text is empty if
/// they do not. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_find_difference(
    world: *mut VphWorld,
    other: *mut VphWorld,
    difference: *mut VphText,
) -> VphResult {
    give(difference, || {
        if world == other && !world.is_null() {
            return Err(Failure::new(VphResult::BadArgument, "a world cannot be compared with itself"));
        }
        let found = engine_mut(world)?.first_difference(&mut borrow_mut(other, "other")?.engine)?;
        Ok(VphText::of(found.map(|difference| difference.to_string())))
    })
}
