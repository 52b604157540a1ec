//! The pass over one page.

use bytemuck::Zeroable;

use super::births::BirthTimes;
use super::flight::Obstacles;
use crate::physics::{
    self, Drift, Field, NO_SYSTEM, Particle, ParticleSystem, ParticleTotal, Step, TRAIT_COLLIDES, TRAIT_FLAKES,
};
use crate::simd::{Lanes, Scalar, lane_floats, splat, vectorized};
use crate::state::{Page, SLOTS};

/// What acts on a system's particles, in every lane.
pub struct Rules<L: Lanes> {
    /// The system, as a page names it.
    tag: u32,
    system: ParticleSystem<L>,
    drift: Drift<L>,
    fields: Vec<Field<L>>,
    phase: f32,
    dt: f32,
}

/// A page's total, gathered in lanes.
struct Sums<L: Lanes> {
    energies: [f32; SLOTS],
    top_speed_squared: L::F,
    alive: u32,
}

impl<L: Lanes> Sums<L> {
    #[inline(always)]
    fn new() -> Self {
        Self { energies: [0.0; SLOTS], top_speed_squared: L::splat(0.0), alive: 0 }
    }

    #[inline(always)]
    fn add(&mut self, group: usize, particles: &Particle<L>) {
        let [energy, squared] = physics::particle_motion(particles);
        self.energies[group * L::WIDTH..][..L::WIDTH].copy_from_slice(lane_floats::<L>(&energy));
        self.top_speed_squared = physics::greater::<L>(self.top_speed_squared, squared);
        self.alive += L::bits(physics::is_alive::<L>(particles.life)).count_ones();
    }

    /// Adds halves together, as a workgroup does.
    #[inline(always)]
    fn total(&mut self) -> ParticleTotal {
        for half in [128, 64, 32, 16, 8, 4, 2, 1] {
            let (low, high) = self.energies.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(low, high)| *low += *high);
        }
        let top_speed_squared =
            lane_floats::<L>(&self.top_speed_squared).iter().copied().fold(0.0, physics::greater::<Scalar>);
        ParticleTotal { alive: self.alive, twice_energy: self.energies[0], top_speed_squared }
    }
}

pub fn total_at_rest(page: &Page) -> ParticleTotal {
    let mut sums = Sums::<Scalar>::new();
    (0..SLOTS).for_each(|slot| sums.add(slot, &page.particles(None, slot)));
    sums.total()
}

impl<L: Lanes> Rules<L> {
    pub fn new() -> Self {
        Self {
            tag: NO_SYSTEM,
            system: Zeroable::zeroed(),
            drift: Zeroable::zeroed(),
            fields: Vec::new(),
            phase: 0.0,
            dt: 0.0,
        }
    }

    pub fn adopt(&mut self, tag: u32, system: &ParticleSystem, phase: f32, fields: &[Field], step: &Step) {
        if std::mem::replace(&mut self.tag, tag) != tag {
            (self.phase, self.dt) = (phase, step.dt);
            self.fields.clear();
            vectorized!(L, {
                (self.system, self.drift) =
                    (splat::<L, _>(system), splat::<L, _>(&physics::drift_of::<Scalar>(step, system)));
                for field in fields {
                    self.fields.push(splat::<L, _>(field));
                }
            });
        }
    }

    pub fn advance(
        &self,
        system: &ParticleSystem,
        pages: &mut [Page],
        times: Option<&BirthTimes>,
        obstacles: &Obstacles<L>,
    ) -> ParticleTotal {
        if times.is_some() || system.has(TRAIT_FLAKES | TRAIT_COLLIDES) {
            self.pass::<true>(system, pages, times.unwrap_or(&[0.0; SLOTS]), obstacles)
        } else {
            self.pass::<false>(system, pages, &[0.0; SLOTS], obstacles)
        }
    }

    /// Free slots are stepped too, which is harmless and spares a mask.
    fn pass<const ELABORATE: bool>(
        &self,
        system: &ParticleSystem,
        pages: &mut [Page],
        times: &BirthTimes,
        obstacles: &Obstacles<L>,
    ) -> ParticleTotal {
        let [page, rest @ ..] = pages else { return Zeroable::zeroed() };
        let mut turning = rest.first_mut().filter(|_| ELABORATE);
        vectorized!(L, {
            let mut sums = Sums::<L>::new();
            for (group, times) in times.chunks_exact(L::WIDTH).enumerate() {
                let mut particles = page.particles::<L>(turning.as_deref(), group);
                let time: L::F =
                    if ELABORATE { bytemuck::pod_read_unaligned(bytemuck::cast_slice(times)) } else { L::splat(0.0) };
                let (span, earlier) = (L::mul(L::splat(self.dt), L::sub(L::splat(1.0), time)), particles.velocity);
                let mut air = Zeroable::zeroed();
                for field in &self.fields {
                    physics::add_field(&mut air, field, particles.position, L::splat(self.phase));
                }
                physics::accelerate(&mut particles, &self.drift, &air, span);
                if turning.is_some() {
                    physics::flutter(&mut particles, &self.system, &air, span);
                }
                if ELABORATE && system.has(TRAIT_COLLIDES) {
                    obstacles.fly(system, &mut particles, &earlier, &time);
                } else {
                    physics::coast(&mut particles, span);
                }
                physics::confine(&mut particles, &self.system, earlier);
                physics::grow_older(&mut particles, span);

                page.set::<L, 3>(physics::COLUMN_POSITION, group, particles.position);
                page.set::<L, 3>(physics::COLUMN_VELOCITY, group, particles.velocity);
                page.set::<L, 1>(physics::COLUMN_LIFE, group, [particles.life]);
                if let Some(turning) = &mut turning {
                    turning.set::<L, 4>(physics::COLUMN_ROTATION, group, particles.rotation);
                    turning.set::<L, 3>(physics::COLUMN_SPIN, group, particles.spin);
                }
                sums.add(group, &particles);
            }
            sums.total()
        })
    }
}
