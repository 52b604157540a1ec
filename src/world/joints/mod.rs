//! Joints in a world. Each body's joints form a list through their records, which the broad phase walks.

mod description;
mod handles;

use bytemuck::Zeroable;

pub use description::{Joint, JointKind};
pub use handles::{JointMut, JointRef};

use super::ids::Slots;
use super::registry::put;
use super::{BodyKind, JointId, World, limits};
use crate::physics::{self, JointFrames, JointSettings, Properties};
use crate::simd::Scalar;
use crate::state::{Change, Scene};
use crate::{Error, Result};

#[derive(Clone, Default)]
pub struct Joints {
    pub slots: Slots,
    pub descriptions: Vec<Joint>,
}

/// A joint's angle and its travel, as its bodies stand.
fn measures(scene: &Scene, frames: &JointFrames, kind: JointKind) -> (f32, f32) {
    let [a, b] =
        [(frames.body_a, frames.anchor_a, frames.rotation_a), (frames.body_b, frames.anchor_b, frames.rotation_b)].map(
            |(body, offset, rotation)| {
                physics::place::<Scalar>(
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
    /// Checks a joint and adds it.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointId> {
        let [a, b] = joint.bodies;
        let frames = joint.frames([self.body(a)?, self.body(b)?])?;
        if a == b {
            return Err(Error::SameBody(a));
        }
        let length = (joint.kind == JointKind::Distance).then(|| measures(&self.engine.view, &frames, joint.kind).1);
        let settings = joint.settings(physics::snapped::<Scalar>(length.unwrap_or(0.0), physics::TINY))?;
        limits::count("the number of joints", u64::from(self.joints.slots.live()) + 1, 0..=limits::SLOTS)?;

        let (slot, generation) = self.joints.slots.take();
        let [next_of_a, next_of_b] = [a.slot, b.slot].map(|body| self.set_first_joint(body, slot + 1));
        self.write_joint(slot, frames, JointSettings { next_of_a, next_of_b, generation, ..settings });
        self.refresh_pairs_of(&joint);
        put(&mut self.joints.descriptions, slot, joint);
        Ok(JointId { slot, generation })
    }

    /// Removes a joint. Removing a body removes its joints too.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        self.joint(id)?;
        self.drop_joint(id.slot);
        Ok(())
    }

    /// Reads a joint.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>> {
        let live = self.joints.slots.occupant(id.slot) == Some(id.generation);
        if live { Ok(JointRef { world: self, id }) } else { Err(Error::StaleJoint(id)) }
    }

    /// Changes a joint.
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>> {
        self.joint(id)?;
        Ok(JointMut { world: self, slot: id.slot })
    }

    /// Every joint, in the order of their slots.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        let slots = &self.joints.slots;
        (0..slots.total())
            .filter_map(|slot| Some(JointRef { world: self, id: JointId { slot, generation: slots.occupant(slot)? } }))
    }

    pub(super) fn drop_joints_of(&mut self, body: u32) {
        while let Some(slot) = self.engine.view.properties[body as usize].first_joint.checked_sub(1) {
            self.drop_joint(slot);
        }
    }

    fn drop_joint(&mut self, slot: u32) {
        let joint = self.joints.descriptions[slot as usize].clone();
        for body in joint.bodies.map(|id| id.slot) {
            let view = &self.engine.view;
            let after = view.joint_after(slot, body);
            let Some(before) = view.joints_of(body).take_while(|each| *each != slot).last() else {
                self.set_first_joint(body, after);
                continue;
            };
            let mut settings = view.joint_settings[before as usize];
            *if view.joint_frames[before as usize].body_a == body {
                &mut settings.next_of_a
            } else {
                &mut settings.next_of_b
            } = after;
            self.engine.edit(Change::JointSettings(settings).encode(before), false);
        }
        self.write_joint(slot, Zeroable::zeroed(), Zeroable::zeroed());
        self.refresh_pairs_of(&joint);
        self.joints.slots.release(slot);
    }

    fn write_joint(&mut self, slot: u32, frames: JointFrames, settings: JointSettings) {
        for change in [Change::JointFrames(frames), Change::JointSettings(settings), Change::NewJointState] {
            self.engine.edit(change.encode(slot), false);
        }
    }

    fn wake_both(&mut self, bodies: [super::BodyId; 2]) {
        for id in bodies {
            if self.kind_of(id.slot) == BodyKind::Dynamic {
                self.engine.edit(Change::Wake.encode(id.slot), false);
            }
        }
    }

    /// Returns the link that it replaces.
    fn set_first_joint(&mut self, body: u32, first_joint: u32) -> u32 {
        let old = self.engine.view.properties[body as usize];
        self.engine.edit(Change::Describe(Properties { first_joint, ..old }).encode(body), false);
        old.first_joint
    }

    /// Two bodies' pairs are all found anew with those of either, and need one that can move.
    fn refresh_pairs_of(&mut self, joint: &Joint) {
        self.wake_both(joint.bodies);
        let of_kind = |kind| joint.bodies.iter().rfind(|id| !joint.collides && self.kind_of(id.slot) == kind);
        if let Some(body) = of_kind(BodyKind::Dynamic).or(of_kind(BodyKind::Kinematic)) {
            self.refresh(body.slot);
        }
    }
}
