//! Adding, reading and steering a character.

use std::fmt;

use bytemuck::Zeroable;
use glam::Vec3;

use crate::common::limits;
use crate::physics::{
    CharacterInput, CharacterSettings, CharacterState, Controller, ControllerInput, ControllerState, ControllerType,
};
use crate::rigid::{Character, CharacterSetting, Edit, checked_walking};
use crate::state::BodyChange;
use crate::world::at_step::{Mode, When};
use crate::{BodyId, BodyRef, CharacterId, ColliderId, Error, Hit, Result, World};

impl World {
    /// Adds a character, with a body and a collider of its own. Fails if a value is out of range.
    pub fn add_character(&mut self, character: Character) -> Result<CharacterId> {
        let (body, settings, input) = character.checked()?;
        self.allow_controllers(1)?;
        let body = self.add_body(body)?.slot;
        let collider = self.registry.colliders_of(body).next().unwrap_or_default();
        let (slot, generation) = self.controllers.slots.take();
        let controller = Controller {
            kind: ControllerType::Character.word(),
            body,
            first: slot,
            generation,
            character: CharacterSettings { collider, ..settings },
            ..Zeroable::zeroed()
        };
        let position = self.engine.scene().poses[body as usize].position;
        let state = CharacterState { position, half_height: input.half_height, ..Zeroable::zeroed() };
        self.controllers.note(&controller);
        self.write_controller(
            slot,
            controller,
            ControllerInput { character: input, ..Zeroable::zeroed() },
            ControllerState { character: state, ..Zeroable::zeroed() },
        );
        Ok(CharacterId { slot, generation })
    }

    /// Removes a character, with its body. Removing that body does the same.
    pub fn remove_character(&mut self, id: CharacterId) -> Result<()> {
        self.remove_body(self.character(id)?.body())
    }

    /// A handle for reading a character, or [`Error::StaleCharacter`].
    pub fn character(&self, id: CharacterId) -> Result<CharacterRef<'_>> {
        self.controller(ControllerType::Character, id.slot, id.generation).ok_or(Error::StaleCharacter(id))?;
        Ok(CharacterRef { world: self, id })
    }

    /// A handle for steering a character, or [`Error::StaleCharacter`].
    pub fn character_mut(&mut self, id: CharacterId) -> Result<CharacterMut<'_>> {
        self.character(id)?;
        Ok(CharacterMut { world: self, id, when: When::Now })
    }

    /// Every character, in the order of their slots.
    pub fn characters(&self) -> impl Iterator<Item = CharacterRef<'_>> {
        self.controllers_of_kind(ControllerType::Character)
            .map(|(slot, generation)| CharacterRef { world: self, id: CharacterId { slot, generation } })
    }

    pub(in crate::world) fn set_on_character(
        &mut self,
        id: CharacterId,
        setting: CharacterSetting,
        mode: Mode,
    ) -> Result<()> {
        let character = self.character(id)?;
        let (body, radius, mut input) = (character.record().body, character.radius(), *character.input());
        match setting {
            CharacterSetting::Walk(velocity) => input.walk = velocity.into(),
            CharacterSetting::Jump(speed) => (input.jump_speed, input.jumps) = (speed, input.jumps.wrapping_add(1)),
            CharacterSetting::Height(height) => {
                let heights = 2.0 * radius..=2.0 * *limits::CONTROLLER_LENGTH.end();
                input.half_height = 0.5 * limits::within("the character's height", height, heights)? - radius;
            }
            CharacterSetting::Teleport(position) => {
                let changes = [BodyChange::position(position)?, BodyChange::LinearVelocity(Vec3::ZERO)];
                changes.into_iter().filter(|_| mode == Mode::Apply).for_each(|change| self.change_body(body, change));
            }
        }
        let character = checked_walking(input)?;
        if mode == Mode::Apply {
            self.change_inputs(id.slot, 1, |old| ControllerInput { character, ..old });
        }
        Ok(())
    }
}

/// A character as it was last read. Between recorded frames, it is read whenever its body is.
#[derive(Clone, Copy)]
pub struct CharacterRef<'a> {
    world: &'a World,
    id: CharacterId,
}

impl CharacterRef<'_> {
    fn record(&self) -> &Controller {
        &self.world.engine.scene().controllers[self.id.slot as usize]
    }

    fn input(&self) -> &CharacterInput {
        &self.world.engine.scene().controller_inputs[self.id.slot as usize].character
    }

    fn state(&self) -> &CharacterState {
        &self.world.engine.scene().controller_states[self.id.slot as usize].character
    }

    fn body_ref(&self) -> BodyRef<'_> {
        BodyRef { world: self.world, id: self.body() }
    }

    fn radius(&self) -> f32 {
        self.world.engine.scene().colliders[self.record().character.collider as usize].radius
    }

    /// The character's id.
    pub fn id(&self) -> CharacterId {
        self.id
    }

    /// The character's body, by which it is drawn, hit and read back.
    pub fn body(&self) -> BodyId {
        self.world.engine.scene().body_id(self.record().body)
    }

    /// The character's capsule, as events and queries name it.
    pub fn collider(&self) -> ColliderId {
        self.world.engine.scene().collider_id(self.record().character.collider)
    }

    /// The position of the capsule's centre in world space, in metres.
    pub fn position(&self) -> Vec3 {
        self.body_ref().position()
    }

    /// Its velocity in world space, in m/s, its ground's included. Steps up and down add nothing to it.
    pub fn velocity(&self) -> Vec3 {
        self.body_ref().linear_velocity()
    }

    /// The [velocity that it was asked to walk at](CharacterMut::set_walk_velocity), in m/s.
    pub fn walk_velocity(&self) -> Vec3 {
        self.input().walk.into()
    }

    /// The height that it has, in metres. Under a ceiling that is less than it was [asked for](CharacterMut::set_height).
    pub fn height(&self) -> f32 {
        2.0 * (self.state().half_height + self.radius())
    }

    /// Whether it stands on something, and so can jump. One that has just been added or moved does not until a step
    /// has found its ground.
    pub fn is_grounded(&self) -> bool {
        self.ground_hit().is_some()
    }

    /// The body that it stands on.
    pub fn ground(&self) -> Option<BodyId> {
        self.ground_hit().map(|hit| hit.body)
    }

    /// Where it touches its ground. The hit's distance is zero.
    pub fn ground_hit(&self) -> Option<Hit> {
        self.world.ground_of(self.id.slot).filter(|_| self.position() == self.state().position.into())
    }
}

impl fmt::Debug for CharacterRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("CharacterRef");
        fields
            .field("id", &self.id)
            .field("position", &self.position())
            .field("ground", &self.ground())
            .finish_non_exhaustive()
    }
}

/// Steers a character. Each change reaches the simulation before the next step, unless the handle is from
/// [`World::at_step`].
#[derive(Debug)]
pub struct CharacterMut<'a> {
    pub(in crate::world) world: &'a mut World,
    pub(in crate::world) id: CharacterId,
    pub(in crate::world) when: When,
}

impl CharacterMut<'_> {
    fn set(&mut self, setting: CharacterSetting) -> Result<()> {
        self.world.submit(self.when, Edit::Character(self.id, setting))
    }

    /// Sets the velocity at which it walks, in m/s and relative to its ground, until it is set again. Any part along
    /// its up is left out. It steers in the air too.
    pub fn set_walk_velocity(&mut self, velocity: Vec3) -> Result<()> {
        self.set(CharacterSetting::Walk(velocity))
    }

    /// Has it leave its ground at this speed along its up, in m/s. It does nothing unless the character is grounded
    /// when the edit runs.
    pub fn jump(&mut self, speed: f32) -> Result<()> {
        self.set(CharacterSetting::Jump(speed))
    }

    /// Sets its whole height, in metres: at least twice its radius. Its feet stay where they are. It crouches in the next
    /// step, and stands up in the first one that has room for it.
    pub fn set_height(&mut self, height: f32) -> Result<()> {
        self.set(CharacterSetting::Height(height))
    }

    /// Puts the capsule's centre at a position in world space, at rest. It keeps its walk velocity.
    pub fn teleport(&mut self, position: Vec3) -> Result<()> {
        self.set(CharacterSetting::Teleport(position))
    }
}
