//! Describing a character.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::{Quat, Vec3};

use crate::common::limits;
use crate::physics::{self, CharacterInput, CharacterSettings};
use crate::rigid::{Body, Collider};
use crate::simd::Scalar;
use crate::{Axes, Combine, Result};

/// Newtons for each kilogram. A person can push with about three quarters of their weight.
const USUAL_STRENGTH: f32 = 7.5;

/// A capsule that walks, climbs steps and jumps, to be added with
/// [`World::add_character`](crate::World::add_character); see `docs/characters.md`.
///
/// ```
/// use vulkan_physics::{Body, Character, Collider, World, WorldConfig, glam::Vec3};
///
/// let mut world = World::cpu(WorldConfig::default())?;
/// world.add_body(Body::fixed().position(Vec3::NEG_Y).collider(Collider::cuboid(Vec3::new(50.0, 1.0, 50.0))))?;
/// let player = world.add_character(Character::capsule(0.6, 0.3).position(Vec3::Y * 0.9))?;
/// world.character_mut(player)?.set_walk_velocity(Vec3::X * 3.0)?;
/// world.step_many(1.0 / 60.0, 60)?;
/// assert!(world.character(player)?.is_grounded());
/// assert!(world.character(player)?.position().distance(Vec3::new(3.0, 0.9, 0.0)) < 0.01);
/// # Ok::<(), vulkan_physics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Character {
    half_height: f32,
    radius: f32,
    position: Vec3,
    rotation: Quat,
    step_height: f32,
    max_slope: f32,
    mass: f32,
    strength: Option<f32>,
    groups: (u32, u32),
    events: bool,
    user_data: u64,
}

impl Character {
    /// A character with the shape of [`Collider::capsule`]: its height is twice the sum of the two, in metres.
    pub fn capsule(half_height: f32, radius: f32) -> Self {
        Self {
            half_height,
            radius,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            step_height: 0.3,
            max_slope: FRAC_PI_4,
            mass: 80.0,
            strength: None,
            groups: (u32::MAX, u32::MAX),
            events: false,
            user_data: 0,
        }
    }

    /// The position of the capsule's centre in world space, in metres. Default: the origin.
    pub fn position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// The rotation of the character's body, whose Y axis is the character's up. Default: none.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The highest step that it climbs, and the deepest that it goes down without falling, in metres. Default: 0.3.
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// The steepest slope that it can stand on, in radians from the level. Default: π/4, or 45°.
    pub fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Its mass, in kilograms. Default: 80.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// The greatest force with which it pushes a dynamic body or resists one, in newtons. Default: 7.5 for each
    /// kilogram of its mass, or 600 for 80 kg.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength: Some(strength), ..self }
    }

    /// Its [collision groups](Collider::groups). Default: all, and all.
    pub fn groups(self, memberships: u32, filter: u32) -> Self {
        Self { groups: (memberships, filter), ..self }
    }

    /// Whether its collider asks for [contact events](Collider::events). Default: no.
    pub fn events(self, events: bool) -> Self {
        Self { events, ..self }
    }

    /// The [user data](Body::user_data) of its body. Default: 0.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Its body, its settings without their collider, and its first input.
    pub(crate) fn checked(&self) -> Result<(Body, CharacterSettings, CharacterInput)> {
        let radius = limits::within("the character's radius", self.radius, limits::CONTROLLER_SIZE)?;
        let input = checked_walking(CharacterInput { half_height: self.half_height, ..bytemuck::Zeroable::zeroed() })?;
        let mass = limits::within("the character's mass", self.mass, limits::MASS)?;
        let slope = limits::within("the character's max_slope, in radians,", self.max_slope, 0.0..=FRAC_PI_2)?;
        let settings = checked_character(CharacterSettings {
            collider: 0,
            step_height: self.step_height,
            slope_cosine: physics::sine::<Scalar>(0.25 - slope / TAU).clamp(physics::GLANCING_CAST, 1.0),
            strength: self.strength.unwrap_or(USUAL_STRENGTH * mass),
        })?;
        let collider = Collider::capsule(input.half_height, radius)
            .friction(0.0)
            .friction_combine(Combine::Min)
            .restitution_combine(Combine::Min)
            .groups(self.groups.0, self.groups.1)
            .events(self.events);
        // The inertia is given outright, so that it does not depend on when a change of height is read back.
        let body = Body::dynamic()
            .position(limits::position("the character's position", self.position)?)
            .rotation(self.rotation)
            .mass(mass)
            .inertia(Vec3::splat(mass * radius * radius), Quat::IDENTITY)
            .lock_axes(Axes::ROTATION)
            .user_data(self.user_data)
            .collider(collider);
        Ok((body, settings, input))
    }
}

pub fn checked_character(settings: CharacterSettings) -> Result<CharacterSettings> {
    let CharacterSettings { collider, step_height, slope_cosine, strength } = settings;
    Ok(CharacterSettings {
        collider,
        step_height: limits::within("the character's step height", step_height, limits::CONTROLLER_LENGTH)?,
        slope_cosine: limits::within(
            "the cosine of the character's slope",
            slope_cosine,
            physics::GLANCING_CAST..=1.0,
        )?,
        strength: limits::within("the character's strength", strength, 0.0..=physics::MAX_LOAD)?,
    })
}

pub fn checked_walking(input: CharacterInput) -> Result<CharacterInput> {
    Ok(CharacterInput {
        walk: limits::magnitude("the walk velocity", input.walk.into(), physics::MAX_SPEED)?.into(),
        half_height: limits::within("the character's half height", input.half_height, limits::CONTROLLER_LENGTH)?,
        jump_speed: limits::within("the jump's speed", input.jump_speed, 0.0..=physics::MAX_SPEED)?,
        ..input
    })
}
