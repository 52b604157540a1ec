//! The definition of a soft body.

use std::ptr;

use vulkan_physics::SoftBody;
use vulkan_physics::glam::Vec3;

use crate::args::{UNSET, array, borrow, if_all_set};
use crate::def::{Builder, Def, initialise};
use crate::error::{Result, VphResult};
use crate::ids::VphBodyId;
use crate::soft_meshes::VphSoftMesh;

/// A vertex of a soft body that is fixed to a body.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphAttachment {
    /// The vertex.
    pub vertex: u32,
    /// The body, which the vertex pulls on.
    pub body: VphBodyId,
}

/// A soft body to be added; see `docs/soft_bodies.md`, which has the default of each kind for what is unset.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VphSoftBodyDef {
    /// `sizeof(VphSoftBodyDef)`, which `vph_default_soft_body_def` sets.
    pub size: usize,
    /// Its shape at rest.
    pub mesh: *const VphSoftMesh,
    /// Moves all its vertices. Default: zero.
    pub offset: [f32; 3],
    /// The velocity that it starts with, in m/s. Default: zero.
    pub linear_velocity: [f32; 3],
    /// The spin that it starts with about its centre of mass, in rad/s. Default: zero.
    pub angular_velocity: [f32; 3],
    /// Kilograms for each metre of a rope or a strand, square metre of cloth, or cubic metre of a solid. Default:
    /// unset.
    pub density: f32,
    /// The tension that would double its length: in N/m for cloth, and newtons for a rope or a strand. Default:
    /// unset.
    pub stretch: f32,
    /// Cloth's stiffness on the bias, in N/m. Default: unset.
    pub shear: f32,
    /// Its bending stiffness: in N·m for cloth, and N·m² for a rope or a strand. Default: unset.
    pub bend: f32,
    /// Blows up closed cloth to this many pascals above the air's. Default: unset.
    pub pressure: f32,
    /// A solid's Young's modulus, in pascals. Default: unset.
    pub young_modulus: f32,
    /// A solid's Poisson's ratio, from 0 to 0.499. Default: unset.
    pub poisson_ratio: f32,
    /// How thick it is for collisions. Default: unset, for 0.01.
    pub thickness: f32,
    /// Its coefficient of friction. Default: unset, for 0.5.
    pub friction: f32,
    /// Its velocity decays as `exp(-damping * seconds)`. Default: 0.
    pub damping: f32,
    /// The velocity of air that gives it lift and drag, in m/s. Default: unset, for no air.
    pub wind: [f32; 3],
    /// The collision groups that it is in. Default: all.
    pub memberships: u32,
    /// The groups that it collides with. Default: all.
    pub filter: u32,
    /// Whether it collides with itself. Default: no.
    pub self_collision: bool,
    /// The vertices that are held where they are.
    pub pins: *const u32,
    /// The number of pins.
    pub pin_count: usize,
    /// The vertices that are fixed to bodies.
    pub attachments: *const VphAttachment,
    /// The number of attachments.
    pub attachment_count: usize,
    /// A value of yours. Default: 0.
    pub user_data: u64,
}

impl Def for VphSoftBodyDef {
    const NAME: &str = "VphSoftBodyDef";

    fn initial() -> Self {
        Self {
            size: size_of::<Self>(),
            mesh: ptr::null(),
            offset: [0.0; 3],
            linear_velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            density: UNSET,
            stretch: UNSET,
            shear: UNSET,
            bend: UNSET,
            pressure: UNSET,
            young_modulus: UNSET,
            poisson_ratio: UNSET,
            thickness: UNSET,
            friction: UNSET,
            damping: 0.0,
            wind: [UNSET; 3],
            memberships: u32::MAX,
            filter: u32::MAX,
            self_collision: false,
            pins: ptr::null(),
            pin_count: 0,
            attachments: ptr::null(),
            attachment_count: 0,
            user_data: 0,
        }
    }
}

/// Sets a `VphSoftBodyDef` of `size` bytes to its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vph_init_soft_body_def(def: *mut VphSoftBodyDef, size: usize) -> VphResult {
    initialise(def, size)
}

impl VphSoftBodyDef {
    pub unsafe fn describe(&self) -> Result<SoftBody> {
        let mut body =
            borrow(self.mesh, "mesh")?.0.clone().pin(array(self.pins, self.pin_count, "pins")?.iter().copied());
        let attachments = array(self.attachments, self.attachment_count, "attachments")?;
        for alike in attachments.chunk_by(|one, next| one.body.bits == next.body.bits) {
            body = body.attach(alike.iter().map(|each| each.vertex), alike[0].body.into());
        }
        Ok(body
            .offset(self.offset.into())
            .linear_velocity(self.linear_velocity.into())
            .angular_velocity(self.angular_velocity.into())
            .with_set(self.density, SoftBody::density)
            .with_set(self.stretch, SoftBody::stretch)
            .with_set(self.shear, SoftBody::shear)
            .with_set(self.bend, SoftBody::bend)
            .with_set(self.pressure, SoftBody::pressure)
            .with_set(self.young_modulus, SoftBody::young_modulus)
            .with_set(self.poisson_ratio, SoftBody::poisson_ratio)
            .with_set(self.thickness, SoftBody::thickness)
            .with_set(self.friction, SoftBody::friction)
            .damping(self.damping)
            .with(if_all_set(self.wind, "wind")?.map(Vec3::from), SoftBody::wind)
            .groups(self.memberships, self.filter)
            .self_collision(self.self_collision)
            .user_data(self.user_data))
    }
}
