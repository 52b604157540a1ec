//! Which figures a request for debug lines comes to, in the order in which they get room.

use super::lines::{DebugLayers, DebugLines};
use crate::Result;
use crate::common::limits;
use crate::physics::{self, DebugView, Figure, Lengths, Per, Quadword, Scene, TriangleRun};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// One figure for each slot.
    Slots(Figure, Per),
    Contacts,
    Triangles,
}

/// What is rare comes first, so that a level's triangles cannot crowd it out.
const PASSES: [(DebugLayers, Pass); 9] = [
    (DebugLayers::CHARACTERS, Pass::Slots(Figure::Character, Per::Controller)),
    (DebugLayers::WHEELS, Pass::Slots(Figure::Wheel, Per::Controller)),
    (DebugLayers::JOINTS, Pass::Slots(Figure::Joint, Per::Joint)),
    (DebugLayers::JOINT_LIMITS, Pass::Slots(Figure::Limits, Per::Joint)),
    (DebugLayers::SLEEP, Pass::Slots(Figure::Sleep, Per::Body)),
    (DebugLayers::CONTACTS, Pass::Contacts),
    (DebugLayers::AABBS, Pass::Slots(Figure::Aabb, Per::Collider)),
    (DebugLayers::OUTLINES, Pass::Slots(Figure::Outline, Per::Collider)),
    (DebugLayers::OUTLINES, Pass::Triangles),
];

/// A request that has passed its checks.
#[derive(Clone, Copy)]
pub struct Plan {
    pub(super) view: DebugView,
    layers: DebugLayers,
}

impl Plan {
    pub fn checked(lines: &DebugLines, blend: f32) -> Result<Self> {
        Ok(Self { view: lines.checked(blend)?, layers: lines.layers })
    }

    /// How many vertices there is to be room for.
    pub fn vertices(&self) -> u32 {
        2 * self.view.capacity
    }

    pub fn has_contacts(&self) -> bool {
        self.layers.contains(DebugLayers::CONTACTS)
    }

    pub(super) fn passes(&self) -> impl Iterator<Item = Pass> {
        PASSES.into_iter().filter(|(layer, _)| self.layers.contains(*layer)).map(|(_, pass)| pass)
    }
}

/// The triangles of all hulls and meshes, numbered through.
#[derive(Default)]
pub(super) struct Triangles {
    pub runs: Vec<TriangleRun>,
    pub count: u32,
    /// Those past the limit, which are never looked at.
    pub passed_over: u64,
}

impl Triangles {
    /// Those of the colliders that tables of these `lengths` have a slot for.
    pub fn of(scene: &Scene, geometry: &[Quadword], lengths: &Lengths) -> Self {
        let mut all = Self::default();
        for (slot, collider) in (0..lengths[Per::Collider]).zip(&scene.colliders) {
            // An edit that has not run yet may have brought the geometry.
            let is_known = collider.geometry_start().is_some_and(|start| (start as usize) < geometry.len());
            let own = if is_known { physics::outlined_triangles(geometry, collider.shape) } else { 0 };
            let taken = own.min(limits::OUTLINED_TRIANGLES - all.count);
            if taken > 0 {
                all.runs.push(TriangleRun { collider: slot, first: all.count });
            }
            all.count += taken;
            all.passed_over += u64::from(own - taken);
        }
        all
    }

    /// A triangle's collider, and its place there.
    pub fn find(&self, triangle: u32) -> (u32, u32) {
        let run = self.runs[self.runs.partition_point(|run| run.first <= triangle) - 1];
        (run.collider, triangle - run.first)
    }
}
