//! The particles' sections of a snapshot. Pages are no part of them: they are laid out anew.

use bytemuck::Zeroable;

use super::allocator::Allocator;
use super::gravity;
use super::host::{Particles, needs_full_variant};
use super::matter::{self, HeldGrip};
use super::pages::Living;
use crate::Result;
use crate::common::{Ranges, limits};
use crate::physics::{
    self, Emitter, EmitterState, Field, FieldType, HostTables, KindTables, Lengths, MAX_COORDINATE, MAX_SPEED, NONE,
    ParticleFlags, ParticleSystem, SystemState,
};
use crate::simd::Scalar;
use crate::state::sections::{
    Layout, Sections, SlotTags, Tag, are_among, are_finite, are_within, is_blank, layout, present, require,
};

const SLOTS: SlotTags = [Tag(*b"PGEN"), Tag(*b"PFRE"), Tag(*b"PEND")];
const SYSTEMS: Layout<ParticleSystem> = layout!(ParticleSystem {
    b"PSYS": [generation, capacity, flags, damping, gravity_scale, restitution, friction, air_density],
    b"PBND": [low, high, bounds_restitution],
    b"PPRT": [first_field, fields, first_emitter, emitters],
    b"PSMK": [lift, cooling, growth],
    b"PMAT": [matter_number, spacing, density, viscosity, surface_tension, grain_friction],
    b"PGRV": [gravity_constant, softening, opening_angle],
} unsaved: [first_page, first_segment, first_grain, unused_0, unused_1]);
const SYSTEM_STATES: Layout<SystemState> = layout!(SystemState {
    b"PSTA": [total.alive, phase, dt, waits, dropped],
} unsaved: [total.twice_energy, total.top_speed_squared, births, first_spawn]);
const FIELDS: Layout<Field> = layout!(Field {
    b"PFLD": [kind, center, vector, strength, size],
} unsaved: [unused_0, unused_1, unused_2]);
const EMITTERS: Layout<Emitter> = layout!(Emitter {
    b"PEMT": [per_second, burst_total, seed, body, body_generation],
    b"PEMS": [position, half_extents, ball_radius, axis, spread, speeds, radii, lifetimes, mass],
} unsaved: [unused]);
const EMITTER_STATES: Layout<EmitterState> = layout!(EmitterState {
    b"PEMP": [remainder, owed, burst_seen, born, first_birth, births, spread_births],
});
/// The living particles, system by system: as many for each as its state says are alive.
const LIVING: Layout<Living> = layout!(Living {
    b"PART": [slot, lifetime, particle.life, particle.radius, particle.mass, particle.position, particle.velocity],
    b"PROT": [particle.rotation, particle.spin],
    b"PHOT": [extras.heat],
    b"PWET": [extras.pressure, extras.excess],
});
const GRIPS: Layout<HeldGrip> = layout!(HeldGrip {
    b"PGRP": [number, slot, is_on_wall, grip.partner, grip.stretch],
});
/// Those that few worlds need, and that are left out if they are all zeros.
const OPTIONAL: [&[u8; 4]; 5] = [b"PSMK", b"PMAT", b"PGRV", b"PHOT", b"PWET"];

const FAULT: &str = "a particle system is not valid";

pub fn tags() -> Vec<Tag> {
    let of_systems = SLOTS.into_iter().chain(SYSTEMS.tags()).chain(SYSTEM_STATES.tags());
    let of_parts = FIELDS.tags().chain(EMITTERS.tags()).chain(EMITTER_STATES.tags());
    of_systems.chain(of_parts).chain(LIVING.tags()).chain(GRIPS.tags()).collect()
}

pub fn save(Particles { slots, allocator, .. }: &Particles, tables: &KindTables, sections: &mut Sections) {
    let systems = ..slots.total() as usize;
    let emitters = ..allocator.emitters.end() as usize;
    sections.put_slots(SLOTS, slots, slots.total());
    sections.put(&SYSTEMS, &tables.particle_systems[systems]);
    sections.put(&SYSTEM_STATES, &tables.system_states[systems]);
    sections.put(&FIELDS, &tables.fields[..allocator.fields.end() as usize]);
    sections.put(&EMITTERS, &tables.emitters[emitters]);
    sections.put(&EMITTER_STATES, &tables.emitter_states[emitters]);
    let living: Vec<Living> = tables.live_systems().flat_map(|(_, system)| tables.living(system)).collect();
    sections.put(&LIVING, &living);
    let grips: Vec<HeldGrip> =
        tables.live_systems().flat_map(|(_, system)| matter::held_grips(tables, system)).collect();
    sections.put(&GRIPS, &grips);
    sections.0.retain(|tag, section| !OPTIONAL.contains(&&tag.0) || section.words.iter().any(|word| *word != 0));
}

/// The simulated state of the saved systems, as opposed to their descriptions.
pub struct Progress {
    pub system_states: Vec<SystemState>,
    pub emitter_states: Vec<EmitterState>,
    pub grips: Vec<HeldGrip>,
    living: Vec<Living>,
}

impl Progress {
    pub fn of(sections: &Sections, described: &KindTables) -> Result<Self> {
        let mut system_states = vec![SystemState::zeroed(); described.particle_systems.len()];
        sections.fill(&SYSTEM_STATES, &mut system_states)?;
        let mut emitter_states = vec![EmitterState::zeroed(); sections.rows(&EMITTERS)?];
        sections.fill(&EMITTER_STATES, &mut emitter_states)?;
        // Older releases also saved the records that removed systems left at the end.
        emitter_states.truncate(described.emitters.len());
        let living = sections.get(&LIVING)?;
        let alive: u64 = system_states.iter().map(|state| u64::from(state.total.alive)).sum();
        require(alive == living.len() as u64, "its particles are not as many as its systems say")?;
        Ok(Self { system_states, emitter_states, grips: sections.get(&GRIPS)?, living })
    }

    /// For each system slot, its particles.
    pub fn living_by_system(&self) -> impl Iterator<Item = &[Living]> {
        let mut rest = &self.living[..];
        self.system_states.iter().filter_map(move |state| rest.split_off(..state.total.alive as usize))
    }

    fn check(&self, systems: &[ParticleSystem]) -> Result<()> {
        let is_due = |state: &EmitterState| (0.0..=1.0).contains(&state.remainder);
        require(are_finite(&self.system_states) && self.emitter_states.iter().all(is_due), FAULT)?;
        let is_sound = |(system, living): (&ParticleSystem, &[Living])| {
            living.is_sorted_by(|a, b| a.slot < b.slot)
                && living.last().is_none_or(|last| last.slot < system.capacity)
                && living.iter().all(|each| is_alive(each) && has_own_extras(system, each))
        };
        require(matter::are_grips(&self.grips, systems), "a grain's friction is not valid")?;
        require(systems.iter().zip(self.living_by_system()).all(is_sound), "a particle is not valid")
    }
}

pub fn open(sections: &Sections, body_slots: u32) -> Result<Particles> {
    let (slots, _) = sections.get_slots(SLOTS, limits::PARTICLE_SYSTEMS)?;
    let mut described = KindTables {
        particle_systems: vec![Zeroable::zeroed(); slots.total() as usize],
        fields: sections.get(&FIELDS)?,
        emitters: sections.get(&EMITTERS)?,
        ..KindTables::default()
    };
    sections.fill(&SYSTEMS, &mut described.particle_systems)?;
    for field in &mut described.fields {
        for values in [&mut field.center, &mut field.vector] {
            *values = physics::flush_to_zero3::<Scalar>(*values, physics::TINY * physics::TINY);
        }
    }
    let is_system = |(slot, system): (u32, &ParticleSystem)| match slots.occupant(slot) {
        Some(generation) => system.generation == generation && is_system(system),
        None => is_blank(system),
    };
    let is_sound = (0..).zip(&described.particle_systems).all(is_system)
        && described.fields.iter().all(is_field)
        && described.emitters.iter().all(|emitter| is_emitter(emitter, body_slots));
    require(is_sound, FAULT)?;
    Progress::of(sections, &described)?.check(&described.particle_systems)?;

    let allocator = present(allocate(&mut described), FAULT)?;
    let needs_full_variant = described.live_systems().any(|(_, system)| needs_full_variant(system));
    let mut particles = Particles { slots, allocator, described, needs_full_variant, ..Particles::default() };
    for slot in 0..particles.slots.total() {
        let all = &particles.described.particle_systems;
        let system = all[slot as usize];
        let shares_number = |other: &ParticleSystem| other.matter_number == system.matter_number;
        let is_twin = system.has(ParticleFlags::MATTER) && particles.interactions.matter(all).any(shares_number);
        require(!is_twin && particles.interactions.allow(all, &system).is_ok(), FAULT)?;
        particles.note_interactions(slot, &system);
    }
    // The tables are filled from the description, and not by edits.
    particles.open = None;
    Ok(particles)
}

/// Cuts a description down to the records that `save` writes of it, and leaves no gap between its pages.
pub fn lay_out(particles: &mut Particles) -> Result<()> {
    let mut lengths = Lengths::default();
    particles.needed_lengths(&mut lengths);
    particles.described.shrink(&lengths);
    particles.allocator = present(allocate(&mut particles.described), FAULT)?;
    Ok(())
}

/// Gives each system pages. `None` if their fields or emitters overlap, or they hold too much.
fn allocate(tables: &mut KindTables) -> Option<Allocator> {
    let systems = || tables.particle_systems.iter();
    let fields =
        Ranges::around(systems().map(|system| (system.first_field, system.fields)), tables.fields.len() as u32)?;
    let emitters =
        Ranges::around(systems().map(|system| (system.first_emitter, system.emitters)), tables.emitters.len() as u32)?;
    let mut allocator = Allocator::around(fields, emitters);
    for system in &mut tables.particle_systems {
        if allocator.page_end_with(system) > limits::ALL_PARTICLES / physics::PAGE_SLOTS {
            return None;
        }
        allocator.take_pages(system);
    }
    Some(allocator)
}

fn is_system(system: &ParticleSystem) -> bool {
    system.capacity <= limits::PARTICLES
        && ParticleFlags::try_from_word(system.flags).is_some()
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
        && limits::LIFT.contains(&system.lift)
        && limits::COOLING.contains(&system.cooling)
        && limits::GROWTH.contains(&system.growth)
        && matter::is_sound(system)
        && gravity::is_sound(system)
}

fn is_field(field: &Field) -> bool {
    FieldType::try_from_word(field.kind).is_some()
        && are_within([field.center, field.vector].as_flattened(), MAX_COORDINATE)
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

fn is_alive(Living { particle, lifetime, .. }: &Living) -> bool {
    // After its speed has been limited, the air may give a flake some of the speed of its rim.
    let top_speed = 4.0 * MAX_SPEED + limits::SIZE.end() * physics::MAX_SPIN;
    are_finite(&[*particle])
        && particle.life > 0.0
        && (0.0..=physics::HUGE).contains(lifetime)
        && are_within(&particle.position, 2.0 * MAX_COORDINATE)
        && are_within(&particle.velocity, top_speed)
        && are_within(&[particle.radius], *limits::SIZE.end())
        && limits::MASS.contains(&particle.mass)
}

fn has_own_extras(system: &ParticleSystem, Living { extras, .. }: &Living) -> bool {
    let most = |flags, most: f32| if system.has(flags) { most } else { 0.0 };
    (0.0..=most(ParticleFlags::HOT, 1.0)).contains(&extras.heat)
        && (0.0..=most(ParticleFlags::LIQUID, physics::HUGE)).contains(&extras.pressure)
        && are_within(&[extras.excess], most(ParticleFlags::LIQUID, 16.0).max(most(ParticleFlags::GRAINS, 1.0)))
}
