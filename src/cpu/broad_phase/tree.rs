//! A complete 16-way tree of bounds. It is refitted when they change, and sorted anew by median
//! splits once it has grown loose, so neither mixed sizes nor far outliers spoil it.

use bytemuck::Zeroable;
use rayon::prelude::*;

use crate::cpu::least_per_task;
use crate::physics::{self, BOUNDS_RESET, Bounds, HUGE, KIND_BITS, KIND_FIXED, KIND_KINEMATIC, KIND_NONE, NONE, Sweep};
use crate::simd::{Lanes, Rows, Scalar, each_lane, extract, insert, load_run, splat, vectorized};

const FAN: usize = 16;
/// How much the leaves' typical size may grow before the tree is sorted anew, in powers of two.
const LOOSENESS: f64 = 0.35;
/// Meets nothing, and leaves a union as it is.
const VOID: Bounds = Bounds { low: [HUGE; 3], body: 0, high: [-HUGE; 3], kind: KIND_NONE };

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Moving,
    Fixed,
}

impl Class {
    fn holds(self, bounds: &Bounds) -> bool {
        let kind = bounds.kind & KIND_BITS;
        if self == Self::Fixed { kind == KIND_FIXED } else { kind >= KIND_KINEMATIC }
    }
}

/// The bounds by which a collider's old pairs were judged.
pub fn remembered(bounds: &Bounds, change: u8) -> Bounds {
    if u32::from(change) == BOUNDS_RESET { VOID } else { *bounds }
}

#[derive(Clone, Copy)]
struct Leaves<L: Lanes> {
    now: Bounds<L>,
    before: Bounds<L>,
}

trait Query<L: Lanes> {
    fn meets(&self, boxes: &Bounds<L>) -> L::M;
    fn wants(&self, leaves: &Leaves<L>) -> L::M;
}

/// One collider in every lane, in search of its new pairs.
impl<L: Lanes> Query<L> for Leaves<L> {
    #[inline(always)]
    fn meets(&self, boxes: &Bounds<L>) -> L::M {
        physics::boxes_meet::<L>(self.now.low, self.now.high, boxes.low, boxes.high)
    }

    #[inline(always)]
    fn wants(&self, leaves: &Self) -> L::M {
        L::and(physics::is_pair(&self.now, &leaves.now), L::not(physics::is_pair(&self.before, &leaves.before)))
    }
}

impl<L: Lanes> Query<L> for Sweep<L> {
    #[inline(always)]
    fn meets(&self, boxes: &Bounds<L>) -> L::M {
        physics::sweep_meets(self, boxes.low, boxes.high)
    }

    #[inline(always)]
    fn wants(&self, leaves: &Leaves<L>) -> L::M {
        self.meets(&leaves.now)
    }
}

/// What leaves are made from.
struct Source<'a> {
    class: Class,
    before: &'a [Bounds],
    now: &'a [Bounds],
    changes: &'a [u8],
}

impl Source<'_> {
    /// Fills one leaf node, and returns its box.
    #[inline(always)]
    fn fill<L: Lanes>(&self, members: &[u32], leaves: &mut [Leaves<L>]) -> Bounds {
        let (mut current, mut previous) = ([&VOID; FAN], [&VOID; FAN]);
        for (child, slot) in members.iter().map(|slot| *slot as usize).enumerate() {
            current[child] = if self.class.holds(&self.now[slot]) { &self.now[slot] } else { &VOID };
            previous[child] = if u32::from(self.changes[slot]) == BOUNDS_RESET { &VOID } else { &self.before[slot] };
        }
        for (first, leaves) in (0..).step_by(L::WIDTH).zip(leaves) {
            leaves.now = Rows::<L, Bounds, _>::new(|lane| current[first + lane]).load();
            leaves.before = Rows::<L, Bounds, _>::new(|lane| previous[first + lane]).load();
        }
        union(current)
    }
}

/// A float's bits are close to its logarithm.
fn size_of_box(node: &Bounds) -> u32 {
    (0..3).map(|axis| node.high[axis] - node.low[axis]).sum::<f32>().max(1e-3).to_bits()
}

pub struct Tree<L: Lanes> {
    class: Class,
    /// Collider slots in leaf order. Those that have left the class stay, void, until the next sort.
    members: Vec<u32>,
    /// By slot, its place among the members, or `NONE`.
    places: Vec<u32>,
    /// Members added or replaced since the last sort.
    misplaced: usize,
    sorted_size: f64,
    /// The leaf nodes that changed in the last update, whose bounds from before it are now out of date.
    touched: Vec<u32>,
    /// For each leaf node, roughly the logarithm of its size.
    sizes: Vec<u32>,
    leaves: Vec<Leaves<L>>,
    /// From the level above the leaves to the root's children. A node's children are consecutive.
    levels: Vec<Vec<Bounds<L>>>,
    unions: Vec<Bounds>,
}

impl<L: Lanes> Tree<L> {
    /// Wide records in a node.
    const GROUPS: usize = FAN / L::WIDTH;

    pub fn new(class: Class, bounds: &[Bounds]) -> Self {
        let members: Vec<u32> =
            (0..).zip(bounds).filter(|(_, bounds)| class.holds(bounds)).map(|(slot, _)| slot).collect();
        let mut places = vec![NONE; bounds.len()];
        (0..).zip(&members).for_each(|(place, slot)| places[*slot as usize] = place);
        let (touched, sizes, leaves, levels, unions) = Default::default();
        Self {
            class,
            misplaced: members.len(),
            members,
            places,
            sorted_size: 0.0,
            touched,
            sizes,
            leaves,
            levels,
            unions,
        }
    }

    pub fn update<'a>(
        &mut self,
        changed: impl Iterator<Item = &'a u32>,
        before: &[Bounds],
        now: &[Bounds],
        changes: &[u8],
        threaded: bool,
    ) {
        self.places.resize(now.len(), NONE);
        let earlier = self.touched.len();
        for &slot in changed {
            let index = slot as usize;
            if u32::from(changes[index]) == BOUNDS_RESET && self.class.holds(&now[index]) {
                self.misplaced += 1;
                if self.places[index] == NONE {
                    self.places[index] = self.members.len() as u32;
                    self.members.push(slot);
                }
            }
            self.touched.extend((self.places[index] != NONE).then(|| self.places[index] / FAN as u32));
        }
        let (nodes, source) = (self.members.len().div_ceil(FAN), Source { class: self.class, before, now, changes });
        if self.touched.is_empty() && nodes == self.sizes.len() {
            return;
        }
        let few_misplaced = self.misplaced <= 2 * self.members.len().isqrt();
        if few_misplaced && nodes == self.sizes.len() && 4 * self.touched.len() < nodes {
            (0..self.touched.len()).for_each(|at| self.refit_path(self.touched[at] as usize, &source));
        } else if few_misplaced {
            self.refit(&source, threaded);
        }
        self.touched.drain(..earlier);
        if !few_misplaced || self.mean_size() > self.sorted_size + LOOSENESS {
            self.sort(now, threaded);
            self.refit(&source, threaded);
            self.sorted_size = self.mean_size();
            self.touched = (0..self.sizes.len() as u32).collect();
        }
    }

    fn mean_size(&self) -> f64 {
        self.sizes.iter().map(|size| u64::from(*size)).sum::<u64>() as f64
            / f64::from(1 << 23)
            / self.sizes.len().max(1) as f64
    }

    fn sort(&mut self, bounds: &[Bounds], threaded: bool) {
        let mut items = Vec::with_capacity(self.members.len());
        for slot in self.members.drain(..) {
            let Bounds { low, high, .. } = bounds[slot as usize];
            self.places[slot as usize] = NONE;
            if self.class.holds(&bounds[slot as usize]) {
                items.push(([0, 1, 2].map(|axis| low[axis] + high[axis]), slot));
            }
        }
        split(&mut items, threaded);
        self.members.extend(items.iter().map(|(_, slot)| slot));
        (0..).zip(&self.members).for_each(|(place, slot)| self.places[*slot as usize] = place);
        self.misplaced = 0;
    }

    /// Refits one leaf node and all above it.
    fn refit_path(&mut self, mut node: usize, source: &Source) {
        let members = &self.members[node * FAN..self.members.len().min((node + 1) * FAN)];
        let leaves = &mut self.leaves[node * Self::GROUPS..][..Self::GROUPS];
        let mut whole = vectorized!(L, { source.fill(members, leaves) });
        self.sizes[node] = size_of_box(&whole);
        for level in &mut self.levels {
            insert::<L, _>(&mut level[node / L::WIDTH], node % L::WIDTH, &whole);
            node /= FAN;
            whole = union(&std::array::from_fn::<_, FAN, _>(|child| {
                extract::<L, Bounds>(&level[node * Self::GROUPS + child / L::WIDTH], child)
            }));
        }
    }

    fn refit(&mut self, source: &Source, threaded: bool) {
        const NODES_PER_TASK: usize = 32;
        let nodes = self.members.len().div_ceil(FAN);
        self.leaves.resize(nodes * Self::GROUPS, Leaves { now: Zeroable::zeroed(), before: Zeroable::zeroed() });
        self.unions.resize(nodes, VOID);
        let tasks = (
            self.members.par_chunks(NODES_PER_TASK * FAN),
            self.leaves.par_chunks_mut(NODES_PER_TASK * Self::GROUPS),
            self.unions.par_chunks_mut(NODES_PER_TASK),
        );
        tasks.into_par_iter().with_min_len(least_per_task(threaded)).for_each(|(members, leaves, unions)| {
            vectorized!(L, {
                for ((members, leaves), whole) in members.chunks(FAN).zip(leaves.chunks_mut(Self::GROUPS)).zip(unions) {
                    *whole = source.fill(members, leaves);
                }
            });
        });
        self.sizes.clear();
        self.sizes.extend(self.unions.iter().map(size_of_box));
        self.refit_branches();
    }

    fn refit_branches(&mut self) {
        let mut depth = 0;
        while self.unions.len() > 1 {
            self.levels.resize_with(self.levels.len().max(depth + 1), Vec::new);
            self.unions.resize(self.unions.len().next_multiple_of(FAN), VOID);
            let (level, unions) = (&mut self.levels[depth], &self.unions);
            level.clear();
            vectorized!(L, {
                for group in unions.chunks(L::WIDTH) {
                    level.push(load_run::<L, Bounds>(group));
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

    pub fn sweep(&self, sweep: &Sweep, offer: &mut impl FnMut(u32)) {
        if !self.leaves.is_empty() {
            vectorized!(L, { self.search(&splat::<L, _>(sweep), offer) });
        }
    }

    #[inline(always)]
    fn search(&self, query: &impl Query<L>, offer: &mut impl FnMut(u32)) {
        // For each level, the node being searched and its children that are still to be visited.
        let mut path = [(0, 0); 8];
        let (mut level, mut node) = (self.levels.len(), 0);
        loop {
            let mut children = 0;
            for group in 0..Self::GROUPS {
                let at = node * Self::GROUPS + group;
                let met =
                    if level == 0 { query.wants(&self.leaves[at]) } else { query.meets(&self.levels[level - 1][at]) };
                children |= L::bits(met) << (group * L::WIDTH);
            }
            if level == 0 {
                each_lane(std::mem::take(&mut children)).for_each(|child| offer(self.members[node * FAN + child]));
            }
            while children == 0 {
                level += 1;
                if level > self.levels.len() {
                    return;
                }
                (node, children) = path[level];
            }
            path[level] = (node, children & (children - 1));
            (level, node) = (level - 1, node * FAN + children.trailing_zeros() as usize);
        }
    }
}

/// Offers each collider that forms a pair with the bounds `now` and did not with `before`.
pub fn find_new_pairs<L: Lanes>(trees: &[Tree<L>; 2], before: &Bounds, now: &Bounds, mut offer: impl FnMut(u32)) {
    let wanted = |tree: &&Tree<L>| !tree.leaves.is_empty() && (tree.class != Class::Fixed || now.kind != KIND_FIXED);
    if now.kind != KIND_NONE {
        vectorized!(L, {
            let query = Leaves { before: splat::<L, _>(before), now: splat::<L, _>(now) };
            for tree in trees.iter().filter(wanted) {
                tree.search(&query, &mut offer);
            }
        });
    }
}

#[inline(always)]
fn union<'a>(parts: impl IntoIterator<Item = &'a Bounds>) -> Bounds {
    let mut whole = VOID;
    for part in parts {
        whole.low = physics::lesser3::<Scalar>(whole.low, part.low);
        whole.high = physics::greater3::<Scalar>(whole.high, part.high);
    }
    whole
}

/// Orders the items so that each aligned run of a power of `FAN` is compact.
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
