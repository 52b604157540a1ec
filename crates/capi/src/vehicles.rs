//! Vehicles and their wheels.

use std::mem::MaybeUninit;
use std::ptr;

use vulkan_physics::{Vehicle, VehicleMut, Wheel};

use crate::args::{UNSET, array, give, list};
use crate::choice::{choice, known};
use crate::def::{Builder, Def, initialise, only_with, read, read_each};
use crate::error::{Result, VphResult, run};
use crate::ids::{VphBodyId, VphVehicleId};
use crate::queries::VphHit;
use crate::world::{VphWorld, engine, now, timed};

/// One wheel of a vehicle. It hangs along the chassis's -Y, and rolls along its +X.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphWheelDef {
    /// `sizeof(VphWheelDef)`, which `vph_default_wheel_def` sets.
    pub size: usize,
    /// Its centre in the chassis's frame when its suspension is fully compressed. Default: zero.
    pub anchor: [f32; 3],
    /// Its radius. Default: 0.3.
    pub radius: f32,
    /// The tyre's width. Default: unset, for 0.6 of its radius.
    pub width: f32,
    /// How far below its anchor it can hang. Default: unset, for its radius, with a spring that sags by a third of
    /// that on Earth.
    pub suspension_length: f32,
    /// With a length, the frequency at which the mass that it carries swings. Default: 1.5.
    pub suspension_hertz: f32,
    /// With a length, the damping ratio of that swing. Default: 0.5.
    pub suspension_damping_ratio: f32,
    /// The tyre's coefficient of friction. Default: 1.
    pub friction: f32,
    /// The mass of the disc that it spins as, which adds no weight. Default: unset, for a twentieth of what it
    /// carries.
    pub mass: f32,
    /// The force that resists its rolling, over its load. Default: 0.01.
    pub rolling_resistance: f32,
    /// Whether the steering turns it. Default: no.
    pub steers: bool,
    /// Whether the drive torque turns it. Default: no.
    pub driven: bool,
    /// Whether the handbrake holds it. Default: unless it steers.
    pub handbrake: MaybeUninit<VphHandbrake>,
}

impl Def for VphWheelDef {
    const NAME: &str = "VphWheelDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            anchor: [0.0; 3],
            radius: 0.3,
            width: UNSET,
            suspension_length: UNSET,
            suspension_hertz: 1.5,
            suspension_damping_ratio: 0.5,
            friction: 1.0,
            mass: UNSET,
            rolling_resistance: 0.01,
            steers: false,
            driven: false,
            handbrake: MaybeUninit::new(VphHandbrake::UnlessItSteers),
        }
    }
}

/// Sets a `VphWheelDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_wheel_def(def: *mut VphWheelDef, size: usize) -> VphResult {
    initialise(def, size)
}

/// Whether the handbrake holds a wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphHandbrake {
    /// It does, unless the wheel steers.
    UnlessItSteers,
    /// It does.
    Yes,
    /// It does not.
    No,
}

choice!(VphHandbrake: UnlessItSteers, Yes, No);

impl VphWheelDef {
    unsafe fn describe(&self) -> Result<Wheel> {
        only_with!(self, "`suspension_length`" if self.suspension_length != UNSET =>
            suspension_hertz, suspension_damping_ratio
        );
        let handbrake = match known(self.handbrake)? {
            VphHandbrake::UnlessItSteers => None,
            VphHandbrake::Yes => Some(true),
            VphHandbrake::No => Some(false),
        };
        Ok(Wheel::new(self.anchor.into(), self.radius)
            .with_set(self.width, Wheel::width)
            .with_set(self.suspension_length, |wheel, length| {
                wheel.suspension(length, self.suspension_hertz, self.suspension_damping_ratio)
            })
            .friction(self.friction)
            .with_set(self.mass, Wheel::mass)
            .rolling_resistance(self.rolling_resistance)
            .steers(self.steers)
            .driven(self.driven)
            .with(handbrake, Wheel::handbrake))
    }
}

/// A bar that resists a difference in the compression of two wheels. A wheel may have one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphAntiRollBar {
    /// The two wheels, counted from zero.
    pub wheels: [u32; 2],
    /// Its stiffness in units of their springs', so 0.5 halves a car's roll.
    pub stiffness: f32,
}

/// Wheels on a dynamic body; see `docs/vehicles.md`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphVehicleDef {
    /// `sizeof(VphVehicleDef)`, which `vph_default_vehicle_def` sets.
    pub size: usize,
    /// The body.
    pub chassis: VphBodyId,
    /// The wheels, which are numbered from zero in this order.
    pub wheels: *const VphWheelDef,
    /// The number of wheels.
    pub wheel_count: usize,
    /// The anti-roll bars.
    pub anti_roll_bars: *const VphAntiRollBar,
    /// The number of anti-roll bars.
    pub anti_roll_bar_count: usize,
    /// The collision groups that the wheels are in, when they choose their ground. Default: all.
    pub memberships: u32,
    /// The groups that they can stand on. Default: all.
    pub filter: u32,
    /// The speed of a wheel's rim above which it is not driven, in m/s. Default: 100.
    pub top_speed: f32,
}

impl Def for VphVehicleDef {
    const NAME: &str = "VphVehicleDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            chassis: Default::default(),
            wheels: ptr::null(),
            wheel_count: 0,
            anti_roll_bars: ptr::null(),
            anti_roll_bar_count: 0,
            memberships: u32::MAX,
            filter: u32::MAX,
            top_speed: 100.0,
        }
    }
}

/// Sets a `VphVehicleDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_vehicle_def(def: *mut VphVehicleDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphVehicleDef {
    unsafe fn describe(&self) -> Result<Vehicle> {
        let wheels = read_each(self.wheels, self.wheel_count, "wheels", VphWheelDef::describe)?;
        let mut vehicle = wheels.into_iter().fold(Vehicle::new(self.chassis.into()), Vehicle::wheel);
        for bar in array(self.anti_roll_bars, self.anti_roll_bar_count, "anti_roll_bars")? {
            vehicle = vehicle.anti_roll(bar.wheels[0] as usize, bar.wheels[1] as usize, bar.stiffness);
        }
        Ok(vehicle.groups(self.memberships, self.filter).top_speed(self.top_speed))
    }
}

/// Puts wheels on a dynamic body that is not yet a character or a chassis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_add_vehicle(
    world: *mut VphWorld,
    def: *const VphVehicleDef,
    vehicle: *mut VphVehicleId,
) -> VphResult {
    give(vehicle, || Ok(now(world)?.add_vehicle(read(def)?.describe()?)?.into()))
}

/// Takes a vehicle's wheels off its chassis, which stays. Removing the chassis removes its vehicle too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_remove_vehicle(world: *mut VphWorld, vehicle: VphVehicleId) -> VphResult {
    run(|| timed!(world.remove_vehicle(vehicle.into())))
}

/// Lists every vehicle, in the order of their slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_vehicles(
    world: *const VphWorld,
    vehicles: *mut VphVehicleId,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(vehicles, capacity, count, || Ok(engine(world)?.vehicles().map(|vehicle| vehicle.id().into())))
}

/// Finds the body that a vehicle's wheels are on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_vehicle_get_chassis(
    world: *const VphWorld,
    vehicle: VphVehicleId,
    chassis: *mut VphBodyId,
) -> VphResult {
    give(chassis, || Ok(engine(world)?.vehicle(vehicle.into())?.chassis().into()))
}

/// A wheel as it was last read. Between recorded frames, it is read whenever its chassis is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphWheelState {
    /// The position of its centre in world space.
    pub position: [f32; 3],
    /// The rotation in world space of a cylinder that shows it, whose Y axis points to its right.
    pub rotation: [f32; 4],
    /// How far it hangs below its anchor: zero on its bump stop.
    pub suspension_length: f32,
    /// How fast it turns, in rad/s. Forward is positive.
    pub spin: f32,
    /// The mean force with which it pressed on its ground in the last step, in newtons.
    pub load: f32,
    /// The velocity of its tread over the ground, in m/s: along its heading, and to its right.
    pub slip: [f32; 2],
    /// Where it presses on its ground.
    pub ground: VphHit,
}

/// Lists a vehicle's wheels, in the order in which they were given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_vehicle_get_wheels(
    world: *const VphWorld,
    vehicle: VphVehicleId,
    wheels: *mut VphWheelState,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(wheels, capacity, count, || {
        Ok(engine(world)?.vehicle(vehicle.into())?.wheels().map(|wheel| VphWheelState {
            position: wheel.position().into(),
            rotation: wheel.rotation().into(),
            suspension_length: wheel.suspension_length(),
            spin: wheel.spin(),
            load: wheel.load(),
            slip: wheel.slip().into(),
            ground: wheel.ground_hit().into(),
        }))
    })
}

unsafe fn vehicle_mut<'a>(world: *mut VphWorld, vehicle: VphVehicleId) -> Result<VehicleMut<'a>> {
    timed!(world.vehicle_mut(vehicle.into()))
}

/// Sets the torque on each driven wheel, which is negative in reverse, and the brake's on every wheel, both in
/// newton metres; and the steering angle, in radians within ±π/2. A positive angle turns the wheels from +X toward
/// -Z, which is to the left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_vehicle_set_controls(
    world: *mut VphWorld,
    vehicle: VphVehicleId,
    drive_torque: f32,
    brake_torque: f32,
    steer_angle: f32,
) -> VphResult {
    run(|| Ok(vehicle_mut(world, vehicle)?.set_controls(drive_torque, brake_torque, steer_angle)?))
}

/// Sets the controls of one wheel, as skid steering or a differential needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_vehicle_set_wheel_controls(
    world: *mut VphWorld,
    vehicle: VphVehicleId,
    wheel: usize,
    drive_torque: f32,
    brake_torque: f32,
    steer_angle: f32,
) -> VphResult {
    run(|| Ok(vehicle_mut(world, vehicle)?.set_wheel_controls(wheel, drive_torque, brake_torque, steer_angle)?))
}

/// Sets a further braking torque on each wheel that has a handbrake, in newton metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_vehicle_set_handbrake(
    world: *mut VphWorld,
    vehicle: VphVehicleId,
    torque: f32,
) -> VphResult {
    run(|| Ok(vehicle_mut(world, vehicle)?.set_handbrake(torque)?))
}
