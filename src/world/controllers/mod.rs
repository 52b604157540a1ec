//! Characters and vehicles in a world.

mod characters;
mod vehicles;

use bytemuck::Zeroable;
pub use characters::{CharacterMut, CharacterRef};
pub use vehicles::{VehicleMut, VehicleRef, WheelRef};

use super::World;
use crate::common::limits;
use crate::physics::{self, Controller, ControllerInput, ControllerState, ControllerType, NONE, table};
use crate::simd::Scalar;
use crate::state::BodyChange;
use crate::{Error, Hit, Result};

impl World {
    /// The record of a character, or of a vehicle's first wheel.
    fn controller(&self, kind: ControllerType, slot: u32, generation: u32) -> Option<&Controller> {
        let is_live = self.controllers.slots.occupant(slot) == Some(generation);
        let controller = self.engine.scene().controllers.get(slot as usize)?;
        (is_live && controller.kind() == kind && controller.first == slot).then_some(controller)
    }

    /// The slot and generation of each character, or of each vehicle's first wheel.
    fn controllers_of_kind(&self, kind: ControllerType) -> impl Iterator<Item = (u32, u32)> {
        let slots = self.controllers.slots.occupants();
        slots.filter(move |(slot, generation)| self.controller(kind, *slot, *generation).is_some())
    }

    fn allow_controllers(&self, added: usize) -> Result<()> {
        let count = u64::from(self.controllers.slots.live()) + added as u64;
        limits::count("the number of characters and wheels", count, 0..=limits::SLOTS).map(drop)
    }

    fn write_controller(&mut self, slot: u32, controller: Controller, input: ControllerInput, state: ControllerState) {
        self.engine.write(table::CONTROLLERS, slot, controller, false);
        self.engine.write(table::CONTROLLER_INPUTS, slot, input, false);
        self.engine.write(table::CONTROLLER_STATES, slot, state, false);
    }

    /// Changes the inputs of at most `count` controllers of one list. It wakes their body only if one of them differs,
    /// so that a game may give the same orders in every frame.
    fn change_inputs(&mut self, first: u32, count: usize, change: impl Fn(ControllerInput) -> ControllerInput) {
        let (mut link, mut differs) = (first + 1, false);
        for _ in 0..count {
            let Some(slot) = link.checked_sub(1) else { break };
            let input = change(self.engine.scene().controller_inputs[slot as usize]);
            differs |= self.engine.write_if_changed(table::CONTROLLER_INPUTS, slot, input);
            link = self.engine.scene().controllers[slot as usize].next;
        }
        if differs {
            self.change_body(self.engine.scene().controllers[first as usize].body, BodyChange::Wake);
        }
    }

    pub(super) fn drop_controllers_of(&mut self, body: u32) {
        let Some(first) = self.controllers.first_of(body) else { return };
        for slot in self.engine.scene().controller_list(first).collect::<Vec<_>>() {
            self.write_controller(slot, Zeroable::zeroed(), Zeroable::zeroed(), Zeroable::zeroed());
            self.controllers.slots.release(slot);
        }
        self.controllers.forget(body);
    }

    pub(super) fn is_character(&self, body: u32) -> bool {
        let is_character =
            |slot: u32| self.engine.scene().controllers[slot as usize].kind() == ControllerType::Character;
        self.controllers.first_of(body).is_some_and(is_character)
    }

    /// An error if this is a character's body, whose shape and manner of moving are the character's.
    pub(super) fn refuse_on_character(&self, body: u32, field: &'static str) -> Result<()> {
        if self.is_character(body) { Err(Error::OnCharacter { field }) } else { Ok(()) }
    }

    /// What a controller stands on, unless that has been removed.
    fn ground_of(&self, slot: u32) -> Option<Hit> {
        let scene = self.engine.scene();
        let ground = &scene.controller_states[slot as usize].ground;
        let body = physics::ground_body(&scene.colliders, ground, scene.colliders.len() as u32);
        let pose = scene.poses.get(body as usize)?;
        let from_origin = glam::Vec3::from(ground.point) - glam::Vec3::from(pose.position);
        Some(Hit {
            body: scene.body_id(body),
            collider: scene.collider_id(ground.collider - 1),
            triangle: Some(ground.triangle).filter(|triangle| *triangle != NONE),
            distance: 0.0,
            point: ground.point.into(),
            local_point: physics::unrotate::<Scalar>(pose.rotation, from_origin.into()).into(),
            normal: ground.normal.into(),
        })
    }
}
