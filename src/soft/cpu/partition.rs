//! Sorting clusters into islands for a substep.

use super::cluster::Cluster;
use super::for_each_task;
use super::island::Island;
use super::matter_search::ListedContact;
use crate::simd::Lanes;

/// Takes an island's number, the island, and its clusters.
type IslandWork<'a, L> = dyn Fn(usize, &mut Island<L>, &mut [Cluster<L>]) + Sync + 'a;

/// Joins soft bodies by their slots, by union-find.
pub struct Partition(Vec<usize>);

impl Partition {
    pub fn new(slots: usize) -> Self {
        Self((0..slots).collect())
    }

    fn root(&mut self, mut slot: usize) -> usize {
        while self.0[slot] != slot {
            self.0[slot] = self.0[self.0[slot]];
            slot = self.0[slot];
        }
        slot
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}

/// Sorts the clusters into islands, and returns each slot's. Sleepers that anything touches have one too.
/// `partition` has joined the bodies that may have pairs.
pub fn find_islands<L: Lanes>(
    all: &mut Vec<Island<L>>,
    clusters: &mut [Cluster<L>],
    mut partition: Partition,
    of_matter: &[ListedContact],
) -> Vec<usize> {
    let slots = partition.0.len();
    for cluster in &*clusters {
        cluster.bodies.iter().for_each(|body| partition.join(cluster.bodies[0].slot, body.slot));
    }
    let of_one_particle = of_matter.windows(2).filter(|two| two[0].particle == two[1].particle);
    of_one_particle.for_each(|two| partition.join(two[0].slot, two[1].slot));
    let (mut islands, mut count) = (vec![usize::MAX; slots], 0);
    let used = clusters.iter().map(|cluster| cluster.bodies[0].slot);
    for slot in used.chain(of_matter.iter().map(|each| each.slot)) {
        let island = &mut islands[partition.root(slot)];
        if *island == usize::MAX {
            (*island, count) = (count, count + 1);
        }
    }
    (0..slots).for_each(|slot| islands[slot] = islands[partition.root(slot)]);
    all.resize_with(count, Island::new);
    clusters.iter_mut().for_each(|cluster| cluster.island = islands[cluster.bodies[0].slot]);
    clusters.sort_by_key(|cluster| cluster.island);
    islands
}

pub fn for_each_island<L: Lanes>(
    islands: &mut [Island<L>],
    mut clusters: &mut [Cluster<L>],
    is_threaded: bool,
    work: &IslandWork<L>,
) {
    let with_clusters = |(number, island)| {
        let count = clusters.iter().take_while(|cluster| cluster.island == number).count();
        (number, island, clusters.split_off_mut(..count).unwrap_or_default())
    };
    let mut all: Vec<_> = islands.iter_mut().enumerate().map(with_clusters).collect();
    for_each_task(&mut all, 1, is_threaded, &|own| {
        own.iter_mut().for_each(|(number, island, clusters)| work(*number, island, clusters));
    });
}
