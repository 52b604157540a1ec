//! Describing a particle system.

use bytemuck::Zeroable;
use glam::Vec3;

use super::emitter::Emitter;
use super::field::ForceField;
use super::gravity::Gravitation;
use super::matter::{Grains, Liquid, Matter};
use crate::common::limits;
use crate::physics::{self, MAX_COORDINATE, ParticleFlags};
use crate::{Error, Result};

/// Particles that follow the same rules; see `docs/particles.md`.
///
/// ```
/// use vulkan_physics::{Emitter, ForceField, Particle, ParticleSystem, World, WorldConfig, glam::Vec3};
///
/// let mut world = World::cpu(WorldConfig::default())?;
/// let drop = Particle::new(Vec3::ZERO).velocity(Vec3::Y * 8.0).lifetime(3.0);
/// let fountain = ParticleSystem::new(10_000)
///     .emitter(Emitter::new(drop, 600.0).cone(0.2))
///     .field(ForceField::wind(Vec3::X * 4.0, 0.5))
///     .collide_with_bodies(true);
/// let id = world.add_particle_system(fountain)?;
/// world.step_many(1.0 / 60.0, 60)?;
/// assert_eq!(world.particle_stats(id)?.alive, 600);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ParticleSystem {
    capacity: u32,
    damping: f32,
    gravity_scale: f32,
    bounds: (Vec3, Vec3, f32),
    pub(super) fields: Vec<ForceField>,
    pub(super) emitters: Vec<Emitter>,
    collides: bool,
    dies_on_impact: bool,
    restitution: f32,
    friction: f32,
    air_density: Option<f32>,
    /// The lift and the cooling.
    heat: Option<(f32, f32)>,
    growth: f32,
    matter: Option<Matter>,
    gravitation: Option<Gravitation>,
}

impl ParticleSystem {
    /// A system with room for this many living particles, up to 67,108,864. Each slot takes 40 bytes, or 80 for a
    /// flake or with heat.
    pub fn new(capacity: u32) -> Self {
        Self {
            capacity,
            damping: 0.0,
            gravity_scale: 1.0,
            bounds: (Vec3::splat(-MAX_COORDINATE), Vec3::splat(MAX_COORDINATE), 0.0),
            fields: Vec::new(),
            emitters: Vec::new(),
            collides: false,
            dies_on_impact: false,
            restitution: 0.0,
            friction: 0.5,
            air_density: None,
            heat: None,
            growth: 0.0,
            matter: None,
            gravitation: None,
        }
    }

    /// A liquid with room for this many particles; see `docs/liquids.md`. It always meets colliders, and pushes bodies
    /// back. The liquid gives each particle its mass and radius.
    ///
    /// ```
    /// use vulkan_physics::{Collider, Liquid, ParticleSystem, World, WorldConfig, glam::Vec3};
    ///
    /// let mut world = World::cpu(WorldConfig::default())?;
    /// let tank = ParticleSystem::liquid(1000, Liquid::water(0.1)).bounds(Vec3::ZERO, Vec3::ONE, 0.0);
    /// let water = world.add_particle_system(tank)?;
    /// assert_eq!(world.fill_particles(water, &Collider::cuboid(Vec3::splat(0.25)), Vec3::splat(0.5))?, 125);
    /// world.step_many(1.0 / 60.0, 60)?;
    /// assert!(world.read_particles(water)?.iter().all(|drop| drop.position.y > 0.0));
    /// # Ok::<(), vulkan_physics::Error>(())
    /// ```
    pub fn liquid(capacity: u32, liquid: Liquid) -> Self {
        Self { matter: Some(Matter::Liquid(liquid)), ..Self::new(capacity) }
    }

    /// Grains, with room for this many; see `docs/grains.md`. They always meet colliders, and push bodies back. The
    /// material gives each its mass and radius.
    pub fn grains(capacity: u32, grains: Grains) -> Self {
        Self { matter: Some(Matter::Grains(grains)), ..Self::new(capacity) }
    }

    /// Damping, per second: particles' speeds decay as `exp(-damping * seconds)`. Default: 0.
    pub fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Multiplies the world's gravity; smoke takes a negative one. Default: 1.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Keeps each particle, radius and all, inside a box with walls that reflect and have no friction. To a
    /// liquid or to grains it is a smooth tank, off which nothing bounces.
    pub fn bounds(self, min: Vec3, max: Vec3, restitution: f32) -> Self {
        Self { bounds: (min, max, restitution), ..self }
    }

    /// Adds a field, up to 64. They are numbered from zero, in this order.
    pub fn field(mut self, field: ForceField) -> Self {
        self.fields.push(field);
        self
    }

    /// Adds an emitter, up to 1,024. They are numbered from zero, in this order.
    pub fn emitter(mut self, emitter: Emitter) -> Self {
        self.emitters.push(emitter);
        self
    }

    /// Whether particles hit the world's colliders. They never push bodies back, nor hit each other.
    /// Default: no. Liquids and grains always do all three.
    pub fn collide_with_bodies(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    /// Whether a particle dies when it hits a collider. Default: no.
    pub fn die_on_impact(self, dies: bool) -> Self {
        Self { dies_on_impact: dies, ..self }
    }

    /// The particles' restitution against colliders; an impact takes the larger of this and theirs. Default: 0.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// The particles' friction against colliders; an impact takes the geometric mean of this and theirs. Default:
    /// 0.5.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Makes the particles thin discs that flutter and tumble in air of this density, which on Earth is
    /// 1.2 kg/m³. Give them a real mass: paper has 0.08 kg for each square metre.
    pub fn flakes(self, air_density: f32) -> Self {
        Self { air_density: Some(air_density), ..self }
    }

    /// Makes the particles hot, as smoke and flames are. A particle's heat starts at 1 and falls as
    /// `exp(-cooling * seconds)`. It lifts the particle against gravity by `lift` m/s² times itself.
    pub fn heat(self, lift: f32, cooling: f32) -> Self {
        Self { heat: Some((lift, cooling)), ..self }
    }

    /// Has each particle's radius grow by this many metres a second, or shrink if that is negative. Default: 0.
    pub fn growth(self, rate: f32) -> Self {
        Self { growth: rate, ..self }
    }

    /// Has the particles attract each other, and those of every other system with mutual gravity; see
    /// `docs/gravity.md`.
    pub fn mutual_gravity(self, gravitation: Gravitation) -> Self {
        Self { gravitation: Some(gravitation), ..self }
    }

    /// Refuses the settings that liquids and grains lack.
    fn check_matter(&self, matter: &Matter) -> Result<()> {
        let given = [
            ("flakes", self.air_density.is_some()),
            ("heat", self.heat.is_some()),
            ("growth", self.growth != 0.0),
            ("die_on_impact", self.dies_on_impact),
        ];
        let refused = given.into_iter().find(|(_, is_given)| *is_given);
        refused.map_or(Ok(()), |(field, _)| Err(Error::WrongSystem { field, kind: matter.name() }))
    }

    /// The system's record, without its offsets in the tables.
    pub(super) fn checked(&self) -> Result<physics::ParticleSystem> {
        let low = limits::position("the bounds' min", self.bounds.0)?.to_array();
        let [x, y, z] =
            [0, 1, 2].map(|axis| limits::within("the bounds' max", self.bounds.1[axis], low[axis]..=MAX_COORDINATE));
        let flags = ParticleFlags::COLLIDE.when(self.collides)
            | ParticleFlags::DIE_ON_IMPACT.when(self.dies_on_impact)
            | ParticleFlags::FLAKES.when(self.air_density.is_some())
            | ParticleFlags::HOT.when(self.heat.is_some());
        let (lift, cooling) = self.heat.unwrap_or_default();
        let mut record = physics::ParticleSystem {
            low,
            high: [x?, y?, z?],
            bounds_restitution: limits::within("the bounds' restitution", self.bounds.2, limits::RESTITUTION)?,
            damping: limits::within("damping", self.damping, limits::DAMPING)?,
            capacity: limits::count("the particle capacity", self.capacity.into(), 0..=limits::PARTICLES)?,
            fields: limits::count("the number of fields", self.fields.len() as u64, 0..=limits::FIELDS)?,
            emitters: limits::count("the number of emitters", self.emitters.len() as u64, 0..=limits::EMITTERS)?,
            flags: flags.word(),
            restitution: limits::within("restitution", self.restitution, limits::RESTITUTION)?,
            friction: limits::within("friction", self.friction, limits::FRICTION)?,
            air_density: limits::within("air density", self.air_density.unwrap_or(0.0), limits::AIR_DENSITY)?,
            gravity_scale: limits::within("gravity scale", self.gravity_scale, limits::GRAVITY_SCALE)?,
            lift: limits::within("lift", lift, limits::LIFT)?,
            cooling: limits::within("cooling", cooling, limits::COOLING)?,
            growth: limits::within("growth", self.growth, limits::GROWTH)?,
            ..Zeroable::zeroed()
        };
        if let Some(matter) = &self.matter {
            self.check_matter(matter)?;
            record = matter.added_to(record)?;
        }
        self.gravitation.map_or(Ok(record), |gravitation| gravitation.added_to(record))
    }
}
