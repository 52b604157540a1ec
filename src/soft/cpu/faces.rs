//! Loading faces and feelers into lanes, and the boxes about them.

use crate::cpu::Paths;
use crate::physics::{self, Aabb, KindTables, PairBody, SoftFeature, SoftMotion, SoftProbe, SweptAabb};
use crate::simd::{Lanes, Scalar, gather, least_of_lanes, load_run, splat};

/// Up to `L::WIDTH` features of one body, and the motions of their nodes. Spare lanes repeat the last.
#[inline(always)]
pub fn load_features<L: Lanes>(
    tables: &KindTables,
    features: &[SoftFeature],
    first_node: u32,
) -> (SoftFeature<L>, [SoftMotion<L>; 3]) {
    let feature = load_run::<L, SoftFeature>(features);
    (feature, corner_motions(tables, &feature, L::splat_word(first_node)))
}

/// The motions of a feature's nodes, in a body whose nodes start at `first`.
#[inline(always)]
pub fn corner_motions<L: Lanes>(tables: &KindTables, feature: &SoftFeature<L>, first: L::U) -> [SoftMotion<L>; 3] {
    let [a, b, c] = feature.nodes;
    [
        gather::<L, SoftMotion>(&tables.soft_motions, &L::add_words(a, first)),
        gather::<L, SoftMotion>(&tables.soft_motions, &L::add_words(b, first)),
        gather::<L, SoftMotion>(&tables.soft_motions, &L::add_words(c, first)),
    ]
}

/// The probes of up to `L::WIDTH` faces of the body in a slot, which look `span` seconds ahead.
#[inline(always)]
pub fn face_probes<L: Lanes>(tables: &KindTables, slot: usize, faces: &[SoftFeature], span: f32) -> SoftProbe<L> {
    let (_, [a, b, c]) = load_features::<L>(tables, faces, tables.soft_layouts[slot].nodes.first);
    physics::face_probe(&a, &b, &c, L::splat(physics::soft_radius(&tables.soft_materials[slot])), L::splat(span))
}

#[inline(always)]
pub fn paths_of<L: Lanes>(probe: &SoftProbe<L>, origin: [L::F; 3]) -> Paths<L> {
    let ball = physics::world_probe(probe, origin);
    Paths {
        start: ball.position,
        travel: physics::probe_travel(&ball, ball.velocity),
        radius: ball.reach,
        spacing: ball.reach,
    }
}

#[inline(always)]
pub fn feature_aabbs<L: Lanes>(
    tables: &KindTables,
    features: &[SoftFeature],
    body: &PairBody,
) -> (SoftFeature<L>, Aabb<L>) {
    let (feature, [a, b, c]) = load_features::<L>(tables, features, body.first_node);
    (feature, physics::feature_aabb(&a, &b, &c, &splat::<L, _>(body), feature.owner))
}

/// The low and the high corner of a box in each lane, which grows to hold others.
#[derive(Clone, Copy)]
pub struct Enclosure<L: Lanes>(pub [[L::F; 3]; 2]);

impl<L: Lanes> Enclosure<L> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self([[L::splat(physics::HUGE); 3], [L::splat(-physics::HUGE); 3]])
    }

    #[inline(always)]
    pub fn add(&mut self, [low, high]: [[L::F; 3]; 2]) {
        self.0 = [physics::exact_min3::<L>(self.0[0], low), physics::exact_max3::<L>(self.0[1], high)];
    }

    /// The box about all lanes.
    #[inline(always)]
    pub fn whole(&self) -> Aabb {
        let mut whole = crate::cpu::tree::VOID;
        for axis in 0..3 {
            whole.low[axis] = least_of_lanes::<L>(self.0[0][axis]);
            whole.high[axis] = -least_of_lanes::<L>(L::neg(self.0[1][axis]));
        }
        whole
    }
}

/// A query for at least all that overlaps a box.
pub fn query_of(Aabb { low, high, .. }: &Aabb) -> SweptAabb {
    physics::footprint_aabb::<Scalar>(&physics::SoftFootprint { low: *low, generation: 0, high: *high, unused: 0 })
}
