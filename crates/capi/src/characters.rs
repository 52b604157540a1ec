//! Characters.

use vulkan_physics::glam::Quat;
use vulkan_physics::{Character, CharacterMut};

use crate::args::{Float3, IDENTITY, UNSET, give, list};
use crate::def::{Builder, Def, initialise, read};
use crate::error::{Result, VphResult, run};
use crate::ids::{VphBodyId, VphCharacterId, VphColliderId};
use crate::queries::VphHit;
use crate::world::{VphWorld, engine, now, timed};

/// A capsule that walks, climbs steps and jumps; see `docs/characters.md`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphCharacterDef {
    /// `sizeof(VphCharacterDef)`, which `vph_default_character_def` sets.
    pub size: usize,
    /// Half the capsule's height without its caps. Default: 0.6.
    pub half_height: f32,
    /// The capsule's radius. Default: 0.3.
    pub radius: f32,
    /// The position of the capsule's centre in world space. Default: zero.
    pub position: [f32; 3],
    /// The rotation of its body, whose Y axis is its up. Default: none.
    pub rotation: [f32; 4],
    /// The highest step that it climbs, and the deepest that it goes down without falling. Default: unset, for 0.3.
    pub step_height: f32,
    /// The steepest slope that it can stand on, in radians. Default: unset, for π/4.
    pub max_slope: f32,
    /// Its mass, in kilograms. Default: unset, for 80.
    pub mass: f32,
    /// The greatest force with which it pushes or resists a body, in newtons. Default: unset, for 7.5 for each
    /// kilogram.
    pub strength: f32,
    /// The collision groups that it is in. Default: all.
    pub memberships: u32,
    /// The groups that it collides with. Default: all.
    pub filter: u32,
    /// Whether its contacts give events. Default: no.
    pub events: bool,
    /// The user data of its body. Default: 0.
    pub user_data: u64,
}

impl Def for VphCharacterDef {
    const NAME: &str = "VphCharacterDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            half_height: 0.6,
            radius: 0.3,
            position: [0.0; 3],
            rotation: IDENTITY,
            step_height: UNSET,
            max_slope: UNSET,
            mass: UNSET,
            strength: UNSET,
            memberships: u32::MAX,
            filter: u32::MAX,
            events: false,
            user_data: 0,
        }
    }
}

/// Sets a `VphCharacterDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_character_def(def: *mut VphCharacterDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphCharacterDef {
    fn describe(&self) -> Character {
        Character::capsule(self.half_height, self.radius)
            .position(self.position.into())
            .rotation(Quat::from_array(self.rotation))
            .with_set(self.step_height, Character::step_height)
            .with_set(self.max_slope, Character::max_slope)
            .with_set(self.mass, Character::mass)
            .with_set(self.strength, Character::strength)
            .groups(self.memberships, self.filter)
            .events(self.events)
            .user_data(self.user_data)
    }
}

/// Adds a character, with a body and a collider of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_add_character(
    world: *mut VphWorld,
    def: *const VphCharacterDef,
    character: *mut VphCharacterId,
) -> VphResult {
    give(character, || Ok(now(world)?.add_character(read(def)?.describe())?.into()))
}

/// Removes a character, with its body. Removing that body does the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_remove_character(world: *mut VphWorld, character: VphCharacterId) -> VphResult {
    run(|| Ok(now(world)?.remove_character(character.into())?))
}

/// Lists every character, in the order of their slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_get_characters(
    world: *const VphWorld,
    characters: *mut VphCharacterId,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(characters, capacity, count, || Ok(engine(world)?.characters().map(|character| character.id().into())))
}

/// A character as it was last read. Between recorded frames, it is read whenever its body is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphCharacterState {
    /// Its body, by which it is drawn, hit and read back.
    pub body: VphBodyId,
    /// Its capsule, as events and queries name it.
    pub collider: VphColliderId,
    /// The position of the capsule's centre in world space.
    pub position: [f32; 3],
    /// Its velocity in world space, in m/s, its ground's included.
    pub velocity: [f32; 3],
    /// The velocity that it was asked to walk at.
    pub walk_velocity: [f32; 3],
    /// Its whole height. Under a ceiling that is less than was asked for.
    pub height: f32,
    /// Whether it stands on something, and so can jump.
    pub is_grounded: bool,
    /// Where it touches its ground.
    pub ground: VphHit,
}

/// Reads a character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_character_get_state(
    world: *const VphWorld,
    character: VphCharacterId,
    state: *mut VphCharacterState,
) -> VphResult {
    give(state, || {
        let character = engine(world)?.character(character.into())?;
        Ok(VphCharacterState {
            body: character.body().into(),
            collider: character.collider().into(),
            position: character.position().into(),
            velocity: character.velocity().into(),
            walk_velocity: character.walk_velocity().into(),
            height: character.height(),
            is_grounded: character.is_grounded(),
            ground: character.ground_hit().into(),
        })
    })
}

unsafe fn character_mut<'a>(world: *mut VphWorld, character: VphCharacterId) -> Result<CharacterMut<'a>> {
    timed!(world.character_mut(character.into()))
}

/// Sets the velocity at which it walks, in m/s and relative to its ground, until it is set again. Any part along
/// its up is left out. It steers in the air too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_character_set_walk_velocity(
    world: *mut VphWorld,
    character: VphCharacterId,
    velocity: Float3,
) -> VphResult {
    run(|| Ok(character_mut(world, character)?.set_walk_velocity(velocity.read("velocity")?)?))
}

/// Has it leave its ground at this speed along its up, in m/s. It does nothing unless the character is grounded
/// when the edit runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_character_jump(world: *mut VphWorld, character: VphCharacterId, speed: f32) -> VphResult {
    run(|| Ok(character_mut(world, character)?.jump(speed)?))
}

/// Sets its whole height, in metres: at least twice its radius. Its feet stay where they are. It crouches in the
/// next step, and stands up in the first one that has room for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_character_set_height(
    world: *mut VphWorld,
    character: VphCharacterId,
    height: f32,
) -> VphResult {
    run(|| Ok(character_mut(world, character)?.set_height(height)?))
}

/// Puts the capsule's centre at a position in world space, at rest. It keeps its walk velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_character_teleport(
    world: *mut VphWorld,
    character: VphCharacterId,
    position: Float3,
) -> VphResult {
    run(|| Ok(character_mut(world, character)?.teleport(position.read("position")?)?))
}
