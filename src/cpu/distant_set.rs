//! A contact list's pairs that are apart and have clearance left, which spares them every test.

use super::sleeping_set::{free_if_empty, has_awake};
use crate::physics::{Activity, Pair, PairState, RUN};

/// One collider's distant pairs with the triangles of one mesh. They drift, end and sleep together.
#[derive(Default)]
pub struct Patch {
    /// The collider and the mesh.
    pub slots: [u32; 2],
    /// Counted from one.
    pub triangles: Vec<u32>,
    pub clearances: Vec<u32>,
}

impl Patch {
    #[inline(always)]
    pub fn pair(&self, index: usize) -> Pair {
        let [a, b] = self.slots;
        Pair::apart(a, b, self.triangles[index]).with_state(PairState::Apart, self.clearances[index])
    }

    fn pairs(&self) -> impl Iterator<Item = Pair> {
        (0..self.triangles.len()).map(|index| self.pair(index))
    }

    /// Removes a pair, and moves the last one into its place.
    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.triangles.swap_remove(index);
        self.clearances.swap_remove(index);
    }
}

#[derive(Default)]
pub struct DistantSet {
    /// By collider of the page.
    pub patches: Vec<Patch>,
    pub others: Vec<Pair>,
}

impl DistantSet {
    pub fn len(&self) -> usize {
        self.patches.iter().map(|patch| patch.triangles.len()).sum::<usize>() + self.others.len()
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.patches.iter().flat_map(Patch::pairs).chain(self.others.iter().copied())
    }

    #[inline]
    pub fn add_triangle(&mut self, pair: Pair) {
        let own = pair.a as usize % RUN;
        if self.patches.len() <= own {
            self.patches.resize_with(own + 1, Patch::default);
        }
        let patch = &mut self.patches[own];
        if patch.slots[1] != pair.b && !patch.triangles.is_empty() {
            return self.others.push(pair);
        }
        patch.slots = [pair.a, pair.b];
        patch.triangles.push(pair.axis);
        patch.clearances.push(pair.clearance());
    }

    /// Moves out the pairs that have no awake collider.
    pub fn take_asleep(&mut self, activities: &[Activity], into: &mut Vec<Pair>) {
        let before = into.len();
        into.extend(self.others.extract_if(.., |pair| !has_awake(activities, [pair.a, pair.b])));
        for patch in &mut self.patches {
            if !patch.triangles.is_empty() && !has_awake(activities, patch.slots) {
                into.extend(std::mem::take(patch).pairs());
            }
        }
        if into.len() != before {
            free_if_empty(&mut self.others);
        }
        if self.patches.iter().all(|patch| patch.triangles.is_empty()) {
            self.patches = Vec::new();
        }
    }
}
