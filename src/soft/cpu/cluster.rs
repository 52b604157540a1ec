//! Bodies that are packed into lanes together. A cluster is kept for as long as all its bodies stay awake and
//! unchanged.

use super::elements::Layers;
use super::nodes::Group;
use crate::physics::{self, KindTables};
use crate::simd::Lanes;

/// A cluster takes bodies until it has this many nodes. With fewer, its colours would leave lanes empty.
const NODES_PER_CLUSTER: usize = 512;

/// A body that takes part in the step, with the serial that it was packed at.
#[derive(Clone, Copy, PartialEq)]
pub struct Awake {
    pub slot: usize,
    pub serial: u32,
}

pub struct Cluster<L: Lanes> {
    /// In the order of their nodes.
    pub bodies: Vec<Awake>,
    pub nodes: usize,
    pub groups: Vec<Group<L>>,
    pub layers: Layers<L>,
    /// The island that it belongs to in this substep.
    pub island: usize,
}

/// Leaves in `clusters` each of the `awake` bodies, which are in the order of their nodes.
pub fn repack<L: Lanes>(clusters: &mut Vec<Cluster<L>>, tables: &KindTables, awake: &[Awake]) {
    let is_kept = |&Awake { slot, serial }: &Awake| {
        tables.soft_layouts.get(slot).is_some_and(|layout| layout.serial == serial)
            && !physics::is_soft_asleep(&tables.soft_states[slot])
    };
    clusters.retain(|cluster| cluster.nodes >= NODES_PER_CLUSTER && cluster.bodies.iter().all(is_kept));
    let mut is_packed = vec![false; tables.soft_layouts.len()];
    clusters.iter().flat_map(|cluster| &cluster.bodies).for_each(|body| is_packed[body.slot] = true);
    let mut left = awake.iter().filter(|body| !is_packed[body.slot]).peekable();
    while left.peek().is_some() {
        let (mut bodies, mut nodes) = (Vec::new(), 0);
        while let Some(body) = left.next_if(|_| nodes < NODES_PER_CLUSTER) {
            bodies.push(*body);
            nodes += tables.soft_layouts[body.slot].nodes.count as usize;
        }
        let slots: Vec<usize> = bodies.iter().map(|body| body.slot).collect();
        let (groups, layers) = (Group::all(tables, &slots), Layers::of(tables, &slots));
        clusters.push(Cluster { bodies, nodes, groups, layers, island: 0 });
    }
}
