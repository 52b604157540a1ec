//! A file's limits and drives as the freedoms of six axes.

use std::f32::consts::{PI, TAU};

use vulkan_physics::Spring;

use super::freedoms::{AxisDrive, FIRST_ROTATION, Freedom, Range};
use crate::error::{Result, malformed};
use crate::file::physics::{Drive, DriveMode, JointDescription, Limit, Movement};

/// The engine's farthest coordinate, in metres, and its stiffest spring.
const FARTHEST: f32 = 1e6;
const STIFFEST: f32 = 1e18;
/// Radians by which exporters round a whole or a half turn.
const ANGLE_ROUNDING: f32 = 1e-3;

#[derive(Clone, Default)]
pub struct Constraints {
    pub freedoms: [Freedom; 6],
    /// Along and about each axis, where the engine's zero lies in the file's measure.
    pub zeros: [f32; 6],
    /// What has been left out or changed.
    pub losses: Vec<&'static str>,
}

fn axis_of(movement: Movement, axis: usize) -> Result<usize> {
    match (axis, movement) {
        (0..3, Movement::Linear) => Ok(axis),
        (0..3, Movement::Angular) => Ok(FIRST_ROTATION + axis),
        _ => Err(malformed(format_args!("it names the axis {axis}; there are 0, 1 and 2"))),
    }
}

fn members(axes: [bool; 6]) -> impl Iterator<Item = usize> {
    (0..axes.len()).filter(move |axis| axes[*axis])
}

/// An angle within half a turn of zero.
fn wrapped(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { ((angle + PI).rem_euclid(TAU) - PI).clamp(-PI, PI) }
}

/// A limit's range of translation, and its range of rotation.
fn ranges_of(limit: &Limit) -> Result<Vec<Range>> {
    let stiffness = limit.stiffness.filter(|stiffness| *stiffness < STIFFEST);
    let spring = stiffness.map(|stiffness| Spring::force(stiffness, limit.damping.min(STIFFEST)));
    let mut ranges = Vec::new();
    for (movement, named) in [(Movement::Linear, &limit.linear_axes), (Movement::Angular, &limit.angular_axes)] {
        let [min, max] = [limit.min.unwrap_or(f32::NEG_INFINITY), limit.max.unwrap_or(f32::INFINITY)];
        let mut range = Range { axes: [false; 6], min, max, spring };
        for axis in named {
            range.axes[axis_of(movement, *axis)?] = true;
        }
        // What several axes measure is a distance.
        if !range.is_of_one_axis() {
            range.min = min.max(0.0);
        }
        ranges.extend((!named.is_empty()).then_some(range));
    }
    Ok(ranges)
}

impl Constraints {
    pub fn of(description: &JointDescription) -> Result<Self> {
        let mut own = Self::default();
        let mut ranges = Vec::new();
        for limit in &description.limits {
            let of_limit = ranges_of(limit)?;
            if of_limit.is_empty() {
                own.lose("a limit that names no axis is left out");
            }
            ranges.extend(of_limit);
        }
        for lock in ranges.extract_if(.., |range| (range.min, range.max, range.spring) == (0.0, 0.0, None)) {
            members(lock.axes).for_each(|axis| own.freedoms[axis].is_locked = true);
        }
        // Where ranges clash, a hard one wins.
        ranges.sort_by_key(|range| range.spring.is_some());
        ranges.into_iter().for_each(|range| own.add_range(range));
        (0..own.freedoms.len()).for_each(|axis| own.fit_range(axis));
        description.drives.iter().try_for_each(|drive| own.add_drive(drive))?;
        Ok(own)
    }

    fn lose(&mut self, what: &'static str) {
        if !self.losses.contains(&what) {
            self.losses.push(what);
        }
    }

    fn add_range(&mut self, mut range: Range) {
        if range.min > range.max {
            return self.lose("a limit whose min is above its max is left out");
        }
        let was_distance = !range.is_of_one_axis();
        range.axes = std::array::from_fn(|axis| range.axes[axis] && !self.freedoms[axis].is_locked);
        match (was_distance && range.is_of_one_axis(), range.min) {
            (true, 0.0) => range.min = -range.max,
            (true, _) => self.lose("a least distance along just one free axis is kept on its positive side alone"),
            (false, _) => {}
        }
        let Some(first) = members(range.axes).next() else {
            if range.min > 0.0 || range.max < 0.0 {
                self.lose("a limit that a locked axis rules out is left out");
            }
            return;
        };
        match &mut self.freedoms[first].range {
            empty @ None => *empty = Some(range),
            Some(old)
                if old.axes == range.axes
                    && old.spring == range.spring
                    && range.min <= old.max
                    && old.min <= range.max =>
            {
                (old.min, old.max) = (old.min.max(range.min), old.max.min(range.max));
            }
            Some(_) => self.lose("of two limits that start on one axis, the softer or the later is left out"),
        }
    }

    /// Brings an axis's range within what the engine measures, by moving its zero where that changes nothing else.
    fn fit_range(&mut self, axis: usize) {
        let Some(mut range) = self.freedoms[axis].range.take() else { return };
        let is_angular = axis >= FIRST_ROTATION;
        let most = if is_angular { PI } else { FARTHEST };
        let (width, is_single) = (range.max - range.min, range.is_of_one_axis());
        let is_open = match (is_angular, is_single) {
            (true, true) => width > TAU - ANGLE_ROUNDING && range.min.is_finite() == range.max.is_finite(),
            (_, true) => range.min <= -most && range.max >= most,
            (_, false) => range.min == 0.0 && range.max >= most,
        };
        if is_open {
            if is_angular && is_single && width.is_finite() && width > TAU + ANGLE_ROUNDING {
                self.lose("a limit that spans over a whole turn is left out");
            }
            return;
        }

        let turns_alone = (FIRST_ROTATION..6).all(|other| other == axis || self.freedoms[other].is_locked);
        let is_pinned = width == 0.0 && range.spring.is_none();
        let is_beyond = [range.min, range.max].iter().any(|end| end.is_finite() && end.abs() > most + ANGLE_ROUNDING);
        let is_alone = self.freedoms.iter().filter_map(|each| each.range).all(|other| !other.axes[axis]);
        if is_single
            && is_alone
            && width.is_finite()
            && if is_angular { turns_alone && (is_pinned || is_beyond) } else { is_pinned }
        {
            self.zeros[axis] = range.min + 0.5 * width;
            (range.min, range.max) = (-0.5 * width, 0.5 * width);
            self.freedoms[axis].is_locked = is_pinned;
        } else if is_beyond && is_angular && is_single {
            self.lose("an angular limit is cut back to half a turn");
        }
        (range.min, range.max) = (range.min.clamp(-most, most), range.max.clamp(-most, most));
        self.freedoms[axis].range = Some(range).filter(|_| !self.freedoms[axis].is_locked);
    }

    fn add_drive(&mut self, drive: &Drive) -> Result<()> {
        let axis = axis_of(drive.kind, drive.axis)?;
        let [stiffness, damping] = [drive.stiffness, drive.damping].map(|given| given.unwrap_or(0.0).min(STIFFEST));
        if self.freedoms[axis].is_locked || [stiffness, damping] == [0.0; 2] {
            return Ok(());
        }
        if self.freedoms[axis].drive.is_some() {
            self.lose("of two drives on one axis, the later is left out");
            return Ok(());
        }
        let position = drive.position_target.unwrap_or(0.0) - self.zeros[axis];
        if drive.kind == Movement::Angular && stiffness > 0.0 && position.abs() > PI + ANGLE_ROUNDING {
            self.lose("a drive to an angle past half a turn takes the short way there");
        }
        let spring = if drive.mode == DriveMode::Force { Spring::force } else { Spring::acceleration };
        self.freedoms[axis].drive = Some(AxisDrive {
            position: if drive.kind == Movement::Angular { wrapped(position) } else { position },
            speed: drive.velocity_target.unwrap_or(0.0),
            spring: spring(stiffness, damping),
            max_effort: drive.max_force.map_or(f32::MAX, |force| force.min(f32::MAX)),
        });
        Ok(())
    }
}
