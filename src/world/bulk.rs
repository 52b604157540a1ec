//! Adding and changing many bodies in one call.

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::World;
use crate::common::limits;
use crate::rigid::CheckedBody;
use crate::state::BodyChange;
use crate::{Body, BodyId, BodyKind, Error, Result};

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
        match edit {
            BulkEdit::Positions(values) => self.change_each(bodies, values, |_, value| BodyChange::position(value)),
            BulkEdit::Rotations(values) => self.change_each(bodies, values, |_, value| BodyChange::rotation(value)),
            BulkEdit::LinearVelocities(values) => self.change_each(bodies, values, BodyChange::linear_velocity),
            BulkEdit::AngularVelocities(values) => self.change_each(bodies, values, BodyChange::angular_velocity),
            BulkEdit::Forces(values) => self.change_each(bodies, values, |_, value| BodyChange::force(value)),
            BulkEdit::Torques(values) => self.change_each(bodies, values, |_, value| BodyChange::torque(value)),
            BulkEdit::Impulses(values) => self.change_each(bodies, values, |_, value| BodyChange::impulse(value)),
            BulkEdit::AngularImpulses(values) => {
                self.change_each(bodies, values, |_, value| BodyChange::angular_impulse(value))
            }
            BulkEdit::Targets(values) => self
                .change_each(bodies, values, |kind, (position, rotation)| BodyChange::target(kind, position, rotation)),
        }
    }

    /// Each change is made twice, to check it and to apply it, which costs less than keeping it would.
    fn change_each<T: Copy>(
        &mut self,
        bodies: &[BodyId],
        values: &[T],
        change_of: impl Fn(BodyKind, T) -> Result<BodyChange>,
    ) -> Result<()> {
        let count = limits::count("the number of bodies to edit", bodies.len() as u64, 0..=limits::SLOTS)?;
        limits::count("the number of values for the bodies", values.len() as u64, count..=count)?;
        let mut edits = 0;
        for (index, (id, value)) in bodies.iter().zip(values).enumerate() {
            self.registry.check(*id).map_err(at(index))?;
            let kind = self.kind_of(id.slot);
            edits += usize::from(change_of(kind, *value).map_err(at(index))?.affects(kind));
        }
        self.engine.reserve_edits(edits);
        for (id, value) in bodies.iter().zip(values) {
            self.change_body(id.slot, change_of(self.kind_of(id.slot), *value)?);
        }
        Ok(())
    }
}
