//! Reading and changing colliders.

use std::mem::MaybeUninit;

use vulkan_physics::{ColliderMut, Combine};

use crate::args::{Float3, Float4, UNSET, give, if_set, list, pair_or_unset};
use crate::choice::known;
use crate::collider_def::{VphColliderDef, VphCombine, VphShape, draw_key_of};
use crate::def::read;
use crate::error::{Result, VphResult, run};
use crate::geometry::VphTriangle;
use crate::ids::{VphBodyId, VphColliderId};
use crate::world::{VphWorld, engine, timed};

/// A collider in a world. Fields that `VphColliderDef` has too mean the same.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphColliderInfo {
    /// The body that it belongs to.
    pub body: VphBodyId,
    /// Its kind of shape.
    pub shape: VphShape,
    /// For a hull or a mesh, the number that shaders find in its `PhysicsInstance`; otherwise `VPH_NONE`.
    pub geometry_id: u32,
    /// How far it reaches along each of its axes. A capsule's includes its caps, and a hull's is from its centroid.
    pub half_extents: [f32; 3],
    /// The scale of a hull or a mesh, and one for other shapes.
    pub scale: [f32; 3],
    /// Its position in its body's frame.
    pub offset: [f32; 3],
    /// Its rotation in its body's frame.
    pub rotation: [f32; 4],
    /// Its density, in kg/m³.
    pub density: f32,
    /// Its coefficient of friction.
    pub friction: f32,
    /// Its coefficient of restitution.
    pub restitution: f32,
    /// Its rule for friction.
    pub friction_combine: VphCombine,
    /// Its rule for restitution.
    pub restitution_combine: VphCombine,
    /// Its rolling resistance, in metres.
    pub rolling_resistance: f32,
    /// The velocity of its surface, in m/s and in its frame.
    pub surface_velocity: [f32; 3],
    /// The unit normal of a one-way collider, or unset.
    pub one_way: [f32; 3],
    /// Its density as water, or `VPH_UNSET`.
    pub water_density: f32,
    /// Its drag as water, or `VPH_UNSET`.
    pub water_drag: f32,
    /// The least impulse of the blows that give an event, or `VPH_UNSET`.
    pub impact_events: f32,
    /// The collision groups that it is in.
    pub memberships: u32,
    /// The groups that it collides with.
    pub filter: u32,
    /// Its draw key, or `VPH_NONE`.
    pub draw_key: u32,
    /// Whether it is a sensor.
    pub sensor: bool,
    /// Whether its contacts give events.
    pub events: bool,
    /// Whether it is a mesh that stops bodies from behind too.
    pub two_sided: bool,
}

/// Reads a collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_get_info(
    world: *const VphWorld,
    collider: VphColliderId,
    info: *mut VphColliderInfo,
) -> VphResult {
    give(info, || {
        let collider = engine(world)?.collider(collider.into())?;
        let (memberships, filter) = collider.groups();
        let [water_density, water_drag] = pair_or_unset(collider.water());
        Ok(VphColliderInfo {
            body: collider.body().into(),
            shape: collider.shape().into(),
            geometry_id: collider.geometry_id().unwrap_or(u32::MAX),
            half_extents: collider.half_extents().into(),
            scale: collider.scale().into(),
            offset: collider.offset().into(),
            rotation: collider.rotation().into(),
            density: collider.density(),
            friction: collider.friction(),
            restitution: collider.restitution(),
            friction_combine: collider.friction_combine().into(),
            restitution_combine: collider.restitution_combine().into(),
            rolling_resistance: collider.rolling_resistance(),
            surface_velocity: collider.surface_velocity().into(),
            one_way: collider.one_way().map_or([UNSET; 3], Into::into),
            water_density,
            water_drag,
            impact_events: collider.impact_events().unwrap_or(UNSET),
            memberships,
            filter,
            draw_key: collider.draw_key().map_or(u32::MAX, Into::into),
            sensor: collider.is_sensor(),
            events: collider.events(),
            two_sided: collider.is_two_sided(),
        })
    })
}

/// Lists a hull's or a mesh's surface as it collides, in the frame of its `PhysicsInstance` and before its scale.
/// Other shapes have none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_get_triangles(
    world: *const VphWorld,
    collider: VphColliderId,
    triangles: *mut VphTriangle,
    capacity: usize,
    count: *mut usize,
) -> VphResult {
    list(triangles, capacity, count, || {
        Ok(engine(world)?.collider(collider.into())?.triangles().into_iter().map(Into::into))
    })
}

/// Takes a collider off its body, whose mass follows unless that was set outright.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_world_remove_collider(world: *mut VphWorld, collider: VphColliderId) -> VphResult {
    run(|| timed!(world.remove_collider(collider.into())))
}

unsafe fn collider_mut<'a>(world: *mut VphWorld, collider: VphColliderId) -> Result<ColliderMut<'a>> {
    timed!(world.collider_mut(collider.into()))
}

/// Gives the collider the shape and the scale of a definition, and keeps its id and all else. It cannot wait for a
/// later step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_shape(
    world: *mut VphWorld,
    collider: VphColliderId,
    shape: *const VphColliderDef,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_shape(&read(shape)?.describe()?)?))
}

/// Sets the scale of a hull or a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_scale(
    world: *mut VphWorld,
    collider: VphColliderId,
    scale: Float3,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_scale(scale.read("scale")?)?))
}

/// Sets whether a mesh is two-sided. A change takes as long as making the mesh did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_two_sided(
    world: *mut VphWorld,
    collider: VphColliderId,
    two_sided: bool,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_two_sided(two_sided)?))
}

/// Sets the collider's position in its body's frame, in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_offset(
    world: *mut VphWorld,
    collider: VphColliderId,
    offset: Float3,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_offset(offset.read("offset")?)?))
}

/// Sets the collider's rotation in its body's frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_rotation(
    world: *mut VphWorld,
    collider: VphColliderId,
    rotation: Float4,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_rotation(rotation.read("rotation")?)?))
}

/// Sets the collider's density, in kg/m³. Its body's mass follows, unless that was set outright.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_density(
    world: *mut VphWorld,
    collider: VphColliderId,
    density: f32,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_density(density)?))
}

/// Sets the collider's coefficient of friction, from 0 to 1,000.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_friction(
    world: *mut VphWorld,
    collider: VphColliderId,
    friction: f32,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_friction(friction)?))
}

/// Sets the collider's restitution, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_restitution(
    world: *mut VphWorld,
    collider: VphColliderId,
    restitution: f32,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_restitution(restitution)?))
}

/// Sets the collider's rule for friction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_friction_combine(
    world: *mut VphWorld,
    collider: VphColliderId,
    rule: MaybeUninit<VphCombine>,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_friction_combine(Option::<Combine>::from(known(rule)?))?))
}

/// Sets the collider's rule for restitution.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_restitution_combine(
    world: *mut VphWorld,
    collider: VphColliderId,
    rule: MaybeUninit<VphCombine>,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_restitution_combine(Option::<Combine>::from(known(rule)?))?))
}

/// Sets the collider's rolling resistance, in metres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_rolling_resistance(
    world: *mut VphWorld,
    collider: VphColliderId,
    metres: f32,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_rolling_resistance(metres)?))
}

/// Sets the velocity of the collider's surface, in m/s and in its frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_surface_velocity(
    world: *mut VphWorld,
    collider: VphColliderId,
    velocity: Float3,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_surface_velocity(velocity.read("velocity")?)?))
}

/// Makes the collider stop only the bodies that come from one side. `normal` may be null or unset, for every side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_one_way(
    world: *mut VphWorld,
    collider: VphColliderId,
    normal: Float3,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_one_way(normal.optional())?))
}

/// Makes the collider water of this density, in kg/m³, and drag, per second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_water(
    world: *mut VphWorld,
    collider: VphColliderId,
    density: f32,
    drag: f32,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_water(density, drag)?))
}

/// Leaves a collider that was water a plain sensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_clear_water(world: *mut VphWorld, collider: VphColliderId) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.clear_water()?))
}

/// Sets the least impulse of the blows that give an event, or with `VPH_UNSET` asks for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_impact_events(
    world: *mut VphWorld,
    collider: VphColliderId,
    least_impulse: f32,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_impact_events(if_set(least_impulse))?))
}

/// Sets the collider's collision groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_groups(
    world: *mut VphWorld,
    collider: VphColliderId,
    memberships: u32,
    filter: u32,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_groups(memberships, filter)?))
}

/// Sets whether the collider is a sensor. One that ceases to be is no water either.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_sensor(
    world: *mut VphWorld,
    collider: VphColliderId,
    sensor: bool,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_sensor(sensor)?))
}

/// Sets whether the collider asks for contact events. Contacts that it already has begin or end in the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_events(
    world: *mut VphWorld,
    collider: VphColliderId,
    events: bool,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_events(events)?))
}

/// Sets the collider's draw key, or with `VPH_NONE` takes it away. It wakes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_collider_set_draw_key(
    world: *mut VphWorld,
    collider: VphColliderId,
    key: u32,
) -> VphResult {
    run(|| Ok(collider_mut(world, collider)?.set_draw_key(draw_key_of(key)?)?))
}
