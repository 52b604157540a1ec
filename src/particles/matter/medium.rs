//! What a world's liquids and grains must have in common, and the steps that they can take.

use bytemuck::Zeroable;
use glam::Vec3;

use crate::common::limits;
use crate::physics::{
    COURANT_NUMBER, GRAIN_REACH, GRAIN_STIFFNESS, LIQUID_REACH, Medium, ParticleFlags, ParticleSystem,
};
use crate::state::StepRequest;
use crate::{Error, Result};

/// A bucket is crowded with this many times the particles that fit in a cell, and never with fewer than the least. A few
/// full cells may share a bucket by chance.
const CROWDING: f32 = 6.0;
const LEAST_CROWD: u32 = 48;
/// A step must hold a column this many particles deep: a liquid's within this share of its volume, and grains' within
/// this share of their diameter.
const LEAST_DEPTH: f32 = 10.0;
const LIQUID_YIELD: f32 = 0.1;
const GRAIN_YIELD: f32 = 0.25;

/// Whether a system of matter can join the others.
pub fn allow<'a>(others: impl Iterator<Item = &'a ParticleSystem> + Clone, added: &ParticleSystem) -> Result<()> {
    limits::count("the number of liquids and grains", others.clone().count() as u64 + 1, 0..=limits::MATTER_SYSTEMS)?;
    let capacity = others.clone().map(|system| u64::from(system.capacity)).sum::<u64>() + u64::from(added.capacity);
    limits::count("the capacity of all liquids and grains", capacity, 0..=limits::MATTER)?;
    let [least, widest] = spacings(others);
    let range = widest / limits::SPACING_RATIO..=least * limits::SPACING_RATIO;
    limits::within("the spacing, beside the world's other liquids and grains,", added.spacing, range).map(drop)
}

fn spacings<'a>(systems: impl Iterator<Item = &'a ParticleSystem>) -> [f32; 2] {
    systems
        .fold([f32::INFINITY, 0.0], |[least, widest], system| [least.min(system.spacing), widest.max(system.spacing)])
}

/// The lowest `matter_number` that none of these has.
pub fn free_number<'a>(systems: impl Iterator<Item = &'a ParticleSystem>) -> u32 {
    let mut is_taken = [false; limits::MATTER_SYSTEMS as usize];
    systems.for_each(|system| is_taken[system.matter_number as usize] = true);
    is_taken.iter().take_while(|is_taken| **is_taken).count() as u32
}

pub fn medium_of<'a>(systems: impl Iterator<Item = &'a ParticleSystem> + Clone) -> Medium {
    let line_densities = systems.clone().map(|system| system.density * system.spacing * system.spacing);
    let Some(least_line_density) = line_densities.reduce(f32::min) else { return Zeroable::zeroed() };
    let [least, widest_spacing] = spacings(systems.clone());
    let has_liquid = systems.clone().any(|system| system.has(ParticleFlags::LIQUID));
    let cell_size = widest_spacing * if has_liquid { LIQUID_REACH } else { GRAIN_REACH };
    let across = cell_size / least;
    let crowd = ((CROWDING * across * across * across) as u32).max(LEAST_CROWD);
    Medium { inverse_cell_size: 1.0 / cell_size, crowd, least_line_density, widest_spacing }
}

/// Refuses a step in which gravity would crush a system's particles into each other. Stiffness follows the step, so no
/// step makes them explode.
pub fn check_step(system: &ParticleSystem, medium: &Medium, request: &StepRequest) -> Result<()> {
    let fall =
        Vec3::from(request.gravity).length() * system.gravity_scale.abs() * request.fine_span() * request.fine_span();
    let borne = if system.has(ParticleFlags::LIQUID) {
        let stiffness = medium.least_line_density / (system.density * system.spacing * system.spacing);
        COURANT_NUMBER * COURANT_NUMBER * stiffness * LIQUID_YIELD
    } else {
        0.5 * GRAIN_STIFFNESS * GRAIN_YIELD
    };
    let least = LEAST_DEPTH * fall / borne;
    if system.spacing < least { Err(Error::SpacingTooFine { spacing: system.spacing, least }) } else { Ok(()) }
}
