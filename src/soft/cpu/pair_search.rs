//! Listing the pairs. The feelers of the bodies that may have any search the BVH of faces, a group at a time.
//! See `shaders/shared/soft/pairs.glsl`.

use std::convert::identity;
use std::ops::Range;

use rayon::prelude::*;

use super::NODES_PER_TASK;
use super::face_tree::{BoxQuery, FEW_MEETINGS, FaceTree, overlap};
use super::faces::Enclosure;
use super::touches::PairBlock;
use crate::cpu::least_per_task;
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
struct Found {
    feelers: Vec<u32>,
    partners: Vec<u32>,
    faces: Vec<(u32, u32)>,
}

pub struct PairSearch<'a, L: Lanes> {
    pub faces: &'a FaceTree<L>,
    /// Those of the bodies that meet any.
    pub feeler_aabbs: &'a [Aabb],
}

/// Some edges, or some corners, of one body; and that body's meetings.
struct Task<'a> {
    feelers: Range<usize>,
    meetings: &'a [[usize; 2]],
}

impl<L: Lanes> PairSearch<'_, L> {
    /// Lists the pairs of these meetings, which are in order.
    pub fn list(&self, tables: &KindTables, meetings: &[[usize; 2]], is_threaded: bool, pairs: &mut Vec<PairBlock<L>>) {
        let mut tasks = Vec::new();
        for meetings in meetings.chunk_by(|a, b| a[0] == b[0]) {
            let own = tables.soft_layouts[meetings[0][0]].feelers.range();
            let first_corner =
                own.start + tables.soft_feelers[own.clone()].partition_point(|each| !physics::is_corner(each));
            for run in [own.start..first_corner, first_corner..own.end] {
                let task = |first| Task { feelers: first..run.end.min(first + NODES_PER_TASK), meetings };
                tasks.extend(run.clone().step_by(NODES_PER_TASK).map(task));
            }
        }
        let tasks = tasks.into_par_iter().with_min_len(least_per_task(is_threaded));
        let found: Vec<(bool, Vec<Candidate>)> = tasks.map(|task| self.search(tables, task)).collect();
        let lists = [false, true].map(|of_corners| {
            let own = found.iter().filter(|(corners, _)| *corners == of_corners);
            (of_corners, own.map(|(_, candidates)| &candidates[..]).collect::<Vec<_>>().concat())
        });
        pairs.resize_with(lists.iter().map(|(_, own)| own.len().div_ceil(L::WIDTH)).sum(), PairBlock::new);
        let mut blocks = pairs.iter_mut();
        for (of_corners, own) in lists {
            vectorized!(L, {
                for (candidates, block) in own.chunks(L::WIDTH).zip(&mut blocks) {
                    let candidate = |lane: usize| &candidates[lane.min(candidates.len() - 1)];
                    let indices = [
                        words_from::<L>(|lane| candidate(lane).feeler),
                        words_from::<L>(|lane| candidate(lane).partner),
                    ];
                    let Loaded { nodes, pair, .. } = self.load(tables, indices, of_corners);
                    block.set(nodes, pair, candidates.len());
                }
            });
        }
    }

    /// A task's feelers that may be near any face, in runs that are likely to be near the same ones.
    fn runs_of(&self, Task { feelers, meetings }: &Task) -> Vec<Vec<u32>> {
        if meetings.len() > FEW_MEETINGS || meetings.iter().any(|[own, other]| own == other) {
            return vec![feelers.clone().map(|feeler| feeler as u32).collect()];
        }
        let mut runs: Vec<_> = meetings.iter().map(|_| Vec::with_capacity(feelers.len() + L::WIDTH)).collect();
        vectorized!(L, {
            let groups = self.feeler_aabbs[feelers.clone()].chunks(L::WIDTH);
            for (first, aabbs) in feelers.clone().step_by(L::WIDTH).zip(groups) {
                let (aabb, mut left) = (load_run::<L, Aabb>(aabbs), mask_of::<L>(first_lanes::<L>(aabbs.len())));
                for (run, [_, other]) in runs.iter_mut().zip(*meetings) {
                    let is_near = L::and(left, overlap(&aabb, &splat::<L, _>(&self.faces.body_aabbs[*other])));
                    append_lanes::<L>(run, is_near, words_from::<L>(|lane| (first + lane) as u32));
                    left = L::and(left, L::not(is_near));
                }
            }
        });
        runs
    }

    /// A task's pairs, and whether its feelers are corners.
    fn search(&self, tables: &KindTables, task: Task) -> (bool, Vec<Candidate>) {
        let (runs, feelers) = (self.runs_of(&task), task.feelers);
        let of_corners = physics::is_corner(&tables.soft_feelers[feelers.start]);
        let room = || Vec::with_capacity(FEELER_PAIRS as usize * feelers.len());
        let mut found = Found { feelers: room(), partners: room(), faces: Vec::with_capacity(NODES_PER_TASK) };
        vectorized!(L, {
            for group in runs.iter().flat_map(|run| run.chunks(L::WIDTH)) {
                self.search_group(tables, group, of_corners, &mut found);
            }
        });
        let mut candidates = Vec::with_capacity(found.feelers.len());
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
    fn search_group(&self, tables: &KindTables, feelers: &[u32], of_corners: bool, found: &mut Found) {
        let slot = tables.soft_feelers[feelers[0] as usize].owner as usize;
        let index = words_from::<L>(|lane| feelers[lane.min(feelers.len() - 1)]);
        let aabb = gather::<L, Aabb>(self.feeler_aabbs, &index);
        found.faces.clear();
        let lanes = first_lanes::<L>(feelers.len()) & self.search_faces(tables, slot, &aabb, &mut found.faces);
        if found.faces.is_empty() {
            return;
        }
        let feeler = gather::<L, SoftFeature>(&tables.soft_feelers, &index);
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
                for other_number in face.first_edge..face.first_edge + physics::own_edges(face) {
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
fn keep_nearest(candidates: &mut Vec<Candidate>, feelers: Range<usize>) {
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
