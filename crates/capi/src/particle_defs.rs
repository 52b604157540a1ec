//! The definitions of particles, emitters, fields and systems.

use std::mem::MaybeUninit;
use std::ptr;

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Emitter, ForceField, Grains, Gravitation, Liquid, Particle, ParticleSystem};

use crate::args::{IDENTITY, UNSET, if_all_set, if_set};
use crate::choice::{choice, known};
use crate::def::{Builder, Def, initialise, only_with, read, read_each};
use crate::error::{Result, VphResult};
use crate::ids::VphBodyId;

/// A particle to be spawned, or an emitter's template. A liquid or grains give their own mass and radius.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphParticleDef {
    /// `sizeof(VphParticleDef)`, which `vph_default_particle_def` sets.
    pub size: usize,
    /// The position of its centre in world space. Default: zero.
    pub position: [f32; 3],
    /// Its velocity, in m/s. Default: zero.
    pub velocity: [f32; 3],
    /// Its mass, in kilograms. Default: 1.
    pub mass: f32,
    /// Its radius. Default: 0.1.
    pub radius: f32,
    /// Seconds until it dies, up to a day. Default: unset, for never.
    pub lifetime: f32,
    /// The rotation of a flake, whose face looks along its Y axis. Default: none.
    pub rotation: [f32; 4],
    /// The angular velocity of a flake, in rad/s. Default: zero.
    pub angular_velocity: [f32; 3],
}

impl Def for VphParticleDef {
    const NAME: &str = "VphParticleDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            position: [0.0; 3],
            velocity: [0.0; 3],
            mass: 1.0,
            radius: 0.1,
            lifetime: UNSET,
            rotation: IDENTITY,
            angular_velocity: [0.0; 3],
        }
    }
}

/// Sets a `VphParticleDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_particle_def(def: *mut VphParticleDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphParticleDef {
    pub fn describe(&self) -> Result<Particle> {
        Ok(Particle::new(self.position.into())
            .velocity(self.velocity.into())
            .mass(self.mass)
            .radius(self.radius)
            .with_set(self.lifetime, Particle::lifetime)
            .rotation(Quat::from_array(self.rotation))
            .angular_velocity(self.angular_velocity.into()))
    }
}

/// A source of particles.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphEmitterDef {
    /// `sizeof(VphEmitterDef)`, which `vph_default_emitter_def` sets.
    pub size: usize,
    /// The template that it copies.
    pub particle: *const VphParticleDef,
    /// How many particles it emits each second, spread evenly over time. Default: 0.
    pub per_second: f32,
    /// How many more it emits at once, in its first step. Default: 0.
    pub burst: u32,
    /// Starts particles anywhere within this distance of the template. Default: unset.
    pub sphere_radius: f32,
    /// Starts them anywhere in a box about the template instead. Default: unset.
    pub half_extents: [f32; 3],
    /// Sends them in any direction within this angle of the template's velocity. Default: unset.
    pub cone_half_angle: f32,
    /// Gives each a random speed in this range, in place of the template's. Default: unset.
    pub speed_range: [f32; 2],
    /// Gives each a random radius in this range. Default: unset.
    pub radius_range: [f32; 2],
    /// Gives each a random lifetime in this range. Default: unset.
    pub lifetime_range: [f32; 2],
    /// The seed of its random choices. Default: `VPH_NONE`, for a different one for each emitter.
    pub seed: u32,
    /// A body in whose frame the template is, and whose motion the particles take on. Default: none.
    pub body: VphBodyId,
}

impl Def for VphEmitterDef {
    const NAME: &str = "VphEmitterDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            particle: ptr::null(),
            per_second: 0.0,
            burst: 0,
            sphere_radius: UNSET,
            half_extents: [UNSET; 3],
            cone_half_angle: UNSET,
            speed_range: [UNSET; 2],
            radius_range: [UNSET; 2],
            lifetime_range: [UNSET; 2],
            seed: u32::MAX,
            body: Default::default(),
        }
    }
}

/// Sets a `VphEmitterDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_emitter_def(def: *mut VphEmitterDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphEmitterDef {
    pub unsafe fn describe(&self) -> Result<Emitter> {
        Ok(Emitter::new(read(self.particle)?.describe()?, self.per_second)
            .burst(self.burst)
            .with_set(self.sphere_radius, Emitter::sphere)
            .with(if_all_set(self.half_extents, "half_extents")?.map(Vec3::from), Emitter::cuboid)
            .with_set(self.cone_half_angle, Emitter::cone)
            .with(if_all_set(self.speed_range, "speed_range")?, |emitter, [min, max]| emitter.speed_range(min, max))
            .with(if_all_set(self.radius_range, "radius_range")?, |emitter, [min, max]| emitter.radius_range(min, max))
            .with(if_all_set(self.lifetime_range, "lifetime_range")?, |emitter, [min, max]| {
                emitter.lifetime_range(min, max)
            })
            .with((self.seed != u32::MAX).then_some(self.seed), Emitter::seed)
            .with(self.body.optional(), Emitter::attached_to))
    }
}

/// A kind of force on particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphFieldKind {
    /// Attracts to `center` with `strength / distance²` newtons, or repels if that is negative.
    Point,
    /// Air with the velocity `vector`, which pulls with `strength` newtons for each m/s by which a particle
    /// differs.
    Wind,
    /// Pushes around the axis `vector` through `center`, counter-clockwise from its tip, with `strength / distance`
    /// newtons.
    Vortex,
    /// Slowly changing eddies, `eddy_size` across, that push with up to `strength` newtons along each axis.
    Turbulence,
}

choice!(VphFieldKind: Point, Wind, Vortex, Turbulence);

/// A force on the particles of a system.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphFieldDef {
    /// `sizeof(VphFieldDef)`, which `vph_default_field_def` sets.
    pub size: usize,
    /// Its kind. Default: a point.
    pub kind: MaybeUninit<VphFieldKind>,
    /// Where a point, a vortex or the pattern of turbulence is. Default: zero.
    pub center: [f32; 3],
    /// The velocity of a wind, or the axis of a vortex. Default: zero.
    pub vector: [f32; 3],
    /// How hard it pushes. Default: 1.
    pub strength: f32,
    /// The size of turbulence's eddies. Default: 1.
    pub eddy_size: f32,
    /// Within this distance of a point or a vortex's axis, the force falls again. Default: unset, for 0.1.
    pub softening: f32,
}

impl Def for VphFieldDef {
    const NAME: &str = "VphFieldDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            kind: MaybeUninit::new(VphFieldKind::Point),
            center: [0.0; 3],
            vector: [0.0; 3],
            strength: 1.0,
            eddy_size: 1.0,
            softening: UNSET,
        }
    }
}

/// Sets a `VphFieldDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_field_def(def: *mut VphFieldDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphFieldDef {
    pub unsafe fn describe(&self) -> Result<ForceField> {
        let [center, vector] = [self.center, self.vector].map(Vec3::from);
        let field = match known(self.kind)? {
            VphFieldKind::Point => ForceField::point(center, self.strength),
            VphFieldKind::Wind => ForceField::wind(vector, self.strength),
            VphFieldKind::Vortex => ForceField::vortex(center, vector, self.strength),
            VphFieldKind::Turbulence => ForceField::turbulence(self.strength, self.eddy_size).center(center),
        };
        Ok(field.with_set(self.softening, ForceField::softening))
    }
}

/// What a system's particles are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphMatter {
    /// Sparks, smoke, flakes or stars, which neither hit each other nor push bodies.
    None,
    /// A liquid; see `docs/liquids.md`.
    Liquid,
    /// Sand or gravel; see `docs/grains.md`.
    Grains,
}

choice!(VphMatter: None, Liquid, Grains);

/// Particles that follow the same rules; see `docs/particles.md`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphParticleSystemDef {
    /// `sizeof(VphParticleSystemDef)`, which `vph_default_particle_system_def` sets.
    pub size: usize,
    /// How many living particles it has room for, up to 67,108,864. Default: 1,024.
    pub capacity: u32,
    /// What the particles are. Default: none.
    pub matter: MaybeUninit<VphMatter>,
    /// The distance between a liquid's particles at rest, or the diameter of grains. Default: 0.1.
    pub spacing: f32,
    /// The density of a liquid or of one grain, in kg/m³. Default: unset, for that of water or of sand.
    pub density: f32,
    /// A liquid's dynamic viscosity, in pascal seconds. Default: unset, for that of water.
    pub viscosity: f32,
    /// A liquid's surface tension, in N/m. Any at all doubles its cost. Default: unset.
    pub surface_tension: f32,
    /// The slope at which grains heap, in radians up to π/4. Default: unset, for 31°.
    pub angle_of_repose: f32,
    /// Speeds decay as `exp(-damping * seconds)`. Default: 0.
    pub damping: f32,
    /// Multiplies the world's gravity. Default: 1.
    pub gravity_scale: f32,
    /// The lowest corner of a box that keeps the particles in. Default: unset, for no box.
    pub bounds_min: [f32; 3],
    /// The highest corner of that box. Default: zero.
    pub bounds_max: [f32; 3],
    /// The restitution of its walls. Default: 0.
    pub bounds_restitution: f32,
    /// Up to 64 fields, which are numbered from zero in this order.
    pub fields: *const VphFieldDef,
    /// The number of fields.
    pub field_count: usize,
    /// Up to 1,024 emitters, which are numbered from zero in this order.
    pub emitters: *const VphEmitterDef,
    /// The number of emitters.
    pub emitter_count: usize,
    /// Whether particles hit colliders, as liquids and grains always do. Default: no.
    pub collide_with_bodies: bool,
    /// Whether a particle dies when it hits a collider. Default: no.
    pub die_on_impact: bool,
    /// The particles' restitution against colliders. Default: unset, for 0.
    pub restitution: f32,
    /// The particles' friction against colliders. Default: unset, for 0.5.
    pub friction: f32,
    /// Makes them thin discs that flutter in air of this density, which on Earth is 1.2 kg/m³. Default: unset.
    pub flake_air_density: f32,
    /// Makes them hot, and lifts each by this many m/s² times its heat, which starts at 1. Default: unset.
    pub heat_lift: f32,
    /// Their heat falls as `exp(-heat_cooling * seconds)`. Default: 1.
    pub heat_cooling: f32,
    /// How many metres a second each radius grows by. Default: unset, for none.
    pub growth: f32,
    /// Has them attract each other with this gravitational constant; see `docs/gravity.md`. Default: unset.
    pub gravitation: f32,
    /// The distance within which that attraction weakens again. Default: unset, for 0.
    pub gravitation_softening: f32,
    /// The radius over the distance below which a far crowd acts as one. Default: unset, for 0.7.
    pub gravitation_opening_angle: f32,
    /// Whether dynamic bodies take part in that attraction. Default: no.
    pub gravitation_with_bodies: bool,
}

impl Def for VphParticleSystemDef {
    const NAME: &str = "VphParticleSystemDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            capacity: 1024,
            matter: MaybeUninit::new(VphMatter::None),
            spacing: 0.1,
            density: UNSET,
            viscosity: UNSET,
            surface_tension: UNSET,
            angle_of_repose: UNSET,
            damping: 0.0,
            gravity_scale: 1.0,
            bounds_min: [UNSET; 3],
            bounds_max: [0.0; 3],
            bounds_restitution: 0.0,
            fields: ptr::null(),
            field_count: 0,
            emitters: ptr::null(),
            emitter_count: 0,
            collide_with_bodies: false,
            die_on_impact: false,
            restitution: UNSET,
            friction: UNSET,
            flake_air_density: UNSET,
            heat_lift: UNSET,
            heat_cooling: 1.0,
            growth: UNSET,
            gravitation: UNSET,
            gravitation_softening: UNSET,
            gravitation_opening_angle: UNSET,
            gravitation_with_bodies: false,
        }
    }
}

/// Sets a `VphParticleSystemDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_particle_system_def(def: *mut VphParticleSystemDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphParticleSystemDef {
    unsafe fn bare(&self) -> Result<ParticleSystem> {
        let matter = known(self.matter)?;
        only_with!(self, "a liquid or grains" if matter != VphMatter::None => spacing, density);
        only_with!(self, "a liquid" if matter == VphMatter::Liquid => viscosity, surface_tension);
        only_with!(self, "grains" if matter == VphMatter::Grains => angle_of_repose);
        Ok(match matter {
            VphMatter::None => ParticleSystem::new(self.capacity),
            VphMatter::Liquid => {
                let liquid = Liquid::water(self.spacing)
                    .with_set(self.density, Liquid::density)
                    .with_set(self.viscosity, Liquid::viscosity)
                    .with_set(self.surface_tension, Liquid::surface_tension);
                ParticleSystem::liquid(self.capacity, liquid)
            }
            VphMatter::Grains => {
                let grains = Grains::sand(self.spacing)
                    .with_set(self.density, Grains::density)
                    .with_set(self.angle_of_repose, Grains::angle_of_repose);
                ParticleSystem::grains(self.capacity, grains)
            }
        })
    }

    fn gravitation(&self) -> Option<Gravitation> {
        Some(
            Gravitation::new(if_set(self.gravitation)?)
                .with_set(self.gravitation_softening, Gravitation::softening)
                .with_set(self.gravitation_opening_angle, Gravitation::opening_angle)
                .with_bodies(self.gravitation_with_bodies),
        )
    }

    pub unsafe fn describe(&self) -> Result<ParticleSystem> {
        only_with!(self, "`bounds_min`" if self.bounds_min != [UNSET; 3] => bounds_max, bounds_restitution);
        only_with!(self, "`heat_lift`" if self.heat_lift != UNSET => heat_cooling);
        only_with!(self, "`gravitation`" if self.gravitation != UNSET =>
            gravitation_softening, gravitation_opening_angle, gravitation_with_bodies
        );
        let fields = read_each(self.fields, self.field_count, "fields", VphFieldDef::describe)?;
        let emitters = read_each(self.emitters, self.emitter_count, "emitters", VphEmitterDef::describe)?;
        let system = fields.into_iter().fold(self.bare()?, ParticleSystem::field);
        Ok(emitters
            .into_iter()
            .fold(system, ParticleSystem::emitter)
            .damping(self.damping)
            .gravity_scale(self.gravity_scale)
            .with(if_all_set(self.bounds_min, "bounds_min")?, |system, min| {
                system.bounds(min.into(), self.bounds_max.into(), self.bounds_restitution)
            })
            .with(self.collide_with_bodies.then_some(true), ParticleSystem::collide_with_bodies)
            .die_on_impact(self.die_on_impact)
            .with_set(self.restitution, ParticleSystem::restitution)
            .with_set(self.friction, ParticleSystem::friction)
            .with_set(self.flake_air_density, ParticleSystem::flakes)
            .with_set(self.heat_lift, |system, lift| system.heat(lift, self.heat_cooling))
            .with_set(self.growth, ParticleSystem::growth)
            .with(self.gravitation(), ParticleSystem::mutual_gravity))
    }
}
