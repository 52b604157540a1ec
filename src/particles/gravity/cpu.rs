//! Mutual gravity on the CPU. A group's stars lie in lanes, and each term is the same in all.

use std::ops::Range;

use rayon::prelude::*;

use super::tree::StarTree;
use super::walk::{Terms, Walk};
use crate::cpu::{StepContext, least_per_task};
use crate::particles::pages::PAGE_LENGTH;
use crate::physics::{self, Cosmos, KindTables, ParticleFlags, Star};
use crate::simd::{Lanes, Scalar, WithLanes, added, lane_of, splat, vectorized, words_from};
use crate::state::Phase;

/// With fewer stars than this, waking another thread costs more than it saves.
const STARS_FOR_THREADS: usize = 500;

#[derive(Default)]
pub struct Workspace {
    /// By number. The particles come first.
    stars: Vec<Star>,
    pulls: Vec<[f32; 3]>,
    /// The slots of the bodies that are the last stars.
    bodies: Vec<u32>,
    tree: StarTree,
}

impl Workspace {
    pub fn step(&mut self, phase: Phase, tables: &mut KindTables, context: &mut StepContext) {
        let Some(cosmos) = tables.cosmoses.first().copied() else { return };
        match phase {
            Phase::Materials => {
                self.gather(tables, &cosmos, context);
                context.bodies_to_wake.iter_mut().for_each(|bodies| bodies.extend(&self.bodies));
                self.find_pulls(&cosmos, context);
                self.kick_particles(tables, context);
            }
            Phase::Couple { .. } => self.kick_bodies(&cosmos, context),
            _ => {}
        }
    }

    fn gather(&mut self, tables: &KindTables, cosmos: &Cosmos, StepContext { step, scene, .. }: &StepContext) {
        self.stars.clear();
        self.bodies.clear();
        for (_, system) in tables.live_systems().filter(|(_, system)| system.has(ParticleFlags::GRAVITATE)) {
            self.stars.extend(tables.living(system).map(|each| physics::particle_star(step, system, &each.particle)));
        }
        if cosmos.body_constant > 0.0 {
            for (slot, pose) in scene.poses.iter().enumerate() {
                let star =
                    physics::body_star(step, cosmos, pose, &scene.body_properties[slot], &scene.velocities[slot]);
                if star.charge > 0.0 {
                    self.stars.push(star);
                    self.bodies.push(slot as u32);
                }
            }
        }
    }

    fn find_pulls(&mut self, cosmos: &Cosmos, context: &StepContext) {
        let Some(extent) = self.stars.iter().map(physics::extent_of).max() else { return };
        let threaded = self.stars.len() >= STARS_FOR_THREADS && rayon::current_num_threads() > 1;
        self.tree.build(&self.stars, cosmos, extent, threaded);
        let softening_squared = physics::squared_softening::<Scalar>(cosmos.softening, extent);
        let sorted = context.simd_width.dispatch(Walks { tree: &self.tree, softening_squared, threaded });
        self.pulls.resize(sorted.len(), [0.0; 3]);
        sorted.into_iter().enumerate().for_each(|(star, pull)| self.pulls[self.tree.number_of(star)] = pull);
    }

    fn kick_particles(&self, tables: &mut KindTables, context: &StepContext) {
        let mut pulls = self.pulls.iter();
        for system in tables.particle_systems.iter().filter(|system| system.has(ParticleFlags::GRAVITATE)) {
            let pages = system.pages().step_by(system.stride() as usize).map(|page| page as usize);
            for page in pages.filter(|page| tables.particle_pages[*page].total.alive > 0) {
                let page = &mut tables.particle_columns[page];
                for slot in 0..PAGE_LENGTH {
                    let mut particle = page.particles::<Scalar>(None, slot);
                    if physics::is_alive::<Scalar>(particle.life)
                        && let Some(pull) = pulls.next()
                    {
                        physics::kick_particle(&mut particle, context.step, system, *pull);
                        page.set::<Scalar, 3>(physics::COLUMN_POSITION, slot, particle.position);
                        page.set::<Scalar, 3>(physics::COLUMN_VELOCITY, slot, particle.velocity);
                    }
                }
            }
        }
    }

    fn kick_bodies(&self, cosmos: &Cosmos, StepContext { step, scene, coupling, .. }: &mut StepContext) {
        let pulls = &self.pulls[self.stars.len() - self.bodies.len()..];
        for (&slot, pull) in
            self.bodies.iter().zip(pulls).filter(|(slot, _)| physics::is_awake(&scene.poses[**slot as usize]))
        {
            physics::pull_proxy(coupling.touch(slot, 0.0), step, cosmos, *pull);
        }
    }
}

/// Every group's walk. It gives the pulls in the sorted order.
struct Walks<'a> {
    tree: &'a StarTree,
    softening_squared: f32,
    threaded: bool,
}

impl<'a> WithLanes for Walks<'a> {
    type Output = Vec<[f32; 3]>;

    fn run<L: Lanes>(self) -> Self::Output {
        let mut pulls = vec![[0.0; 3]; self.tree.stars.len()];
        let mut rest = &mut pulls[..];
        let with_pulls = |groups: &'a [Range<u32>]| {
            Some((groups, rest.split_off_mut(..groups.iter().map(Range::len).sum::<usize>())?))
        };
        let walks: Vec<_> = self.tree.groups.chunks(L::WIDTH).filter_map(with_pulls).collect();
        walks.into_par_iter().with_min_len(least_per_task(self.threaded)).for_each_init(
            <(Walk, Terms)>::default,
            |(walk, terms), (groups, pulls)| {
                walk.take::<L>(self.tree, groups);
                for (lane, group) in groups.iter().enumerate() {
                    walk.list_terms::<L>(self.tree, lane, terms);
                    let pulls = &mut pulls[(group.start - groups[0].start) as usize..][..group.len()];
                    for (first, pulls) in group.clone().step_by(L::WIDTH).zip(pulls.chunks_mut(L::WIDTH)) {
                        self.sum::<L>(terms, first as usize, pulls);
                    }
                }
            },
        );
        pulls
    }
}

impl Walks<'_> {
    /// Finds the pulls of up to a lane's width of sorted stars, from `first` on.
    fn sum<L: Lanes>(&self, terms: &Terms, first: usize, pulls: &mut [[f32; 3]]) {
        let last = first + pulls.len() - 1;
        vectorized!(L, {
            let of_stars = |value: &dyn Fn(usize) -> f32| {
                L::from_bits(words_from::<L>(|lane| value(last.min(first + lane)).to_bits()))
            };
            let position = [0, 1, 2].map(|axis| of_stars(&|star| self.tree.stars[star].position[axis]));
            let squared = L::splat(self.softening_squared);
            let mut of_nodes = [L::splat(0.0); 3];
            for node in &terms.nodes {
                let node = splat::<L, _>(&self.tree.nodes[*node as usize]);
                of_nodes = added::<L>(of_nodes, physics::pull_of_node(&node, position, squared));
            }
            let mut of_stars = [L::splat(0.0); 3];
            for star in &terms.stars {
                of_stars = added::<L>(of_stars, physics::pull_of_star(&splat::<L, _>(star), position, squared));
            }
            let sum = added::<L>(of_nodes, of_stars);
            pulls.iter_mut().enumerate().for_each(|(lane, pull)| *pull = lane_of::<L, _, _>(&sum, lane));
        });
    }
}
