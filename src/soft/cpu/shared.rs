//! What the fine steps of all islands work on.

use crate::physics::{BodyProxy, KindTables, MatterPoint, NodeAir, SoftMotion, Step, TetherBody, TetherEnd, Velocity};
use crate::simd::Disjoint;

/// What tethers read: by slot, and by node.
pub struct Anchors<'a> {
    pub bodies: &'a [TetherBody],
    pub ends: &'a [TetherEnd],
}

/// Each island has its own nodes and particles.
pub struct Shared<'a> {
    /// Without the `motions`.
    pub tables: &'a KindTables,
    pub step: &'a Step,
    pub proxies: &'a [BodyProxy],
    pub anchors: Anchors<'a>,
    pub airs: &'a [NodeAir],
    pub mass_shares: &'a [f32],
    pub motions: Disjoint<'a, SoftMotion>,
    pub moves: Disjoint<'a, [f32; 4]>,
    pub befores: Disjoint<'a, [f32; 4]>,
    pub sums: Disjoint<'a, [u32; 4]>,
    pub allowances: Disjoint<'a, f32>,
    pub points: Disjoint<'a, MatterPoint>,
}

/// Changes of bodies' velocities.
pub type Reactions = Vec<(u32, Velocity)>;
