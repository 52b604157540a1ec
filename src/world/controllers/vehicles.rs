//! Adding, reading and driving a vehicle.

use std::fmt;

use bytemuck::Zeroable;
use glam::{Quat, Vec2, Vec3};

use crate::physics::{
    self, Controller, ControllerInput, ControllerState, ControllerType, WheelInput, WheelSettings, WheelState,
};
use crate::rigid::{Edit, Vehicle, VehicleSetting, checked_controls};
use crate::simd::Scalar;
use crate::state::BodyChange;
use crate::world::at_step::{Mode, When};
use crate::{BodyId, BodyKind, BodyRef, Error, Hit, Result, VehicleId, World};

impl World {
    /// Puts wheels on a dynamic body. Fails if that is stale, is not dynamic, or is already a character or a chassis,
    /// or if a value is out of range.
    pub fn add_vehicle(&mut self, vehicle: Vehicle) -> Result<VehicleId> {
        let kind = self.body(vehicle.chassis)?.kind();
        let body = vehicle.chassis.slot;
        if kind != BodyKind::Dynamic {
            return Err(Error::WrongKind { field: "a vehicle's wheels, which need a dynamic chassis,", kind });
        }
        self.refuse_on_character(body, "a vehicle's wheels")?;
        if self.controllers.first_of(body).is_some() {
            return Err(Error::Unavailable {
                what: "a second vehicle on one chassis",
                instead: "give the first all the wheels",
            });
        }
        let wheels = vehicle.checked()?;
        self.allow_controllers(wheels.len())?;

        let taken: Vec<(u32, u32)> = wheels.iter().map(|_| self.controllers.slots.take()).collect();
        let (first, generation) = taken[0];
        let link_to = |index: u32| taken.get(index as usize).map_or(0, |(slot, _)| slot + 1);
        for (wheel, (slot, _)) in wheels.into_iter().zip(&taken) {
            let controller = Controller {
                kind: ControllerType::Wheel.word(),
                body,
                first,
                generation,
                next: link_to(wheel.index + 1),
                wheel: WheelSettings { partner: link_to(wheel.partner.wrapping_sub(1)), ..wheel },
                ..Zeroable::zeroed()
            };
            let state = WheelState { extension: wheel.travel, ..Zeroable::zeroed() };
            self.controllers.note(&controller);
            self.write_controller(
                *slot,
                controller,
                Zeroable::zeroed(),
                ControllerState { wheel: state, ..Zeroable::zeroed() },
            );
        }
        self.change_body(body, BodyChange::Wake);
        Ok(VehicleId { slot: first, generation })
    }

    /// Takes a vehicle's wheels off its chassis, which stays. Removing the chassis removes its vehicle too.
    pub fn remove_vehicle(&mut self, id: VehicleId) -> Result<()> {
        let chassis = self.vehicle(id)?.chassis().slot;
        self.drop_controllers_of(chassis);
        self.change_body(chassis, BodyChange::Wake);
        Ok(())
    }

    /// A handle for reading a vehicle, or [`Error::StaleVehicle`].
    pub fn vehicle(&self, id: VehicleId) -> Result<VehicleRef<'_>> {
        self.controller(ControllerType::Wheel, id.slot, id.generation).ok_or(Error::StaleVehicle(id))?;
        Ok(VehicleRef { world: self, id })
    }

    /// A handle for driving a vehicle, or [`Error::StaleVehicle`].
    pub fn vehicle_mut(&mut self, id: VehicleId) -> Result<VehicleMut<'_>> {
        self.vehicle(id)?;
        Ok(VehicleMut { world: self, id, when: When::Now })
    }

    /// Every vehicle, in the order of their slots.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleRef<'_>> {
        self.controllers_of_kind(ControllerType::Wheel)
            .map(|(slot, generation)| VehicleRef { world: self, id: VehicleId { slot, generation } })
    }

    pub(in crate::world) fn set_on_vehicle(
        &mut self,
        id: VehicleId,
        setting: VehicleSetting,
        mode: Mode,
    ) -> Result<()> {
        let vehicle = self.vehicle(id)?;
        let (first, count) = match setting {
            VehicleSetting::WheelControls(index, ..) => {
                (vehicle.wheel(index.try_into().unwrap_or(usize::MAX))?.slot, 1)
            }
            _ => (id.slot, usize::MAX),
        };
        let WheelInput { drive, brake, handbrake, steer } = checked_controls(match setting {
            VehicleSetting::Controls(drive, brake, steer) | VehicleSetting::WheelControls(_, drive, brake, steer) => {
                WheelInput { drive, brake, steer, handbrake: 0.0 }
            }
            VehicleSetting::Handbrake(handbrake) => WheelInput { handbrake, ..Zeroable::zeroed() },
        })?;
        let change = |old: WheelInput| match setting {
            VehicleSetting::Handbrake(_) => WheelInput { handbrake, ..old },
            _ => WheelInput { drive, brake, steer, ..old },
        };
        if mode == Mode::Apply {
            self.change_inputs(first, count, |old| ControllerInput { wheel: change(old.wheel), ..old });
        }
        Ok(())
    }
}

/// A vehicle as it was last read. Between recorded frames, its wheels are read whenever its chassis is.
#[derive(Clone, Copy)]
pub struct VehicleRef<'a> {
    world: &'a World,
    id: VehicleId,
}

impl<'a> VehicleRef<'a> {
    /// The vehicle's id.
    pub fn id(&self) -> VehicleId {
        self.id
    }

    /// The body that the wheels are on.
    pub fn chassis(&self) -> BodyId {
        let scene = self.world.engine.scene();
        scene.body_id(scene.controllers[self.id.slot as usize].body)
    }

    /// The wheels, in the order in which they were given.
    pub fn wheels(&self) -> impl Iterator<Item = WheelRef<'a>> + use<'a> {
        let world = self.world;
        world.engine.scene().controller_list(self.id.slot).map(move |slot| WheelRef { world, slot })
    }

    /// One of the wheels, counted from zero, or [`Error::NoSuchPart`].
    pub fn wheel(&self, index: usize) -> Result<WheelRef<'a>> {
        self.wheels().nth(index).ok_or_else(|| Error::NoSuchPart { what: "wheel", index, count: self.wheels().count() })
    }
}

impl fmt::Debug for VehicleRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("VehicleRef")
            .field("id", &self.id)
            .field("chassis", &self.chassis())
            .finish_non_exhaustive()
    }
}

/// One wheel of a vehicle, as it was last read.
#[derive(Clone, Copy)]
pub struct WheelRef<'a> {
    world: &'a World,
    slot: u32,
}

impl WheelRef<'_> {
    fn record(&self) -> &Controller {
        &self.world.engine.scene().controllers[self.slot as usize]
    }

    fn state(&self) -> &WheelState {
        &self.world.engine.scene().controller_states[self.slot as usize].wheel
    }

    fn chassis(&self) -> BodyRef<'_> {
        BodyRef { world: self.world, id: self.world.engine.scene().body_id(self.record().body) }
    }

    /// The position of the wheel's centre in world space, in metres.
    pub fn position(&self) -> Vec3 {
        let local = Vec3::from(physics::wheel_center::<Scalar>(&self.record().wheel, self.state()));
        self.chassis().position() + self.chassis().rotation() * local
    }

    /// The rotation in world space of a cylinder that shows the wheel. Its Y axis points to the wheel's right.
    pub fn rotation(&self) -> Quat {
        self.chassis().rotation() * Quat::from_array(physics::wheel_rotation::<Scalar>(self.state()))
    }

    /// How far the wheel hangs below its anchor, in metres: zero on its bump stop.
    pub fn suspension_length(&self) -> f32 {
        self.state().extension.clamp(0.0, self.record().wheel.travel)
    }

    /// How fast the wheel turns, in rad/s. Forward is positive.
    pub fn spin(&self) -> f32 {
        self.state().spin
    }

    /// The mean force with which the wheel pressed on its ground in the last step, in newtons.
    pub fn load(&self) -> f32 {
        self.state().load
    }

    /// The velocity of the tread over the ground, in m/s: `x` along the wheel's heading, and `y` to its right. A locked
    /// wheel that skids forward has a positive `x`, and one that spins a negative.
    pub fn slip(&self) -> Vec2 {
        self.state().slip.into()
    }

    /// The body that the wheel presses on.
    pub fn ground(&self) -> Option<BodyId> {
        self.ground_hit().map(|hit| hit.body)
    }

    /// Where the wheel presses on its ground. The hit's distance is zero.
    pub fn ground_hit(&self) -> Option<Hit> {
        let touches = self.load() > 0.0 || self.state().extension < self.record().wheel.travel;
        self.world.ground_of(self.slot).filter(|_| touches)
    }
}

impl fmt::Debug for WheelRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("WheelRef");
        fields
            .field("load", &self.load())
            .field("spin", &self.spin())
            .field("slip", &self.slip())
            .finish_non_exhaustive()
    }
}

/// Drives a vehicle. Each setting holds until it is changed, and reaches the simulation before the next step, unless
/// the handle is from [`World::at_step`].
#[derive(Debug)]
pub struct VehicleMut<'a> {
    pub(in crate::world) world: &'a mut World,
    pub(in crate::world) id: VehicleId,
    pub(in crate::world) when: When,
}

impl VehicleMut<'_> {
    fn set(&mut self, setting: VehicleSetting) -> Result<()> {
        self.world.submit(self.when, Edit::Vehicle(self.id, setting))
    }

    /// Sets the torque on each driven wheel, which is negative in reverse, and the brake's on every wheel, both in
    /// newton metres; and the steering angle, in radians within ±π/2. A positive angle turns the wheels from +X toward
    /// -Z, which is to the left.
    pub fn set_controls(&mut self, drive_torque: f32, brake_torque: f32, steer_angle: f32) -> Result<()> {
        self.set(VehicleSetting::Controls(drive_torque, brake_torque, steer_angle))
    }

    /// Does the same for one wheel, as skid steering or a differential needs.
    pub fn set_wheel_controls(
        &mut self,
        wheel: usize,
        drive_torque: f32,
        brake_torque: f32,
        steer_angle: f32,
    ) -> Result<()> {
        self.set(VehicleSetting::WheelControls(wheel as u64, drive_torque, brake_torque, steer_angle))
    }

    /// Sets a further braking torque on each wheel that has a [handbrake](crate::Wheel::handbrake), in newton metres.
    pub fn set_handbrake(&mut self, torque: f32) -> Result<()> {
        self.set(VehicleSetting::Handbrake(torque))
    }
}
