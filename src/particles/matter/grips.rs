//! Grains' grips as they are hashed and saved: only those that hold anything, in an order of their own.

use bytemuck::{Pod, Zeroable};

use crate::common::limits;
use crate::particles::pages::{Living, within};
use crate::physics::{
    self, GRAIN_CONTACTS, GRIPS_PER_GRAIN, Grip, KindTables, MAX_COORDINATE, MAX_WALLS, ParticleFlags, ParticleSystem,
};
use crate::simd::Scalar;
use crate::state::sections::are_within;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct HeldGrip {
    /// The `matter_number` of the grain's system, and its slot in that.
    pub number: u32,
    pub slot: u32,
    pub is_on_wall: u32,
    pub grip: Grip,
}

impl HeldGrip {
    fn shares_list_with(&self, other: &Self) -> bool {
        (self.number, self.slot, self.is_on_wall) == (other.number, other.slot, other.is_on_wall)
    }
}

/// Nothing for a system that is not of grains.
pub fn held_grips<'a>(tables: &'a KindTables, system: &ParticleSystem) -> impl Iterator<Item = HeldGrip> + use<'a> {
    let (number, grips) = (system.matter_number, within(&tables.grips, &system.grip_range()));
    let grains = system.has(ParticleFlags::GRAINS).then(|| tables.living(system)).into_iter().flatten();
    grains.filter(|each| !physics::is_newborn::<Scalar>(each.extras.excess)).flat_map(move |Living { slot, .. }| {
        let own = &grips[(slot * GRIPS_PER_GRAIN) as usize..][..GRIPS_PER_GRAIN as usize];
        let mut held: Vec<HeldGrip> = (0..)
            .zip(own)
            .filter(|(_, grip)| grip.stretch != [0.0; 3])
            .map(|(place, grip)| HeldGrip { number, slot, is_on_wall: (place >= GRAIN_CONTACTS).into(), grip: *grip })
            .collect();
        held.sort_by_key(|each| (each.is_on_wall, each.grip.partner));
        held
    })
}

/// The systems of grains, by their `matter_number`.
fn by_number(systems: &[ParticleSystem]) -> Vec<Option<&ParticleSystem>> {
    let mut numbered = vec![None; limits::MATTER_SYSTEMS as usize];
    for system in systems.iter().filter(|system| system.has(ParticleFlags::GRAINS)) {
        numbered[system.matter_number as usize] = Some(system);
    }
    numbered
}

/// Whether saved grips fit these systems, which are sound.
pub fn are_grips(grips: &[HeldGrip], systems: &[ParticleSystem]) -> bool {
    let numbered = by_number(systems);
    grips.chunk_by(HeldGrip::shares_list_with).all(|list| {
        let HeldGrip { number, slot, is_on_wall, .. } = list[0];
        let system = numbered.get(number as usize).copied().flatten();
        system.is_some_and(|system| slot < system.capacity)
            && [GRAIN_CONTACTS, MAX_WALLS].get(is_on_wall as usize).is_some_and(|most| list.len() <= *most as usize)
            && list.iter().all(|held| are_within(&held.grip.stretch, MAX_COORDINATE))
    })
}

/// Puts grips that `are_grips` has accepted into an empty table.
pub fn revive_grips(tables: &mut KindTables, grips: &[HeldGrip]) {
    let numbered = by_number(&tables.particle_systems);
    for list in grips.chunk_by(HeldGrip::shares_list_with) {
        let HeldGrip { number, slot, is_on_wall, .. } = list[0];
        let Some(system) = numbered[number as usize] else { continue };
        let first = system.grip_range().start + slot * GRIPS_PER_GRAIN + is_on_wall * GRAIN_CONTACTS;
        tables.grips[first as usize..].iter_mut().zip(list).for_each(|(grip, held)| *grip = held.grip);
    }
}
