//! Characters and vehicles as the user describes them. A character takes one controller's slot, and a vehicle one for
//! each wheel.

mod character;
mod vehicle;

pub use character::{Character, checked_character, checked_walking};
pub use vehicle::{Vehicle, Wheel, checked_controls, checked_wheel};

use crate::common::{SharedVec, Slots};
use crate::physics::{Controller, ControllerType, Lengths, Per, Scene};

/// A world's controllers.
#[derive(Clone, Default)]
pub struct Controllers {
    pub slots: Slots,
    /// By body slot, that of its character or of its vehicle's first wheel.
    firsts: SharedVec<Option<u32>>,
    /// Whether there have been any, so that a step which is still waiting may have some.
    pub has_characters: bool,
    pub has_wheels: bool,
}

impl Controllers {
    pub fn of_scene(scene: &Scene, slots: Slots) -> Self {
        let mut controllers = Self::default();
        slots.occupants().for_each(|(slot, _)| controllers.note(&scene.controllers[slot as usize]));
        Self { slots, ..controllers }
    }

    pub fn note(&mut self, controller: &Controller) {
        self.firsts.set_sparse(controller.body as usize, Some(controller.first));
        self.has_characters |= controller.kind() == ControllerType::Character;
        self.has_wheels |= controller.kind() == ControllerType::Wheel;
    }

    pub fn forget(&mut self, body: u32) {
        self.firsts.set_sparse(body as usize, None);
    }

    /// The slot of a body's character, or of its vehicle's first wheel.
    pub fn first_of(&self, body: u32) -> Option<u32> {
        self.firsts.get_or_default(body as usize)
    }

    /// Follows a scene that has shrunk to these lengths.
    pub fn shrink(&mut self, lengths: &Lengths) {
        self.firsts.truncate(lengths[Per::Body] as usize);
    }
}
