//! How much room the tables on a device get, and when they grow.

use super::storage::records_per_buffer;
use super::{sort, tree};
use crate::physics::{self, ColliderFlags, ContactCounts, Lengths, Per, Table};
use crate::state::WorldCounts;
use crate::vulkan::Device;

/// `now`, grown to hold the world and the contacts that a step has `needed`, with room to spare as far as a
/// buffer allows. From the time that it `has_many_idle` colliders, it also has the tables that track what is active.
pub fn grown_capacities(
    now: Lengths,
    device: &Device,
    counts: &WorldCounts,
    needed: ContactCounts,
    has_many_idle: bool,
) -> Lengths {
    let tracks = has_many_idle || now[Per::TrackedBody] > 0;
    // Sleepers then join the fixed tree.
    let fixed_leaves = counts.fixed_colliders + if tracks && counts.sleeping { counts.moving_colliders } else { 0 };
    let growth = Growth {
        now,
        buffer_bytes: device.limits().max_storage_buffer_range,
        chunk_bytes: device.tuning().chunk_bytes,
    };
    let expected = |colliders: u32| match colliders {
        0 => 0,
        _ => colliders.saturating_mul(counts.contacts_per_collider).max(counts.reserved_contacts).max(1),
    };
    let round = counts.spheres.min(counts.moving_colliders);
    let faceted = if counts.has_convex_pairs { counts.moving_colliders } else { counts.moving_cuboids };
    let mut room = Lengths::default();
    for per in Per::ALL {
        room[per] = match per {
            Per::World => 1,
            Per::Dispatch => physics::DISPATCHES,
            Per::Body | Per::Collider => growth.for_records(per, counts.lengths[per], counts.reserved_bodies),
            Per::MovingCollider => growth.for_records(per, counts.moving_colliders, counts.reserved_bodies),
            Per::FixedCollider => growth.for_records(per, fixed_leaves, 0),
            Per::Pair => growth.for_contacts(per, needed.pairs, expected(counts.moving_colliders).saturating_mul(2)),
            Per::PointContact => growth.for_contacts(per, needed.points, expected(round)),
            Per::Manifold => growth.for_contacts(per, needed.manifolds, expected(faceted)),
            _ => growth.for_records(per, counts.lengths[per], 0),
        };
    }
    // These follow from the others.
    room[Per::Constraint] =
        room[Per::PointContact].saturating_add(room[Per::Manifold]).saturating_add(room[Per::Joint]);
    let room_if = |is_used: bool, length: u32| if is_used { length } else { 0 };
    room[Per::SeamCollider] = room_if(counts.may_have_seams(), room[Per::Collider]);
    room[Per::MeshVoter] = room_if(counts.largest_mesh > 0, room[Per::Collider]);
    room[Per::ImpactBody] = room_if(counts.may_have_impacts(), room[Per::Body]);
    room[Per::ImpactConstraint] = room_if(counts.may_have_impacts(), room[Per::Constraint]);
    room[Per::SurfaceConstraint] = room_if(counts.has(ColliderFlags::SURFACE), room[Per::Constraint]);
    room[Per::WaterBody] = room_if(counts.has(ColliderFlags::WATER), room[Per::Body]);
    room[Per::FittingRow] = room_if(room[Per::Fitting] > 0, room[Per::Joint]);
    room[Per::StrainedBody] = room_if(counts.may_strain, room[Per::Body]);
    let refined_words = room[Per::Body].saturating_mul(physics::REFINED_ISLAND_WORDS + 1);
    room[Per::RefinedWord] = room_if(counts.may_strain, refined_words.saturating_add(room[Per::Constraint]));
    room[Per::Proxy] = room_if(room[Per::Proxy] > 0, room[Per::Body]);
    room[Per::ControlledBody] = room_if(room[Per::Controller] > 0, room[Per::Body]);
    room[Per::TrackedBody] = room_if(tracks, room[Per::Body].max(1));
    room[Per::TrackedCollider] = room_if(tracks, room[Per::Collider]);
    room[Per::TrackedJoint] = room_if(tracks, room[Per::Joint]);
    room[Per::SleepingPair] = room_if(tracks && counts.sleeping, room[Per::Pair].max(1));
    room[Per::SleepingPoint] = room_if(tracks && counts.sleeping, room[Per::PointContact]);
    room[Per::SleepingManifold] = room_if(tracks && counts.sleeping, room[Per::Manifold]);
    room[Per::MovingCell] = tree::pyramid_cells(room[Per::MovingCollider]);
    room[Per::FixedCell] = tree::pyramid_cells(room[Per::FixedCollider]);
    room[Per::SortItem] = room[Per::SortItem].max(room[Per::MovingCollider]).max(room[Per::FixedCollider]);
    room[Per::DigitCount] = sort::digit_counts(room[Per::SortItem]);
    room
}

struct Growth {
    now: Lengths,
    buffer_bytes: u32,
    chunk_bytes: u32,
}

impl Growth {
    /// The most room to ask for unneeded: what one buffer holds, or for a paged table, one more buffer.
    fn most(&self, per: Per) -> u32 {
        let of_table = |table: Table| match table.info().is_paged {
            true => self.now[per].saturating_add(records_per_buffer(table, self.chunk_bytes)),
            false => self.buffer_bytes / table.info().record_bytes as u32,
        };
        Table::ALL.into_iter().filter(|table| table.info().per == per).map(of_table).min().unwrap_or(u32::MAX)
    }

    /// For records that the host counts.
    fn for_records(&self, per: Per, needed: u32, reserved: u32) -> u32 {
        let now = self.now[per];
        if needed.max(reserved) <= now {
            return now;
        }
        let wish = if needed > now { now.saturating_add(now / 2).max(needed + needed / 16) } else { now };
        wish.max(reserved).min(self.most(per)).max(needed).max(now)
    }

    /// For records that steps make. Growing before the room runs out makes a repeated step rare.
    fn for_contacts(&self, per: Per, needed: u32, expected: u32) -> u32 {
        let now = self.now[per];
        let is_tight = needed > now - now / 8;
        if !is_tight && expected <= now {
            return now;
        }
        let wish = if is_tight { needed.saturating_add(needed / 2) } else { now };
        let wish = if expected > now { wish.max(expected).max(now.saturating_add(now / 2)) } else { wish };
        wish.min(self.most(per)).max(needed).max(now)
    }
}
