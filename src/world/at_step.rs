//! Making an edit now, or just before a later step.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{BodyMut, BulkEdit, CharacterMut, ColliderMut, JointMut, VehicleMut, World};
use crate::engine::FrameNumber;
use crate::rigid::{BodySetting, ColliderSetting, Edit, Subject};
use crate::{BodyId, CharacterId, ColliderId, Error, JointId, Result, VehicleId};

/// When a handle's edits apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    Now,
    /// Once this many steps have been asked for, with the next.
    AtStep(u64),
}

/// What becomes of an edit that passes its checks.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Check,
    Apply,
}

/// Makes edits that wait for one step; see [`World::at_step`].
///
/// Each is checked now, and shows in the world once its step has been asked for. One that no longer makes sense by
/// then, as when its body has been removed, does nothing.
#[derive(Debug)]
pub struct AtStep<'a> {
    world: &'a mut World,
    when: When,
}

impl<'a> AtStep<'a> {
    /// A handle for changing a body at that step, or [`Error::StaleBody`].
    pub fn body_mut(self, id: BodyId) -> Result<BodyMut<'a>> {
        Ok(BodyMut { when: self.when, ..self.world.body_mut(id)? })
    }

    /// A handle for changing a collider at that step, or [`Error::StaleCollider`].
    pub fn collider_mut(self, id: ColliderId) -> Result<ColliderMut<'a>> {
        Ok(ColliderMut { when: self.when, ..self.world.collider_mut(id)? })
    }

    /// A handle for changing a joint at that step, or [`Error::StaleJoint`].
    pub fn joint_mut(self, id: JointId) -> Result<JointMut<'a>> {
        Ok(JointMut { when: self.when, ..self.world.joint_mut(id)? })
    }

    /// A handle for steering a character at that step, or [`Error::StaleCharacter`].
    pub fn character_mut(self, id: CharacterId) -> Result<CharacterMut<'a>> {
        Ok(CharacterMut { when: self.when, ..self.world.character_mut(id)? })
    }

    /// A handle for driving a vehicle at that step, or [`Error::StaleVehicle`].
    pub fn vehicle_mut(self, id: VehicleId) -> Result<VehicleMut<'a>> {
        Ok(VehicleMut { when: self.when, ..self.world.vehicle_mut(id)? })
    }

    /// Does what [`World::edit_bodies`] does, at that step.
    pub fn edit_bodies(self, bodies: &[BodyId], edit: BulkEdit) -> Result<()> {
        self.world.submit_bulk(self.when, bodies, edit)
    }

    /// Does what [`World::set_drive_targets`] does, at that step.
    pub fn set_drive_targets(self, joints: &[JointId], targets: &[Quat]) -> Result<()> {
        self.world.submit_drive_targets(self.when, joints, targets)
    }

    /// Does what [`World::apply_radial_impulse`] does, at that step.
    pub fn apply_radial_impulse(self, center: Vec3, radius: f32, impulse: f32) -> Result<()> {
        self.world.submit(self.when, Edit::RadialImpulse(center, radius, impulse))
    }

    /// Sets the gravity, in m/s², from that step on.
    pub fn set_gravity(self, gravity: Vec3) -> Result<()> {
        self.world.submit(self.when, Edit::Gravity(gravity))
    }

    /// Removes a body at that step, with its character or its vehicle.
    pub fn remove_body(self, id: BodyId) -> Result<()> {
        self.world.submit(self.when, Edit::RemoveBody(id))
    }

    /// Removes a collider at that step.
    pub fn remove_collider(self, id: ColliderId) -> Result<()> {
        self.world.submit(self.when, Edit::RemoveCollider(id))
    }

    /// Takes a vehicle's wheels off at that step.
    pub fn remove_vehicle(self, id: VehicleId) -> Result<()> {
        self.world.submit(self.when, Edit::RemoveVehicle(id))
    }

    /// Removes a joint at that step.
    pub fn remove_joint(self, id: JointId) -> Result<()> {
        self.world.submit(self.when, Edit::RemoveJoint(id))
    }
}

impl World {
    /// The number of the next step to be asked for. Steps count from zero, so it is also how many have been taken or
    /// recorded.
    pub fn next_step(&self) -> u64 {
        self.engine.journal().steps_asked()
    }

    /// For edits that apply just before a step, even in the middle of a frame or of
    /// [`step_many`](Self::step_many). Steps count from zero: the world has taken `step` of them by then, and this
    /// one's events have `step + 1`. One before [`next_step`](Self::next_step) is [`Error::StepRecorded`].
    ///
    /// ```
    /// use vulkan_physics::{Body, World, WorldConfig, glam::Vec3};
    ///
    /// let mut world = World::cpu(WorldConfig::default().gravity(Vec3::ZERO))?;
    /// let puck = world.add_body(Body::dynamic())?;
    /// world.at_step(30)?.body_mut(puck)?.set_linear_velocity(Vec3::X)?;
    /// world.step_many(0.01, 50)?;
    /// assert!((world.body(puck)?.position().x - 0.2).abs() < 1e-5);
    /// # Ok::<(), vulkan_physics::Error>(())
    /// ```
    pub fn at_step(&mut self, step: u64) -> Result<AtStep<'_>> {
        let next = self.next_step();
        if step < next {
            return Err(Error::StepRecorded { step, next });
        }
        Ok(AtStep { world: self, when: When::AtStep(step) })
    }

    #[inline(always)]
    pub(super) fn submit(&mut self, when: When, edit: Edit) -> Result<()> {
        match when {
            When::Now => self.edit(edit, Mode::Apply),
            When::AtStep(step) => self.schedule(step, edit),
        }
    }

    fn schedule(&mut self, step: u64, edit: Edit) -> Result<()> {
        self.timetable.allow(1)?;
        self.check_for(When::AtStep(step), edit)?;
        Arc::make_mut(&mut self.timetable).push(step, edit);
        Ok(())
    }

    #[inline]
    pub(super) fn check_for(&mut self, when: When, edit: Edit) -> Result<()> {
        match (self.edit(edit, Mode::Check), when) {
            (Err(error), When::AtStep(step)) if self.may_pass_by(step, edit, &error) => Ok(()),
            (result, _) => result,
        }
    }

    /// Whether an edit is refused only for its body's kind, mass or shapes, which an earlier edit may change.
    #[cold]
    fn may_pass_by(&self, step: u64, edit: Edit, error: &Error) -> bool {
        let has_no_wrong_values = matches!(
            edit,
            Edit::Body(_, BodySetting::Kind(_) | BodySetting::ResetMass)
                | Edit::Collider(_, ColliderSetting::Sensor(_))
                | Edit::RemoveCollider(_)
        );
        let body = match edit {
            _ if matches!(error, Error::OnCharacter { .. }) => return false,
            _ if !has_no_wrong_values && !matches!(error, Error::WrongKind { .. }) => return false,
            Edit::Body(id, _) => self.body(id),
            Edit::Collider(id, _) | Edit::RemoveCollider(id) => {
                self.collider(id).and_then(|each| self.body(each.body()))
            }
            _ => return false,
        };
        body.is_ok_and(|body| {
            let mut subjects = [Subject::Body(body.id())].into_iter().chain(body.colliders().map(Subject::Collider));
            subjects.any(|subject| self.timetable.remakes(subject, step))
        })
    }

    #[inline(always)]
    fn edit(&mut self, edit: Edit, mode: Mode) -> Result<()> {
        match edit {
            Edit::Body(id, setting) => {
                self.registry.check(id)?;
                self.set_on_body(id.slot, setting, mode)
            }
            Edit::Collider(id, setting) => {
                self.collider(id)?;
                self.set_on_collider(id.slot, setting, mode)
            }
            Edit::Joint(id, setting) => {
                self.joint(id)?;
                self.set_on_joint(id.slot, setting, mode)
            }
            Edit::Character(id, setting) => self.set_on_character(id, setting, mode),
            Edit::Vehicle(id, setting) => self.set_on_vehicle(id, setting, mode),
            Edit::RemoveVehicle(id) if mode == Mode::Check => self.vehicle(id).map(drop),
            Edit::RemoveVehicle(id) => self.remove_vehicle(id),
            Edit::RemoveBody(id) if mode == Mode::Check => self.registry.check(id),
            Edit::RemoveBody(id) => self.remove_body(id),
            Edit::RemoveCollider(id) => {
                self.collider(id)?;
                self.take_collider_off(id.slot, mode)
            }
            Edit::RemoveJoint(id) if mode == Mode::Check => self.joint(id).map(drop),
            Edit::RemoveJoint(id) => self.remove_joint(id),
            Edit::Gravity(gravity) if mode == Mode::Check => self.config.clone().gravity(gravity).checked().map(drop),
            Edit::Gravity(gravity) => self.set_gravity(gravity),
            Edit::RadialImpulse(center, radius, impulse) => self.blast(center, radius, impulse, mode),
        }
    }

    /// Makes the edits that are due before the next step.
    fn make_due_edits(&mut self) {
        while let Some(step) = self.timetable.step_from(0).filter(|step| *step <= self.next_step()) {
            for edit in Arc::make_mut(&mut self.timetable).take(step) {
                if let Err(error) = self.edit(edit, Mode::Apply) {
                    log::debug!("an edit for step {} does nothing: {error}", self.next_step());
                }
            }
        }
    }

    /// How many of the next `count` steps come before an edit for a later one than the first.
    pub(super) fn steps_before_edits(&self, count: u32) -> u32 {
        let next = self.next_step();
        self.timetable.step_from(next + 1).map_or(count, |step| (step - next).min(count.into()) as u32)
    }

    /// Puts steps into the journal, each after the edits that waited for it.
    pub(super) fn ask_for_steps(&mut self, dt: f32, forces: Option<FrameNumber>, count: u32) {
        let end = self.next_step() + u64::from(count);
        while self.next_step() < end {
            self.make_due_edits();
            self.engine.send_kind_edits();
            let request = self.config.step_request(dt, self.registry.colliders.live());
            self.engine.push_steps(request, forces, self.steps_before_edits((end - self.next_step()) as u32));
        }
    }
}
