//! A joint's six axes, and the engine's joint that leaves just those free.

use vulkan_physics::glam::{DQuat, Vec3};
use vulkan_physics::{Axes, BodyId, Joint, Spring};

use super::frame::Pose;

/// Three of translation, and then three of rotation.
const AXES: [Axes; 6] = [
    Axes::TRANSLATION_X,
    Axes::TRANSLATION_Y,
    Axes::TRANSLATION_Z,
    Axes::ROTATION_X,
    Axes::ROTATION_Y,
    Axes::ROTATION_Z,
];
pub const FIRST_ROTATION: usize = 3;

#[derive(Clone, Copy)]
pub struct Range {
    /// Which of `AXES` it bounds together.
    pub axes: [bool; 6],
    pub min: f32,
    pub max: f32,
    pub spring: Option<Spring>,
}

impl Range {
    pub fn is_of_one_axis(&self) -> bool {
        self.axes.iter().filter(|is_in| **is_in).count() == 1
    }
}

#[derive(Clone, Copy)]
pub struct AxisDrive {
    pub position: f32,
    pub speed: f32,
    pub spring: Spring,
    pub max_effort: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Freedom {
    pub is_locked: bool,
    /// That of several axes is kept by the first of them.
    pub range: Option<Range>,
    pub drive: Option<AxisDrive>,
}

impl Freedom {
    /// Makes it measure the other way.
    pub fn reverse(&mut self) {
        if let Some(range) = self.range.as_mut().filter(|range| range.is_of_one_axis()) {
            (range.min, range.max) = (-range.max, -range.min);
        }
        if let Some(drive) = &mut self.drive {
            (drive.position, drive.speed) = (-drive.position, -drive.speed);
        }
    }
}

pub struct JointPlan {
    pub node: usize,
    /// Those of the joint's own node, and of the one that it connects.
    pub bodies: [usize; 2],
    /// On each body.
    pub frames: [Pose; 2],
    pub freedoms: [Freedom; 6],
    pub collides: bool,
}

impl JointPlan {
    pub fn between(&self, [a, b]: [BodyId; 2]) -> Joint {
        let (joint, axis) = self.plain(a, b).unwrap_or_else(|| (self.six_axis(a, b), 0));
        // A third of a turn about the diagonal takes X to Y, and Y to Z.
        let third = DQuat::from_xyzw(0.5, 0.5, 0.5, 0.5);
        let to_axis = [DQuat::IDENTITY, third, third.conjugate()][axis];
        let [a, b] = self.frames.map(|frame| (frame.position.as_vec3(), (frame.rotation * to_axis).as_quat()));
        joint.local_frames(a.0, a.1, b.0, b.1).collide_connected(self.collides)
    }

    /// A weld, a ball joint, a hinge or a slider, with its axis, if that says it all. They are quicker and have motors.
    fn plain(&self, a: BodyId, b: BodyId) -> Option<(Joint, usize)> {
        let is_plain = |each: &Freedom| each.drive.is_none() && each.range.is_none_or(|range| range.spring.is_none());
        if !self.freedoms.iter().all(is_plain) {
            return None;
        }
        let (anchor, along) = (Vec3::ZERO, Vec3::X);
        match Vec::from_iter((0..AXES.len()).filter(|axis| !self.freedoms[*axis].is_locked))[..] {
            [] => Some((Joint::fixed(a, b), 0)),
            [3, 4, 5] if self.freedoms.iter().all(|each| each.range.is_none()) => Some((Joint::ball(a, b, anchor), 0)),
            [axis] => {
                let joint = if axis < FIRST_ROTATION { Joint::slider } else { Joint::hinge }(a, b, anchor, along);
                let limited =
                    self.freedoms[axis].range.iter().fold(joint, |joint, range| joint.limits(range.min, range.max));
                Some((limited, axis % FIRST_ROTATION))
            }
            _ => None,
        }
    }

    fn six_axis(&self, a: BodyId, b: BodyId) -> Joint {
        let set_of =
            |is_in: [bool; 6]| (0..6).filter(|axis| is_in[*axis]).fold(Axes::NONE, |set, axis| set | AXES[axis]);
        let mut joint = Joint::six_axis(a, b, Vec3::ZERO).free(set_of(self.freedoms.map(|each| !each.is_locked)));
        for (own, Freedom { range, drive, .. }) in AXES.into_iter().zip(self.freedoms) {
            joint = match range {
                Some(Range { axes, min, max, spring: Some(spring) }) => {
                    joint.soft_range(set_of(axes), min, max, spring)
                }
                Some(Range { axes, min, max, spring: None }) => joint.range(set_of(axes), min, max),
                None => joint,
            };
            if let Some(AxisDrive { position, speed, spring, max_effort }) = drive {
                joint = joint.axis_drive(own, position, speed, spring, max_effort);
            }
        }
        joint
    }
}
