//! Reading and changing one joint.

use std::fmt;

use glam::Vec3;

use super::{Joint, JointKind, measures};
use crate::physics::{JointSettings, JointState};
use crate::state::Change;
use crate::{BodyId, JointId, Result, World};

/// A joint. Its angle and travel follow from its bodies as they were last read.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    pub(super) world: &'a World,
    pub(super) id: JointId,
}

impl JointRef<'_> {
    fn state(&self) -> &JointState {
        &self.world.engine.view.joint_states[self.id.slot as usize]
    }

    fn measures(&self) -> (f32, f32) {
        let view = &self.world.engine.view;
        measures(view, &view.joint_frames[self.id.slot as usize], self.kind())
    }

    /// Its id.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// What it leaves free.
    pub fn kind(&self) -> JointKind {
        self.world.joints.descriptions[self.id.slot as usize].kind
    }

    /// Its a and its b.
    pub fn bodies(&self) -> (BodyId, BodyId) {
        self.world.joints.descriptions[self.id.slot as usize].bodies.into()
    }

    /// How far b has turned against a about the axis, from -π to π.
    pub fn angle(&self) -> f32 {
        self.measures().0
    }

    /// How far b's anchor lies from a's along the axis; for a distance joint, its length.
    pub fn travel(&self) -> f32 {
        self.measures().1
    }

    /// The force on b at the end of the last step, in world space, motor and spring included.
    pub fn force(&self) -> Vec3 {
        self.state().force.into()
    }

    /// The same for the torque about b's anchor.
    pub fn torque(&self) -> Vec3 {
        self.state().torque.into()
    }

    /// Whether it has broken. It then does nothing, and keeps its id until it is removed.
    pub fn is_broken(&self) -> bool {
        self.state().broken != 0
    }
}

impl fmt::Debug for JointRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("JointRef").field("id", &self.id).field("kind", &self.kind()).finish_non_exhaustive()
    }
}

/// Changes a joint's settings, as [`Joint`]'s builders of the same names do.
#[derive(Debug)]
pub struct JointMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) slot: u32,
}

impl JointMut<'_> {
    fn change(&mut self, change: impl FnOnce(Joint) -> Joint) -> Result<()> {
        let (description, old) = (
            &mut self.world.joints.descriptions[self.slot as usize],
            self.world.engine.view.joint_settings[self.slot as usize],
        );
        let changed = change(description.clone());
        let settings = JointSettings {
            next_of_a: old.next_of_a,
            next_of_b: old.next_of_b,
            generation: old.generation,
            ..changed.settings(old.rest)?
        };
        let (bodies, is_same) = (changed.bodies, bytemuck::bytes_of(&settings) == bytemuck::bytes_of(&old));
        *description = changed;
        if is_same {
            return Ok(());
        }
        self.world.wake_both(bodies);
        self.world.engine.edit(Change::JointSettings(settings).encode(self.slot), false);
        Ok(())
    }

    /// See [`Joint::limits`].
    pub fn set_limits(&mut self, min: f32, max: f32) -> Result<()> {
        self.change(|joint| joint.limits(min, max))
    }

    /// See [`Joint::cone_limit`].
    pub fn set_cone_limit(&mut self, max_angle: f32) -> Result<()> {
        self.change(|joint| joint.cone_limit(max_angle))
    }

    /// See [`Joint::twist_limits`].
    pub fn set_twist_limits(&mut self, min: f32, max: f32) -> Result<()> {
        self.change(|joint| joint.twist_limits(min, max))
    }

    /// Takes away its limits of every sort.
    pub fn clear_limits(&mut self) -> Result<()> {
        self.change(|mut joint| {
            (joint.limits, joint.twist_limits, joint.cone) = (None, None, None);
            joint
        })
    }

    /// See [`Joint::motor`]. An effort of zero lets it run free.
    pub fn set_motor(&mut self, speed: f32, max_effort: f32) -> Result<()> {
        self.change(|joint| joint.motor(speed, max_effort))
    }

    /// See [`Joint::spring`]. Zero hertz is no spring.
    pub fn set_spring(&mut self, hertz: f32, damping_ratio: f32) -> Result<()> {
        self.change(|joint| joint.spring(hertz, damping_ratio))
    }

    /// See [`Joint::rest`].
    pub fn set_rest(&mut self, measure: f32) -> Result<()> {
        self.change(|joint| joint.rest(measure))
    }

    /// See [`Joint::break_force`].
    pub fn set_break_force(&mut self, force: f32) -> Result<()> {
        self.change(|joint| joint.break_force(force))
    }

    /// See [`Joint::break_torque`].
    pub fn set_break_torque(&mut self, torque: f32) -> Result<()> {
        self.change(|joint| joint.break_torque(torque))
    }
}
