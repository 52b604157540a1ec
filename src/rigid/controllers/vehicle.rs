//! Describing a vehicle and its wheels.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::Zeroable;
use glam::Vec3;

use crate::common::limits;
use crate::physics::{self, WheelFlags, WheelInput, WheelSettings};
use crate::simd::Scalar;
use crate::{BodyId, Error, Result};

/// m/s². The default spring sags by a third of its travel under the Earth's gravity.
const USUAL_STIFFNESS: f32 = 3.0 * 9.81;

/// One wheel of a [`Vehicle`]. It hangs along the chassis's -Y, and rolls along its +X.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Wheel {
    anchor: Vec3,
    radius: f32,
    width: Option<f32>,
    suspension: Option<(f32, f32, f32)>,
    steers: bool,
    driven: bool,
    handbrake: Option<bool>,
    friction: f32,
    mass: Option<f32>,
    rolling_resistance: f32,
}

impl Wheel {
    /// A wheel of this radius, whose centre is at `local_anchor` in the chassis's frame when its suspension is fully
    /// compressed. Both are in metres.
    pub fn new(local_anchor: Vec3, radius: f32) -> Self {
        Self {
            anchor: local_anchor,
            radius,
            width: None,
            suspension: None,
            steers: false,
            driven: false,
            handbrake: None,
            friction: 1.0,
            mass: None,
            rolling_resistance: 0.01,
        }
    }

    /// How far below its anchor the wheel can hang, in metres, and the frequency and damping ratio with which the mass
    /// that it carries swings on it. Default: its radius, a frequency that sags by a third of that on Earth, and 0.5.
    pub fn suspension(self, length: f32, hertz: f32, damping_ratio: f32) -> Self {
        Self { suspension: Some((length, hertz, damping_ratio)), ..self }
    }

    /// Whether the steering turns it. Default: no.
    pub fn steers(self, steers: bool) -> Self {
        Self { steers, ..self }
    }

    /// Whether the drive torque turns it. Default: no.
    pub fn driven(self, driven: bool) -> Self {
        Self { driven, ..self }
    }

    /// Whether the [handbrake](crate::VehicleMut::set_handbrake) holds it. Default: unless it steers.
    pub fn handbrake(self, handbrake: bool) -> Self {
        Self { handbrake: Some(handbrake), ..self }
    }

    /// The tyre's coefficient of friction. Its grip is the geometric mean of this and the ground's, unless the ground
    /// has a [rule](crate::Collider::friction_combine). Default: 1.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// The tyre's width, in metres. Its tread is rounded across all of that. Default: 0.6 of its radius.
    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    /// The mass of the disc that it spins as, in kilograms. It adds no weight. Default: a twentieth of what it carries.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// The force that resists its rolling, over its load. Default: 0.01, as for a car on asphalt.
    pub fn rolling_resistance(self, coefficient: f32) -> Self {
        Self { rolling_resistance: coefficient, ..self }
    }

    /// Its record, without what it has from its vehicle.
    fn checked(&self) -> Result<WheelSettings> {
        let radius = limits::within("the wheel's radius", self.radius, limits::CONTROLLER_SIZE)?;
        let usual = (radius, physics::exact_sqrt::<Scalar>(USUAL_STIFFNESS / radius) / TAU, 0.5);
        let (travel, hertz, damping_ratio) = self.suspension.unwrap_or(usual);
        let width = self.width.map(|width| limits::within("the wheel's width", width, limits::CONTROLLER_SIZE));
        let mass = self.mass.map(|mass| limits::within("the wheel's mass", mass, limits::MASS));
        let flags = WheelFlags::STEERS.when(self.steers)
            | WheelFlags::DRIVEN.when(self.driven)
            | WheelFlags::HANDBRAKED.when(self.handbrake.unwrap_or(!self.steers));
        checked_wheel(WheelSettings {
            anchor: self.anchor.into(),
            radius,
            half_width: 0.5 * width.unwrap_or(Ok(0.6 * radius))?,
            travel,
            hertz,
            damping_ratio,
            friction: self.friction,
            mass: mass.unwrap_or(Ok(0.0))?,
            rolling_resistance: self.rolling_resistance,
            flags: flags.word(),
            ..Zeroable::zeroed()
        })
    }
}

/// Wheels on a dynamic body, to be added with [`World::add_vehicle`](crate::World::add_vehicle); see
/// `docs/vehicles.md`.
///
/// ```
/// use vulkan_physics::{Body, Collider, Vehicle, Wheel, World, WorldConfig, glam::Vec3};
///
/// let mut world = World::cpu(WorldConfig::default())?;
/// world.add_body(Body::fixed().position(Vec3::NEG_Y).collider(Collider::cuboid(Vec3::new(99.0, 1.0, 99.0))))?;
/// let shell = Collider::cuboid(Vec3::new(2.0, 0.3, 0.9));
/// let chassis = world.add_body(Body::dynamic().position(Vec3::Y * 0.8).mass(1200.0).collider(shell))?;
/// let mut car = Vehicle::new(chassis);
/// for (x, z) in [(1.4, -0.8), (1.4, 0.8), (-1.4, -0.8), (-1.4, 0.8)] {
///     car = car.wheel(Wheel::new(Vec3::new(x, -0.2, z), 0.35).steers(x > 0.0).driven(x < 0.0));
/// }
/// let car = world.add_vehicle(car)?;
/// world.vehicle_mut(car)?.set_controls(400.0, 0.0, 0.0)?;
/// world.step_many(1.0 / 60.0, 120)?;
/// assert!(world.body(chassis)?.linear_velocity().x > 3.0);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Vehicle {
    pub(crate) chassis: BodyId,
    wheels: Vec<Wheel>,
    bars: Vec<([usize; 2], f32)>,
    groups: (u32, u32),
    top_speed: f32,
}

impl Vehicle {
    /// A vehicle with no wheels yet, on a dynamic body.
    pub fn new(chassis: BodyId) -> Self {
        Self { chassis, wheels: Vec::new(), bars: Vec::new(), groups: (u32::MAX, u32::MAX), top_speed: 100.0 }
    }

    /// Adds a wheel. Wheels are numbered from zero, in this order.
    pub fn wheel(mut self, wheel: Wheel) -> Self {
        self.wheels.push(wheel);
        self
    }

    /// Joins two wheels by an anti-roll bar, which resists a difference in their compression. `stiffness` is in units of
    /// their springs', so 0.5 halves a car's roll. A wheel may have one bar.
    pub fn anti_roll(mut self, wheel_a: usize, wheel_b: usize, stiffness: f32) -> Self {
        self.bars.push(([wheel_a, wheel_b], stiffness));
        self
    }

    /// The [collision groups](crate::Collider::groups) by which the wheels choose their ground. Default: all, and all.
    pub fn groups(self, memberships: u32, filter: u32) -> Self {
        Self { groups: (memberships, filter), ..self }
    }

    /// The speed of a wheel's rim above which it is not driven, in m/s, as an engine's rev limit. Default: 100.
    pub fn top_speed(self, top_speed: f32) -> Self {
        Self { top_speed, ..self }
    }

    /// Its wheels' records. A `partner` is still a place among them, plus one.
    pub(crate) fn checked(&self) -> Result<Vec<WheelSettings>> {
        let count = limits::count("the number of a vehicle's wheels", self.wheels.len() as u64, 1..=limits::WHEELS)?;
        let in_wheel = |index| move |cause| Error::InWheel { index, cause: Box::new(cause) };
        let checked = self.wheels.iter().enumerate().map(|(index, wheel)| wheel.checked().map_err(in_wheel(index)));
        let mut wheels: Vec<WheelSettings> = checked.collect::<Result<_>>()?;
        for &([a, b], stiffness) in &self.bars {
            let stiffness = limits::within("the anti-roll stiffness", stiffness, limits::ANTI_ROLL)?;
            for (index, other) in [(a, b), (b, a)] {
                let no_wheel = Error::NoSuchPart { what: "wheel", index, count: count as usize };
                let wheel = wheels.get_mut(index).ok_or(no_wheel)?;
                if wheel.partner != 0 {
                    let what = if a == b { "an anti-roll bar to the same wheel" } else { "a second anti-roll bar" };
                    return Err(in_wheel(index)(Error::Unavailable { what, instead: "join each wheel to one other" }));
                }
                (wheel.partner, wheel.anti_roll) = ((other as u32).wrapping_add(1), stiffness);
            }
        }
        let top_speed = limits::within("the vehicle's top speed", self.top_speed, 0.0..=physics::MAX_SPEED)?;
        let (memberships, partners) = self.groups;
        let ackermann = ackermann_of(&wheels);
        let finished = |(index, wheel): (u32, &WheelSettings)| {
            let ackermann = ackermann(wheel);
            checked_wheel(WheelSettings { index, top_speed, memberships, partners, ackermann, ..*wheel })
        };
        (0..).zip(&wheels).map(finished).collect()
    }
}

/// Gives each wheel its `ackermann`. Wheels steer in parallel unless some that do not steer lie well ahead or behind.
fn ackermann_of(wheels: &[WheelSettings]) -> impl Fn(&WheelSettings) -> [f32; 2] + use<> {
    let middle_of = |steers: bool| {
        let own = wheels.iter().filter(|wheel| wheel.flags().contains(WheelFlags::STEERS) == steers);
        let count = own.clone().count();
        (count > 0).then(|| own.map(|wheel| Vec3::from(wheel.anchor)).sum::<Vec3>() / count as f32)
    };
    let axles =
        middle_of(true).zip(middle_of(false)).filter(|(front, rear)| (front.x - rear.x).abs() > wheels[0].radius);
    move |wheel| match axles {
        Some((front, rear)) => {
            [wheel.anchor[0] - rear.x, wheel.anchor[2] - front.z].map(|part| part / (front.x - rear.x))
        }
        None => [1.0, 0.0],
    }
}

pub fn checked_wheel(wheel: WheelSettings) -> Result<WheelSettings> {
    let most_size = *limits::CONTROLLER_SIZE.end();
    let [ahead, aside] =
        wheel.ackermann.map(|part| limits::within("the wheel's place over the wheelbase", part, -1e9..=1e9));
    Ok(WheelSettings {
        anchor: limits::vector("the wheel's anchor", wheel.anchor.into(), limits::OFFSET)?.into(),
        radius: limits::within("the wheel's radius", wheel.radius, limits::CONTROLLER_SIZE)?,
        half_width: limits::within("half the wheel's width", wheel.half_width, *limits::SIZE.start()..=most_size)?,
        travel: limits::within("the suspension's length", wheel.travel, limits::CONTROLLER_LENGTH)?,
        hertz: limits::within("the suspension's hertz", wheel.hertz, limits::SPRING)?,
        damping_ratio: limits::within("the suspension's damping ratio", wheel.damping_ratio, limits::SPRING)?,
        friction: limits::within("the wheel's friction", wheel.friction, limits::FRICTION)?,
        mass: limits::within("the wheel's mass", wheel.mass, 0.0..=*limits::MASS.end())?,
        rolling_resistance: limits::within("the wheel's rolling resistance", wheel.rolling_resistance, 0.0..=1.0)?,
        top_speed: limits::within("the vehicle's top speed", wheel.top_speed, 0.0..=physics::MAX_SPEED)?,
        anti_roll: limits::within("the anti-roll stiffness", wheel.anti_roll, limits::ANTI_ROLL)?,
        ackermann: [ahead?, aside?],
        ..wheel
    })
}

#[inline]
pub fn checked_controls(WheelInput { drive, brake, handbrake, steer }: WheelInput) -> Result<WheelInput> {
    Ok(WheelInput {
        drive: limits::within("the drive torque", drive, -physics::MAX_LOAD..=physics::MAX_LOAD)?,
        brake: limits::within("the brake torque", brake, 0.0..=physics::MAX_LOAD)?,
        handbrake: limits::within("the handbrake's torque", handbrake, 0.0..=physics::MAX_LOAD)?,
        steer: limits::within("the steering angle, in radians,", steer, -FRAC_PI_2..=FRAC_PI_2)?,
    })
}
