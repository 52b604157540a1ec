//! Describing a joint's drive, its six axes or its coupling.

use std::f32::consts::{PI, TAU};

use bytemuck::Zeroable;
use glam::{Quat, Vec3};

use super::{Joint, Placement};
use crate::common::limits;
use crate::physics::{
    self, AxisFlags, AxisSettings, JointCoupling, JointDrive, JointFitting, JointFlags, LOCKS_SHIFT, LockedAxes,
    SixAxes,
};
use crate::{Axes, BodyId, Error, JointKind, Result};

/// How hard a [six-axis joint](Joint::six_axis)'s drive or soft range pulls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spring {
    pub(crate) stiffness: f32,
    pub(crate) damping: f32,
    pub(crate) is_per_mass: bool,
}

impl Spring {
    /// One that swings at this frequency, whatever the masses.
    pub fn hertz(hertz: f32, damping_ratio: f32) -> Self {
        let frequency = TAU * hertz;
        Self::acceleration(frequency * frequency.abs(), 2.0 * damping_ratio * frequency)
    }

    /// One that gives an acceleration, whatever the masses: `stiffness` in 1/s² times the error in position, plus
    /// `damping` in 1/s times that in speed.
    pub fn acceleration(stiffness: f32, damping: f32) -> Self {
        Self { stiffness, damping, is_per_mass: true }
    }

    /// One that gives a force or a torque: `stiffness` in N/m or N·m/rad, and `damping` in N·s/m or N·m·s/rad.
    pub fn force(stiffness: f32, damping: f32) -> Self {
        Self { stiffness, damping, is_per_mass: false }
    }

    fn checked(self) -> Result<[f32; 2]> {
        let stiffness = limits::within("the spring's stiffness", self.stiffness, 0.0..=physics::MAX_LOAD)?;
        Ok([stiffness, limits::within("the spring's damping", self.damping, 0.0..=physics::MAX_LOAD)?])
    }

    fn of_record([stiffness, damping]: [f32; 2], is_per_mass: bool) -> Self {
        Self { stiffness, damping, is_per_mass }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    pub target: Quat,
    pub hertz: f32,
    pub damping_ratio: f32,
    pub max_torque: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coupling {
    pub ratio: f32,
    pub pulleys: [Vec3; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Range {
    axes: Axes,
    min: f32,
    max: f32,
    spring: Option<Spring>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct AxisDrive {
    position: f32,
    speed: f32,
    spring: Spring,
    max_effort: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Axis {
    is_free: bool,
    range: Option<Range>,
    drive: Option<AxisDrive>,
}

impl Axis {
    fn checked(&self, own: Axes) -> Result<AxisSettings> {
        let is_angular = Axes::ROTATION.contains(own);
        let most = if is_angular { PI } else { physics::MAX_COORDINATE };
        let mut record = AxisSettings::zeroed();
        let mut flags = AxisFlags::empty();
        if let Some(Range { axes, min, max, spring }) = self.range {
            if !Axes::ROTATION.contains(axes) && !Axes::TRANSLATION.contains(axes) {
                return Err(Error::Unavailable {
                    what: "one range of both translation and rotation",
                    instead: "give each its own",
                });
            }
            record.range_axes = axes.0;
            record.lower = limits::within("the range's least", min, if axes == own { -most } else { 0.0 }..=most)?;
            record.upper = limits::within("the range's greatest", max, record.lower..=most)?;
            record.range_spring = spring.unwrap_or_default().checked()?;
            flags |= AxisFlags::SOFT.when(spring.is_some())
                | AxisFlags::RANGE_PER_MASS.when(spring.unwrap_or_default().is_per_mass);
        }
        if let Some(AxisDrive { position, speed, spring, max_effort }) = self.drive {
            record.position = limits::within("the drive's position", position, -most..=most)?;
            record.speed = limits::within("the drive's speed", speed, -physics::MAX_SPEED..=physics::MAX_SPEED)?;
            record.drive_spring = spring.checked()?;
            record.max_effort = checked_effort("the drive's greatest effort", max_effort)?;
            flags |= AxisFlags::DRIVEN | AxisFlags::DRIVE_PER_MASS.when(spring.is_per_mass);
        }
        Ok(AxisSettings { flags: flags.word(), ..record })
    }

    fn of_record(record: &AxisSettings, own: Axes, is_free: bool) -> Option<Self> {
        let has = |flag| record.flags().contains(flag);
        let axes = Axes(LockedAxes::try_from_word(record.range_axes)?.word());
        let spring = Spring::of_record(record.range_spring, has(AxisFlags::RANGE_PER_MASS));
        let range =
            Range { axes, min: record.lower, max: record.upper, spring: has(AxisFlags::SOFT).then_some(spring) };
        let spring = Spring::of_record(record.drive_spring, has(AxisFlags::DRIVE_PER_MASS));
        let drive = AxisDrive { position: record.position, speed: record.speed, spring, max_effort: record.max_effort };
        Some(Self {
            is_free,
            range: axes.contains(own).then_some(range),
            drive: has(AxisFlags::DRIVEN).then_some(drive),
        })
    }
}

pub(super) fn checked_effort(field: &'static str, effort: f32) -> Result<f32> {
    Ok(limits::within(field, effort, 0.0..=f32::MAX)?.min(physics::MAX_LOAD))
}

fn each_axis() -> impl Iterator<Item = Axes> {
    (0..6).map(|place| Axes(1 << place))
}

/// A joint's records in the tables of fittings.
#[derive(Clone, Copy, Zeroable)]
pub struct Fittings {
    pub fitting: JointFitting,
    pub axes: SixAxes,
}

impl Joint {
    /// A joint with a setting for each of six axes: along the world's X, Y and Z as the bodies stand, and about them. All
    /// are locked until they are [freed](Self::free), or given a [range](Self::range) or a [drive](Self::axis_drive).
    pub fn six_axis(a: BodyId, b: BodyId, anchor: Vec3) -> Self {
        Self { axes: Some(Box::default()), ..Self::new(JointKind::SixAxis, [a, b], Some([anchor; 2]), Some(Vec3::X)) }
    }

    /// Gears: `b` turns about `axis_b` by `ratio` radians for each that `a` turns about `axis_a`. Wheels whose teeth
    /// mesh on parallel axes have a negative ratio. Each body needs a hinge of its own.
    pub fn gear(a: BodyId, b: BodyId, axis_a: Vec3, axis_b: Vec3, ratio: f32) -> Self {
        Self::coupled(JointKind::Gear, [a, b], Placement::Axes([axis_a, axis_b]), ratio, [Vec3::ZERO; 2])
    }

    /// A rack and pinion: `rack` moves along `direction` by `radius` metres for each radian that `pinion` turns about
    /// `axis`. The pinion needs a hinge of its own, and the rack a slider.
    pub fn rack(pinion: BodyId, rack: BodyId, axis: Vec3, direction: Vec3, radius: f32) -> Self {
        Self::coupled(JointKind::Rack, [pinion, rack], Placement::Axes([axis, direction]), radius, [Vec3::ZERO; 2])
    }

    /// A rope from a point of `a`, over two `pulleys` that are fixed in the world, to a point of `b`. The length on a's
    /// side, plus `ratio` times that on b's, stays at or below its [rest](Self::rest).
    pub fn pulley(a: BodyId, b: BodyId, anchors: [Vec3; 2], pulleys: [Vec3; 2], ratio: f32) -> Self {
        let placement = Placement::World { anchors: Some(anchors), axis: Some(Vec3::X) };
        Self::coupled(JointKind::Pulley, [a, b], placement, ratio, pulleys)
    }

    fn coupled(kind: JointKind, bodies: [BodyId; 2], placement: Placement, ratio: f32, pulleys: [Vec3; 2]) -> Self {
        Self { placement, coupling: Some(Coupling { ratio, pulleys }), ..Self::new(kind, bodies, None, None) }
    }

    /// Drives a ball joint or a hinge toward a rotation of `b` relative to `a`, with a spring of this frequency and at
    /// most this torque, in newton metres. `target` is about a's own axes, and is the identity where the joint starts.
    /// A hinge takes the part of it that is about its axis.
    pub fn drive(self, target: Quat, hertz: f32, damping_ratio: f32, max_torque: f32) -> Self {
        Self { drive: Some(Drive { target, hertz, damping_ratio, max_torque }), ..self }
    }

    fn with_axes(mut self, axes: Axes, change: impl Fn(Axes, &mut Axis)) -> Self {
        let all = each_axis().zip(self.axes.get_or_insert_default().iter_mut());
        all.filter(|(own, _)| axes.contains(*own)).for_each(|(own, axis)| change(own, axis));
        self
    }

    /// Frees these axes of a six-axis joint, and takes away their drives and every range that they are in.
    pub fn free(mut self, axes: Axes) -> Self {
        for axis in self.axes.get_or_insert_default().iter_mut() {
            axis.range.take_if(|range| range.axes.0 & axes.0 != 0);
        }
        self.with_axes(axes, |_, axis| *axis = Axis { is_free: true, ..Axis::default() })
    }

    pub(crate) fn lock(self, axes: Axes) -> Self {
        self.with_axes(axes, |_, axis| *axis = Axis::default())
    }

    /// Lets a six-axis joint move along one axis, in metres, or turn about one, in radians within ±π, from `min` to
    /// `max`. With several axes it bounds their distance together, the swing of two rotations, or the angle of all
    /// three; that takes the place of the first one's own range.
    pub fn range(self, axes: Axes, min: f32, max: f32) -> Self {
        self.ranged(axes, min, max, None)
    }

    /// A [range](Self::range) that can be passed, against a spring.
    pub fn soft_range(self, axes: Axes, min: f32, max: f32, spring: Spring) -> Self {
        self.ranged(axes, min, max, Some(spring))
    }

    pub(crate) fn ranged(self, axes: Axes, min: f32, max: f32, spring: Option<Spring>) -> Self {
        if (min, max, spring) == (0.0, 0.0, None) {
            return self.lock(axes);
        }
        self.with_axes(axes, |own, axis| {
            axis.is_free = true;
            if own.0.trailing_zeros() == axes.0.trailing_zeros() {
                axis.range = Some(Range { axes, min, max, spring });
            }
        })
    }

    /// Unlocks these axes of a six-axis joint, and drives each toward a position and a speed, with at most this force
    /// or torque. The spring's stiffness acts on the error in position, and its damping on that in speed.
    pub fn axis_drive(self, axes: Axes, position: f32, speed: f32, spring: Spring, max_effort: f32) -> Self {
        let drive = Some(AxisDrive { position, speed, spring, max_effort });
        self.with_axes(axes, |_, axis| *axis = Axis { is_free: true, drive, ..*axis })
    }

    /// The flags that its fittings give its settings.
    pub(super) fn fitting_flags(&self) -> JointFlags {
        let axes = || self.axes.iter().flat_map(|axes| each_axis().zip(axes.iter()));
        let locks = axes().filter(|(_, axis)| !axis.is_free).fold(0, |locks, (own, _)| locks | own.0);
        let ranged = axes().filter_map(|(_, axis)| axis.range).fold(0, |ranged, range| ranged | range.axes.0);
        // They must follow the records, in which tiny numbers are zero, or a snapshot's would not match.
        let counts = |value: f32| limits::flushed(value) != 0.0;
        let is_sprung = |(_, axis): &(Axes, &Axis)| axis.drive.is_some_and(|drive| counts(drive.spring.stiffness));
        let sprung = axes().filter(is_sprung).fold(0, |sprung, (own, _)| sprung | own.0);
        let spins = if self.axes.is_some() {
            (Axes::ROTATION.0 & !(locks | ranged | sprung)) >> Axes::ROTATION.0.trailing_zeros()
        } else {
            0
        };
        let moves = |drive: AxisDrive| [drive.speed, drive.spring.damping, drive.max_effort].into_iter().all(counts);
        JointFlags::FITTED.when(self.drive.is_some() || self.axes.is_some() || self.coupling.is_some())
            | JointFlags::DRIVEN.when(self.drive.is_some())
            | JointFlags::RESTLESS.when(axes().any(|(_, axis)| axis.drive.is_some_and(moves)))
            | JointFlags::from_bits_truncate(locks << LOCKS_SHIFT | spins << physics::SPINS_SHIFT)
    }

    /// Its records, which are zeros if it has no fittings.
    pub(crate) fn fittings(&self) -> Result<Fittings> {
        let mut records = Fittings::zeroed();
        if let Some(Drive { target, hertz, damping_ratio, max_torque }) = self.drive {
            records.fitting.drive = JointDrive {
                target: limits::rotation("the length of the drive's target", target)?.to_array(),
                hertz: limits::within("the drive's hertz", hertz, limits::SPRING)?,
                damping_ratio: limits::within("the drive's damping ratio", damping_ratio, limits::SPRING)?,
                max_torque: checked_effort("the drive's greatest torque", max_torque)?,
                unused: 0.0,
            };
        }
        if let Some(Coupling { ratio, pulleys }) = self.coupling {
            let least = if self.kind == JointKind::Pulley { 1.0 / limits::RATIO } else { -limits::RATIO };
            let [pulley_a, pulley_b] = pulleys.map(|pulley| limits::position("the pulley's position", pulley));
            let ratio = limits::within("the coupling's ratio or radius", ratio, least..=limits::RATIO)?;
            records.fitting.coupling =
                JointCoupling { pulley_a: pulley_a?.into(), ratio, pulley_b: pulley_b?.into(), unused: 0.0 };
        }
        for ((own, axis), record) in
            self.axes.iter().flat_map(|axes| each_axis().zip(axes.iter())).zip(&mut records.axes.at)
        {
            *record = axis.checked(own)?;
        }
        Ok(records)
    }

    /// The description with the fittings behind saved records, if it could have made them.
    pub(super) fn with_records(mut self, flags: JointFlags, records: &Fittings) -> Option<Self> {
        let JointDrive { target, hertz, damping_ratio, max_torque, .. } = records.fitting.drive;
        let drive = Drive { target: Quat::from_array(target), hertz, damping_ratio, max_torque };
        self.drive = flags.contains(JointFlags::DRIVEN).then_some(drive);
        let JointCoupling { pulley_a, ratio, pulley_b, .. } = records.fitting.coupling;
        let is_coupling = matches!(self.kind, JointKind::Gear | JointKind::Rack | JointKind::Pulley);
        self.coupling = is_coupling.then_some(Coupling { ratio, pulleys: [pulley_a.into(), pulley_b.into()] });
        if self.kind == JointKind::SixAxis {
            let locks = Axes(flags.word() >> LOCKS_SHIFT);
            let axes = each_axis()
                .zip(&records.axes.at)
                .map(|(own, record)| Axis::of_record(record, own, !locks.contains(own)));
            self.axes = Some(axes.collect::<Option<Box<[Axis]>>>()?.try_into().ok()?);
        }
        let made = self.fittings().ok()?;
        let is_same = bytemuck::bytes_of(&made.fitting) == bytemuck::bytes_of(&records.fitting)
            && bytemuck::bytes_of(&made.axes) == bytemuck::bytes_of(&records.axes);
        is_same.then_some(self)
    }
}

impl Fittings {
    pub fn of(scene: &physics::Scene, slot: usize) -> Self {
        let records = scene.joint_fittings.get(slot).zip(scene.joint_axes.get(slot));
        records.map_or_else(Self::zeroed, |(fitting, axes)| Self { fitting: *fitting, axes: *axes })
    }
}
