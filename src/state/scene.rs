//! Reading and resetting the rigid bodies' tables on the host.

use super::frozen::SORTS;
use crate::physics::{
    self, BodyType, ContactCache, ControllerType, DirtySet, JointType, Lengths, Per, Scene, ShapeType, Status,
    WorldCollider,
};
use crate::simd::Scalar;
use crate::{BodyId, ColliderId};

impl Scene {
    /// The link from one of a body's joints to its next: a slot plus one, or zero.
    pub fn joint_after(&self, slot: u32, body: u32) -> u32 {
        physics::next_joint::<Scalar>(&self.joint_frames[slot as usize], &self.joint_settings[slot as usize], body)
    }

    /// The slot of a character, or those of a vehicle's wheels.
    pub fn controller_list(&self, first: u32) -> impl Iterator<Item = u32> + use<'_> {
        std::iter::successors(Some(first), |slot| self.controllers[*slot as usize].next.checked_sub(1))
    }

    /// Whether a controller's body is dynamic and awake.
    pub fn is_driven(&self, slot: u32) -> bool {
        let controller = &self.controllers[slot as usize];
        physics::is_driven(controller, &self.poses[controller.body as usize])
    }

    pub fn body_id(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.identities[slot as usize].generation }
    }

    pub fn collider_id(&self, slot: u32) -> ColliderId {
        ColliderId { slot, generation: self.colliders[slot as usize].generation }
    }

    /// Whether the last step was taken in stretches, so that `long_step_poses` means something.
    pub fn took_long_step(&self) -> bool {
        self.previous_poses.iter().any(|pose| pose.status().contains(Status::MID_STEP))
    }

    pub fn has_joints(&self) -> bool {
        !self.joint_frames.is_empty()
    }

    #[inline]
    pub fn is_dynamic(&self, body: u32) -> bool {
        self.poses[body as usize].body_type() == BodyType::Dynamic
    }

    /// A collider as its body stands now.
    pub fn world_collider(&self, slot: u32) -> WorldCollider {
        let Self { body_properties, colliders, poses, .. } = self;
        physics::collider_now(&physics::ColliderNowTables { body_properties, colliders, poses }, slot)
    }

    /// A hit on a collider, in the layout of the public header. `triangle` is the user's number.
    pub fn published_hit(&self, hit: &physics::PartHit, slot: u32, triangle: Option<u32>) -> physics::PhysicsRayHit {
        let Self { colliders, identities, poses, .. } = self;
        let tables = physics::PublishedHitTables { colliders, identities, poses };
        physics::published_hit(&tables, hit, slot, triangle.unwrap_or(physics::NONE))
    }

    /// The colour with which a joint enters the next step.
    pub fn joint_entry_colour(&self, slot: usize) -> u32 {
        let frames = &self.joint_frames[slot];
        let [a, b] = [frames.body_a, frames.body_b].map(|body| &self.poses[body as usize]);
        physics::entry_colour::<Scalar>(&self.joint_settings[slot], &self.joint_states[slot], a, b)
    }

    /// By slot, whether the records of a body, a collider, a joint or a controller bear on a later step. Those of one that was
    /// removed do until the next step, which ends its pairs and wakes its island.
    pub fn slots_in_use(&self, per: Per, contacts: &ContactCache) -> Vec<bool> {
        let proxies = contacts.fat_aabbs.iter().enumerate().filter(|(_, aabb)| !aabb.kind().is_empty());
        match per {
            Per::Body => {
                let mut used: Vec<bool> = self.poses.iter().map(|pose| pose.body_type() != BodyType::None).collect();
                let sleepers = self.islands.iter().enumerate().filter(|(_, island)| **island != 0);
                sleepers.for_each(|(slot, _)| used[slot] = true);
                proxies.for_each(|(_, aabb)| used[aabb.body as usize] = true);
                used
            }
            Per::Collider => {
                let mut used: Vec<bool> =
                    self.colliders.iter().map(|each| each.shape_type() != ShapeType::None).collect();
                proxies.for_each(|(slot, _)| used[slot] = true);
                used
            }
            Per::Fitting => {
                let own = self.joint_settings.iter().take(self.joint_fittings.len());
                own.map(|settings| settings.flags().contains(physics::JointFlags::FITTED)).collect()
            }
            Per::Controller => self.controllers.iter().map(|each| each.kind() != ControllerType::None).collect(),
            _ => self.joint_settings.iter().map(|settings| settings.kind() != JointType::None).collect(),
        }
    }

    /// `lengths`, raised to hold every slot that is in use.
    pub fn lengths_in_use(&self, contacts: &ContactCache, mut lengths: Lengths) -> Lengths {
        for per in SORTS {
            let last = self.slots_in_use(per, contacts).iter().rposition(|used| *used);
            lengths.raise(per, last.map_or(0, |slot| slot as u32 + 1));
        }
        lengths
    }

    pub fn mark_all_dirty(&mut self) {
        self.dirty_bodies = DirtySet::all(self.poses.len());
        self.dirty_colliders = DirtySet::all(self.colliders.len());
        self.dirty_joints = DirtySet::all(self.joint_frames.len());
        self.dirty_controllers = DirtySet::all(self.controllers.len());
    }

    /// Readies the scene for a step that has no caches: every body wakes, and finds its pairs anew.
    pub fn forget_steps(&mut self) {
        for pose in self.poses.iter_mut().filter(|pose| pose.body_type() != BodyType::None) {
            pose.status = physics::disturbed::<Scalar>(pose.status);
            pose.mark(Status::FRESH);
        }
        self.previous_poses.clone_from(&self.poses);
        self.islands.fill(0);
        self.joint_states.iter_mut().for_each(|state| *state = physics::idle_joint(state));
    }
}
