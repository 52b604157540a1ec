//! Whether saved characters and wheels are some that a world could have had.

use bytemuck::{Pod, bytes_of};
use glam::Vec3;

use crate::Result;
use crate::common::{Slots, limits};
use crate::physics::{
    self, BodyType, CharacterState, ColliderFlags, Controller, ControllerType, Footing, Ground, LockedAxes,
    MAX_COORDINATE, MAX_LOAD, MAX_SPEED, Scene, ShapeType, WheelFlags, WheelState,
};
use crate::rigid::{Controllers, Registry, checked_character, checked_controls, checked_walking, checked_wheel};
use crate::state::sections::{are_among, are_within, is_blank, require};

pub fn read(scene: &Scene, slots: Slots, registry: &Registry) -> Result<Controllers> {
    let is_sound = |at: usize| {
        let controller = &scene.controllers[at];
        if slots.occupant(at as u32).is_none() {
            let is_empty = is_blank(controller)
                && is_blank(&scene.controller_inputs[at])
                && is_blank(&scene.controller_states[at]);
            return is_empty && registry.bodies.total() > 0;
        }
        registry.bodies.occupant(controller.body).is_some()
            && slots.occupant(controller.first) == Some(controller.generation)
            && is_ground(&scene.controller_states[at].ground)
            && match ControllerType::try_from_word(controller.kind) {
                Some(ControllerType::Character) => is_character(scene, registry, at),
                Some(ControllerType::Wheel) => is_wheel(scene, &slots, at),
                _ => false,
            }
    };
    require((0..scene.controllers.len()).all(is_sound), "a character or a wheel is not valid")?;
    let controllers = Controllers::of_scene(scene, slots);
    // Each wheel leads to the next of its vehicle, so these lists end, and share no slot.
    let firsts = (0..registry.bodies.total()).filter_map(|body| controllers.first_of(body));
    let is_first = |slot: &u32| {
        let first = &scene.controllers[*slot as usize];
        first.first == *slot && first.wheel.index == 0 && controllers.first_of(first.body) == Some(*slot)
    };
    let listed: usize = firsts.clone().filter(is_first).map(|first| scene.controller_list(first).count()).sum();
    let are_all_first = firsts.into_iter().all(|slot| is_first(&slot));
    require(are_all_first && listed == controllers.slots.live() as usize, "its lists of wheels are wrong")?;
    Ok(controllers)
}

/// Whether a record passes the check of a call as it is.
fn passes<T: Pod>(record: T, check: fn(T) -> Result<T>) -> bool {
    check(record).is_ok_and(|checked| bytes_of(&checked) == bytes_of(&record))
}

fn is_ground(ground: &Ground) -> bool {
    let is_unit = (Vec3::from(ground.normal).length_squared() - 1.0).abs() < 1e-2;
    if ground.collider == 0 { is_blank(ground) } else { is_unit && are_within(&ground.point, 2.0 * MAX_COORDINATE) }
}

fn is_character(scene: &Scene, registry: &Registry, at: usize) -> bool {
    let (controller, input, state) =
        (&scene.controllers[at], &scene.controller_inputs[at], &scene.controller_states[at]);
    let Controller { body, first, next, character, wheel, .. } = *controller;
    let CharacterState { position, footing, velocity, half_height, drift, jumps: _ } = state.character;
    if !registry.colliders_of(body).eq([character.collider]) {
        return false;
    }
    let capsule = &scene.colliders[character.collider as usize];

    (first, next) == (at as u32, 0)
        && is_blank(&wheel)
        && is_blank(&input.wheel)
        && is_blank(&state.wheel)
        && passes(character, checked_character)
        && passes(input.character, checked_walking)
        && scene.poses[body as usize].body_type() == BodyType::Dynamic
        && scene.body_properties[body as usize].locks() == LockedAxes::ROTATION
        && capsule.shape_type() == ShapeType::Capsule
        && (capsule.half_extents, capsule.offset, capsule.rotation)
            == ([0.0, half_height, 0.0], [0.0; 3], [0.0, 0.0, 0.0, 1.0])
        && limits::CONTROLLER_SIZE.contains(&capsule.radius)
        && limits::CONTROLLER_LENGTH.contains(&half_height)
        && !scene.collider_filters[character.collider as usize].flags().contains(ColliderFlags::SENSOR)
        && Footing::try_from_word(footing)
            .is_some_and(|footing| (footing == Footing::Airborne) == (state.ground.collider == 0))
        && are_within(&position, MAX_COORDINATE)
        && are_within([velocity, drift].as_flattened(), MAX_SPEED)
}

fn is_wheel(scene: &Scene, slots: &Slots, at: usize) -> bool {
    let (controller, input, state) =
        (&scene.controllers[at], &scene.controller_inputs[at], &scene.controller_states[at]);
    let WheelState { impulses, extension, spin, angle, load, slip, heading } = state.wheel;
    let leads_to = |link: u32, is_right: &dyn Fn(&Controller) -> bool| {
        link.checked_sub(1).is_none_or(|slot| {
            let other = slots.occupant(slot).map(|_| &scene.controllers[slot as usize]);
            let key = |each: &Controller| (each.kind, each.body, each.first);
            other.is_some_and(|other| key(other) == key(controller) && is_right(other))
        })
    };
    controller.wheel.index < limits::WHEELS
        && leads_to(controller.next, &|next| next.wheel.index == controller.wheel.index + 1)
        && leads_to(controller.wheel.partner, &|partner| partner.wheel.partner == at as u32 + 1)
        && is_blank(&controller.character)
        && is_blank(&input.character)
        && is_blank(&state.character)
        && passes(controller.wheel, checked_wheel)
        && passes(input.wheel, checked_controls)
        && WheelFlags::try_from_word(controller.wheel.flags).is_some()
        && are_among(&[impulses.spring, impulses.bump_stop, load], 0.0..=MAX_LOAD)
        && are_within([impulses.tyre, slip].as_flattened(), MAX_LOAD)
        && are_within(&[extension], MAX_COORDINATE)
        && are_within(&[spin], physics::MAX_SUBSTEP_SPIN)
        && are_within(&[angle], 4.0)
        && are_within(&heading, 1.001)
}
