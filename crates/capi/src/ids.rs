//! Ids. Each is a struct of its own, so that C tells them apart. No generation is zero, so zero is never an id.

use vulkan_physics::{BodyId, CharacterId, ColliderId, JointId, ParticleSystemId, SoftBodyId, VehicleId};

use crate::args::array;
use crate::error::Result;

/// Names a body.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphBodyId {
    /// The slot in the low half, and its generation in the high half. Zero is no body.
    pub bits: u64,
}

/// Names one collider of a body.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphColliderId {
    /// The slot in the low half, and its generation in the high half. Zero is no collider.
    pub bits: u64,
}

/// Names a joint.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphJointId {
    /// The slot in the low half, and its generation in the high half. Zero is no joint.
    pub bits: u64,
}

/// Names a character.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphCharacterId {
    /// The slot in the low half, and its generation in the high half. Zero is no character.
    pub bits: u64,
}

/// Names a vehicle.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphVehicleId {
    /// The slot in the low half, and its generation in the high half. Zero is no vehicle.
    pub bits: u64,
}

/// Names a particle system.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphParticleSystemId {
    /// The slot in the low half, and its generation in the high half. Zero is no system.
    pub bits: u64,
}

/// Names a soft body.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct VphSoftBodyId {
    /// The slot in the low half, and its generation in the high half. Zero is no soft body.
    pub bits: u64,
}

macro_rules! convert {
    ($($c:ident = $rust:ident),*) => {$(
        impl From<$c> for $rust {
            fn from(id: $c) -> Self {
                Self::from_bits(id.bits)
            }
        }

        impl From<$rust> for $c {
            fn from(id: $rust) -> Self {
                Self { bits: id.to_bits() }
            }
        }
    )*};
}

convert!(
    VphBodyId = BodyId,
    VphColliderId = ColliderId,
    VphJointId = JointId,
    VphCharacterId = CharacterId,
    VphVehicleId = VehicleId,
    VphParticleSystemId = ParticleSystemId,
    VphSoftBodyId = SoftBodyId
);

impl VphBodyId {
    pub fn optional(self) -> Option<BodyId> {
        (self.bits != 0).then(|| self.into())
    }
}

pub unsafe fn ids_of<C: Copy + Into<R>, R>(ids: *const C, count: usize, name: &str) -> Result<Vec<R>> {
    Ok(array(ids, count, name)?.iter().map(|&id| id.into()).collect())
}
