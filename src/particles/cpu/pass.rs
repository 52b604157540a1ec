//! The pass over one page.

use bytemuck::Zeroable;

use super::births::BirthTimes;
use super::flight::Obstacles;
use crate::particles::pages::{PAGE_LENGTH, ParticlePage};
use crate::physics::{
    self, Field, FieldType, NO_SYSTEM, ParticleEnvironment, ParticleFlags, ParticleSystem, ParticleTotal, Step,
};
use crate::simd::{Lanes, Scalar, added, lane_floats, lane_words, prefetch, splat, vectorized};

/// What acts on a system's particles, in every lane.
pub struct Rules<L: Lanes> {
    /// The system's slot plus one, as pages record it.
    tag: u32,
    system: ParticleSystem<L>,
    environment: ParticleEnvironment<L>,
    /// The system's force fields, each with its type. Its winds are in `environment`.
    fields: Vec<(FieldType, Field<L>)>,
    scratch: ParticlePage,
    updraught: [f32; 3],
    phase: f32,
    dt: f32,
}

/// Columns of the scratch page.
const FORCE: u32 = 0;
const INVERSE_MASS: u32 = 3;

impl<L: Lanes> Rules<L> {
    pub fn new() -> Self {
        Self {
            tag: NO_SYSTEM,
            system: Zeroable::zeroed(),
            environment: Zeroable::zeroed(),
            fields: Vec::new(),
            scratch: ParticlePage::zeroed(),
            updraught: [0.0; 3],
            phase: 0.0,
            dt: 0.0,
        }
    }

    pub fn adopt(&mut self, tag: u32, system: &ParticleSystem, phase: f32, fields: &[Field], step: &Step) {
        if std::mem::replace(&mut self.tag, tag) != tag {
            (self.phase, self.dt) = (phase, step.dt);
            self.updraught = physics::updraught_of::<Scalar>(step, system);
            self.fields.clear();
            vectorized!(L, {
                self.system = splat::<L, _>(system);
                self.environment = splat::<L, _>(&physics::environment_of::<Scalar>(step, system));
                for field in fields {
                    let wide = splat::<L, _>(field);
                    physics::add_wind(&mut self.environment, &wide);
                    if field.kind() != FieldType::Wind {
                        self.fields.push((field.kind(), wide));
                    }
                }
            });
        }
    }

    pub fn advance(
        &mut self,
        system: &ParticleSystem,
        pages: &mut [ParticlePage],
        times: Option<&BirthTimes>,
        obstacles: &Obstacles,
    ) -> ParticleTotal {
        let [page, rest @ ..] = pages else { return Zeroable::zeroed() };
        let is_full = times.is_some() || system.has(ParticleFlags::FLAKES | ParticleFlags::COLLIDE);
        let times = times.unwrap_or(&[0.0; PAGE_LENGTH]);
        self.sum_forces(page);
        if system.has(ParticleFlags::HOT) {
            self.add_lift(page, &mut rest[0], times);
        }
        let total = if is_full {
            self.pass::<true>(system, pages, times, obstacles)
        } else {
            self.pass::<false>(system, pages, times, obstacles)
        };
        if system.growth != 0.0 {
            self.grow(&mut pages[0], times);
        }
        total
    }

    fn add_lift(&mut self, page: &ParticlePage, extras: &mut ParticlePage, times: &BirthTimes) {
        vectorized!(L, {
            let [x, y, z] = self.updraught;
            let updraught = [L::splat(x), L::splat(y), L::splat(z)];
            for group in 0..PAGE_LENGTH / L::WIDTH {
                let span = physics::span_after::<L>(L::splat(self.dt), time_of::<L>(times, group));
                let [mass] = page.get::<L, 1>(physics::COLUMN_MASS, group);
                let [mut heat] = extras.get::<L, 1>(physics::COLUMN_HEAT, group);
                let lift = physics::cool(&mut heat, &self.system, updraught, mass, span);
                extras.set::<L, 1>(physics::COLUMN_HEAT, group, [heat]);
                self.scratch.set::<L, 3>(FORCE, group, added::<L>(self.scratch.get::<L, 3>(FORCE, group), lift));
            }
        });
    }

    fn grow(&self, page: &mut ParticlePage, times: &BirthTimes) {
        vectorized!(L, {
            for group in 0..PAGE_LENGTH / L::WIDTH {
                let span = physics::span_after::<L>(L::splat(self.dt), time_of::<L>(times, group));
                let [radius] = page.get::<L, 1>(physics::COLUMN_RADIUS, group);
                page.set::<L, 1>(physics::COLUMN_RADIUS, group, [physics::grown_radius(&self.system, radius, span)]);
            }
        });
    }

    /// Free slots are stepped too, which is harmless and spares a mask. The page stays in the L1 cache throughout,
    /// and each chain of Newton's steps has a short loop, so that the processor works on several groups at once.
    fn pass<const FULL_VARIANT: bool>(
        &mut self,
        system: &ParticleSystem,
        pages: &mut [ParticlePage],
        times: &BirthTimes,
        obstacles: &Obstacles,
    ) -> ParticleTotal {
        let next = pages.as_ptr_range().end.cast::<[L::F; physics::COLUMN_LIFETIME as usize]>();
        let [page, rest @ ..] = pages else { return Zeroable::zeroed() };
        let Self { system: wide_system, environment, scratch, dt, .. } = self;
        let time = |group: usize| if FULL_VARIANT { time_of::<L>(times, group) } else { L::F::zeroed() };
        vectorized!(L, {
            let mut turning = rest.first_mut().filter(|_| FULL_VARIANT && system.has(ParticleFlags::FLAKES));
            // As locals, these are known not to change with each store.
            let (dt, environment, wide_system) = (L::splat(*dt), &{ *environment }, &{ *wide_system });
            for group in 0..PAGE_LENGTH / L::WIDTH {
                scratch.set::<L, 1>(INVERSE_MASS, group, [physics::inverse_mass_of(&page.particles::<L>(None, group))]);
            }
            for group in 0..PAGE_LENGTH / L::WIDTH {
                prefetch(next.wrapping_add(group));
                let mut particles = page.particles::<L>(turning.as_deref(), group);
                let (span, earlier) = (physics::span_after::<L>(dt, time(group)), particles.velocity);
                let [x, y, z, inverse_mass] = scratch.get::<L, 4>(FORCE, group);
                physics::accelerate(&mut particles, environment, [x, y, z], inverse_mass, span);
                if let Some(turning) = &mut turning {
                    physics::flutter(&mut particles, wide_system, environment, span);
                    turning.set::<L, 4>(physics::COLUMN_ROTATION, group, particles.rotation);
                }
                let radius = particles.radius;
                if FULL_VARIANT && system.flags().intersects(ParticleFlags::COLLIDE) {
                    obstacles.fly::<L>(system, &mut particles, &earlier, &time(group));
                } else {
                    physics::coast(&mut particles, span);
                }
                if let Some(turning) = &mut turning {
                    physics::confine_flake(&mut particles, wide_system, earlier);
                    turning.set::<L, 3>(physics::COLUMN_SPIN, group, particles.spin);
                } else {
                    physics::confine(&mut particles, wide_system, radius, earlier);
                }
                physics::grow_older(&mut particles, span);
                page.set::<L, 3>(physics::COLUMN_POSITION, group, particles.position);
                page.set::<L, 3>(physics::COLUMN_VELOCITY, group, particles.velocity);
                page.set::<L, 1>(physics::COLUMN_LIFE, group, [particles.life]);
            }
            total::<L>(page)
        })
    }

    fn sum_forces(&mut self, page: &ParticlePage) {
        let Self { fields, scratch, phase, .. } = self;
        if fields.is_empty() {
            scratch.columns_mut()[FORCE as usize..][..3].fill([0.0; PAGE_LENGTH]);
        }
        for (index, (kind, field)) in fields.iter().enumerate() {
            if *kind == FieldType::Point {
                add_forces::<L>(
                    page,
                    scratch,
                    index == 0,
                    #[inline(always)]
                    |position| physics::point_force(field, position),
                );
            } else {
                add_forces::<L>(
                    page,
                    scratch,
                    index == 0,
                    #[inline(always)]
                    |position| physics::field_force(field, position, L::splat(*phase)),
                );
            }
        }
    }
}

#[inline(always)]
fn time_of<L: Lanes>(times: &BirthTimes, group: usize) -> L::F {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&times[group * L::WIDTH..][..L::WIDTH]))
}

#[inline(always)]
fn add_forces<L: Lanes>(
    page: &ParticlePage,
    scratch: &mut ParticlePage,
    is_first: bool,
    force: impl Fn([L::F; 3]) -> [L::F; 3],
) {
    vectorized!(L, {
        for group in 0..PAGE_LENGTH / L::WIDTH {
            let mut sum = force(page.get::<L, 3>(physics::COLUMN_POSITION, group));
            if !is_first {
                sum = added::<L>(scratch.get::<L, 3>(FORCE, group), sum);
            }
            scratch.set::<L, 3>(FORCE, group, sum);
        }
    });
}

/// A page's totals, summed by halving in the same order as a workgroup's reduction.
#[inline(always)]
pub fn total<L: Lanes>(page: &ParticlePage) -> ParticleTotal {
    let mut energies = [0.0; PAGE_LENGTH];
    let mut top = L::splat(0.0);
    let mut alive = L::splat_word(0);
    for (group, energies) in energies.chunks_exact_mut(L::WIDTH).enumerate() {
        let particles = page.particles::<L>(None, group);
        let [energy, squared] = physics::particle_motion(&particles);
        energies.copy_from_slice(lane_floats::<L>(&energy));
        top = L::exact_max(top, squared);
        alive = L::add_words(
            alive,
            L::select_word(physics::is_alive::<L>(particles.life), L::splat_word(1), L::splat_word(0)),
        );
    }
    let energies = halved::<4>(&halved::<8>(&halved::<16>(&halved::<32>(&halved::<64>(&halved::<128>(&energies))))));
    let energies = halved::<1>(&halved::<2>(&energies));
    let top_speed_squared = lane_floats::<L>(&top).iter().copied().fold(0.0, physics::exact_max::<Scalar>);
    ParticleTotal { alive: lane_words::<L>(&alive).iter().sum(), twice_energy: energies[0], top_speed_squared }
}

#[inline(always)]
fn halved<const HALF: usize>(values: &[f32]) -> [f32; HALF] {
    let mut sums = [0.0; HALF];
    for (index, sum) in sums.iter_mut().enumerate() {
        *sum = values[index] + values[HALF + index];
    }
    sums
}
