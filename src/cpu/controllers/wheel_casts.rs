//! Casts a wheel of each of several vehicles, one in each lane, with the bits of `physics::try_wheel_ground`.
//!
//! A wheel's first mesh is tried in lanes. Any other collider, and any edge that needs a full test, goes one at a time.

use std::sync::MutexGuard;

use bytemuck::Zeroable;
use glam::Vec3;

use super::near_triangles::NearTriangles;
use super::search::{Surroundings, tables};
use crate::physics::{
    self, Axes, ColliderFlags, HUGE, LocalProbe, Probe, ProbeHit, ProbePath, Quadword, SweptAabb, WorldCollider,
};
use crate::simd::{
    LaneRefs, Lanes, MAX_WIDTH, Scalar, blend, each_lane, extract, gather_quadwords_after, insert, lane_of, lane_words,
    mask_of, prefetch, vectorized, words_from,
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
    /// The triangles to try: in each round, a lane's next.
    rounds: Vec<Round<L>>,
    /// By lane, the triangles near its path.
    near: [Vec<u32>; MAX_WIDTH],
}

struct Round<L: Lanes> {
    lanes: u32,
    /// The lanes whose edges the pass over faces has left in doubt, here or in a later round.
    doubts: u32,
    indices: L::U,
    corners: Axes<L>,
    /// The normal of each triangle's plane, and the distance at which the cast meets that.
    front: [L::F; 3],
    distance: L::F,
}

impl<L: Lanes> Caster<L> {
    pub fn new() -> Self {
        Self { candidates: Default::default(), rounds: Vec::new(), near: Default::default() }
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

    /// The first hits of a wheel of each vehicle. `travel` is theirs in a step, and `kept` has each one's triangles.
    #[inline(never)]
    pub fn cast(
        &mut self,
        around: &Surroundings,
        probe: &Probe<L>,
        travel: &[L::F; 3],
        kept: &mut [MutexGuard<NearTriangles<L>>],
    ) -> ProbeHit<L> {
        vectorized!(L, {
            let swept = physics::probe_aabb(probe);
            let (mut meshes, mut others) = ([None; MAX_WIDTH], Vec::new());
            for (lane, candidates) in self.candidates[..kept.len()].iter().enumerate() {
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
                let (geometry, mut firsts) = (around.found.geometry, [0; MAX_WIDTH]);
                for (lane, near) in self.near[..L::WIDTH].iter_mut().enumerate() {
                    near.clear();
                    let Some(mesh) = meshes[lane] else { continue };
                    let own_travel = || {
                        let travel = lane_of::<L, _, [f32; 3]>(travel, lane);
                        Vec3::from(physics::unrotate::<Scalar>(mesh.target.rotation, travel))
                    };
                    let (path, triangles) = (extract::<L, ProbePath>(&path, lane), &mut *kept[lane]);
                    if !triangles.cover(geometry, mesh.target.shape, &path, own_travel) {
                        others.push((lane, mesh));
                        continue;
                    }
                    firsts[lane] = physics::node_start(geometry, mesh.target.shape, 0, 0);
                    triangles.for_each_near(&path, |index| {
                        prefetch(
                            geometry.as_ptr().wrapping_add((firsts[lane] + 3 * index) as usize).cast::<[Quadword; 5]>(),
                        );
                        prefetch(geometry.as_ptr().wrapping_add(physics::number_start(
                            geometry,
                            mesh.target.shape,
                            index,
                        ) as usize));
                        near.push(index);
                    });
                }
                let rounds = &mut self.rounds;
                list_rounds(geometry, &firsts, &self.near[..L::WIDTH], rounds);
                let hit = cast_at_meshes(geometry, probe, &local, &target, rounds);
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

/// Lays out the lanes' lists in rounds. `firsts` is where the triangles of each lane's mesh start.
#[inline(always)]
fn list_rounds<L: Lanes>(geometry: &[Quadword], firsts: &[u32], lists: &[Vec<u32>], rounds: &mut Vec<Round<L>>) {
    rounds.clear();
    for place in 0..lists.iter().map(Vec::len).max().unwrap_or(0) {
        let lanes = (0..L::WIDTH).fold(0, |lanes, lane| lanes | u32::from(place < lists[lane].len()) << lane);
        let indices = words_from::<L>(|lane| lists[lane].get(place).copied().unwrap_or(0));
        let starts = words_from::<L>(|lane| firsts[lane] + 3 * lane_words::<L>(&indices)[lane]);
        let mut corners = [[L::splat(0.0); 3]; 3];
        for (offset, corner) in (0..).zip(&mut corners) {
            let [x, y, z, _] = gather_quadwords_after::<L>(geometry, mask_of::<L>(lanes), starts, offset);
            *corner = [L::from_bits(x), L::from_bits(y), L::from_bits(z)];
        }
        let (corners, (front, distance)) = (Axes { x: corners[0], y: corners[1], z: corners[2] }, Zeroable::zeroed());
        rounds.push(Round { lanes, doubts: 0, indices, corners, front, distance });
    }
}

/// The two passes of `physics::probe_collider`: over faces, and then over the edges that those leave in doubt.
#[inline(always)]
fn cast_at_meshes<L: Lanes>(
    geometry: &[Quadword],
    probe: &Probe<L>,
    local: &LocalProbe<L>,
    target: &WorldCollider<L>,
    rounds: &mut [Round<L>],
) -> ProbeHit<L> {
    let mut best = physics::no_probe_hit::<L>();
    let mut begun = 0;
    for round in &mut *rounds {
        let corners = physics::seen_from(local, &round.corners);
        let plane = physics::cast_at_plane_of(local, &corners, round.indices);
        (round.front, round.distance) = (plane.normal, plane.distance);
        let (near, mut tried) = (near_lanes(probe, local, round, &best), best);
        round.doubts = near & L::bits(physics::take_face_hit(probe, local, &corners, &plane, &mut tried));
        blend::<L, ProbeHit>(near, &tried, &mut best);
        // The second pass runs from a lane's first doubt to its last.
        begun |= round.doubts;
        round.lanes &= begun;
    }
    (1..rounds.len()).rev().for_each(|place| rounds[place - 1].doubts |= rounds[place].doubts);
    for round in rounds.iter().filter(|round| round.lanes & round.doubts != 0) {
        let (corners, front) = (physics::seen_from(local, &round.corners), round.front);
        let mut lanes =
            round.lanes & round.doubts & L::bits(physics::may_come_first(probe, &best, &corners, round.distance));
        if lanes == 0 {
            continue;
        }
        lanes &= near_lanes(probe, local, round, &best);
        lanes &= !L::bits(physics::passes_by(probe, local, &best, &corners, front, round.distance));
        let start = L::exact_max(round.distance, L::splat(0.0));
        for lane in each_lane(lanes) {
            let (probe, local) = (extract::<L, Probe>(probe, lane), extract::<L, LocalProbe>(local, lane));
            let mut part = physics::convex_part(&probe, &local, &extract::<L, WorldCollider>(target, lane));
            part.axes = extract::<L, Axes>(&corners, lane);
            let (front, start) = (lane_of::<L, _, [f32; 3]>(&front, lane), lane_of::<L, _, f32>(&start, lane));
            let mut own = extract::<L, ProbeHit>(&best, lane);
            let triangle = lane_words::<L>(&round.indices)[lane] + 1;
            physics::probe_part(geometry, &probe, &local, &part, front, start, triangle, &mut own);
            insert::<L, _>(&mut best, lane, &own);
        }
    }
    best
}

/// The lanes of a round that are near the path as far as the best hit.
#[inline(always)]
fn near_lanes<L: Lanes>(probe: &Probe<L>, local: &LocalProbe<L>, round: &Round<L>, best: &ProbeHit<L>) -> u32 {
    let path = physics::probe_path(probe, local, best.rank);
    round.lanes & L::bits(physics::is_near_path(&path, &physics::leaf_node(&round.corners)))
}
