//! Joints in a world. Each body's joints form a list through their records, which the broad phase walks.

mod handles;
mod settings;

use bytemuck::Zeroable;
use glam::{Quat, Vec3};
pub use handles::{JointMut, JointRef};

use super::World;
use super::at_step::When;
use crate::common::limits;
use crate::physics::{self, JointFrames, JointSettings, Properties, Scene, table};
use crate::rigid::{Edit, Fittings, Joint, JointSetting};
use crate::simd::Scalar;
use crate::state::BodyChange;
use crate::{BodyId, BodyKind, Error, JointId, JointKind, Result};

/// A joint's two frames in world space.
fn world_frames(scene: &Scene, frames: &JointFrames) -> [physics::WorldCollider; 2] {
    [(frames.body_a, frames.anchor_a, frames.rotation_a), (frames.body_b, frames.anchor_b, frames.rotation_b)].map(
        |(body, offset, rotation)| {
            physics::world_collider_of::<Scalar>(
                &physics::Collider { offset, rotation, ..Zeroable::zeroed() },
                &scene.poses[body as usize],
                &Zeroable::zeroed(),
            )
        },
    )
}

/// The length of a pulley's rope, as its bodies stand.
fn rope_length(scene: &Scene, frames: &JointFrames, fittings: &Fittings) -> Result<f32> {
    let physics::JointCoupling { pulley_a, ratio, pulley_b, .. } = fittings.fitting.coupling;
    let [a, b] = world_frames(scene, frames).map(|frame| Vec3::from(frame.position));
    let [to_a, to_b] =
        [a - Vec3::from(pulley_a), b - Vec3::from(pulley_b)].map(|rope| physics::length3::<Scalar>(rope.into()));
    limits::within("the length of the pulley's rope", to_a + ratio * to_b, 0.0..=4.0 * physics::MAX_COORDINATE)
}

/// A joint's angle and its travel, as its bodies stand.
fn measures(scene: &Scene, frames: &JointFrames, kind: JointKind) -> (f32, f32) {
    let [a, b] = world_frames(scene, frames);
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
        let fittings = joint.fittings()?;
        let length = match joint.kind {
            JointKind::Distance => Some(measures(self.engine.scene(), &frames, joint.kind).1),
            JointKind::Pulley => Some(rope_length(self.engine.scene(), &frames, &fittings)?),
            _ => None,
        };
        let settings = joint.settings(physics::flush_to_zero::<Scalar>(length.unwrap_or(0.0), physics::TINY))?;
        limits::count("the number of joints", u64::from(self.joints.slots.live()) + 1, 0..=limits::SLOTS)?;

        let (slot, generation) = self.joints.slots.take();
        let [next_of_a, next_of_b] = [a.slot, b.slot].map(|body| self.set_first_joint(body, slot + 1));
        self.write_joint(slot, frames, JointSettings { next_of_a, next_of_b, generation, ..settings });
        self.write_fittings(slot, &fittings);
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

    /// Does what [`JointMut::set_drive_target`] does for all of these joints, such as a ragdoll's, or else for none. There
    /// must be as many targets as joints, and the first that is refused is named by [`Error::InBulk`].
    pub fn set_drive_targets(&mut self, joints: &[JointId], targets: &[Quat]) -> Result<()> {
        self.submit_drive_targets(When::Now, joints, targets)
    }

    pub(super) fn submit_drive_targets(&mut self, when: When, joints: &[JointId], targets: &[Quat]) -> Result<()> {
        let count = limits::count("the number of joints to edit", joints.len() as u64, 0..=limits::SLOTS)?;
        limits::count("the number of targets for the joints", targets.len() as u64, count..=count)?;
        self.submit_all(
            when,
            joints.iter().zip(targets).map(|(id, target)| Edit::Joint(*id, JointSetting::DriveTarget(*target))),
        )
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
        self.write_fittings(slot, &Zeroable::zeroed());
        self.refresh_pairs_of(&joint);
        self.joints.slots.release(slot);
    }

    fn write_joint(&mut self, slot: u32, frames: JointFrames, settings: JointSettings) {
        self.engine.write(table::JOINT_FRAMES, slot, frames, false);
        self.engine.write(table::JOINT_SETTINGS, slot, settings, false);
        self.engine.write(table::JOINT_STATES, slot, physics::new_joint_state(), false);
        if (slot as usize) < self.engine.scene().fitting_states.len() {
            self.engine.write(table::FITTING_STATES, slot, Zeroable::zeroed(), false);
        }
    }

    /// Returns whether they differ from those that were there. The tables grow only for a joint whose settings, which
    /// must have been written, say that it has any.
    fn write_fittings(&mut self, slot: u32, Fittings { fitting, axes }: &Fittings) -> bool {
        let scene = self.engine.scene();
        let is_fitted = scene.joint_settings[slot as usize].flags().contains(physics::JointFlags::FITTED);
        (is_fitted || (slot as usize) < scene.joint_fittings.len())
            && self.engine.write_if_changed(table::JOINT_FITTINGS, slot, *fitting)
                | self.engine.write_if_changed(table::JOINT_AXES, slot, *axes)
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
