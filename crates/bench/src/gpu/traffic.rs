//! The device memory that a step reads and writes, counted from the layouts.
//!
//! Each dispatch is charged once for each record that it reads and once for each that it writes, in
//! whole records of up to 32 bytes and in 32-byte parts of larger ones. Nothing is taken to stay in
//! a cache from one dispatch to the next. Every collider is taken to have moved, and every body to
//! be a sphere or a cube. Work on contacts that are new in this step is left out, and so is
//! that on fast bodies, bounces, seams, sleeping and events.

use vulkan_physics::{Profile, Stage};

/// The size of a pose, a velocity, an AABB, a BVH node, a contact and the like. A test holds these three sizes to
/// the engine's tables.
pub const SMALL: u64 = 32;
/// The size of a body's properties, of a collider, and of the large parts of a four-point manifold and its constraint.
pub const LARGE: u64 = 64;
/// The size of a pair, and of a one-point constraint's impulses.
pub const TINY: u64 = 16;
const WORD: u64 = 4;
/// The bytes for one particle: nine components are read, and six written.
pub const PARTICLE: u64 = 15 * WORD;
const SUBSTEPS: u64 = 4;

/// The bytes that a stage moves for each body, pair, one-point manifold and four-point manifold.
fn rates(stage: Stage) -> [u64; 4] {
    match stage {
        Stage::BroadPhase => {
            let bounds = (LARGE + 4 * SMALL + TINY) + (LARGE + 2 * SMALL + 4 * WORD);
            let sort = (SMALL + 3 * WORD) + 4 * 6 * WORD;
            let tree = (2 * SMALL + 5 * WORD) + (2 * SMALL + 2 * WORD);
            let search = 2 * SMALL + (2 * SMALL + WORD);
            let listing = 2 * (SMALL + 3 * WORD) + 2 * WORD + (2 * SMALL + WORD);
            [bounds + sort + tree + search + listing, 5 * TINY + WORD, 0, 0]
        }
        Stage::NarrowPhase => [LARGE + 2 * SMALL + WORD, 2 * TINY, 2 * (2 * SMALL), 2 * (2 * SMALL + 2 * LARGE)],
        Stage::Resolve => {
            // Each pass reads and writes both bodies; relaxing also reads their travels.
            let bodies = (1 + 2 * SUBSTEPS) * 4 * SMALL + SUBSTEPS * 2 * SMALL;
            let point_row = 2 * SMALL + 2 * TINY;
            let point_passes = point_row + SUBSTEPS * (point_row + (point_row + 2 * TINY));
            let point_ends = SMALL + (2 * SMALL + point_row + WORD) + (3 * SMALL + 2 * TINY + WORD + 2 * SMALL);
            let manifold = 2 * SMALL + 2 * LARGE;
            let manifold_row = 3 * LARGE + SMALL + TINY;
            let manifold_passes = (2 * LARGE + SMALL) + SUBSTEPS * (manifold_row + (manifold_row + LARGE));
            let manifold_ends = SMALL + (manifold + manifold_row + WORD) + (2 * SMALL + 3 * LARGE + WORD + manifold);
            [LARGE + SMALL, 0, bodies + point_passes + point_ends, bodies + manifold_passes + manifold_ends]
        }
        Stage::Integrate => {
            let begin = (2 * SMALL + LARGE) + 5 * SMALL;
            let finish = 4 * SMALL + 3 * SMALL + WORD;
            let ready = SMALL + 3 * WORD;
            let stop = 2 * LARGE + SMALL + TINY + 2 * WORD;
            [ready + stop + begin + (SUBSTEPS - 1) * 6 * SMALL + SUBSTEPS * 4 * SMALL + finish, 0, 0, 0]
        }
        _ => [0; 4],
    }
}

/// The bytes that a stage moves in one step like the profile's last.
pub fn bytes(stage: Stage, bodies: usize, profile: &Profile) -> u64 {
    let counts = [bodies, profile.pairs, profile.point_manifolds, profile.patch_manifolds];
    rates(stage).into_iter().zip(counts).map(|(rate, count)| rate * count as u64).sum()
}
