//! Adding and changing many bodies in one call.

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::World;
use super::at_step::When;
use crate::common::limits;
use crate::rigid::{BodySetting, CheckedBody, Edit};
use crate::{Body, BodyId, Error, Result};

/// Fewer bodies than this are checked on one thread.
const BODIES_PER_TASK: usize = 256;

/// A change for [`World::edit_bodies`], with a value for each body. Each does what the call on
/// [`BodyMut`](crate::BodyMut) that it names does.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum BulkEdit<'a> {
    /// [`set_position`](crate::BodyMut::set_position), in metres.
    Positions(&'a [Vec3]),
    /// [`set_rotation`](crate::BodyMut::set_rotation).
    Rotations(&'a [Quat]),
    /// [`set_linear_velocity`](crate::BodyMut::set_linear_velocity), in m/s.
    LinearVelocities(&'a [Vec3]),
    /// [`set_angular_velocity`](crate::BodyMut::set_angular_velocity), in rad/s.
    AngularVelocities(&'a [Vec3]),
    /// [`apply_force`](crate::BodyMut::apply_force), in newtons.
    Forces(&'a [Vec3]),
    /// [`apply_torque`](crate::BodyMut::apply_torque), in newton metres.
    Torques(&'a [Vec3]),
    /// [`apply_impulse`](crate::BodyMut::apply_impulse), in newton seconds.
    Impulses(&'a [Vec3]),
    /// [`apply_angular_impulse`](crate::BodyMut::apply_angular_impulse), in newton metre seconds.
    AngularImpulses(&'a [Vec3]),
    /// [`move_to`](crate::BodyMut::move_to), with a position and a rotation.
    Targets(&'a [(Vec3, Quat)]),
}

fn at(index: usize) -> impl FnOnce(Error) -> Error {
    move |cause| Error::InBulk { index, cause: Box::new(cause) }
}

impl World {
    /// Adds all of these bodies, as [`add_body`](Self::add_body) would in their order, or else none. They are checked
    /// and weighed in parallel. The first that is refused is named by [`Error::InBulk`].
    ///
    /// ```
    /// use vulkan_physics::{Body, BulkEdit, Collider, World, WorldConfig, glam::Vec3};
    ///
    /// let mut world = World::cpu(WorldConfig::default())?;
    /// let ball = |x| Body::dynamic().position(Vec3::X * x as f32).collider(Collider::sphere(0.4));
    /// let balls = world.add_bodies(&Vec::from_iter((0..1000).map(ball)))?;
    /// world.edit_bodies(&balls, BulkEdit::LinearVelocities(&[Vec3::Y; 1000]))?;
    /// assert_eq!(world.body(balls[999])?.linear_velocity(), Vec3::Y);
    /// # Ok::<(), vulkan_physics::Error>(())
    /// ```
    pub fn add_bodies(&mut self, bodies: &[Body]) -> Result<Vec<BodyId>> {
        self.allow_bodies(bodies.len())?;
        let checked: Vec<Result<CheckedBody>> =
            bodies.par_iter().with_min_len(BODIES_PER_TASK).map(Body::checked).collect();
        for (index, body) in checked.iter().enumerate() {
            body.as_ref().map_err(|error| at(index)(error.clone()))?;
        }
        self.allow_colliders(checked.iter().flatten().flat_map(|body| &body.colliders))?;
        self.engine.reserve_edits(CheckedBody::LEAST_CHANGES * bodies.len());
        Ok(checked.into_iter().flatten().map(|body| self.insert_body(body)).collect())
    }

    /// Makes one kind of change to all of these bodies, in their order, or else to none. A body may come more than
    /// once. There must be as many values as bodies, and the first that is refused is named by [`Error::InBulk`].
    pub fn edit_bodies(&mut self, bodies: &[BodyId], edit: BulkEdit) -> Result<()> {
        self.submit_bulk(When::Now, bodies, edit)
    }

    pub(super) fn submit_bulk(&mut self, when: When, bodies: &[BodyId], edit: BulkEdit) -> Result<()> {
        match edit {
            BulkEdit::Positions(values) => self.submit_each(when, bodies, values, BodySetting::Position),
            BulkEdit::Rotations(values) => self.submit_each(when, bodies, values, BodySetting::Rotation),
            BulkEdit::LinearVelocities(values) => self.submit_each(when, bodies, values, BodySetting::LinearVelocity),
            BulkEdit::AngularVelocities(values) => self.submit_each(when, bodies, values, BodySetting::AngularVelocity),
            BulkEdit::Forces(values) => self.submit_each(when, bodies, values, BodySetting::Force),
            BulkEdit::Torques(values) => self.submit_each(when, bodies, values, BodySetting::Torque),
            BulkEdit::Impulses(values) => self.submit_each(when, bodies, values, BodySetting::Impulse),
            BulkEdit::AngularImpulses(values) => self.submit_each(when, bodies, values, BodySetting::AngularImpulse),
            BulkEdit::Targets(values) => self
                .submit_each(when, bodies, values, |(position, rotation)| BodySetting::Target(position, rotation, 0.0)),
        }
    }

    fn submit_each<T: Copy>(
        &mut self,
        when: When,
        bodies: &[BodyId],
        values: &[T],
        setting_of: impl Fn(T) -> BodySetting,
    ) -> Result<()> {
        let count = limits::count("the number of bodies to edit", bodies.len() as u64, 0..=limits::SLOTS)?;
        limits::count("the number of values for the bodies", values.len() as u64, count..=count)?;
        self.submit_all(when, bodies.iter().zip(values).map(|(id, value)| Edit::Body(*id, setting_of(*value))))
    }

    /// Each edit is made twice, to check it and to apply it, which costs less than keeping it would.
    pub(super) fn submit_all(
        &mut self,
        when: When,
        mut edits: impl ExactSizeIterator<Item = Edit> + Clone,
    ) -> Result<()> {
        edits.clone().enumerate().try_for_each(|(index, edit)| self.check_for(when, edit).map_err(at(index)))?;
        match when {
            When::Now => self.engine.reserve_edits(edits.len()),
            When::AtStep(_) => self.timetable.allow(edits.len())?,
        }
        edits.try_for_each(|edit| self.submit(when, edit))
    }
}
