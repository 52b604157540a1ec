//! The parts of the particle tables that are hashed and compared.

use bytemuck::Zeroable;

use super::matter;
use super::pages::Living;
use crate::Stage;
use crate::physics::{HostTables, KindTables, Particle, ParticleFlags, ParticleSystem, Per, SystemState, Table};
use crate::state::compare::{Listing, words_of};

pub fn of_all_systems(tables: &KindTables) -> Vec<Listing<'_>> {
    let mut all = Vec::new();
    for (slot, system) in tables.live_systems() {
        let owner = format!("system[{slot}]");
        let mut listings: Vec<_> =
            tables.columns().filter_map(|(table, words)| of_table(tables, slot, table, words)).collect();
        // The totals follow from the particles, so the particles are the first difference.
        let totals = listings.len() - 1;
        listings.splice(totals..totals, of_particles(tables, system));
        all.extend(listings.into_iter().map(|listing| listing.owned_by(&owner)));
    }
    all
}

/// A system's records in any table but those of its pages.
fn of_table<'a>(tables: &'a KindTables, slot: usize, table: Table, words: &'a [u32]) -> Option<Listing<'a>> {
    let system = &tables.particle_systems[slot];
    let indices = match table.info().per {
        Per::ParticleSystem => slot as u32..slot as u32 + 1,
        Per::Field => system.field_range(),
        Per::Emitter => system.emitter_range(),
        _ => return None,
    };
    let record = move |index: u32| match table {
        // Where a system's pages lie changes no result, nor do the counts of one pass.
        Table::ParticleSystems => {
            words_of(&ParticleSystem { first_page: 0, first_segment: 0, first_grain: 0, ..*system })
        }
        Table::SystemStates => words_of(&SystemState { births: 0, first_spawn: 0, ..tables.system_states[slot] }),
        _ => words[index as usize * table.record_words()..][..table.record_words()].into(),
    };
    let stage = matches!(table, Table::EmitterStates | Table::SystemStates).then_some(Stage::Particles);
    Some(Listing::of_table(stage, table, (0..).zip(indices.map(record))))
}

fn of_particles<'a>(tables: &'a KindTables, system: &ParticleSystem) -> Vec<Listing<'a>> {
    let stage = Some(Stage::Particles);
    let at_birth = |each: Living| (each.slot, Particle { life: each.lifetime, ..Zeroable::zeroed() });
    let mut listings = vec![
        Listing::of(stage, "particle", tables.living(system).map(|each| (each.slot, each.particle))),
        Listing::of::<Particle>(stage, "particle at birth", tables.living(system).map(at_birth)),
    ];
    if system.has(ParticleFlags::HOT | ParticleFlags::MATTER) {
        listings.push(Listing::of(stage, "particle", tables.living(system).map(|each| (each.slot, each.extras))));
    }
    if system.has(ParticleFlags::GRAINS) {
        listings.push(Listing::of(
            stage,
            "grip",
            matter::held_grips(tables, system).map(|held| (held.slot, held.grip)),
        ));
    }
    listings
}
