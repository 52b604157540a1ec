//! A snapshot's particle systems, and their living particles.

use bytemuck::{Pod, Zeroable};

use super::Saved;
use super::checks::{are_among, are_finite, are_within, is_blank};
use super::format::{Reader, Writer, present, require};
use super::lasting::{read_slots, write_slots};
use crate::Result;
use crate::physics::{self, Emitter, Field, MAX_COORDINATE, MAX_SPEED, NONE, Particle, ParticleSystem, SystemState};
use crate::state::{Living, Particles};
use crate::world::limits;
use crate::world::particles::Catalogue;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Alive {
    particle: Particle,
    slot: u32,
    lifetime: f32,
}

pub fn write(writer: &mut Writer, Saved { catalogue, particles, living, .. }: &Saved) {
    write_slots(writer, &catalogue.slots);
    writer.table(&[[catalogue.census().pages, catalogue.census().segments]]);
    writer.table(&particles.systems);
    writer.table(
        &particles.states.iter().map(|state| SystemState { births: 0, first_spawn: 0, ..*state }).collect::<Vec<_>>(),
    );
    writer.table(&particles.fields);
    writer.table(&particles.emitters);
    writer.table(&particles.emitter_states);
    for living in living {
        writer.table(
            &living.iter().map(|&(slot, particle, lifetime)| Alive { particle, slot, lifetime }).collect::<Vec<_>>(),
        );
    }
}

pub fn read(reader: &mut Reader, body_slots: u32) -> Result<(Catalogue, Particles, Vec<Vec<Living>>)> {
    const FAULT: &str = "a particle system is not valid";
    let slots = read_slots(reader, limits::PARTICLE_SYSTEMS)?;
    let (ends @ [pages, segments], count): ([u32; 2], _) = (reader.single()?, slots.total() as usize);
    let (systems, states, fields, emitters) =
        (reader.column(count)?, reader.column(count)?, reader.table()?, reader.table()?);
    let mut tables = Particles { systems, states, fields, emitters, ..Particles::default() };
    tables.emitter_states = reader.column(tables.emitters.len())?;
    let is_system = |(slot, system): (u32, &ParticleSystem)| match slots.occupant(slot) {
        Some(generation) => system.generation == generation && is_system(system, ends),
        None => is_blank(system),
    };
    let is_sound = pages % 2 == 0
        && pages.max(segments) <= limits::ALL_PARTICLES / physics::PAGE_SLOTS
        && (0..).zip(&tables.systems).all(is_system)
        && are_finite(&tables.states)
        && tables.fields.iter().all(is_field)
        && tables.emitters.iter().all(|emitter| is_emitter(emitter, body_slots))
        && tables.emitter_states.iter().all(|state| (0.0..=1.0).contains(&state.remainder));
    require(is_sound, FAULT)?;
    let read_living = |system: &ParticleSystem| {
        let all: Vec<Alive> = reader.table()?;
        let in_order =
            all.is_sorted_by(|a, b| a.slot < b.slot) && all.last().is_none_or(|last| last.slot < system.capacity);
        require(in_order && all.iter().all(is_alive), "a particle is not valid")?;
        Ok(all.iter().map(|alive| (alive.slot, alive.particle, alive.lifetime)).collect())
    };
    let living = tables.systems.iter().map(read_living).collect::<Result<_>>()?;
    Ok((present(Catalogue::of_tables(slots, &tables, ends), FAULT)?, tables, living))
}

fn is_system(system: &ParticleSystem, [pages, segments]: [u32; 2]) -> bool {
    system.capacity <= limits::PARTICLES
        && system.first_page <= pages
        && system.first_page.is_multiple_of(2)
        && system.first_segment <= segments
        && system.fields <= limits::FIELDS
        && system.emitters <= limits::EMITTERS
        && (system.fields > 0 || system.first_field == 0)
        && (system.emitters > 0 || system.first_emitter == 0)
        && are_within([system.low, system.high].as_flattened(), MAX_COORDINATE)
        && are_among(&[system.restitution, system.bounds_restitution], limits::RESTITUTION)
        && limits::DAMPING.contains(&system.damping)
        && limits::FRICTION.contains(&system.friction)
        && limits::AIR_DENSITY.contains(&system.air_density)
        && limits::GRAVITY_SCALE.contains(&system.gravity_scale)
}

fn is_field(field: &Field) -> bool {
    are_within([field.center, field.vector].as_flattened(), MAX_COORDINATE)
        && are_within(&[field.strength], limits::FIELD_STRENGTH)
        && limits::FIELD_SIZE.contains(&field.size)
}

fn is_emitter(emitter: &Emitter, body_slots: u32) -> bool {
    are_finite(&[*emitter])
        && (emitter.body == NONE || emitter.body < body_slots)
        && limits::EMITTER_RATE.contains(&emitter.per_second)
        && are_within(
            [emitter.position, emitter.half_extents, [emitter.ball_radius, emitter.spread, 0.0]].as_flattened(),
            MAX_COORDINATE,
        )
        && are_within(&emitter.axis, 1.0)
        && are_within(&emitter.speeds, MAX_SPEED)
        && are_among(&emitter.radii, limits::SIZE)
        && are_among(&emitter.lifetimes, *limits::LIFETIME.start()..=physics::HUGE)
        && limits::MASS.contains(&emitter.mass)
}

fn is_alive(Alive { particle, lifetime, .. }: &Alive) -> bool {
    are_finite(&[*particle])
        && particle.life > 0.0
        && (0.0..=physics::HUGE).contains(lifetime)
        && are_within(&particle.position, 2.0 * MAX_COORDINATE)
        && are_within(&particle.velocity, 4.0 * MAX_SPEED)
        && are_within(&[particle.radius], *limits::SIZE.end())
        && limits::MASS.contains(&particle.mass)
}
