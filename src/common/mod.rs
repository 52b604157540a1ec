//! Plain types that every layer may use: errors, ids, limits, profiles and tuning.

mod error;
mod ids;
pub mod limits;
mod profile;
mod ranges;
mod shared_list;
mod shared_vec;
mod slots;
mod tuning;
mod types;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::{Error, Result};
pub use ids::{BodyId, CharacterId, ColliderId, JointId, ParticleSystemId, SoftBodyId, VehicleId};
pub use profile::{Profile, Stage, StageTimes};
pub use ranges::Ranges;
pub use shared_list::SharedList;
pub use shared_vec::SharedVec;
pub use slots::Slots;
pub use tuning::Tuning;
pub use types::{Axes, BodyKind, Combine, JointKind, Shape};

/// Locks even if another thread panicked with the lock: nothing guarded here is left half-changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One round of a multiply and rotate hash. Each round is a bijection of either input.
pub fn mix(hash: u64, value: u64) -> u64 {
    let mixed = (hash ^ value).wrapping_add(0x9E37_79B9_7F4A_7C15).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    mixed ^ mixed >> 29
}
