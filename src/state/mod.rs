//! The plain data that both backends step and hand over.

mod compare;
mod edit;
mod journal;
mod particles;
mod tally;

use bytemuck::Zeroable;

pub use compare::{Difference, View, mix};
pub use edit::Change;
pub use journal::{Entry, FrameNumber, Journal, StepRequest};
pub use particles::*;
pub use tally::tally;

use crate::physics::{
    self, Bounds, Collider, Counts, Identity, JointFrames, JointSettings, JointState, Load, Pair, PatchContact,
    PointContact, Pose, Properties, Step, Velocity,
};
use crate::simd::Scalar;

/// One element of the geometry buffer.
pub type Row = [u32; 4];

/// What the user described, and its motion. Each body array has an element for each body slot.
#[derive(Clone, Default)]
pub struct Scene {
    pub poses: Vec<Pose>,
    /// Only for drawing: no step reads it.
    pub previous_poses: Vec<Pose>,
    pub velocities: Vec<Velocity>,
    pub properties: Vec<Properties>,
    pub loads: Vec<Load>,
    pub identities: Vec<Identity>,
    pub colliders: Vec<Collider>,
    /// Each collider's memberships and filter.
    pub groups: Vec<[u32; 2]>,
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
        physics::groups_meet::<Scalar>(self.groups[a as usize], self.groups[b as usize])
            && (self.joint_frames.is_empty() || !jointed())
    }

    pub fn resize_bodies(&mut self, slots: usize) {
        self.poses.resize(slots, Zeroable::zeroed());
        self.previous_poses.resize(slots, Zeroable::zeroed());
        self.velocities.resize(slots, Zeroable::zeroed());
        self.properties.resize(slots, Zeroable::zeroed());
        self.loads.resize(slots, Zeroable::zeroed());
        self.identities.resize(slots, Zeroable::zeroed());
    }

    pub fn reserve(&mut self, bodies: usize) -> Result<(), std::collections::TryReserveError> {
        let more = bodies.saturating_sub(self.poses.len());
        self.poses.try_reserve(more)?;
        self.previous_poses.try_reserve(more)?;
        self.velocities.try_reserve(more)?;
        self.properties.try_reserve(more)?;
        self.loads.try_reserve(more)?;
        self.identities.try_reserve(more)?;
        self.colliders.try_reserve(bodies.saturating_sub(self.colliders.len()))
    }
}

/// What the steps so far have learnt about pairs and contacts. Order means nothing.
#[derive(Clone, Default)]
pub struct Caches {
    /// By collider slot; colliders that no step has seen may be missing.
    pub bounds: Vec<Bounds>,
    /// The pairs that have no contact.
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

/// What a step needs to know of the steps before it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    pub steps: u64,
    pub last_substep: f32,
}

impl Clock {
    /// The constants of the next step, which this clock then counts as taken.
    pub fn advance(&mut self, request: &StepRequest) -> Step {
        let substep = request.dt / request.substeps as f32;
        let mut step = Step {
            gravity: request.gravity,
            dt: request.dt,
            substep,
            inverse_substep: 1.0 / substep,
            warm_start_scale: if self.steps == 0 { 1.0 } else { substep / self.last_substep },
            number: self.steps as u32,
            substeps: request.substeps,
            max_pairs: request.max_pairs,
            ..Zeroable::zeroed()
        };
        physics::tune_contacts::<Scalar>(&mut step);
        *self = Self { steps: self.steps + 1, last_substep: substep };
        step
    }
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
    pub reserved_bodies: u32,
    pub reserved_contacts: u32,
    pub particles: ParticleCensus,
}
