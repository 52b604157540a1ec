//! Casts a wheel of each of several vehicles, one in each lane, with the bits of `physics::try_wheel_ground`.
//!
//! A wheel's first mesh is tried in lanes. Any other collider, and any edge that needs a full test, goes one at a time.

use bytemuck::Zeroable;

use super::near_triangles::{NearTriangles, Round};
use super::search::{Surroundings, tables};
use crate::physics::{
    self, Axes, ColliderFlags, HUGE, LocalProbe, Probe, ProbeHit, Quadword, SweptAabb, WorldCollider,
};
use crate::simd::{
    LaneRefs, Lanes, MAX_WIDTH, Scalar, each_lane, extract, insert, lane_of, lane_words, mask_of, prefetch, vectorized,
    words_from,
};

/// A collider that is near a vehicle, as it will stand when the step ends.
#[derive(Clone, Copy)]
struct Candidate {
    slot: u32,
    target: WorldCollider,
    suits_lanes: bool,
}

/// Room that is kept between casts.
pub struct Caster<L: Lanes> {
    /// By lane.
    candidates: [Vec<Candidate>; MAX_WIDTH],
    /// By round.
    planes: Vec<Planes<L>>,
}

/// What the pass over faces has found in a round.
struct Planes<L: Lanes> {
    /// The distances at which the casts meet the triangles' planes.
    distances: L::F,
    /// The lanes whose edges are in doubt, here or in an earlier round, and here or in a later one.
    doubts_so_far: u32,
    doubts_to_come: u32,
}

impl<L: Lanes> Caster<L> {
    pub fn new() -> Self {
        Self { candidates: Default::default(), planes: Vec::new() }
    }

    /// Finds what is near each vehicle, with one search for all of its wheels' `probes`.
    pub fn find_candidates<'a>(
        &mut self,
        around: &Surroundings,
        chassis: &[u32],
        probes: impl Iterator<Item = &'a Probe<L>>,
    ) {
        let places = tables!(around, ColliderAheadTables { trajectories, world_colliders });
        let bounds = vectorized!(L, {
            let (mut low, mut high) = ([L::splat(HUGE); 3], [L::splat(-HUGE); 3]);
            for probe in probes {
                physics::enclose_probe(probe, &mut low, &mut high);
            }
            physics::aabb_around::<L>(low, high)
        });
        for (lane, (candidates, chassis)) in self.candidates.iter_mut().zip(chassis).enumerate() {
            candidates.clear();
            around.trees.search_along(&extract::<L, SweptAabb>(&bounds, lane), &mut |slot| {
                if around.found.fat_aabbs[slot as usize].body != *chassis {
                    let target = physics::collider_ahead(&places, slot, 1.0);
                    let suits_lanes = physics::is_whole_mesh::<Scalar>(&target, 0)
                        && !physics::is_scaled::<Scalar>(target.shape)
                        && !around.scene.collider_filters[slot as usize].flags().contains(ColliderFlags::ONE_WAY);
                    candidates.push(Candidate { slot, target, suits_lanes });
                }
            });
        }
    }

    /// The first hits of a wheel of each vehicle. `travel` is theirs in a step.
    #[inline(never)]
    pub fn cast(
        &mut self,
        around: &Surroundings,
        vehicles: usize,
        probe: &Probe<L>,
        travel: &[L::F; 3],
        kept: &mut NearTriangles<L>,
    ) -> ProbeHit<L> {
        vectorized!(L, {
            let swept = physics::probe_aabb(probe);
            let (mut meshes, mut others) = ([None; MAX_WIDTH], Vec::new());
            for (lane, candidates) in self.candidates[..vehicles].iter().enumerate() {
                let swept = extract::<L, SweptAabb>(&swept, lane);
                let [body, memberships, partners] =
                    [&probe.body, &probe.memberships, &probe.partners].map(|words| lane_words::<L>(words)[lane]);
                let filter = Probe {
                    kind: physics::ProbeType::Ground.word(),
                    body,
                    memberships,
                    partners,
                    ..Zeroable::zeroed()
                };
                for candidate in candidates {
                    let aabb = &around.found.fat_aabbs[candidate.slot as usize];
                    if physics::swept_aabb_overlaps::<Scalar>(&swept, aabb.low, aabb.high)
                        && around.feels(&filter, candidate.slot)
                    {
                        match &mut meshes[lane] {
                            mesh @ None if candidate.suits_lanes => *mesh = Some(candidate),
                            _ => others.push((lane, candidate)),
                        }
                    }
                }
            }

            let mut best = physics::no_probe_hit::<L>();
            if let Some(any) = meshes.into_iter().flatten().next() {
                let mesh = |lane: usize| meshes[lane].unwrap_or(any);
                let target = LaneRefs::<L, WorldCollider, _>::new(|lane| &mesh(lane).target).load();
                let local = physics::local_probe(probe, &target);
                let path = physics::probe_path(probe, &local, L::splat(HUGE));
                let geometry = around.found.geometry;
                let wanted = (0..L::WIDTH).fold(0, |lanes, lane| lanes | u32::from(meshes[lane].is_some()) << lane);
                let lanes = kept.cover(geometry, wanted, target.shape, &path, |lane| {
                    let travel = lane_of::<L, _, [f32; 3]>(travel, lane);
                    physics::unrotate::<Scalar>(mesh(lane).target.rotation, travel).into()
                });
                others.extend(each_lane(wanted & !lanes).map(|lane| (lane, mesh(lane))));
                let mut hit = cast_at_faces(probe, &local, lanes, kept.rounds(), &mut self.planes);
                cast_at_edges(geometry, probe, &local, &target, kept.rounds(), &self.planes, &mut hit);
                for lane in each_lane(lanes) {
                    let index = lane_words::<L>(&hit.triangle)[lane].saturating_sub(1);
                    let number = physics::number_start(geometry, mesh(lane).target.shape, index);
                    prefetch(geometry.as_ptr().wrapping_add(number as usize));
                }
                best = physics::placed_hit(&hit, &target, words_from::<L>(|lane| mesh(lane).slot));
            }
            for (lane, Candidate { slot, target, .. }) in others {
                let mut own = extract::<L, ProbeHit>(&best, lane);
                around.try_collider(&extract::<L, Probe>(probe, lane), target, *slot, &mut own);
                insert::<L, _>(&mut best, lane, &own);
            }
            best
        })
    }
}

/// The first pass of `physics::probe_collider`, for some lanes.
#[inline(always)]
fn cast_at_faces<L: Lanes>(
    probe: &Probe<L>,
    local: &LocalProbe<L>,
    lanes: u32,
    rounds: &[Round<L>],
    planes: &mut Vec<Planes<L>>,
) -> ProbeHit<L> {
    let mut best = physics::no_probe_hit::<L>();
    let mut doubts_so_far = 0;
    planes.clear();
    for round in rounds {
        let near = lanes & near_lanes(probe, local, round, &best);
        let (mut distances, mut doubts) = (L::splat(HUGE), 0);
        if near != 0 {
            let corners = physics::seen_from(local, &round.corners);
            let triangles = L::add_words(round.indices, L::splat_word(1));
            let mut plane = physics::cast_at_plane(local, round.front, corners.x, triangles);
            // The other lanes' planes are out of reach, and stay so as the best hits come nearer.
            distances = L::select(mask_of::<L>(near), plane.distance, distances);
            plane.distance = distances;
            doubts = L::bits(physics::take_face_hit(probe, local, &corners, &plane, &mut best));
        }
        doubts_so_far |= doubts;
        planes.push(Planes { distances, doubts_so_far, doubts_to_come: doubts });
    }
    (1..planes.len()).rev().for_each(|place| planes[place - 1].doubts_to_come |= planes[place].doubts_to_come);
    best
}

/// The second, which runs from a lane's first doubt to its last.
#[inline(always)]
fn cast_at_edges<L: Lanes>(
    geometry: &[Quadword],
    probe: &Probe<L>,
    local: &LocalProbe<L>,
    target: &WorldCollider<L>,
    rounds: &[Round<L>],
    planes: &[Planes<L>],
    best: &mut ProbeHit<L>,
) {
    for (round, Planes { distances, doubts_so_far, doubts_to_come }) in rounds.iter().zip(planes) {
        let corners = physics::seen_from(local, &round.corners);
        let mut lanes = round.lanes & doubts_so_far & doubts_to_come;
        if lanes != 0 {
            lanes &= L::bits(physics::may_come_first(probe, best, &corners, *distances));
        }
        if lanes != 0 {
            lanes &= near_lanes(probe, local, round, best);
            lanes &= !L::bits(physics::passes_by(probe, local, best, &corners, round.front, *distances));
        }
        let starts = L::exact_max(*distances, L::splat(0.0));
        for lane in each_lane(lanes) {
            let (probe, local) = (extract::<L, Probe>(probe, lane), extract::<L, LocalProbe>(local, lane));
            let mut part = physics::convex_part(&probe, &local, &extract::<L, WorldCollider>(target, lane));
            part.axes = extract::<L, Axes>(&corners, lane);
            let (front, start) = (lane_of::<L, _, [f32; 3]>(&round.front, lane), lane_of::<L, _, f32>(&starts, lane));
            let mut own = extract::<L, ProbeHit>(best, lane);
            let triangle = lane_words::<L>(&round.indices)[lane] + 1;
            physics::probe_part(geometry, &probe, &local, &part, front, start, triangle, &mut own);
            insert::<L, _>(best, lane, &own);
        }
    }
}

/// The lanes of a round that are near the path as far as the best hit.
#[inline(always)]
fn near_lanes<L: Lanes>(probe: &Probe<L>, local: &LocalProbe<L>, round: &Round<L>, best: &ProbeHit<L>) -> u32 {
    let path = physics::probe_path(probe, local, best.rank);
    round.lanes & L::bits(physics::is_near_path(&path, &physics::leaf_node(&round.corners)))
}
