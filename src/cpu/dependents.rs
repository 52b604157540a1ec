//! Which runs of colliders, joints or controllers need a look when some bodies do.

use crate::physics::{DirtySet, RUN, RunBits};

/// It only ever learns, so it may name a run that has since lost its reason.
#[derive(Default)]
pub struct Dependents {
    /// For each run of bodies, each run that depends on some of them, and on which.
    by_bodies: Vec<Vec<(usize, RunBits)>>,
    /// The last two runs and bodies that were noted. Neighbours often repeat them, as wheels do their chassis and road.
    latest: [Option<(usize, u32)>; 2],
}

impl Dependents {
    #[inline]
    pub fn note(&mut self, slot: usize, body: u32) {
        let pair = Some((slot / RUN, body));
        if self.latest[0] != pair {
            if self.latest[1] != pair {
                self.insert(slot, body);
            }
            self.latest = [pair, self.latest[0]];
        }
    }

    fn insert(&mut self, slot: usize, body: u32) {
        let (bodies, bit) = (body as usize / RUN, 1 << (body as usize % RUN));
        self.by_bodies.resize_with(self.by_bodies.len().max(bodies + 1), Vec::new);
        let entries = &mut self.by_bodies[bodies];
        match entries.binary_search_by_key(&(slot / RUN), |(run, _)| *run) {
            Ok(index) => entries[index].1 |= bit,
            Err(index) => entries.insert(index, (slot / RUN, bit)),
        }
    }

    /// Adds the runs that depend on any of these bodies, and leaves each run once and in order.
    pub fn add_runs(&self, bodies: &DirtySet, runs: &mut Vec<usize>) {
        for own in bodies.runs() {
            let entries = self.by_bodies.get(own).into_iter().flatten();
            runs.extend(entries.filter(|(_, bits)| bits & bodies.run(own) != 0).map(|(run, _)| *run));
        }
        runs.sort();
        runs.dedup();
    }
}

/// The items at some ascending places. Skipping the others takes no time for slices, their chunks and zips of those.
pub fn pick<I: Iterator>(mut items: I, places: &[usize]) -> impl Iterator<Item = I::Item> {
    let mut next = 0;
    places.iter().map_while(move |place| items.nth(place - std::mem::replace(&mut next, place + 1)))
}
