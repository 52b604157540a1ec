//! Islands: the clusters that may touch each other in a substep. Threads take whole islands. One that touches nothing
//! else that moves takes all its fine steps at once, while it lies in the cache.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::cluster::Cluster;
use super::contacts::ContactFinder;
use super::holds::Holds;
use super::matter_search::ListedContact;
use super::nodes::{self, Finish, Group};
use super::shared::{Reactions, Shared};
use super::touches::Touches;
use super::unwinding::Predicted;
use super::{NODES_PER_TASK, for_each_task, is_worth_threads};
use crate::physics::{self, NONE, SoftContact};
use crate::simd::{Lanes, Scalar};

pub struct Island<L: Lanes> {
    pub touches: Touches<L>,
    /// Whether it touches a particle or an awake rigid body, and so must keep in step with those.
    pub is_coupled: bool,
    pub is_threaded: bool,
    /// Its contacts with awake rigid bodies, each with its soft body's slot.
    pub moving: Vec<(usize, SoftContact)>,
    /// The mass that those add to soft bodies, by slot.
    pub loads: Vec<(usize, u32)>,
    pub reactions: Reactions,
}

fn for_each_group<L: Lanes>(clusters: &mut [Cluster<L>], is_threaded: bool, work: &(dyn Fn(&mut [Group<L>]) + Sync)) {
    for_each_task(clusters, 1, is_threaded, &|clusters| {
        let is_large = clusters[0].nodes >= 2 * NODES_PER_TASK;
        for_each_task(&mut clusters[0].groups, NODES_PER_TASK / L::WIDTH, is_threaded && is_large, work);
    });
}

impl<L: Lanes> Island<L> {
    pub fn new() -> Self {
        Self {
            touches: Touches::new(),
            is_coupled: false,
            is_threaded: false,
            moving: Vec::new(),
            loads: Vec::new(),
            reactions: Vec::new(),
        }
    }

    /// Lists its contacts with colliders for a substep, and takes those of particles.
    pub fn list(&mut self, clusters: &mut [Cluster<L>], finder: &ContactFinder, of_matter: &[ListedContact]) {
        self.is_threaded =
            is_worth_threads(clusters.iter().map(|cluster| cluster.nodes).sum::<usize>() + of_matter.len());
        for_each_group(clusters, self.is_threaded, &|groups| finder.list_for_nodes(groups));
        let slots = clusters.iter().flat_map(|cluster| &cluster.bodies).map(|body| body.slot);
        let contacts = finder.list_for_faces::<L>(slots, self.is_threaded);
        let of_nodes = clusters.iter().flat_map(|cluster| &cluster.groups).flat_map(Group::moving_contacts);
        let all = of_nodes.chain(contacts.iter().map(|each| (each.slot, &each.contact)));
        self.moving.clear();
        self.moving.extend(all.filter(|(_, contact)| contact.body != NONE).map(|(slot, contact)| (slot, *contact)));
        self.loads.clear();
        self.loads
            .extend(contacts.iter().map(|each| (each.slot, finder.added_mass(each))).filter(|(_, units)| *units > 0));
        self.is_coupled = !self.moving.is_empty() || !of_matter.is_empty();
        self.touches.set_contacts(&contacts);
        self.touches.set_matter_contacts(of_matter.to_vec());
    }

    /// Takes its `clusters` at least to the end of a fine step.
    pub fn deform(&mut self, clusters: &mut [Cluster<L>], holds: &Holds, shared: &Shared, index: u32) {
        if index == 0 {
            for_each_group(clusters, self.is_threaded, &|groups| nodes::begin_substep(groups, shared));
        }
        if self.is_coupled {
            self.take_fine_step(clusters, holds, shared, index);
        } else if index == 0 {
            (0..shared.step.fine_steps).for_each(|index| self.take_fine_step(clusters, holds, shared, index));
        }
    }

    fn take_fine_step(&mut self, clusters: &mut [Cluster<L>], holds: &Holds, shared: &Shared, index: u32) {
        let Self { touches, reactions, is_coupled, is_threaded, .. } = self;
        let (pace, is_threaded) = (&physics::soft_pace_of::<Scalar>(shared.step, index), *is_threaded);
        for_each_task(clusters, 1, is_threaded, &|clusters| {
            let Cluster { bodies, layers, .. } = &mut clusters[0];
            let unwound = if index == 0 { &bodies[..] } else { &[] };
            let balloons: Vec<_> = unwound.iter().filter_map(|body| Predicted::of(body.slot, shared)).collect();
            layers.solve(shared, index, is_threaded);
            balloons.iter().for_each(|balloon| balloon.unwind(shared));
        });
        let (has_touches, has_pairs) = (touches.has_any(), !touches.pairs.is_empty());
        if has_touches {
            touches.push(shared, pace, is_threaded, reactions);
        }
        for body in clusters.iter().flat_map(|cluster| &cluster.bodies) {
            holds.solve(body.slot, shared, pace, reactions);
        }
        let finish = Finish { shared, pace, is_last: index + 1 == shared.step.fine_steps, has_touches };
        // The bits of floats that are not negative sort as the floats do.
        let longest = AtomicU32::new(0);
        for_each_group(clusters, is_threaded, &|groups| {
            longest.fetch_max(nodes::correct(groups, &finish, !has_pairs).to_bits(), Relaxed);
        });
        if *is_coupled {
            let groups = clusters.iter_mut().flat_map(|cluster| &mut cluster.groups);
            groups.for_each(|group| reactions.append(&mut group.reactions));
        }
        if has_pairs {
            let is_jammed = touches.truncate(shared, f32::from_bits(longest.into_inner()).sqrt(), is_threaded);
            for_each_group(clusters, is_threaded, &|groups| nodes::truncate(groups, is_jammed, &finish));
        }
    }
}
