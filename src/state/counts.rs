//! How much there is of a world, as a backend needs to know it.

use crate::physics::Lengths;

/// What a backend must make room for. The counts of colliders are the most there have been on this
/// backend, so they hold for every step that is still waiting.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldCounts {
    /// The lengths of the tables that edits write: slots, geometry, and those of every other kind.
    pub lengths: Lengths,
    pub moving_colliders: u32,
    pub fixed_colliders: u32,
    pub spheres: u32,
    pub moving_cuboids: u32,
    pub sensors: u32,
    /// The colliders that ask for contact events.
    pub reporters: u32,
    pub has_restitution: bool,
    /// Whether any collider has been neither a sphere nor a cuboid.
    pub has_other_shapes: bool,
    /// In triangles.
    pub largest_mesh: u32,
    /// See `GpuConfig::contacts_per_collider`.
    pub contacts_per_collider: u32,
    pub reserved_bodies: u32,
    pub reserved_contacts: u32,
}
