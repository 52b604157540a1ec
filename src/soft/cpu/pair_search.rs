//! Listing the pairs. The feelers of the bodies that may have any search the BVH of faces, a group at a time.
//! See `shaders/shared/soft/pairs.glsl`.

use std::convert::identity;

use rayon::prelude::*;

use super::NODES_PER_TASK;
use super::face_tree::{BoxQuery, FaceTree, bound, overlap};
use super::faces::Enclosure;
use super::touches::PairBlock;
use crate::cpu::least_per_task;
use crate::cpu::tree::VOID;
use crate::physics::{
    self, Aabb, CROWDED_FACES, FEELER_PAIRS, FourNodes, KindTables, NONE, PairBody, SoftFeature, SoftMotion, SoftPair,
};
use crate::simd::{
    Lanes, append_lanes, each_lane, first_lanes, gather, lane_words, load_run, mask_of, splat, vectorized, words_from,
};

/// A feeler and a face or another feeler, by their indices in the tables.
#[derive(Clone, Copy)]
struct Candidate {
    feeler: u32,
    partner: u32,
    rank: u32,
}

/// The pairs whose boxes overlap, and the faces near one group, each with the lanes that it is near.
#[derive(Default)]
struct Found {
    feelers: Vec<u32>,
    partners: Vec<u32>,
    faces: Vec<(u32, u32)>,
}

struct PairSearch<'a, L: Lanes> {
    faces: &'a FaceTree<L>,
    feeler_aabbs: &'a [Aabb],
}

/// Lists the pairs of the bodies that are `meeting`, whose faces the tree has fitted. `feeler_aabbs` is scratch.
pub fn list<L: Lanes>(
    tables: &KindTables,
    faces: &FaceTree<L>,
    meeting: &[usize],
    feeler_aabbs: &mut Vec<Aabb>,
    is_threaded: bool,
    pairs: &mut Vec<PairBlock<L>>,
) {
    pairs.clear();
    let least = least_per_task(is_threaded);
    if meeting.is_empty() {
        return;
    }
    feeler_aabbs.resize(tables.soft_feelers.len(), VOID);
    let layouts = meeting.iter().map(|slot| (&tables.soft_layouts[*slot], *slot));
    for (layout, slot) in layouts.clone() {
        let own = layout.feelers.range();
        bound::<L>(tables, &tables.soft_feelers[own.clone()], &faces.bodies[slot], &mut feeler_aabbs[own], least);
    }

    let search = PairSearch { faces, feeler_aabbs };
    let mut tasks = Vec::new();
    for (layout, _) in layouts {
        let own = layout.feelers.range();
        let first_corner =
            own.start + tables.soft_feelers[own.clone()].partition_point(|each| !physics::is_corner(each));
        for run in [own.start..first_corner, first_corner..own.end] {
            tasks.extend(run.clone().step_by(NODES_PER_TASK).map(|first| first..run.end.min(first + NODES_PER_TASK)));
        }
    }
    let found: Vec<(bool, Vec<Candidate>)> =
        tasks.into_par_iter().with_min_len(least).map(|feelers| search.search(tables, feelers)).collect();
    for of_corners in [false, true] {
        let own = found.iter().filter(|(corners, _)| *corners == of_corners);
        let own: Vec<Candidate> = own.flat_map(|(_, candidates)| candidates).copied().collect();
        vectorized!(L, {
            for candidates in own.chunks(L::WIDTH) {
                let candidate = |lane: usize| &candidates[lane.min(candidates.len() - 1)];
                let indices =
                    [words_from::<L>(|lane| candidate(lane).feeler), words_from::<L>(|lane| candidate(lane).partner)];
                let Loaded { nodes, pair, .. } = search.load(tables, indices, of_corners);
                pairs.push(PairBlock::new(nodes, pair, candidates.len()));
            }
        });
    }
}

impl<L: Lanes> PairSearch<'_, L> {
    /// The pairs of some edges, or of some corners, of one body. It also returns whether they are corners.
    fn search(&self, tables: &KindTables, feelers: std::ops::Range<usize>) -> (bool, Vec<Candidate>) {
        let of_corners = physics::is_corner(&tables.soft_feelers[feelers.start]);
        let mut found = Found::default();
        vectorized!(L, {
            for first in feelers.clone().step_by(L::WIDTH) {
                self.search_group(tables, first..feelers.end.min(first + L::WIDTH), of_corners, &mut found);
            }
        });
        let mut candidates = Vec::new();
        vectorized!(L, {
            for (own, partners) in found.feelers.chunks(L::WIDTH).zip(found.partners.chunks(L::WIDTH)) {
                let last = own.len() - 1;
                let indices =
                    [words_from::<L>(|lane| own[lane.min(last)]), words_from::<L>(|lane| partners[lane.min(last)])];
                let ranks = self.load(tables, indices, of_corners).rank;
                let near = first_lanes::<L>(own.len()) & !L::bits(L::equal_words(ranks, L::splat_word(NONE)));
                let candidate = |lane: usize| Candidate {
                    feeler: own[lane],
                    partner: partners[lane],
                    rank: lane_words::<L>(&ranks)[lane],
                };
                candidates.extend(each_lane(near).map(candidate));
            }
        });
        keep_nearest(&mut candidates, feelers);
        (of_corners, candidates)
    }

    /// Lists the faces whose boxes overlap one about a group, and whose bodies pair with that in `slot`, until there
    /// are surely enough to crowd all its feelers.
    #[inline(always)]
    fn search_faces(&self, tables: &KindTables, slot: usize, aabb: &Aabb<L>, faces: &mut Vec<(u32, u32)>) -> u32 {
        let Some(tree) = &self.faces.tree else { return 0 };
        let meets_itself = self.faces.may_pair(tables, slot, slot);
        let skipped = L::splat_word(if meets_itself { NONE } else { slot as u32 });
        let query = BoxQuery { aabb: splat::<L, _>(&Enclosure::<L>([aabb.low, aabb.high]).whole()), skipped };
        let mut uncrowded = first_lanes::<L>(L::WIDTH);
        if !meets_itself && self.faces.body_tree.search_while(&query, usize::MAX, &mut |_| false) {
            return uncrowded;
        }
        let mut near = L::splat_word(0);
        let mut last = (slot as u32, meets_itself);
        tree.search_while(
            &query,
            usize::MAX,
            &mut identity(
                #[inline(always)]
                |face| {
                    let other = &self.faces.face_aabbs[face as usize];
                    if other.body != last.0 {
                        last = (other.body, self.faces.may_pair(tables, slot, other.body as usize));
                    }
                    let overlaps = L::and(overlap(aabb, &splat::<L, _>(other)), L::splat_mask(last.1));
                    near = L::add_words(near, L::select_word(overlaps, L::splat_word(1), L::splat_word(0)));
                    uncrowded &= !L::bits(L::less_words(L::splat_word(CROWDED_FACES), near));
                    let lanes = L::bits(overlaps) & uncrowded;
                    faces.push((face, lanes));
                    faces.truncate(faces.len() - usize::from(lanes == 0));
                    uncrowded != 0
                },
            ),
        );
        uncrowded
    }

    #[inline(always)]
    fn search_group(&self, tables: &KindTables, feelers: std::ops::Range<usize>, of_corners: bool, found: &mut Found) {
        let slot = tables.soft_feelers[feelers.start].owner as usize;
        let aabb = load_run::<L, Aabb>(&self.feeler_aabbs[feelers.clone()]);
        found.faces.clear();
        let lanes = first_lanes::<L>(feelers.len()) & self.search_faces(tables, slot, &aabb, &mut found.faces);
        if found.faces.is_empty() {
            return;
        }
        let feeler = load_run::<L, SoftFeature>(&tables.soft_feelers[feelers.clone()]);
        let index = words_from::<L>(|lane| (feelers.start + lane) as u32);
        let number = L::sub_words(index, L::splat_word(tables.soft_layouts[slot].feelers.first));
        let Found { faces, feelers, partners } = found;
        for &(partner, overlaps) in faces.iter() {
            let (face, overlaps) = (&tables.soft_faces[partner as usize], mask_of::<L>(overlaps & lanes));
            let mut offer = identity(
                #[inline(always)]
                |wanted: L::M, other: &SoftFeature<L>, partner: u32| {
                    let wanted = L::and(wanted, L::not(physics::features_adjoin(&feeler, other)));
                    append_lanes::<L>(feelers, wanted, index);
                    partners.extend_from_slice(lane_words::<L>(&L::splat_word(partner)));
                    partners.truncate(feelers.len());
                },
            );
            if !of_corners {
                let first = tables.soft_layouts[face.owner as usize].feelers.first;
                for other_number in face.edges.first..face.edges.first + face.edges.count {
                    let partner = first + other_number;
                    let edge = splat::<L, _>(&tables.soft_feelers[partner as usize]);
                    let is_own =
                        physics::owns_edge_pair::<L>(feeler.owner, number, edge.owner, L::splat_word(other_number));
                    let is_near = overlap(&aabb, &splat::<L, _>(&self.feeler_aabbs[partner as usize]));
                    offer(L::and(L::and(overlaps, is_own), is_near), &edge, partner);
                }
            } else if physics::is_triangle(face) {
                offer(overlaps, &splat::<L, _>(face), partner);
            }
        }
    }

    /// The pairs of these feelers with these partners.
    #[inline(always)]
    fn load(&self, tables: &KindTables, [feelers, partners]: [L::U; 2], of_corners: bool) -> Loaded<L> {
        let feeler = gather::<L, SoftFeature>(&tables.soft_feelers, &feelers);
        let other =
            gather::<L, SoftFeature>(if of_corners { &tables.soft_faces } else { &tables.soft_feelers }, &partners);
        let own = gather::<L, PairBody>(&self.faces.bodies, &feeler.owner);
        let of_other = gather::<L, PairBody>(&self.faces.bodies, &other.owner);
        let nodes = physics::pair_nodes(&feeler, &own, &other, &of_other);
        let (mut places, mut velocities) = ([[L::splat(0.0); 4]; 4], [[L::splat(0.0); 4]; 4]);
        for corner in 0..4 {
            let motion = gather::<L, SoftMotion>(&tables.soft_motions, &nodes[corner]);
            places[corner] = motion.place;
            velocities[corner][..3].copy_from_slice(&motion.velocity);
        }
        let [places, velocities]: [FourNodes<L>; 2] = bytemuck::must_cast([places, velocities]);
        let pair = physics::soft_pair_of(&feeler, &own, &other, &of_other, &places);
        let travels = physics::pair_travels(&feeler, &own, &of_other, &velocities);
        Loaded {
            nodes,
            pair,
            rank: physics::pair_rank(&pair, &own, &of_other, &travels, physics::feature_identity(&other)),
        }
    }
}

struct Loaded<L: Lanes> {
    nodes: [L::U; 4],
    pair: SoftPair<L>,
    rank: L::U,
}

/// Leaves out each pair whose rank is that of its feeler's first that does not fit, or worse.
fn keep_nearest(candidates: &mut Vec<Candidate>, feelers: std::ops::Range<usize>) {
    let own = |candidate: &Candidate| candidate.feeler as usize - feelers.start;
    let mut counts = [0; NODES_PER_TASK];
    candidates.iter().for_each(|candidate| counts[own(candidate)] += 1);
    let mut crowded: Vec<Candidate> =
        candidates.extract_if(.., |candidate| counts[own(candidate)] > FEELER_PAIRS).collect();
    crowded.sort_unstable_by_key(|candidate| (candidate.feeler, candidate.rank));
    for run in crowded.chunk_by(|a, b| a.feeler == b.feeler) {
        candidates.extend(run.iter().take_while(|candidate| candidate.rank < run[FEELER_PAIRS as usize].rank));
    }
}
