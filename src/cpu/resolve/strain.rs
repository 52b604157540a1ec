//! Finds the strained islands. See `shaders/shared/step/strain.glsl`.

use rayon::prelude::*;

use super::colouring::{Address, Colouring};
use crate::cpu::bins::Bin;
use crate::cpu::contact_list::ContactList;
use crate::cpu::least_per_task;
use crate::cpu::pages::{Page, Pages};
use crate::cpu::stored::Stored;
use crate::physics::{
    self, JointState, LAST_CROWDED, MAX_LEVEL, MAX_REFINED_CONSTRAINTS, ManifoldContact, PointContact, Scene, Step,
};
use crate::simd::{Lanes, Scalar, gather, lane_words, splat, vectorized, words_from};

/// The number of levels. Zero is that of the islands that are not refined.
pub const LEVELS: usize = MAX_LEVEL as usize + 1;

/// A constraint of a refined island.
#[derive(Clone, Copy)]
pub struct Refined {
    pub address: Address,
    pub bin: Bin,
    pub strain: u32,
}

impl Refined {
    pub fn level(&self) -> usize {
        physics::level_of::<Scalar>(self.strain) as usize
    }
}

/// What is known of a body that is awake and dynamic. All zeros between steps.
#[derive(Clone, Copy, Default)]
struct Tally {
    demand: u32,
    /// Its parent in the union-find forest plus one, or zero for a body that is in no island.
    parent: u32,
    /// These two are of the island that it is the root of.
    strain: u32,
    constraints: u32,
}

#[derive(Default)]
pub struct Strain {
    /// The refined islands' constraints of each type, by level and then by bin.
    pub points: Vec<Refined>,
    pub manifolds: Vec<Refined>,
    pub joints: Vec<Refined>,
    /// Their bodies' slots, each with its island's strain, by level and then by slot.
    pub bodies: Vec<(u32, u32)>,
    /// By slot, the `measured_mass`.
    masses: Vec<f32>,
    members: Vec<u32>,
    tallies: Vec<Tally>,
}

/// A constraint's bodies, and its demand.
type Demand = ([u32; 2], u32);

/// A constraint that the step solves.
type Link = (Address, Bin, [u32; 2]);

impl Strain {
    /// Updates the bodies' strains, and lists what is refined.
    pub fn find<L: Lanes>(&mut self, pages: &Pages, colouring: &Colouring, scene: &mut Scene, step: &Step) {
        [&mut self.points, &mut self.manifolds, &mut self.joints].into_iter().for_each(Vec::clear);
        self.bodies.clear();
        self.members.clear();
        self.masses.resize(scene.poses.len(), 0.0);
        self.tallies.resize(scene.poses.len(), Tally::default());
        let (mut lightest, mut heaviest) = (f32::MAX, 0.0f32);
        for slot in scene.dirty_bodies.iter().filter(|slot| physics::is_awake_dynamic(&scene.poses[*slot])) {
            self.members.push(slot as u32);
            if !physics::is_crowded::<Scalar>(scene.poses[slot].status) {
                let mass = scene.body_properties[slot].mass;
                (self.masses[slot], lightest, heaviest) = (mass, lightest.min(mass), heaviest.max(mass));
            }
        }
        let mut demands = Vec::new();
        if heaviest > 0.0 {
            demands = joint_demands::<L>(colouring, scene, step, pages.threaded);
            if physics::is_uneven::<Scalar>(lightest, heaviest) {
                demands.extend(self.contact_demands(pages, scene, step));
            }
        }
        for (bodies, demand) in demands {
            for body in bodies.into_iter().filter(|body| self.masses[*body as usize] > 0.0) {
                let own = &mut self.tallies[body as usize].demand;
                *own = demand.max(*own);
            }
        }
        let mut has_strain = false;
        for slot in self.members.iter().map(|slot| *slot as usize) {
            let status = &mut scene.poses[slot].status;
            *status = physics::strained::<Scalar>(*status, std::mem::take(&mut self.tallies[slot].demand));
            has_strain |= physics::own_strain::<Scalar>(*status) != 0;
            self.masses[slot] = 0.0;
        }
        if has_strain {
            self.list_islands(pages, colouring, scene);
        }
    }

    /// The level of a body's island.
    pub fn level_of(&self, body: u32) -> usize {
        let key = |(slot, strain): &(u32, u32)| (physics::level_of::<Scalar>(*strain) as usize, *slot);
        (1..LEVELS).find(|level| self.bodies.binary_search_by_key(&(*level, body), key).is_ok()).unwrap_or(0)
    }

    fn contact_demands(&self, pages: &Pages, scene: &Scene, step: &Step) -> Vec<Demand> {
        let demand = |bodies: [u32; 2], impulse_and_normal: &dyn Fn() -> (f32, [f32; 3])| {
            let [mass_a, mass_b] = bodies.map(|body| self.masses[body as usize]);
            physics::is_uneven::<Scalar>(mass_a, mass_b).then(|| {
                let [a, b] = bodies.map(|body| scene.velocities[body as usize].linear);
                let (impulse, normal) = impulse_and_normal();
                (bodies, physics::contact_demand::<Scalar>(step, impulse, normal, mass_a, a, mass_b, b))
            })
        };
        let of_page = |page: &Page| {
            let points = page.points.contacts.iter().filter_map(|PointContact { contact, manifold }| {
                demand(contact.bodies(), &|| (manifold.normal_impulse, [0.0; 3]))
            });
            let manifolds = page.manifolds.contacts.iter().filter_map(|ManifoldContact { contact, manifold }| {
                demand(contact.bodies(), &|| {
                    let normal = physics::rotate::<Scalar>(manifold.origin.frame, manifold.origin.normal);
                    (physics::sum_of::<Scalar>(manifold.impulses.normal), normal)
                })
            });
            points.chain(manifolds).filter(|(_, demand)| *demand != 0).collect::<Vec<_>>()
        };
        pages.busy.par_iter().with_min_len(least_per_task(pages.threaded)).flat_map_iter(of_page).collect()
    }

    fn list_islands(&mut self, pages: &Pages, colouring: &Colouring, scene: &mut Scene) {
        self.members.iter().for_each(|slot| self.tallies[*slot as usize].parent = slot + 1);
        let mut links: [Vec<Link>; 3] = Default::default();
        for (number, page) in (0..).zip(&pages.busy) {
            links[0].extend(links_of(number, &page.points));
            links[1].extend(links_of(number, &page.manifolds));
        }
        for (first, bins) in colouring.joint_bins() {
            let solved = (first.index..).zip(bins).filter(|(_, bin)| **bin != Bin::UNSOLVED);
            links[2].extend(
                solved
                    .map(|(index, bin)| (Address { index, ..first }, *bin, colouring.joints[index as usize].bodies())),
            );
        }
        for (_, _, bodies) in links.iter().flatten() {
            let roots = bodies.map(|body| self.root(body));
            if let [Some(a), Some(b)] = roots
                && a != b
            {
                self.tallies[a.max(b)].parent = a.min(b) as u32 + 1;
                self.tallies[a.min(b)].constraints += self.tallies[a.max(b)].constraints;
            }
            if let Some(root) = roots.into_iter().flatten().min() {
                self.tallies[root].constraints += 1;
            }
        }

        let members = std::mem::take(&mut self.members);
        for &slot in &members {
            let root = self.root(slot).unwrap_or(slot as usize);
            let strain = &mut self.tallies[root].strain;
            *strain = physics::own_strain::<Scalar>(scene.poses[slot as usize].status).max(*strain);
        }
        for &slot in &members {
            let island = self.island_of([slot; 2]);
            if island.strain != 0 && island.constraints > MAX_REFINED_CONSTRAINTS {
                let status = &mut scene.poses[slot as usize].status;
                *status = physics::with_strain::<Scalar>(*status, LAST_CROWDED);
            }
            self.bodies.extend(island.refinement().map(|strain| (slot, strain)));
        }
        self.bodies.sort_by_key(|(_, strain)| physics::level_of::<Scalar>(*strain));
        if !self.bodies.is_empty() {
            [self.points, self.manifolds, self.joints] = links.map(|links| {
                let refined = |(address, bin, bodies)| {
                    self.island_of(bodies).refinement().map(|strain| Refined { address, bin, strain })
                };
                let mut all: Vec<Refined> = links.into_iter().filter_map(refined).collect();
                all.sort_by_key(|each| (each.level(), each.bin.index()));
                all
            });
        }
        members.iter().for_each(|slot| self.tallies[*slot as usize] = Tally::default());
        self.members = members;
    }

    fn root(&mut self, body: u32) -> Option<usize> {
        let mut node = body as usize;
        loop {
            let parent = self.tallies[node].parent.checked_sub(1)? as usize;
            if parent == node {
                return Some(node);
            }
            self.tallies[node].parent = self.tallies[parent].parent;
            node = parent;
        }
    }

    fn island_of(&mut self, [a, b]: [u32; 2]) -> Tally {
        self.root(a).or_else(|| self.root(b)).map_or(Tally::default(), |root| self.tallies[root])
    }
}

impl Tally {
    /// The strain that the island is refined for, if it is.
    fn refinement(&self) -> Option<u32> {
        let strain = (self.strain != 0).then(|| physics::affordable_strain::<Scalar>(self.strain, self.constraints));
        strain.filter(|strain| *strain != 0)
    }
}

fn links_of<T: Stored>(page: u32, list: &ContactList<T>) -> impl Iterator<Item = Link> {
    let solved = (0..).zip(list.contacts.iter().zip(&list.bins)).filter(|(_, (_, bin))| **bin != Bin::UNSOLVED);
    solved.map(move |(index, (stored, bin))| (Address { page, index }, *bin, stored.contact().bodies()))
}

fn joint_demands<L: Lanes>(colouring: &Colouring, scene: &Scene, step: &Step, threaded: bool) -> Vec<Demand> {
    let runs: Vec<(Address, &[Bin])> = colouring.joint_bins().collect();
    let of_run = |(first, bins): &(Address, &[Bin])| {
        let solved = (first.index..).zip(*bins).filter(|(_, bin)| **bin != Bin::UNSOLVED);
        let slots: Vec<u32> = solved.map(|(slot, _)| slot).collect();
        let mut demands = Vec::new();
        vectorized!(L, {
            let step = splat::<L, _>(step);
            for chunk in slots.chunks(L::WIDTH) {
                let slot = |lane: usize| chunk[lane.min(chunk.len() - 1)];
                let slots = words_from::<L>(slot);
                let [a, b] =
                    [0, 1].map(|side| words_from::<L>(|lane| colouring.joints[slot(lane) as usize].bodies()[side]));
                let found = physics::joint_demand(
                    &step,
                    &gather::<L, _>(&scene.joint_settings, &slots),
                    &gather::<L, JointState>(&scene.joint_states, &slots),
                    &gather::<L, _>(&scene.poses, &a),
                    &gather::<L, _>(&scene.body_properties, &a),
                    &gather::<L, _>(&scene.poses, &b),
                    &gather::<L, _>(&scene.body_properties, &b),
                );
                let found = chunk.iter().zip(lane_words::<L>(&found)).filter(|(_, demand)| **demand != 0);
                demands.extend(found.map(|(slot, demand)| (colouring.joints[*slot as usize].bodies(), *demand)));
            }
        });
        demands
    };
    runs.par_iter().with_min_len(least_per_task(threaded)).flat_map_iter(of_run).collect()
}
