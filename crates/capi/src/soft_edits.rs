//! Changing soft bodies.

use vulkan_physics::SoftBodyMut;

use crate::args::{Float3, Float4, array, vectors};
use crate::error::{Result, VphResult, run};
use crate::ids::{VphBodyId, VphSoftBodyId};
use crate::world::{VphWorld, now};

unsafe fn soft_body_mut<'a>(world: *mut VphWorld, soft_body: VphSoftBodyId) -> Result<SoftBodyMut<'a>> {
    Ok(now(world)?.soft_body_mut(soft_body.into())?)
}

unsafe fn each_vertex(vertices: *const u32, count: usize) -> Result<impl Iterator<Item = u32>> {
    Ok(array(vertices, count, "vertices")?.iter().copied())
}

/// Holds these vertices where they are, in place of any attachment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_pin(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    vertices: *const u32,
    count: usize,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.pin(each_vertex(vertices, count)?)?))
}

/// Has the next step take pinned vertices straight to points in world space, where they then stay. `targets` has
/// three floats for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_move_pins(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    vertices: *const u32,
    count: usize,
    targets: *const f32,
) -> VphResult {
    run(|| {
        let targets = each_vertex(vertices, count)?.zip(vectors(targets, count, "targets")?.iter().copied());
        Ok(soft_body_mut(world, soft_body)?.move_pins(targets)?)
    })
}

/// Fixes these vertices to a body, where they are when the next step begins, in place of any pin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_attach(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    vertices: *const u32,
    count: usize,
    body: VphBodyId,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.attach(each_vertex(vertices, count)?, body.into())?))
}

/// Frees these vertices from their pins and attachments. They keep their velocities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_release(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    vertices: *const u32,
    count: usize,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.release(each_vertex(vertices, count)?)?))
}

/// Applies an impulse, in newton seconds, to each of these vertices. `impulses` has three floats for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_apply_vertex_impulses(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    vertices: *const u32,
    count: usize,
    impulses: *const f32,
) -> VphResult {
    run(|| {
        let impulses = each_vertex(vertices, count)?.zip(vectors(impulses, count, "impulses")?.iter().copied());
        Ok(soft_body_mut(world, soft_body)?.apply_vertex_impulses(impulses)?)
    })
}

/// Applies an impulse, in newton seconds, evenly over the soft body's mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_apply_impulse(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    impulse: Float3,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.apply_impulse(impulse.read("impulse")?)?))
}

/// Moves the soft body by this much at once, with its pins. Bodies that it is attached to stay, so move those too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_teleport(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    translation: Float3,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.teleport(translation.read("translation")?)?))
}

/// Turns the soft body about a point in world space at once, with its pins and its velocities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_rotate_about(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    pivot: Float3,
    rotation: Float4,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.rotate_about(pivot.read("pivot")?, rotation.read("rotation")?)?))
}

/// Sets the soft body's density, by length, area or volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_density(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    density: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_density(density)?))
}

/// Sets the stretching stiffness of cloth, a rope or strands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_stretch(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    stretch: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_stretch(stretch)?))
}

/// Sets cloth's stiffness on the bias, in N/m.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_shear(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    shear: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_shear(shear)?))
}

/// Sets the bending stiffness of cloth, a rope or strands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_bend(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    bend: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_bend(bend)?))
}

/// Sets closed cloth's pressure at its volume at rest, in pascals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_pressure(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    pressure: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_pressure(pressure)?))
}

/// Sets a solid's Young's modulus, in pascals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_young_modulus(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    young_modulus: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_young_modulus(young_modulus)?))
}

/// Sets a solid's Poisson's ratio.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_poisson_ratio(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    poisson_ratio: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_poisson_ratio(poisson_ratio)?))
}

/// Sets how thick the soft body is for collisions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_thickness(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    thickness: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_thickness(thickness)?))
}

/// Sets the soft body's coefficient of friction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_friction(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    friction: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_friction(friction)?))
}

/// Sets the soft body's damping, per second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_damping(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    damping: f32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_damping(damping)?))
}

/// Sets the velocity of the air that the soft body is in. `velocity` may be null or unset, for no air.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_wind(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    velocity: Float3,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_wind(velocity.optional())?))
}

/// Sets the soft body's collision groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_groups(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    memberships: u32,
    filter: u32,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_groups(memberships, filter)?))
}

/// Sets whether the soft body collides with itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_self_collision(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    collides: bool,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_self_collision(collides)?))
}

/// Sets the soft body's user data. It wakes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_soft_body_set_user_data(
    world: *mut VphWorld,
    soft_body: VphSoftBodyId,
    user_data: u64,
) -> VphResult {
    run(|| Ok(soft_body_mut(world, soft_body)?.set_user_data(user_data)?))
}
