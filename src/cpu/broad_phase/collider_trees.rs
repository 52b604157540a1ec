//! The broad phase's two BVHs: one over the moving colliders, and one over the fixed.

use bytemuck::Zeroable;

use crate::cpu::tree::{Changed, FAN, Items, Query, Tree, VOID, union};
use crate::physics::{self, Aabb, AabbChange, BodyType, ColliderFilter, ColliderTree, DirtySet, SweptAabb};
use crate::simd::{LaneRefs, Lanes, Scalar, splat, vectorized};

/// The parts of a compound body are culled together, in groups of this many, unless it has hardly any.
const PARTS_AT_ONCE: usize = 16;
const FEWEST_PARTS: usize = 3;
/// If more colliders are near such a group, or it meets more nodes of a tree, each part searches for itself.
const MOST_NEAR: usize = 8;
const NODES_PER_PART: usize = 3;

/// Every collider's fat AABB, in the last step and in this one, and its groups.
#[derive(Clone, Copy)]
pub struct FatAabbs<'a> {
    pub before: &'a [Aabb],
    pub now: &'a [Aabb],
    pub changes: &'a [AabbChange],
    pub filters: &'a [ColliderFilter],
}

impl FatAabbs<'_> {
    /// The fat AABB by which a collider's old pairs were judged.
    #[inline(always)]
    fn earlier(&self, slot: usize) -> &Aabb {
        if self.changes[slot].contains(AabbChange::RESET) { &VOID } else { &self.before[slot] }
    }

    #[inline(always)]
    fn leaf(&self, slot: usize) -> Leaves<Scalar> {
        Leaves { now: self.now[slot], before: *self.earlier(slot) }
    }
}

/// A leaf keeps the fat AABBs of this step and the last, so that a query finds only new pairs.
#[derive(Clone, Copy, Zeroable)]
#[zeroable(bound = "")]
struct Leaves<L: Lanes> {
    now: Aabb<L>,
    before: Aabb<L>,
}

impl<L: Lanes> Leaves<L> {
    #[inline(always)]
    fn is_new_pair(&self, other: &Self) -> L::M {
        L::and(physics::is_pair(&self.now, &other.now), L::not(physics::is_pair(&self.before, &other.before)))
    }
}

impl<L: Lanes> AsRef<Aabb<L>> for Leaves<L> {
    #[inline(always)]
    fn as_ref(&self) -> &Aabb<L> {
        &self.now
    }
}

/// The query for one collider's new pairs, with that collider in every lane.
struct NewPairs<L: Lanes> {
    own: Leaves<L>,
    filter: ColliderFilter<L>,
}

impl<L: Lanes> Query<L, Leaves<L>> for NewPairs<L> {
    #[inline(always)]
    fn overlaps(&self, aabbs: &Aabb<L>) -> L::M {
        let groups = ColliderFilter { memberships: aabbs.body, partners: aabbs.kind, ..self.filter };
        let overlaps = physics::aabbs_overlap::<L>(self.own.now.low, self.own.now.high, aabbs.low, aabbs.high);
        L::and(overlaps, physics::groups_collide(&self.filter, &groups))
    }

    #[inline(always)]
    fn wants(&self, leaves: &Leaves<L>) -> L::M {
        self.own.is_new_pair(leaves)
    }
}

/// The colliders that belong in one of the trees.
struct Members<'a> {
    tree: ColliderTree,
    aabbs: FatAabbs<'a>,
}

impl<L: Lanes> Items<L> for Members<'_> {
    type Leaves = Leaves<L>;

    fn count(&self) -> usize {
        self.aabbs.now.len()
    }

    #[inline(always)]
    fn aabb(&self, slot: u32) -> Option<&Aabb> {
        Some(&self.aabbs.now[slot as usize]).filter(|aabb| match self.tree {
            ColliderTree::Moving => aabb.body_type() >= BodyType::Kinematic,
            ColliderTree::Fixed => aabb.body_type() == BodyType::Fixed,
        })
    }

    #[inline(always)]
    fn fill(&self, members: &[u32], leaves: &mut [Leaves<L>]) -> Aabb {
        let mut now = [&VOID; FAN];
        let mut before = [&VOID; FAN];
        let (mut memberships, mut partners) = (0, 0);
        for (child, slot) in members.iter().enumerate() {
            now[child] = Items::<L>::aabb(self, *slot).unwrap_or(&VOID);
            before[child] = self.aabbs.earlier(*slot as usize);
            memberships |= self.aabbs.filters[*slot as usize].memberships;
            partners |= self.aabbs.filters[*slot as usize].partners;
        }
        for (first, leaves) in (0..).step_by(L::WIDTH).zip(leaves) {
            leaves.now = LaneRefs::<L, Aabb, _>::new(|lane| now[first + lane]).load();
            leaves.before = LaneRefs::<L, Aabb, _>::new(|lane| before[first + lane]).load();
        }
        // A node has no body or kind, so those words hold all the groups beneath it.
        Aabb { body: memberships, kind: partners, ..union(now) }
    }
}

/// The two BVHs, indexed by `ColliderTree`.
pub struct ColliderTrees<L: Lanes>([Tree<L, Leaves<L>>; 2]);

impl<L: Lanes> ColliderTrees<L> {
    pub fn new(fat_aabbs: &[Aabb]) -> Self {
        let aabbs = FatAabbs { before: &[], now: fat_aabbs, changes: &[], filters: &[] };
        Self(ColliderTree::ALL.map(|tree| Tree::new(&Members { tree, aabbs })))
    }

    pub fn update<'a>(&mut self, aabbs: FatAabbs, changed: impl Iterator<Item = &'a u32> + Clone, threaded: bool) {
        let changed =
            changed.map(|&item| Changed { item, is_reset: aabbs.changes[item as usize].contains(AabbChange::RESET) });
        for tree in ColliderTree::ALL {
            self.0[tree as usize].update(&Members { tree, aabbs }, changed.clone(), threaded);
        }
    }

    /// Has the next update take in these colliders' fat AABBs, which have changed between steps.
    pub fn note_rewound(&mut self, fat_aabbs: &[Aabb], slots: &DirtySet) {
        let aabbs = FatAabbs { before: &[], now: fat_aabbs, changes: &[], filters: &[] };
        for tree in ColliderTree::ALL {
            let changed = slots.iter().map(|slot| Changed { item: slot as u32, is_reset: false });
            self.0[tree as usize].note(&Members { tree, aabbs }, changed);
            self.0[tree as usize].tidy_notes();
        }
    }

    /// Calls `offer` with each collider whose fat AABB the swept AABB overlaps.
    pub fn search_along(&self, swept: &SweptAabb, mut offer: impl FnMut(u32)) {
        vectorized!(L, {
            let query = splat::<L, _>(swept);
            for tree in &self.0 {
                tree.search(&query, &mut offer);
            }
        });
    }

    /// Calls `offer` with each of the `changed` colliders and each that forms a pair with it in this step, and did not
    /// in the last. It stops soon after `offer` returns false.
    pub fn find_new_pairs(&self, aabbs: FatAabbs, changed: &[u32], mut offer: impl FnMut(u32, u32) -> bool) {
        let key = |slot: &u32| (aabbs.now[*slot as usize].body, aabbs.now[*slot as usize].kind);
        let mut groups = changed.chunk_by(|a, b| key(a) == key(b)).flat_map(|parts| parts.chunks(PARTS_AT_ONCE));
        let mut near = Vec::new();
        groups.all(|parts| {
            if parts.len() < FEWEST_PARTS || !self.list_near(aabbs, parts, &mut near) {
                return parts.iter().all(|slot| self.search_for(aabbs, *slot, |other| offer(*slot, other)));
            }
            let is_new = |slot: u32, other: u32| {
                let [own, other] = [slot, other].map(|slot| aabbs.leaf(slot as usize));
                own.is_new_pair(&other)
            };
            near.iter().all(|&other| parts.iter().all(|&slot| !is_new(slot, other) || offer(slot, other)))
        });
    }

    /// The trees in which a collider may have partners. A fixed one, unless it is a sensor, has none among the fixed.
    fn searched_for(&self, aabb: &Aabb) -> &[Tree<L, Leaves<L>>] {
        match aabb.kind {
            kind if kind == BodyType::None.word() => &[],
            kind if kind == BodyType::Fixed.word() => &self.0[..1],
            _ => &self.0,
        }
    }

    /// Lists all that could pair with any of some parts of one body, unless that is too much work.
    fn list_near(&self, aabbs: FatAabbs, parts: &[u32], near: &mut Vec<u32>) -> bool {
        let mut filter = aabbs.filters[parts[0] as usize];
        for each in parts.iter().map(|slot| &aabbs.filters[*slot as usize]) {
            filter.memberships |= each.memberships;
            filter.partners |= each.partners;
        }
        let whole = union(parts.iter().map(|slot| &aabbs.now[*slot as usize]));
        near.clear();
        let mut add = |other| {
            near.push(other);
            near.len() <= MOST_NEAR
        };
        self.search(&Leaves { now: whole, before: VOID }, &filter, NODES_PER_PART * parts.len(), &mut add)
    }

    fn search_for(&self, aabbs: FatAabbs, slot: u32, mut offer: impl FnMut(u32) -> bool) -> bool {
        let own = aabbs.leaf(slot as usize);
        self.search(&own, &aabbs.filters[slot as usize], usize::MAX, &mut offer)
    }

    #[inline(always)]
    fn search(
        &self,
        own: &Leaves<Scalar>,
        filter: &ColliderFilter,
        budget: usize,
        offer: &mut impl FnMut(u32) -> bool,
    ) -> bool {
        let trees = self.searched_for(&own.now);
        vectorized!(L, {
            let own = Leaves { before: splat::<L, _>(&own.before), now: splat::<L, _>(&own.now) };
            let query = NewPairs { own, filter: splat::<L, _>(filter) };
            for tree in trees {
                if !tree.search_while(&query, budget, offer) {
                    return false;
                }
            }
            true
        })
    }
}
