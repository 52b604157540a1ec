//! Listing a group's walls. See `shaders/shared/matter/wall_search.glsl`.
//!
//! Particles that lie together share one search of the BVHs, and each then tests what that found against its own path.

use bytemuck::Zeroable;
use glam::Vec3;

use super::group::{FAR_WALL, Group, MovingWall, WallRow, remembered_stretch};
use crate::cpu::{ColliderSearch, StepContext};
use crate::physics::{
    self, Aabb, GRAIN_CONTACTS, KindTables, MAX_COORDINATE, MAX_WALLS, MatterPoint, MatterRecord, NONE, ParticleSystem,
    Scene, Step, Substance, TryColliderWallTables, WallProbe,
};
use crate::simd::{
    Lanes, MAX_WIDTH, Scalar, each_lane, extract, gather, insert, lane_of, load_run, set_lane, splat, vectorized,
};

/// In their own reach. Particles share a search while their AABB is no wider than this.
const WIDEST_SEARCH: f32 = 16.0;

pub struct WallFinder<'a> {
    tables: &'a KindTables,
    step: &'a Step,
    scene: &'a Scene,
    trees: &'a dyn ColliderSearch,
    fat_aabbs: &'a [Aabb],
    walls: TryColliderWallTables<'a>,
    /// The box that lies within the bounds of every system.
    inner_bounds: [Vec3; 2],
}

/// What a group's particles may meet.
#[derive(Default)]
pub struct Near {
    /// Colliders, each with a bit for the lanes that it is in the way of.
    colliders: Vec<(u32, u32)>,
    /// The lanes that are near any collider, or may be near their bounds.
    lanes: u32,
    near_bounds: u32,
}

impl<'a> WallFinder<'a> {
    pub fn new<'s>(
        tables: &'a KindTables,
        context: &'a StepContext,
        systems: impl Iterator<Item = &'s ParticleSystem>,
    ) -> Self {
        let Scene { collider_filters, poses, .. } = context.scene;
        let (geometry, proxies) = (context.geometry, context.coupling.proxies());
        let world_colliders = context.colliders.world_colliders();
        let everywhere = [Vec3::splat(-MAX_COORDINATE), Vec3::splat(MAX_COORDINATE)];
        Self {
            tables,
            step: context.step,
            scene: context.scene,
            trees: context.colliders,
            fat_aabbs: context.colliders.fat_aabbs(),
            walls: TryColliderWallTables { collider_filters, geometry, poses, proxies, world_colliders },
            inner_bounds: systems
                .fold(everywhere, |[low, high], system| [low.max(system.low.into()), high.min(system.high.into())]),
        }
    }

    /// Fills `near` for up to a group of particles that look `span` seconds ahead, and returns their probes.
    fn search<L: Lanes>(&self, points: &[MatterPoint], span: f32, near: &mut Near) -> WallProbe<L> {
        near.colliders.clear();
        near.near_bounds = 0;
        vectorized!(L, {
            let point = load_run::<L, MatterPoint>(points);
            let own = gather::<L, Substance>(&self.tables.substances, &physics::system_slot_of(&point));
            let probe = physics::wall_probe_of(&point, &own, L::splat(span));
            let travel = physics::probe_travel(&probe, probe.velocity);
            let mut boxes = [[Vec3::ZERO; 2]; MAX_WIDTH];
            let mut reach = 0.0;
            for (lane, (corners, point)) in boxes.iter_mut().zip(points).enumerate() {
                let (start, travel) = (Vec3::from(point.position), Vec3::from_array(lane_of::<L, _, _>(&travel, lane)));
                reach = lane_of::<L, _, f32>(&probe.reach, lane);
                // The bounds are tried for travel either way. The margin is for rounding.
                let half = travel.abs() + (1.01 * reach + 1e-6 * start.abs().max_element());
                *corners = [start - half, start + half];
            }
            let mut first = 0;
            while first < points.len() {
                let [mut low, mut high] = boxes[first];
                let mut end = first + 1;
                while let Some([next_low, next_high]) = boxes[..points.len()].get(end)
                    && (high.max(*next_high) - low.min(*next_low)).max_element() <= WIDEST_SEARCH * reach
                {
                    (low, high) = (low.min(*next_low), high.max(*next_high));
                    end += 1;
                }
                self.search_box([low, high], (1 << end) - (1 << first), near);
                first = end;
            }
            let swept = physics::wall_aabb(&probe);
            near.lanes = near.near_bounds;
            for (slot, lanes) in &mut near.colliders {
                let aabb = splat::<L, _>(&self.fat_aabbs[*slot as usize]);
                *lanes &= L::bits(physics::swept_aabb_overlaps(&swept, aabb.low, aabb.high));
                near.lanes |= *lanes;
            }
            probe
        })
    }

    fn search_box(&self, [low, high]: [Vec3; 2], lanes: u32, near: &mut Near) {
        if low.cmplt(self.inner_bounds[0]).any() || high.cmpgt(self.inner_bounds[1]).any() {
            near.near_bounds |= lanes;
        }
        let swept = physics::swept_aabb::<Scalar>((0.5 * (low + high)).into(), (0.5 * (high - low)).into(), [0.0; 3]);
        self.trees.search_along(&swept, &mut |slot| near.colliders.push((slot, lanes)));
    }

    /// The sleeping bodies that these particles may touch in the step, some of them more than once.
    pub fn sleepers<L: Lanes>(&self, points: &[MatterPoint]) -> Vec<u32> {
        let TryColliderWallTables { collider_filters, geometry, poses, world_colliders, .. } = self.walls;
        let tables = physics::SleeperTouchedByTables { collider_filters, geometry, poses, world_colliders };
        let mut near = Near::default();
        let mut sleepers = Vec::new();
        for points in points.chunks(L::WIDTH) {
            let probes = self.search::<L>(points, self.step.dt, &mut near);
            for &(slot, lanes) in &near.colliders {
                let touched =
                    |lane| physics::sleeper_touched_by(&tables, &extract::<L, WallProbe>(&probes, lane), slot);
                sleepers.extend(each_lane(lanes).map(touched).find(|body| *body != NONE));
            }
        }
        sleepers
    }

    /// Gives a group the walls of its particles.
    pub fn list<L: Lanes>(
        &self,
        group: &mut Group<L>,
        points: &[MatterPoint],
        records: &[MatterRecord],
        near: &mut Near,
    ) {
        group.walls.clear();
        group.moving_walls.clear();
        let probes = self.search::<L>(points, self.step.substep, near);
        let tables = physics::TakeFoundWallTables { colliders: &self.scene.colliders, proxies: self.walls.proxies };
        for lane in each_lane(near.lanes) {
            let probe = extract::<L, WallProbe>(&probes, lane);
            let system_slot = physics::system_slot_of(&points[lane]) as usize;
            let (system, mass) = (&self.tables.particle_systems[system_slot], self.tables.substances[system_slot].mass);
            let mut search = physics::begin_wall_search::<Scalar>();
            while physics::wants_wall(&mut search) {
                if near.near_bounds >> lane & 1 != 0 {
                    physics::try_bounds(&mut search, &probe, system);
                }
                for (slot, _) in near.colliders.iter().filter(|(_, lanes)| lanes >> lane & 1 != 0) {
                    physics::try_collider_wall(&self.walls, &mut search, &probe, *slot);
                }
                if !physics::has_found_wall(&search) {
                    break;
                }
                let row = search.walls as usize;
                let wall = physics::take_found_wall(&tables, &mut search, mass, system.friction);
                if group.walls.len() == row {
                    let (motion, stretch, changes) = Zeroable::zeroed();
                    group.walls.push(WallRow { wall: splat::<L, _>(&FAR_WALL), motion, stretch, changes });
                }
                insert::<L, _>(&mut group.walls[row].wall, lane, &wall);
                if wall.body != NONE {
                    group.moving_walls.push(MovingWall { row, lane, wall, mass });
                }
                if group.grains >> lane & 1 != 0 && !physics::is_newborn::<Scalar>(records[lane].excess) {
                    let grips =
                        &self.tables.grips[(group.first_grips[lane] + GRAIN_CONTACTS) as usize..][..MAX_WALLS as usize];
                    set_lane::<L, _, _>(&mut group.walls[row].stretch, lane, &remembered_stretch(grips, wall.identity));
                }
            }
        }
    }
}
