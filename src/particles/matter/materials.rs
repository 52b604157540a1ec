//! Describing a liquid, or grains.

use crate::Result;
use crate::common::limits;
use crate::physics::{self, Emitter, Particle, ParticleFlags, ParticleSystem, SMALLEST_GRAIN};
use crate::simd::Scalar;

/// What a [liquid](crate::ParticleSystem::liquid) is made of; see `docs/liquids.md`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Liquid {
    spacing: f32,
    density: f32,
    viscosity: f32,
    surface_tension: f32,
}

impl Liquid {
    /// Water whose particles are this many metres apart at rest, from 0.001 to 100. Each stands for a cube of that
    /// side.
    pub fn water(spacing: f32) -> Self {
        Self { spacing, density: 1000.0, viscosity: 0.001, surface_tension: 0.0 }
    }

    /// The liquid's density, from 10 to 100,000 kg/m³. Default: 1,000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The liquid's dynamic viscosity, in pascal seconds: honey has about 10, and lava 100 or more. Default: 0.001.
    pub fn viscosity(self, viscosity: f32) -> Self {
        Self { viscosity, ..self }
    }

    /// The liquid's surface tension, in N/m. Any at all doubles the liquid's cost. Real water's 0.072 shows only at a
    /// spacing of millimetres; at 5 cm, try 20. Default: 0.
    pub fn surface_tension(self, surface_tension: f32) -> Self {
        Self { surface_tension, ..self }
    }
}

/// What [grains](crate::ParticleSystem::grains) are made of; see `docs/grains.md`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Grains {
    diameter: f32,
    density: f32,
    angle_of_repose: f32,
}

/// Angles of repose in degrees, each with the friction between grains that gives it, as `tests/engine/grains.rs`
/// measures it.
const REPOSE: [(f32, f32); 6] = [(0.0, 0.0), (15.0, 0.08), (24.5, 0.2), (32.0, 0.3), (40.0, 0.42), (45.0, 0.5)];

impl Grains {
    /// Sand whose grains are from nine tenths of this diameter to all of it, which is from 0.001 to 100 metres.
    pub fn sand(diameter: f32) -> Self {
        Self { diameter, density: 2600.0, angle_of_repose: 31f32.to_radians() }
    }

    /// The density of one grain, from 10 to 100,000 kg/m³. A heap has a little over half of it. Default: 2,600.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The slope at which the grains heap on rough ground, in radians, up to π/4. Default: 31°.
    pub fn angle_of_repose(self, angle: f32) -> Self {
        Self { angle_of_repose: angle, ..self }
    }

    fn friction(&self) -> Result<f32> {
        let angle = limits::within("the angle of repose", self.angle_of_repose, 0.0..=std::f32::consts::FRAC_PI_4)?;
        let degrees = angle.to_degrees();
        let upper = REPOSE.partition_point(|(known, _)| *known < degrees).clamp(1, REPOSE.len() - 1);
        let [(low, least), (high, most)] = [REPOSE[upper - 1], REPOSE[upper]];
        limits::within(
            "the grains' friction",
            least + (most - least) * (degrees - low) / (high - low),
            limits::FRICTION,
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matter {
    Liquid(Liquid),
    Grains(Grains),
}

impl Matter {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Liquid(_) => "a liquid",
            Self::Grains(_) => "grains",
        }
    }

    /// Checks the material, and makes a system's record one of it.
    pub fn added_to(&self, system: ParticleSystem) -> Result<ParticleSystem> {
        let flags_with = |kind: ParticleFlags| (system.flags() | ParticleFlags::COLLIDE | kind).word();
        Ok(match self {
            Self::Liquid(liquid) => ParticleSystem {
                flags: flags_with(ParticleFlags::LIQUID),
                spacing: limits::within("the liquid's spacing", liquid.spacing, limits::SPACING)?,
                density: limits::within("the liquid's density", liquid.density, limits::MATTER_DENSITY)?,
                viscosity: limits::within("viscosity", liquid.viscosity, limits::VISCOSITY)?,
                surface_tension: limits::within("surface tension", liquid.surface_tension, limits::SURFACE_TENSION)?,
                ..system
            },
            Self::Grains(grains) => ParticleSystem {
                flags: flags_with(ParticleFlags::GRAINS),
                spacing: limits::within("the grains' diameter", grains.diameter, limits::SPACING)?,
                density: limits::within("the grains' density", grains.density, limits::MATTER_DENSITY)?,
                grain_friction: grains.friction()?,
                ..system
            },
        })
    }
}

/// Whether a saved system's material is one that could have been described.
pub fn is_sound(system: &ParticleSystem) -> bool {
    let ParticleSystem { spacing, density, viscosity, surface_tension, grain_friction, matter_number, .. } = *system;
    if !system.has(ParticleFlags::MATTER) {
        return [spacing, density, viscosity, surface_tension, grain_friction] == [0.0; 5] && matter_number == 0;
    }
    !system.flags().contains(ParticleFlags::MATTER)
        && system.has(ParticleFlags::COLLIDE)
        && !system.has(ParticleFlags::FLAKES | ParticleFlags::HOT | ParticleFlags::DIE_ON_IMPACT)
        && system.growth == 0.0
        && matter_number < limits::MATTER_SYSTEMS
        && limits::SPACING.contains(&spacing)
        && limits::MATTER_DENSITY.contains(&density)
        && limits::VISCOSITY.contains(&viscosity)
        && limits::SURFACE_TENSION.contains(&surface_tension)
        && limits::FRICTION.contains(&grain_friction)
}

fn radii_of(system: &ParticleSystem) -> [f32; 2] {
    let least = if system.has(ParticleFlags::GRAINS) { SMALLEST_GRAIN } else { 1.0 };
    [0.5 * least * system.spacing, 0.5 * system.spacing]
}

/// A particle as it joins a system, which gives it a mass and a radius if it is of matter.
pub fn particle_of(system: &ParticleSystem, particle: Particle) -> Particle {
    if !system.has(ParticleFlags::MATTER) {
        return particle;
    }
    let mut stream =
        particle.position.iter().fold(0, |seed, part| physics::hash::<Scalar>(&mut (seed ^ part.to_bits())));
    let radius = physics::random_within::<Scalar>(&mut stream, radii_of(system));
    Particle { radius, mass: physics::substance_of(system).mass, ..particle }
}

/// The same for the particles of an emitter.
pub fn emitter_of(system: &ParticleSystem, emitter: Emitter) -> Emitter {
    if !system.has(ParticleFlags::MATTER) {
        return emitter;
    }
    Emitter { radii: radii_of(system), mass: physics::substance_of(system).mass, ..emitter }
}
