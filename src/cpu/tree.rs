//! A complete 16-way BVH over any items with AABBs. It is refitted when they change, and rebuilt
//! by median splits once it has grown loose, so neither mixed sizes nor far outliers spoil it.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::threads::least_per_task;
use crate::physics::{self, Aabb, HUGE, NONE, SweptAabb};
use crate::simd::{LaneRefs, Lanes, Scalar, each_lane, extract, insert, load_run, vectorized};

/// The number of children of a node.
pub const FAN: usize = 16;
/// How much the leaves' typical size may grow before the tree is rebuilt, in powers of two.
const LOOSENESS: f64 = 0.35;
/// The empty AABB, which overlaps nothing and leaves a union as it is.
pub const VOID: Aabb = Aabb { low: [HUGE; 3], body: 0, high: [-HUGE; 3], kind: 0 };

/// The items that a BVH is built over.
pub trait Items<L: Lanes>: Sync {
    /// What the tree keeps of `L::WIDTH` items, for queries to test.
    type Leaves: Copy + Zeroable + Send + Sync;

    /// Items are numbered from zero up to this.
    fn count(&self) -> usize;
    /// An item's AABB, or `None` if it does not belong in the tree.
    fn aabb(&self, item: u32) -> Option<&Aabb>;
    /// Fills one leaf node with up to `FAN` items, and returns its AABB.
    fn fill(&self, members: &[u32], leaves: &mut [Self::Leaves]) -> Aabb;
}

/// Plain AABBs, all of which belong in the tree.
impl<L: Lanes> Items<L> for [Aabb] {
    type Leaves = Aabb<L>;

    fn count(&self) -> usize {
        self.len()
    }

    fn aabb(&self, item: u32) -> Option<&Aabb> {
        self.get(item as usize)
    }

    #[inline(always)]
    fn fill(&self, members: &[u32], leaves: &mut [Aabb<L>]) -> Aabb {
        let aabbs: [&Aabb; FAN] =
            std::array::from_fn(|child| members.get(child).map_or(&VOID, |item| &self[*item as usize]));
        for (first, leaves) in (0..).step_by(L::WIDTH).zip(leaves) {
            *leaves = LaneRefs::<L, Aabb, _>::new(|lane| aabbs[first + lane]).load();
        }
        union(aabbs)
    }
}

/// One BVH query, repeated in every lane.
pub trait Query<L: Lanes, Leaves> {
    /// The lanes whose nodes to descend into.
    fn overlaps(&self, aabbs: &Aabb<L>) -> L::M;
    /// The lanes whose leaves to report.
    fn wants(&self, leaves: &Leaves) -> L::M;
}

impl<L: Lanes, Leaves: AsRef<Aabb<L>>> Query<L, Leaves> for SweptAabb<L> {
    #[inline(always)]
    fn overlaps(&self, aabbs: &Aabb<L>) -> L::M {
        physics::swept_aabb_overlaps(self, aabbs.low, aabbs.high)
    }

    #[inline(always)]
    fn wants(&self, leaves: &Leaves) -> L::M {
        Query::<L, Leaves>::overlaps(self, leaves.as_ref())
    }
}

impl<L: Lanes> AsRef<Self> for Aabb<L> {
    #[inline(always)]
    fn as_ref(&self) -> &Self {
        self
    }
}

/// An item whose AABB has changed since the last update.
#[derive(Clone, Copy)]
pub struct Changed {
    pub item: u32,
    /// Whether the item is new, or may have moved any distance.
    pub is_reset: bool,
}

/// Roughly the logarithm of an AABB's size, scaled by 2^23: a float's bits are close to that.
fn log_size(node: &Aabb) -> u32 {
    (0..3).map(|axis| node.high[axis] - node.low[axis]).sum::<f32>().max(1e-3).to_bits()
}

pub struct Tree<L: Lanes, Leaves> {
    /// Items in leaf order. An item that ceases to belong stays, with an empty AABB, until the next sort.
    members: Vec<u32>,
    /// By item, its place among the members, or `NONE`.
    places: Vec<u32>,
    /// Members added or reset since the last sort.
    misplaced: usize,
    sorted_size: f64,
    /// The leaf nodes that changed in the last update. They are filled once more, since leaves may hold history.
    touched: Vec<u32>,
    /// For each leaf node, roughly the logarithm of its size.
    sizes: Vec<u32>,
    total_size: u64,
    leaves: Vec<Leaves>,
    /// The nodes' AABBs, from the level above the leaves to the root's children. A node's children are consecutive.
    levels: Vec<Vec<Aabb<L>>>,
    unions: Vec<Aabb>,
}

impl<L: Lanes, Leaves: Copy + Zeroable + Send + Sync> Tree<L, Leaves> {
    /// Wide records in a node.
    const GROUPS: usize = FAN / L::WIDTH;

    /// A tree that its first update will build over these items.
    pub fn new(items: &(impl Items<L, Leaves = Leaves> + ?Sized)) -> Self {
        let members: Vec<u32> = (0..items.count() as u32).filter(|item| items.aabb(*item).is_some()).collect();
        let mut places = vec![NONE; items.count()];
        (0..).zip(&members).for_each(|(place, item)| places[*item as usize] = place);
        Self {
            misplaced: members.len(),
            members,
            places,
            sorted_size: 0.0,
            touched: Vec::new(),
            sizes: Vec::new(),
            total_size: 0,
            leaves: Vec::new(),
            levels: Vec::new(),
            unions: Vec::new(),
        }
    }

    /// Drops repeats among the nodes to refit, which would pile up while no update comes.
    pub fn tidy_notes(&mut self) {
        self.touched.sort_unstable();
        self.touched.dedup();
    }

    /// Makes members of the changed items that belong, and has the next update refit them all.
    pub fn note(&mut self, items: &(impl Items<L> + ?Sized), changed: impl Iterator<Item = Changed>) {
        self.places.resize(items.count(), NONE);
        for Changed { item, is_reset } in changed {
            let place = &mut self.places[item as usize];
            if (is_reset || *place == NONE) && items.aabb(item).is_some() {
                self.misplaced += 1;
                if *place == NONE {
                    *place = self.members.len() as u32;
                    self.members.push(item);
                }
            }
            if *place != NONE {
                self.touched.push(*place / FAN as u32);
            }
        }
    }

    pub fn update(
        &mut self,
        items: &(impl Items<L, Leaves = Leaves> + ?Sized),
        changed: impl Iterator<Item = Changed>,
        threaded: bool,
    ) {
        let earlier = self.touched.len();
        self.note(items, changed);
        let nodes = self.members.len().div_ceil(FAN);
        if self.touched.is_empty() && nodes == self.sizes.len() {
            return;
        }
        let few_misplaced = self.misplaced <= 2 * self.members.len().isqrt();
        if few_misplaced && nodes == self.sizes.len() && 4 * self.touched.len() < nodes {
            (0..self.touched.len()).for_each(|at| self.refit_path(self.touched[at] as usize, items));
        } else if few_misplaced {
            self.refit(items, threaded);
        }
        self.touched.drain(..earlier);
        if !few_misplaced || self.mean_size() > self.sorted_size + LOOSENESS {
            self.sort(items, threaded);
            self.refit(items, threaded);
            self.sorted_size = self.mean_size();
            self.touched = (0..self.sizes.len() as u32).collect();
        }
    }

    fn mean_size(&self) -> f64 {
        self.total_size as f64 / f64::from(1 << 23) / self.sizes.len().max(1) as f64
    }

    fn sort(&mut self, items: &(impl Items<L> + ?Sized), threaded: bool) {
        let mut centers = Vec::with_capacity(self.members.len());
        for item in self.members.drain(..) {
            self.places[item as usize] = NONE;
            if let Some(Aabb { low, high, .. }) = items.aabb(item) {
                centers.push(([0, 1, 2].map(|axis| low[axis] + high[axis]), item));
            }
        }
        split(&mut centers, threaded);
        self.members.extend(centers.iter().map(|(_, item)| item));
        (0..).zip(&self.members).for_each(|(place, item)| self.places[*item as usize] = place);
        self.misplaced = 0;
    }

    /// Refits one leaf node and all above it.
    fn refit_path(&mut self, mut node: usize, items: &(impl Items<L, Leaves = Leaves> + ?Sized)) {
        let members = &self.members[node * FAN..self.members.len().min((node + 1) * FAN)];
        let leaves = &mut self.leaves[node * Self::GROUPS..][..Self::GROUPS];
        let mut whole = vectorized!(L, { items.fill(members, leaves) });
        self.total_size += u64::from(log_size(&whole));
        self.total_size -= u64::from(std::mem::replace(&mut self.sizes[node], log_size(&whole)));
        for level in &mut self.levels {
            insert::<L, _>(&mut level[node / L::WIDTH], node % L::WIDTH, &whole);
            node /= FAN;
            whole = union(&std::array::from_fn::<_, FAN, _>(|child| {
                extract::<L, Aabb>(&level[node * Self::GROUPS + child / L::WIDTH], child)
            }));
        }
    }

    fn refit(&mut self, items: &(impl Items<L, Leaves = Leaves> + ?Sized), threaded: bool) {
        const NODES_PER_TASK: usize = 32;
        let nodes = self.members.len().div_ceil(FAN);
        self.leaves.resize(nodes * Self::GROUPS, Leaves::zeroed());
        self.unions.resize(nodes, VOID);
        let tasks = (
            self.members.par_chunks(NODES_PER_TASK * FAN),
            self.leaves.par_chunks_mut(NODES_PER_TASK * Self::GROUPS),
            self.unions.par_chunks_mut(NODES_PER_TASK),
        );
        tasks.into_par_iter().with_min_len(least_per_task(threaded)).for_each(|(members, leaves, unions)| {
            vectorized!(L, {
                for ((members, leaves), whole) in members.chunks(FAN).zip(leaves.chunks_mut(Self::GROUPS)).zip(unions) {
                    *whole = items.fill(members, leaves);
                }
            });
        });
        self.sizes.clear();
        self.sizes.extend(self.unions.iter().map(log_size));
        self.total_size = self.sizes.iter().map(|size| u64::from(*size)).sum();
        self.refit_branches();
    }

    fn refit_branches(&mut self) {
        let mut depth = 0;
        while self.unions.len() > 1 {
            self.levels.resize_with(self.levels.len().max(depth + 1), Vec::new);
            self.unions.resize(self.unions.len().next_multiple_of(FAN), VOID);
            let level = &mut self.levels[depth];
            let unions = &self.unions;
            level.clear();
            vectorized!(L, {
                for group in unions.chunks(L::WIDTH) {
                    level.push(load_run::<L, Aabb>(group));
                }
            });
            let nodes = self.unions.len() / FAN;
            for node in 0..nodes {
                self.unions[node] = union(&self.unions[node * FAN..][..FAN]);
            }
            self.unions.truncate(nodes);
            depth += 1;
        }
        self.levels.truncate(depth);
    }

    /// Calls `offer` with each item that the query wants. Must run inside `vectorized!`.
    #[inline(always)]
    pub fn search(&self, query: &impl Query<L, Leaves>, offer: &mut impl FnMut(u32)) {
        self.search_while(query, usize::MAX, &mut |item| {
            offer(item);
            true
        });
    }

    /// The same, until `offer` returns false or `budget` nodes have been visited. Returns whether it finished.
    #[inline(always)]
    pub fn search_while(
        &self,
        query: &impl Query<L, Leaves>,
        budget: usize,
        offer: &mut impl FnMut(u32) -> bool,
    ) -> bool {
        if self.leaves.is_empty() {
            return true;
        }
        // For each level, the node being searched and its children that are still to be visited.
        let mut path = [(0, 0); 8];
        let mut level = self.levels.len();
        let mut node = 0;
        for _ in 0..budget {
            let mut children = 0;
            for group in 0..Self::GROUPS {
                let at = node * Self::GROUPS + group;
                let hits = if level == 0 {
                    query.wants(&self.leaves[at])
                } else {
                    query.overlaps(&self.levels[level - 1][at])
                };
                children |= L::bits(hits) << (group * L::WIDTH);
            }
            if level == 0
                && !each_lane(std::mem::take(&mut children)).all(|child| offer(self.members[node * FAN + child]))
            {
                return false;
            }
            while children == 0 {
                level += 1;
                if level > self.levels.len() {
                    return true;
                }
                (node, children) = path[level];
            }
            path[level] = (node, children & (children - 1));
            (level, node) = (level - 1, node * FAN + children.trailing_zeros() as usize);
        }
        false
    }
}

/// The AABB about some others, with every bit that their other words have.
#[inline(always)]
pub fn union<'a>(parts: impl IntoIterator<Item = &'a Aabb>) -> Aabb {
    let mut whole = VOID;
    for part in parts {
        whole.low = physics::exact_min3::<Scalar>(whole.low, part.low);
        whole.high = physics::exact_max3::<Scalar>(whole.high, part.high);
        whole.body |= part.body;
        whole.kind |= part.kind;
    }
    whole
}

/// Orders the items by median splits on the longest axis, so that each aligned run of a power of `FAN` is compact.
fn split(items: &mut [([f32; 3], u32)], threaded: bool) {
    if items.len() <= FAN {
        return;
    }
    let child = FAN.pow((items.len() - 1).ilog(FAN));
    let middle = items.len().div_ceil(child) / 2 * child;
    let sample = items.iter().step_by(items.len().div_ceil(64)).map(|(center, _)| glam::Vec3::from(*center));
    let (low, high) =
        sample.fold((glam::Vec3::MAX, glam::Vec3::MIN), |(low, high), center| (low.min(center), high.max(center)));
    let axis = (high - low).max_position();
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let threaded = threaded && items.len() > 2048;
    let (left, right) = items.split_at_mut(middle);
    if threaded {
        rayon::join(|| split(left, true), || split(right, true));
    } else {
        split(left, false);
        split(right, false);
    }
}
