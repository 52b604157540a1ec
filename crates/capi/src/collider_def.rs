//! The definition of a collider.

use std::mem::MaybeUninit;
use std::ptr;

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Collider, Combine, Shape};

use crate::args::{IDENTITY, UNSET, if_all_set};
use crate::choice::{known, mirror};
use crate::def::{Builder, Def, initialise, only_with};
use crate::error::{Failure, Result, VphResult};
use crate::geometry::VphGeometry;

/// A kind of collider. The numbers are those of `PHYSICS_SPHERE` and the rest in shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphShape {
    /// A sphere.
    Sphere = 1,
    /// A box.
    Cuboid,
    /// A cylinder along Y with a hemisphere on each end.
    Capsule,
    /// A cylinder along Y.
    Cylinder,
    /// A convex hull or a cone.
    ConvexHull,
    /// A triangle mesh or a heightfield.
    Mesh,
}

mirror!(VphShape = Shape: Sphere, Cuboid, Capsule, Cylinder, ConvexHull, Mesh);

/// How two colliders' frictions, or their restitutions, make that of their contact. Of two rules, the earlier here
/// wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum VphCombine {
    /// No rule. Two such take the geometric mean of their frictions, and the larger restitution.
    None,
    /// Half their sum.
    Average,
    /// The lesser.
    Min,
    /// The greater.
    Max,
    /// Their product.
    Multiply,
    /// Half their sum, as glTF has by default.
    WeakAverage,
}

mirror!(VphCombine = Option<Combine>: Average, Min, Max, Multiply, WeakAverage);

/// A shape and its material; see `docs/shapes.md` and `docs/materials.md`. Sizes are from 0.0001 to 10,000 metres.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphColliderDef {
    /// `sizeof(VphColliderDef)`, which `vph_default_collider_def` sets.
    pub size: usize,
    /// A hull or a mesh, in place of `shape` and the three sizes. Default: null.
    pub geometry: *const VphGeometry,
    /// The shape, if there is no `geometry`. Default: a sphere.
    pub shape: MaybeUninit<VphShape>,
    /// The radius of a sphere, a capsule or a cylinder. Default: 0.5.
    pub radius: f32,
    /// Half the height of a cylinder, or of a capsule without its caps. Default: 0.5.
    pub half_height: f32,
    /// How far a cuboid reaches from its centre along each axis. Default: 0.5.
    pub half_extents: [f32; 3],
    /// Scales `geometry` along its own axes. A negative component mirrors it. Default: 1.
    pub scale: [f32; 3],
    /// Its position in its body's frame. Default: zero.
    pub offset: [f32; 3],
    /// Its rotation in its body's frame. Default: none.
    pub rotation: [f32; 4],
    /// Its density, in kg/m³. Zero adds a shape and no mass. Default: 1,000.
    pub density: f32,
    /// Its coefficient of friction, from 0 to 1,000. Default: 0.5.
    pub friction: f32,
    /// Its coefficient of restitution, from 0 (no bounce) to 1. Default: 0.
    pub restitution: f32,
    /// Its rule for friction. Default: none.
    pub friction_combine: MaybeUninit<VphCombine>,
    /// Its rule for restitution. Default: none.
    pub restitution_combine: MaybeUninit<VphCombine>,
    /// A length: a torque of up to this times the normal force resists rolling and spinning. Default: 0.
    pub rolling_resistance: f32,
    /// The velocity of a conveyor's surface or of water's current, in m/s and in its frame. Default: zero.
    pub surface_velocity: [f32; 3],
    /// A normal in its frame: it stops only the bodies that come from that side. Default: unset.
    pub one_way: [f32; 3],
    /// Makes a convex collider a sensor that buoys bodies, with this density in kg/m³. Default: unset.
    pub water_density: f32,
    /// The rate, per second, at which what floats in it loses speed. Default: 1.
    pub water_drag: f32,
    /// The least impulse, in newton seconds, of the blows that give an event. Default: unset, for none.
    pub impact_events: f32,
    /// The collision groups that it is in. Default: all.
    pub memberships: u32,
    /// The groups that it collides with. Both colliders must agree. Default: all.
    pub filter: u32,
    /// A key up to 65,535, whose draw command lists it too. Default: `VPH_NONE`.
    pub draw_key: u32,
    /// Whether it has no mass, stops nothing, and reports what comes into it. Default: no.
    pub sensor: bool,
    /// Whether its contacts give events. It is enough that one of two colliders asks. Default: no.
    pub events: bool,
}

impl Def for VphColliderDef {
    const NAME: &str = "VphColliderDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            geometry: ptr::null(),
            shape: MaybeUninit::new(VphShape::Sphere),
            radius: 0.5,
            half_height: 0.5,
            half_extents: [0.5; 3],
            scale: [1.0; 3],
            offset: [0.0; 3],
            rotation: IDENTITY,
            density: 1000.0,
            friction: 0.5,
            restitution: 0.0,
            friction_combine: MaybeUninit::new(VphCombine::None),
            restitution_combine: MaybeUninit::new(VphCombine::None),
            rolling_resistance: 0.0,
            surface_velocity: [0.0; 3],
            one_way: [UNSET; 3],
            water_density: UNSET,
            water_drag: 1.0,
            impact_events: UNSET,
            memberships: u32::MAX,
            filter: u32::MAX,
            draw_key: u32::MAX,
            sensor: false,
            events: false,
        }
    }
}

/// Sets a `VphColliderDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_collider_def(def: *mut VphColliderDef, size: usize) -> VphResult {
    initialise(def, size)
}

pub fn draw_key_of(key: u32) -> Result<Option<u16>> {
    if key == u32::MAX { Ok(None) } else { key_of(key).map(Some) }
}

pub fn key_of(key: u32) -> Result<u16> {
    let too_high = |_| Failure::new(VphResult::CountOutOfRange, format!("the draw key {key} is above {}", u16::MAX));
    key.try_into().map_err(too_high)
}

impl VphColliderDef {
    unsafe fn shape(&self) -> Result<Collider> {
        if let Some(geometry) = self.geometry.as_ref() {
            return Ok(geometry.0.clone());
        }
        match known(self.shape)? {
            VphShape::Sphere => Ok(Collider::sphere(self.radius)),
            VphShape::Cuboid => Ok(Collider::cuboid(self.half_extents.into())),
            VphShape::Capsule => Ok(Collider::capsule(self.half_height, self.radius)),
            VphShape::Cylinder => Ok(Collider::cylinder(self.half_height, self.radius)),
            VphShape::ConvexHull | VphShape::Mesh => Err(Failure::null("geometry")),
        }
    }

    pub unsafe fn describe(&self) -> Result<Collider> {
        only_with!(self, "`water_density`" if self.water_density != UNSET => water_drag);
        Ok(self
            .shape()?
            .scale(self.scale.into())
            .offset(self.offset.into())
            .rotation(Quat::from_array(self.rotation))
            .density(self.density)
            .friction(self.friction)
            .restitution(self.restitution)
            .with(known(self.friction_combine)?.into(), Collider::friction_combine)
            .with(known(self.restitution_combine)?.into(), Collider::restitution_combine)
            .rolling_resistance(self.rolling_resistance)
            .surface_velocity(self.surface_velocity.into())
            .with(if_all_set(self.one_way, "one_way")?.map(Vec3::from), Collider::one_way)
            .sensor(self.sensor)
            .with_set(self.water_density, |collider, density| collider.water(density, self.water_drag))
            .with_set(self.impact_events, Collider::impact_events)
            .groups(self.memberships, self.filter)
            .with(draw_key_of(self.draw_key)?, Collider::draw_key)
            .events(self.events))
    }
}
