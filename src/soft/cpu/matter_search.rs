//! Listing the contacts of particles with faces. See `shaders/shared/soft/matter_contact.glsl`.

use rayon::prelude::*;

use super::NODES_PER_TASK;
use super::face_tree::{BoxQuery, FaceTree, overlap};
use super::faces::{Enclosure, corner_motions};
use crate::cpu::least_per_task;
use crate::cpu::tree::{VOID, union};
use crate::physics::{
    self, Aabb, CROWDED_FACES, KindTables, MatterContact, MatterPoint, NONE, NearFace, PairBody, SoftFeature,
    Substance, WallProbe,
};
use crate::simd::{Lanes, Scalar, each_lane, extract, first_lanes, gather, load_run, splat, vectorized, words_from};

/// One of a particle's contacts. They lie together, nearest first.
#[derive(Clone, Copy)]
pub struct ListedContact {
    pub particle: u32,
    pub start: [f32; 3],
    /// How many the particle has.
    pub count: u32,
    pub slot: usize,
    pub added_mass_units: u32,
    pub contact: MatterContact,
}

pub struct MatterSearch<'a> {
    pub tables: &'a KindTables,
    pub points: &'a [MatterPoint],
    /// The seconds that they look ahead.
    pub span: f32,
    pub is_threaded: bool,
}

/// Takes a particle's index, its probe, and the faces near it: all of them, or one more than CROWDED_FACES.
type Found<'a> = dyn FnMut(usize, &WallProbe, &[u32]) + 'a;

impl MatterSearch<'_> {
    #[inline(always)]
    fn probes<L: Lanes>(&self, points: &[MatterPoint]) -> (WallProbe<L>, Aabb<L>) {
        let point = load_run::<L, MatterPoint>(points);
        let own = gather::<L, Substance>(&self.tables.substances, &physics::system_slot_of(&point));
        let probe = physics::soft_probe_of(&point, &own, L::splat(self.span));
        (probe, physics::soft_probe_aabb(&probe, point.position))
    }

    /// The slots of the bodies that lie within the box about all particles.
    pub fn bodies_near<L: Lanes>(&self, faces: &FaceTree<L>) -> Vec<usize> {
        let whole = vectorized!(L, {
            let mut enclosure = Enclosure::<L>::empty();
            for points in self.points.chunks(L::WIDTH) {
                let (_, aabb) = self.probes::<L>(points);
                enclosure.add([aabb.low, aabb.high]);
            }
            enclosure.whole()
        });
        let mut slots = Vec::new();
        faces.bodies_in(&whole, &mut |slot| slots.push(slot));
        slots.retain(|slot| physics::has_partners(&self.tables.soft_materials[*slot]));
        slots
    }

    /// Calls `found` for each of a task's particles that is near any face. `whole` holds all those faces.
    fn search<L: Lanes>(&self, faces: &FaceTree<L>, whole: &Aabb, task: usize, found: &mut Found) {
        let Some(tree) = &faces.tree else { return };
        let mut near = Vec::new();
        let own = task * NODES_PER_TASK..self.points.len().min((task + 1) * NODES_PER_TASK);
        vectorized!(L, {
            for (first, points) in own.clone().step_by(L::WIDTH).zip(self.points[own].chunks(L::WIDTH)) {
                let (probes, aabbs) = self.probes::<L>(points);
                for lane in each_lane(first_lanes::<L>(points.len()) & L::bits(overlap(&aabbs, &splat::<L, _>(whole))))
                {
                    let aabb = extract::<L, Aabb>(&aabbs, lane);
                    near.clear();
                    let query = BoxQuery { aabb: splat::<L, _>(&aabb), skipped: L::splat_word(NONE) };
                    tree.search_while(&query, usize::MAX, &mut |face| {
                        let other = &faces.face_aabbs[face as usize];
                        let is_met = overlap::<Scalar>(&aabb, other)
                            && physics::has_partners(&self.tables.soft_materials[other.body as usize]);
                        near.extend(is_met.then_some(face));
                        near.len() <= CROWDED_FACES as usize
                    });
                    if !near.is_empty() {
                        found(first + lane, &extract::<L, WallProbe>(&probes, lane), &near);
                    }
                }
            }
        });
    }

    /// Joins what `work` makes of each task, whose particles are near none but these bodies.
    fn by_task<L: Lanes, T: Send>(
        &self,
        faces: &FaceTree<L>,
        slots: &[usize],
        work: impl Fn(&Aabb, usize) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let whole = slots.iter().fold(VOID, |whole, slot| union([&whole, &faces.body_aabbs[*slot]]));
        let tasks = if slots.is_empty() { 0 } else { self.points.len().div_ceil(NODES_PER_TASK) };
        let least = least_per_task(self.is_threaded);
        (0..tasks).into_par_iter().with_min_len(least).flat_map_iter(|task| work(&whole, task)).collect()
    }

    /// By slot, whether a body is stirred. `slots` are the `bodies_near`.
    pub fn stirred<L: Lanes>(&self, faces: &FaceTree<L>, slots: &[usize]) -> Vec<bool> {
        let found = self.by_task(faces, slots, |whole, task| {
            let mut owners = Vec::new();
            self.search(faces, whole, task, &mut |_, _, near| {
                owners.extend(near.iter().map(|face| Some(faces.face_aabbs[*face as usize].body as usize)));
                owners.extend((near.len() > CROWDED_FACES as usize).then_some(None));
                owners.dedup();
            });
            owners
        });
        let mut is_stirred = vec![found.contains(&None); faces.bodies.len()];
        found.into_iter().flatten().for_each(|slot| is_stirred[slot] = true);
        is_stirred
    }

    /// `slots` are the `bodies_near`.
    pub fn contacts<L: Lanes>(&self, faces: &FaceTree<L>, slots: &[usize]) -> Vec<ListedContact> {
        self.by_task(faces, slots, |whole, task| {
            let (mut contacts, mut candidates) = (Vec::new(), Vec::new());
            self.search(faces, whole, task, &mut |particle, probe, near| {
                if near.len() <= CROWDED_FACES as usize {
                    self.measure(faces, particle, probe, near, &mut candidates);
                    self.choose(particle, probe, &candidates, &mut contacts);
                }
            });
            contacts
        })
    }

    /// Leaves in `candidates` those of the `near` faces that a particle may meet.
    fn measure<L: Lanes>(
        &self,
        faces: &FaceTree<L>,
        particle: usize,
        probe: &WallProbe,
        near: &[u32],
        candidates: &mut Vec<(u32, NearFace)>,
    ) {
        candidates.clear();
        vectorized!(L, {
            let (point, probe) = (splat::<L, _>(&self.points[particle]), splat::<L, _>(probe));
            for near in near.chunks(L::WIDTH) {
                let indices = words_from::<L>(|lane| near[lane.min(near.len() - 1)]);
                let face = gather::<L, SoftFeature>(&self.tables.soft_faces, &indices);
                let body = gather::<L, PairBody>(&faces.bodies, &face.owner);
                let [a, b, c] = corner_motions(self.tables, &face, body.first_node);
                let nearest = physics::near_face(point.position, &body, &a, &b, &c);
                let lanes = first_lanes::<L>(near.len()) & L::bits(physics::may_meet_face(&probe, &nearest));
                candidates.extend(each_lane(lanes).map(|lane| (near[lane], extract::<L, NearFace>(&nearest, lane))));
            }
        });
    }

    fn choose(&self, particle: usize, probe: &WallProbe, candidates: &[(u32, NearFace)], to: &mut Vec<ListedContact>) {
        let KindTables { particle_systems, soft_faces, soft_layouts, soft_materials, substances, .. } = self.tables;
        let point = &self.points[particle];
        let system = physics::system_slot_of(point) as usize;
        let first = to.len();
        let mut search = physics::begin_wall_search::<Scalar>();
        while physics::wants_wall(&mut search) {
            let mut best = None;
            for (index, near) in candidates {
                let face = &soft_faces[*index as usize];
                let number = index - soft_layouts[face.owner as usize].faces.first;
                if physics::offer_face(&mut search, probe, near, face.owner, number) {
                    best = Some((face, near));
                }
            }
            let Some((face, near)) = best else { break };
            let slot = face.owner as usize;
            let (layout, material, own) = (&soft_layouts[slot], &soft_materials[slot], &substances[system]);
            let nodes = face.nodes.map(|node| layout.nodes.first + node);
            let friction = particle_systems[system].friction * material.friction;
            let contact = physics::matter_contact_of(point, own, near, nodes, friction);
            let added_mass_units =
                if search.walls == 0 { physics::mass_added_by_matter(&contact, own, layout, material) } else { 0 };
            let (particle, start) = (particle as u32, point.position);
            to.push(ListedContact { particle, start, count: 0, slot, added_mass_units, contact });
            physics::keep_wall(&mut search, near.distance);
        }
        to[first..].iter_mut().for_each(|each| each.count = search.walls);
    }
}
