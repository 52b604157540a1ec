//! The BVH of faces, for pairs and for matter. Bodies are first tried as wholes, and only the faces of those that may
//! meet anything are fitted.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::NODES_PER_TASK;
use super::faces::{Enclosure, feature_aabbs};
use crate::cpu::least_per_task;
use crate::cpu::tree::{Changed, Query, Tree, VOID};
use crate::physics::{self, Aabb, KindTables, NONE, PairBody, SoftFeature, SoftOptions};
use crate::simd::{Lanes, cells, splat, store_run, vectorized};

/// A body that meets no more than this many sorts its feelers by which of them they are near.
pub const FEW_MEETINGS: usize = 8;

/// A box, in every lane, that passes over the leaves of one body.
pub struct BoxQuery<L: Lanes> {
    pub aabb: Aabb<L>,
    pub skipped: L::U,
}

#[inline(always)]
pub fn overlap<L: Lanes>(a: &Aabb<L>, b: &Aabb<L>) -> L::M {
    physics::aabbs_overlap::<L>(a.low, a.high, b.low, b.high)
}

impl<L: Lanes> Query<L, Aabb<L>> for BoxQuery<L> {
    #[inline(always)]
    fn overlaps(&self, aabbs: &Aabb<L>) -> L::M {
        overlap(&self.aabb, aabbs)
    }

    #[inline(always)]
    fn wants(&self, leaves: &Aabb<L>) -> L::M {
        L::and(self.overlaps(leaves), L::not(L::equal_words(leaves.body, self.skipped)))
    }
}

pub struct FaceTree<L: Lanes> {
    /// The serial of each body that can pair, and for one that sleeps, the origin that its boxes were found at.
    known: Vec<(usize, u32)>,
    resting: Vec<Option<[f32; 3]>>,
    /// These two are by slot.
    pub bodies: Vec<PairBody>,
    pub body_aabbs: Vec<Aabb>,
    pub face_aabbs: Vec<Aabb>,
    pub body_tree: Tree<L, Aabb<L>>,
    pub tree: Option<Tree<L, Aabb<L>>>,
}

/// Gives features of one body their boxes, and returns the box about those.
pub fn bound<L: Lanes>(
    tables: &KindTables,
    features: &[SoftFeature],
    body: &PairBody,
    aabbs: &mut [Aabb],
    least: usize,
) -> Aabb {
    let tasks = features.par_chunks(NODES_PER_TASK).zip(aabbs.par_chunks_mut(NODES_PER_TASK)).with_min_len(least);
    let bound_task = |(features, aabbs): (&[SoftFeature], &mut [Aabb])| {
        vectorized!(L, {
            let mut enclosure = Enclosure::<L>::empty();
            for (features, aabbs) in features.chunks(L::WIDTH).zip(aabbs.chunks_mut(L::WIDTH)) {
                let (_, aabb) = feature_aabbs::<L>(tables, features, body);
                store_run::<L, Aabb>(cells(aabbs), &aabb);
                enclosure.add([aabb.low, aabb.high]);
            }
            enclosure.whole()
        })
    };
    tasks.map(bound_task).reduce(|| VOID, |a, b| crate::cpu::tree::union([&a, &b]))
}

impl<L: Lanes> FaceTree<L> {
    pub fn new() -> Self {
        Self {
            known: Vec::new(),
            resting: Vec::new(),
            bodies: Vec::new(),
            body_aabbs: Vec::new(),
            face_aabbs: Vec::new(),
            body_tree: Tree::new(&[VOID][..0]),
            tree: None,
        }
    }

    /// Takes note of the bodies that can pair, and returns whether there can be any pair.
    pub fn renew(&mut self, tables: &KindTables) -> bool {
        let materials = &tables.soft_materials;
        let able = tables.live_soft_bodies().filter(|(slot, _)| physics::can_pair(&materials[*slot]));
        let known = able.map(|(slot, layout)| (slot, layout.serial));
        if !known.clone().eq(self.known.iter().copied())
            || self.bodies.len() != materials.len()
            || self.face_aabbs.len() != tables.soft_faces.len()
        {
            *self = Self { known: known.collect(), ..Self::new() };
            self.resting.resize(materials.len(), None);
            self.bodies.resize(materials.len(), Zeroable::zeroed());
            self.body_aabbs.resize(materials.len(), VOID);
            self.face_aabbs.resize(tables.soft_faces.len(), VOID);
        }
        // One that has been awake since its boxes were found may have moved.
        for &(slot, _) in self.known.iter().filter(|(slot, _)| !physics::is_soft_asleep(&tables.soft_states[*slot])) {
            self.resting[slot] = None;
        }
        let collides_with_itself = |slot: usize| materials[slot].options().contains(SoftOptions::SELF_COLLISION);
        self.known.len() > 1 || self.known.iter().any(|(slot, _)| collides_with_itself(*slot))
    }

    /// Gives the faces and the bodies their boxes for the next `span` seconds.
    pub fn bound(&mut self, tables: &KindTables, span: f32, is_threaded: bool) {
        let mut changed = Vec::new();
        for &(slot, _) in &self.known {
            let (layout, state) = (&tables.soft_layouts[slot], &tables.soft_states[slot]);
            let resting = physics::is_soft_asleep(state).then_some(state.origin);
            if std::mem::replace(&mut self.resting[slot], resting) != resting || resting.is_none() {
                self.bodies[slot] = physics::pair_body_of(layout, &tables.soft_materials[slot], state, span);
                let (faces, aabbs) =
                    (&tables.soft_faces[layout.faces.range()], &mut self.face_aabbs[layout.faces.range()]);
                let whole = bound::<L>(tables, faces, &self.bodies[slot], aabbs, least_per_task(is_threaded));
                self.body_aabbs[slot] = Aabb { body: slot as u32, ..whole };
                changed.push(Changed { item: slot as u32, is_reset: false });
            }
        }
        self.body_tree.update(&self.body_aabbs[..], changed.into_iter(), is_threaded);
    }

    /// The slots of the bodies whose boxes overlap this one.
    pub fn bodies_in(&self, aabb: &Aabb, found: &mut dyn FnMut(usize)) {
        vectorized!(L, {
            let query = BoxQuery { aabb: splat::<L, _>(aabb), skipped: L::splat_word(NONE) };
            self.body_tree.search(&query, &mut |slot| found(slot as usize));
        });
    }

    /// Joins each two bodies that may have pairs, and lists them both ways round and in order. One may be both. A
    /// body's list ends at one more than FEW_MEETINGS.
    pub fn meetings(&self, tables: &KindTables, join: &mut dyn FnMut(usize, usize)) -> Vec<[usize; 2]> {
        let (mut meetings, mut counts) = (Vec::new(), vec![0; self.bodies.len()]);
        let mut list = |own: usize, other: usize| {
            counts[own] += 1;
            meetings.extend((counts[own] <= FEW_MEETINGS + 1).then_some([own, other]));
        };
        for &(slot, _) in self.known.iter().filter(|(slot, _)| self.resting[*slot].is_none()) {
            self.bodies_in(&self.body_aabbs[slot], &mut |other| {
                if self.may_pair(tables, slot, other) {
                    join(slot, other);
                    list(slot, other);
                    if self.resting[other].is_some() {
                        list(other, slot);
                    }
                }
            });
        }
        meetings.sort_unstable();
        meetings
    }

    pub fn may_pair(&self, tables: &KindTables, a: usize, b: usize) -> bool {
        let materials = &tables.soft_materials;
        physics::soft_bodies_pair(&materials[a], &self.bodies[a], &materials[b], &self.bodies[b], a == b)
    }

    /// Fits the tree to the faces of these bodies. Those of others are found where they once were.
    pub fn fit(&mut self, tables: &KindTables, slots: &[usize], is_threaded: bool) {
        if !slots.is_empty() {
            let faces = slots.iter().flat_map(|slot| tables.soft_layouts[*slot].faces.range());
            let changed = faces.map(|face| Changed { item: face as u32, is_reset: false });
            let tree = self.tree.get_or_insert_with(|| Tree::new(&self.face_aabbs[..]));
            tree.update(&self.face_aabbs[..], changed, is_threaded);
        }
    }
}
