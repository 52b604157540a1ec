//! How finely a step's work is divided among dispatches. It changes no result.

use crate::common::Tuning;
use crate::gpu::Storage;
use crate::physics::{COLOURING_ROUNDS, ContactCounts, Per, SOLVER_STAGES};

/// Up to this many constraints, one workgroup solves all colours.
const SMALL_CONSTRAINTS: u32 = 8000;
/// Contacts are counted with a delay, so it is the room for them that bounds a lone workgroup's loops.
const SMALL_CAPACITY: u32 = 1 << 16;

/// A dispatch costs microseconds even if it is empty, so a smaller world leaves more to lone workgroups.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Small,
    Modest,
    Medium,
    Large,
    /// If much of such a world bounced at once, a lone workgroup would take long enough for a driver to end it.
    Vast,
}

impl Scale {
    /// `contacts` are those of the last step known to have run.
    pub fn of(storage: &Storage, contacts: ContactCounts, tuning: &Tuning) -> Self {
        let constraints = contacts.points + contacts.manifolds + storage.lengths[Per::Joint];
        let is_few = constraints <= SMALL_CONSTRAINTS && storage.lengths[Per::Body] <= tuning.fused_bodies;
        match storage.capacities[Per::Constraint] {
            room if room <= SMALL_CAPACITY && is_few => Self::Small,
            room if room <= tuning.medium_constraints / 8 => Self::Modest,
            room if room <= tuning.medium_constraints => Self::Medium,
            room if room <= tuning.medium_constraints * 2 => Self::Large,
            _ => Self::Vast,
        }
    }

    /// The dispatches of a pass of the solver. In a pile, the first ten colours and the last hold 99% of the contacts.
    pub(super) fn solver_slots(self) -> u32 {
        match self {
            Self::Small => 1,
            Self::Modest => 10,
            Self::Medium => 12,
            Self::Large | Self::Vast => SOLVER_STAGES,
        }
    }

    /// The rounds of colouring that have dispatches of their own. One workgroup takes the rest.
    pub(super) fn wide_colouring_rounds(self) -> u32 {
        match self {
            Self::Small => 0,
            Self::Modest | Self::Medium => 2,
            Self::Large | Self::Vast => COLOURING_ROUNDS,
        }
    }
}
