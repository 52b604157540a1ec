//! How much there is of a world, as a backend needs to know it.

use crate::physics::{ColliderFlags, Lengths};

/// What a backend must make room for. The counts of colliders are the most there have been on this
/// backend, so they hold for every step that is still waiting.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldCounts {
    /// The lengths of the tables that edits write: slots, geometry, and those of every other kind.
    pub lengths: Lengths,
    pub moving_colliders: u32,
    pub fixed_colliders: u32,
    /// The fixed and the kinematic.
    pub immovable_colliders: u32,
    pub spheres: u32,
    pub moving_cuboids: u32,
    pub sensors: u32,
    /// The colliders that ask for contact events or impacts.
    pub reporters: u32,
    /// Every flag that a collider has had.
    pub collider_flags: ColliderFlags,
    /// Whether bodies may fall asleep.
    pub sleeping: bool,
    pub has_restitution: bool,
    /// Whether any island can be strained: there have been joints, or bodies of uneven masses.
    pub may_strain: bool,
    pub has_characters: bool,
    pub has_wheels: bool,
    /// Whether any body has had several colliders.
    pub has_compounds: bool,
    /// Whether any pair may need GJK: a collider has been neither a sphere nor a cuboid, or a sphere vast beside a cuboid.
    pub has_convex_pairs: bool,
    /// In triangles.
    pub largest_mesh: u32,
    /// See `GpuConfig::contacts_per_collider`.
    pub contacts_per_collider: u32,
    pub reserved_bodies: u32,
    pub reserved_contacts: u32,
}

impl WorldCounts {
    /// Whether any collider has had one of these flags.
    pub fn has(&self, flags: ColliderFlags) -> bool {
        self.collider_flags.intersects(flags)
    }

    /// Whether anything can bounce, or land on several surfaces.
    pub fn may_have_impacts(&self) -> bool {
        self.has_restitution || self.may_have_seams()
    }

    /// Whether a body can have two contacts at once with immovable surfaces, or with one other body.
    pub fn may_have_seams(&self) -> bool {
        self.immovable_colliders > 1 || self.largest_mesh > 0 || self.has_compounds
    }
}
