//! Adding, changing and reading particle systems.

use crate::args::{Float3, give, list};
use crate::collider_def::VphColliderDef;
use crate::def::{read, read_each};
use crate::error::{VphResult, run};
use crate::ids::VphParticleSystemId;
use crate::particle_defs::{VphEmitterDef, VphFieldDef, VphParticleDef, VphParticleSystemDef};
use crate::world::{VphWorld, engine, engine_mut, now};

/// Adds a particle system, with no particle alive yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_add_particle_system(
    world: *mut VphWorld,
    def: *const VphParticleSystemDef,
    system: *mut VphParticleSystemId,
) -> VphResult {
    give(system, || Ok(now(world)?.add_particle_system(read(def)?.describe()?)?.into()))
}

/// Removes a system and its particles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_remove_particle_system(
    world: *mut VphWorld,
    system: VphParticleSystemId,
) -> VphResult {
    run(|| Ok(now(world)?.remove_particle_system(system.into())?))
}

/// Lists every particle system, in the order of their slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_particle_systems(
    world: *const VphWorld,
    systems: *mut VphParticleSystemId,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(systems, capacity, count, || Ok(engine(world)?.particle_systems().map(Into::into)))
}

/// Puts particles into the system's lowest free slots, in this order. More than fit is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_particles_spawn(
    world: *mut VphWorld,
    system: VphParticleSystemId,
    particles: *const VphParticleDef,
    count: usize,
) -> VphResult {
    run(|| {
        let particles = read_each(particles, count, "particles", VphParticleDef::describe)?;
        Ok(now(world)?.spawn_particles(system.into(), &particles)?)
    })
}

/// Fills a convex shape with a system's liquid or grains, at rest, skipping the places that are taken. More than
/// the system has room for is an error. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_particles_fill(
    world: *mut VphWorld,
    system: VphParticleSystemId,
    shape: *const VphColliderDef,
    position: Float3,
    added: *mut usize,
) -> VphResult {
    give(added, || {
        Ok(now(world)?.fill_particles(system.into(), &read(shape)?.describe()?, position.read("position")?)?)
    })
}

/// Removes those of a system's particles whose centres lie in a convex shape. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_particles_drain(
    world: *mut VphWorld,
    system: VphParticleSystemId,
    shape: *const VphColliderDef,
    position: Float3,
    removed: *mut usize,
) -> VphResult {
    give(removed, || {
        Ok(now(world)?.drain_particles(system.into(), &read(shape)?.describe()?, position.read("position")?)?)
    })
}

/// Replaces one of a system's fields, which is how a field is moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_particles_set_field(
    world: *mut VphWorld,
    system: VphParticleSystemId,
    index: usize,
    def: *const VphFieldDef,
) -> VphResult {
    run(|| Ok(now(world)?.set_force_field(system.into(), index, read(def)?.describe()?)?))
}

/// Replaces one of a system's emitters. It keeps its place in time and in its random choices, and any burst comes
/// in the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_particles_set_emitter(
    world: *mut VphWorld,
    system: VphParticleSystemId,
    index: usize,
    def: *const VphEmitterDef,
) -> VphResult {
    run(|| Ok(now(world)?.set_emitter(system.into(), index, read(def)?.describe()?)?))
}

/// A living particle.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphParticleState {
    /// Its slot within its system, which it keeps for life.
    pub slot: u32,
    /// The position of its centre in world space.
    pub position: [f32; 3],
    /// Its velocity, in m/s.
    pub velocity: [f32; 3],
    /// Its mass, in kilograms.
    pub mass: f32,
    /// Its radius.
    pub radius: f32,
    /// The seconds that it has left, or infinity.
    pub life_left: f32,
    /// A flake's rotation.
    pub rotation: [f32; 4],
    /// A flake's angular velocity, in rad/s.
    pub angular_velocity: [f32; 3],
    /// A liquid's pressure there, in pascals above that of the air.
    pub pressure: f32,
    /// The heat that it has left, from 1 down to 0.
    pub heat: f32,
}

/// Lists a system's living particles, in the order of their slots. No frame may be in flight. Uses the queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_particles_read(
    world: *mut VphWorld,
    system: VphParticleSystemId,
    particles: *mut VphParticleState,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(particles, capacity, count, || {
        Ok(engine_mut(world)?.read_particles(system.into())?.into_iter().map(|particle| VphParticleState {
            slot: particle.slot,
            position: particle.position.into(),
            velocity: particle.velocity.into(),
            mass: particle.mass,
            radius: particle.radius,
            life_left: particle.life_left.unwrap_or(f32::INFINITY),
            rotation: particle.rotation.into(),
            angular_velocity: particle.angular_velocity.into(),
            pressure: particle.pressure,
            heat: particle.heat,
        }))
    })
}

/// Totals over one particle system.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphParticleStats {
    /// How many particles live.
    pub alive: usize,
    /// The speed of the fastest particle, in m/s.
    pub max_speed: f32,
    /// The particles' kinetic energy in joules, without flakes' spin.
    pub kinetic_energy: f64,
    /// The steps so far in which an emitter had to wait because the system was full.
    pub emitter_waits: u64,
    /// Particles that were spawned while frames were in flight, and found the system full.
    pub dropped_spawns: u64,
}

/// Reads a system's totals. Between recorded frames, they are those last read back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_particles_get_stats(
    world: *const VphWorld,
    system: VphParticleSystemId,
    stats: *mut VphParticleStats,
) -> VphResult {
    give(stats, || {
        let stats = engine(world)?.particle_stats(system.into())?;
        Ok(VphParticleStats {
            alive: stats.alive,
            max_speed: stats.max_speed,
            kinetic_energy: stats.kinetic_energy,
            emitter_waits: stats.emitter_waits,
            dropped_spawns: stats.dropped_spawns,
        })
    })
}
