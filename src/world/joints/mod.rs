//! Joints in a world. Each body's joints form a list through their records, which the broad phase walks.

mod handles;
mod settings;

use bytemuck::Zeroable;
pub use handles::{JointMut, JointRef};

use super::World;
use super::at_step::When;
use crate::common::limits;
use crate::physics::{self, JointFrames, JointSettings, Properties, Scene, table};
use crate::rigid::Joint;
use crate::simd::Scalar;
use crate::state::BodyChange;
use crate::{BodyId, BodyKind, Error, JointId, JointKind, Result};

/// A joint's angle and its travel, as its bodies stand.
fn measures(scene: &Scene, frames: &JointFrames, kind: JointKind) -> (f32, f32) {
    let [a, b] =
        [(frames.body_a, frames.anchor_a, frames.rotation_a), (frames.body_b, frames.anchor_b, frames.rotation_b)].map(
            |(body, offset, rotation)| {
                physics::world_collider_of::<Scalar>(
                    &physics::Collider { offset, rotation, ..Zeroable::zeroed() },
                    &scene.poses[body as usize],
                    &Zeroable::zeroed(),
                )
            },
        );
    let relative = physics::relative_pose(&b, &a);
    let travel =
        if kind == JointKind::Distance { physics::length3::<Scalar>(relative.position) } else { relative.position[0] };
    (physics::twist_of::<Scalar>(relative.rotation, 0.0), travel)
}

impl World {
    /// Adds a joint. Fails if a body is stale or given twice, or a setting is out of range or wrong for the joint's
    /// kind.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointId> {
        let [a, b] = joint.bodies;
        self.registry.check(a)?;
        self.registry.check(b)?;
        let frames = joint.frames(self.engine.scene())?;
        if a == b {
            return Err(Error::SameBody(a));
        }
        let length = (joint.kind == JointKind::Distance).then(|| measures(self.engine.scene(), &frames, joint.kind).1);
        let settings = joint.settings(physics::flush_to_zero::<Scalar>(length.unwrap_or(0.0), physics::TINY))?;
        limits::count("the number of joints", u64::from(self.joints.slots.live()) + 1, 0..=limits::SLOTS)?;

        let (slot, generation) = self.joints.slots.take();
        let [next_of_a, next_of_b] = [a.slot, b.slot].map(|body| self.set_first_joint(body, slot + 1));
        self.write_joint(slot, frames, JointSettings { next_of_a, next_of_b, generation, ..settings });
        for (body, next) in [(a.slot, next_of_a), (b.slot, next_of_b)] {
            self.joints.set_previous(self.engine.scene(), slot + 1, body, None);
            self.joints.set_previous(self.engine.scene(), next, body, Some(slot));
        }
        self.refresh_pairs_of(&joint);
        self.joints.descriptions.put(slot as usize, joint);
        Ok(JointId { slot, generation })
    }

    /// Removes a joint. Removing a body removes its joints too.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        self.joint(id)?;
        self.drop_joint(id.slot);
        Ok(())
    }

    /// A handle for reading a joint, or [`Error::StaleJoint`].
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>> {
        let live = self.joints.slots.occupant(id.slot) == Some(id.generation);
        if live { Ok(JointRef { world: self, id }) } else { Err(Error::StaleJoint(id)) }
    }

    /// A handle for changing a joint, or [`Error::StaleJoint`].
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>> {
        self.joint(id)?;
        Ok(JointMut { world: self, id, when: When::Now })
    }

    /// Every joint, in the order of their slots.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        self.joints
            .slots
            .occupants()
            .map(|(slot, generation)| JointRef { world: self, id: JointId { slot, generation } })
    }

    pub(super) fn drop_joints_of(&mut self, body: u32) {
        while let Some(slot) = self.engine.scene().body_properties[body as usize].first_joint.checked_sub(1) {
            self.drop_joint(slot);
        }
    }

    /// Wakes the bodies that are joined to one.
    pub(super) fn wake_partners_of(&mut self, body: u32) {
        let mut link = self.engine.scene().body_properties[body as usize].first_joint;
        while let Some(slot) = link.checked_sub(1) {
            self.wake_both(self.joints.descriptions[slot as usize].bodies);
            link = self.engine.scene().joint_after(slot, body);
        }
    }

    fn drop_joint(&mut self, slot: u32) {
        let joint = self.joints.descriptions[slot as usize].clone();
        for body in joint.bodies.map(|id| id.slot) {
            let scene = self.engine.scene();
            let after = scene.joint_after(slot, body);
            let before = self.joints.previous(scene, slot, body);
            self.joints.set_previous(scene, after, body, before);
            let Some(before) = before else {
                self.set_first_joint(body, after);
                continue;
            };
            let mut settings = scene.joint_settings[before as usize];
            if scene.joint_frames[before as usize].body_a == body {
                settings.next_of_a = after;
            } else {
                settings.next_of_b = after;
            }
            self.engine.write(table::JOINT_SETTINGS, before, settings, false);
        }
        self.write_joint(slot, Zeroable::zeroed(), Zeroable::zeroed());
        self.refresh_pairs_of(&joint);
        self.joints.slots.release(slot);
    }

    fn write_joint(&mut self, slot: u32, frames: JointFrames, settings: JointSettings) {
        self.engine.write(table::JOINT_FRAMES, slot, frames, false);
        self.engine.write(table::JOINT_SETTINGS, slot, settings, false);
        self.engine.write(table::JOINT_STATES, slot, physics::new_joint_state(), false);
    }

    fn wake_both(&mut self, bodies: [BodyId; 2]) {
        for id in bodies {
            if self.kind_of(id.slot) == BodyKind::Dynamic {
                self.engine.edit_body(id.slot, BodyChange::Wake, false);
            }
        }
    }

    /// Sets the head of a body's joint list, and returns the old head.
    fn set_first_joint(&mut self, body: u32, first_joint: u32) -> u32 {
        let old = self.engine.scene().body_properties[body as usize];
        self.engine.edit_body(body, BodyChange::Properties(Properties { first_joint, ..old }), false);
        old.first_joint
    }

    /// Wakes a joint's bodies and, unless they collide, has their pairs found anew. Refreshing one body that can
    /// move is enough.
    fn refresh_pairs_of(&mut self, joint: &Joint) {
        self.wake_both(joint.bodies);
        let of_kind = |kind| joint.bodies.iter().rfind(|id| !joint.collides && self.kind_of(id.slot) == kind);
        if let Some(body) = of_kind(BodyKind::Dynamic).or(of_kind(BodyKind::Kinematic)) {
            self.refresh(body.slot);
        }
    }
}
