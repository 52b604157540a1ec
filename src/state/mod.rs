//! The plain data that both backends step and hand over.

mod clock;
mod compare;
mod edit;
mod journal;
mod particles;
mod tally;

use bytemuck::Zeroable;

pub use clock::{Clock, Tick};
pub use compare::{Difference, View, mix};
pub use edit::Change;
pub use journal::{Entry, FrameNumber, Journal, StepRequest};
pub use particles::*;
pub use tally::tally;

use crate::physics::{
    self, Bounds, Collider, ColliderTraits, Counts, Identity, JointFrames, JointSettings, JointState, Load, Pair,
    PatchContact, PointContact, Pose, Properties, Rest, Velocity,
};
use crate::simd::Scalar;

/// The bits whose conditions hold.
pub fn flags<const N: usize>(bits: [(bool, u32); N]) -> u32 {
    bits.into_iter().filter(|(holds, _)| *holds).map(|(_, bit)| bit).sum()
}

/// One element of the geometry buffer.
pub type Row = [u32; 4];

/// What the user described, and its motion. Each body array has an element for each body slot.
#[derive(Clone, Default)]
pub struct Scene {
    pub poses: Vec<Pose>,
    /// Where the last step found each body.
    pub previous_poses: Vec<Pose>,
    pub velocities: Vec<Velocity>,
    pub properties: Vec<Properties>,
    pub loads: Vec<Load>,
    pub identities: Vec<Identity>,
    pub colliders: Vec<Collider>,
    pub traits: Vec<ColliderTraits>,
    pub rests: Vec<Rest>,
    /// For a sleeper, the slot of one body of its island, plus one.
    pub islands: Vec<u32>,
    /// The bodies and colliders that the CPU's next step cannot skip. No result depends on these.
    pub lively_bodies: Vec<bool>,
    pub lively_colliders: Vec<bool>,
    pub joint_frames: Vec<JointFrames>,
    pub joint_settings: Vec<JointSettings>,
    pub joint_states: Vec<JointState>,
}

impl Scene {
    /// The link from one of a body's joints to its next: a slot plus one, or zero.
    pub fn joint_after(&self, slot: u32, body: u32) -> u32 {
        physics::next_joint::<Scalar>(&self.joint_frames[slot as usize], &self.joint_settings[slot as usize], body)
    }

    pub fn joints_of(&self, body: u32) -> impl Iterator<Item = u32> {
        let first = self.properties[body as usize].first_joint.checked_sub(1);
        std::iter::successors(first, move |slot| self.joint_after(*slot, body).checked_sub(1))
    }

    /// Whether neither their groups nor a joint keeps two colliders apart.
    pub fn may_collide(&self, a: u32, b: u32) -> bool {
        let (body_a, body_b) = (self.colliders[a as usize].body, self.colliders[b as usize].body);
        let keeps_apart = |slot: usize, other| {
            physics::keeps_apart::<Scalar>(
                &self.joint_frames[slot],
                &self.joint_settings[slot],
                &self.joint_states[slot],
                other,
            )
        };
        // A joint between them is in both lists, so the shorter is enough.
        let jointed = || {
            self.joints_of(body_a)
                .zip(self.joints_of(body_b))
                .any(|(of_a, of_b)| keeps_apart(of_a as usize, body_b) || keeps_apart(of_b as usize, body_a))
        };
        physics::groups_meet::<Scalar>(&self.traits[a as usize], &self.traits[b as usize])
            && (self.joint_frames.is_empty() || !jointed())
    }

    pub fn placed(&self, collider: u32) -> physics::Placed {
        let collider = &self.colliders[collider as usize];
        physics::place(collider, &self.poses[collider.body as usize], &self.properties[collider.body as usize])
    }

    pub fn party(&self, slot: u32) -> physics::Party {
        let collider = &self.colliders[slot as usize];
        physics::party_of::<Scalar>(slot, collider, &self.identities[collider.body as usize])
    }

    pub fn enliven(&mut self) {
        self.lively_bodies = vec![true; self.poses.len()];
        self.lively_colliders = vec![true; self.colliders.len()];
    }

    /// Readies it for a step that has no caches.
    pub fn forget_steps(&mut self) {
        for pose in self.poses.iter_mut().filter(|pose| physics::kind_of::<Scalar>(pose) != physics::KIND_NONE) {
            pose.status = physics::disturbed::<Scalar>(pose.status) | physics::STATUS_FRESH;
        }
        self.previous_poses.clone_from(&self.poses);
        self.islands.fill(0);
        self.joint_states.iter_mut().for_each(|state| *state = physics::idle_joint(state));
    }

    pub fn resize_bodies(&mut self, slots: usize) {
        self.poses.resize(slots, Zeroable::zeroed());
        self.previous_poses.resize(slots, Zeroable::zeroed());
        self.velocities.resize(slots, Zeroable::zeroed());
        self.properties.resize(slots, Zeroable::zeroed());
        self.loads.resize(slots, Zeroable::zeroed());
        self.identities.resize(slots, Zeroable::zeroed());
        self.rests.resize(slots, Zeroable::zeroed());
        self.islands.resize(slots, 0);
        self.lively_bodies.resize(slots, true);
    }

    pub fn reserve(&mut self, bodies: usize) -> Result<(), std::collections::TryReserveError> {
        let more = bodies.saturating_sub(self.poses.len());
        self.poses.try_reserve(more)?;
        self.previous_poses.try_reserve(more)?;
        self.velocities.try_reserve(more)?;
        self.properties.try_reserve(more)?;
        self.loads.try_reserve(more)?;
        self.identities.try_reserve(more)?;
        self.rests.try_reserve(more)?;
        self.colliders.try_reserve(bodies.saturating_sub(self.colliders.len()))
    }
}

/// What the steps so far have learnt about pairs and contacts. Order means nothing.
#[derive(Clone, Default)]
pub struct Caches {
    /// By collider slot; colliders that no step has seen may be missing.
    pub bounds: Vec<Bounds>,
    /// The pairs that have no contact, those of sensors among them.
    pub apart: Vec<Pair>,
    pub points: Vec<PointContact>,
    pub patches: Vec<PatchContact>,
}

impl Caches {
    pub fn counts(&self) -> Counts {
        let (points, patches) = (self.points.len() as u32, self.patches.len() as u32);
        Counts { pairs: self.apart.len() as u32 + points + patches, points, patches }
    }

    pub fn touching(&self) -> usize {
        let points = self.points.iter().map(|point| (&point.contact, point.manifold.separation));
        let patches = self.patches.iter().map(|patch| (&patch.contact, patch.manifold.origin.separation));
        points
            .chain(patches)
            .filter(|(contact, separation)| physics::is_touching::<Scalar>(contact, *separation))
            .count()
    }

    pub fn sort(&mut self) {
        self.apart.sort_unstable_by_key(|pair| (pair.a, pair.b, pair.axis));
        self.points.sort_unstable_by_key(|point| (point.contact.collider_a, point.contact.collider_b));
        self.patches.sort_unstable_by_key(|patch| {
            (
                patch.contact.collider_a,
                patch.contact.collider_b,
                physics::patch_triangle::<Scalar>(&patch.manifold.origin),
            )
        });
    }
}

/// Everything that passes from one backend to the other.
#[derive(Clone, Default)]
pub struct State {
    pub scene: Scene,
    pub caches: Caches,
    pub particles: Particles,
}

/// A step found more pairs than its limit, and changed nothing.
#[derive(Clone, Copy, Debug)]
pub struct TooManyPairs {
    pub limit: u32,
}

/// What a backend must make room for. The counts of colliders are the most there have been on this
/// backend, so they hold for every step that is still waiting.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub body_slots: u32,
    pub collider_slots: u32,
    pub moving_colliders: u32,
    pub fixed_colliders: u32,
    pub spheres: u32,
    pub moving_cuboids: u32,
    pub has_restitution: bool,
    /// Any but spheres and cuboids.
    pub has_other_shapes: bool,
    pub geometry_rows: u32,
    /// In triangles.
    pub largest_mesh: u32,
    pub joint_slots: u32,
    pub sensors: u32,
    /// Those that ask for contact events.
    pub reporters: u32,
    pub reserved_bodies: u32,
    pub reserved_contacts: u32,
    pub particles: ParticleCensus,
}
