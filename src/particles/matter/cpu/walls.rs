//! Listing a group's walls. See `shaders/shared/matter/wall_search.glsl`.

use bytemuck::Zeroable;
use glam::Vec3;

use super::group::{FAR_WALL, Group, MovingWall, WallRow, remembered_stretch};
use super::members::Members;
use crate::cpu::{ColliderSearch, Near, Paths, StepContext};
use crate::physics::{
    self, GRAIN_CONTACTS, KindTables, MAX_WALLS, MatterPoint, MatterRecord, NONE, ParticleSystem, Scene, Step,
    Substance, TryColliderWallTables, WallProbe,
};
use crate::simd::{Lanes, Scalar, each_lane, extract, gather, insert, set_lane, splat, vectorized};

pub struct WallFinder<'a> {
    tables: &'a KindTables,
    step: &'a Step,
    scene: &'a Scene,
    trees: &'a dyn ColliderSearch,
    walls: TryColliderWallTables<'a>,
    /// The box that lies within the bounds of every system.
    inner_bounds: [Vec3; 2],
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
        let everywhere = [Vec3::MIN, Vec3::MAX];
        Self {
            tables,
            step: context.step,
            scene: context.scene,
            trees: context.colliders,
            walls: TryColliderWallTables { collider_filters, geometry, poses, proxies, world_colliders },
            inner_bounds: systems
                .fold(everywhere, |[low, high], system| [low.max(system.low.into()), high.min(system.high.into())]),
        }
    }

    /// Fills `near` for up to a group of particles that look `span` seconds ahead. It returns their probes, and the
    /// lanes that may be near their bounds.
    fn search<L: Lanes>(
        &self,
        members: &Members<L>,
        points: &[MatterPoint],
        span: f32,
        near: &mut Near,
    ) -> (WallProbe<L>, u32) {
        vectorized!(L, {
            let (point, lanes) = (members.load::<MatterPoint>(points), members.lanes());
            let own = gather::<L, Substance>(&self.tables.substances, &physics::system_slot_of(&point));
            let probe = physics::wall_probe_of(&point, &own, L::splat(span));
            let travel = physics::probe_travel(&probe, probe.velocity);
            let paths = Paths::<L> { start: probe.position, travel, radius: probe.reach, spacing: probe.spacing };
            near.search(self.trees, &paths, lanes);
            let mut near_bounds = 0;
            for (axis, (start, travel)) in probe.position.into_iter().zip(travel).enumerate() {
                let below = L::sub(start, L::splat(self.inner_bounds[0][axis]));
                let above = L::sub(L::splat(self.inner_bounds[1][axis]), start);
                near_bounds |= L::bits(L::less(L::exact_min(below, above), L::add(probe.reach, L::abs(travel))));
            }
            (probe, near_bounds & lanes)
        })
    }

    /// The sleeping bodies that these particles may touch in the step, some of them more than once.
    pub fn sleepers<L: Lanes>(&self, points: &[MatterPoint]) -> Vec<u32> {
        let TryColliderWallTables { collider_filters, geometry, poses, world_colliders, .. } = self.walls;
        let tables = physics::SleeperTouchedByTables { collider_filters, geometry, poses, world_colliders };
        let mut near = Near::default();
        let mut sleepers = Vec::new();
        for points in points.chunks(L::WIDTH) {
            let (probes, _) =
                self.search(&Members::<L>::new(points.len(), |lane| lane as u32), points, self.step.dt, &mut near);
            for (slot, lanes) in near.colliders() {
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
        group.full_of_walls = 0;
        let (probes, near_bounds) = self.search(&group.members, points, self.step.substep, near);
        let tables = physics::TakeFoundWallTables { colliders: &self.scene.colliders, proxies: self.walls.proxies };
        for lane in each_lane(near.lanes | near_bounds) {
            let (probe, place) = (extract::<L, WallProbe>(&probes, lane), group.members.place(lane));
            let system_slot = physics::system_slot_of(&points[place]) as usize;
            let (system, mass) = (&self.tables.particle_systems[system_slot], self.tables.substances[system_slot].mass);
            let mut search = physics::begin_wall_search::<Scalar>();
            while physics::wants_wall(&mut search) {
                if near_bounds >> lane & 1 != 0 {
                    physics::try_bounds(&mut search, &probe, system);
                }
                for slot in near.colliders_of(lane) {
                    physics::try_collider_wall(&self.walls, &mut search, &probe, slot);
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
                if group.grains >> lane & 1 != 0 && !physics::is_newborn::<Scalar>(records[place].excess) {
                    let grips =
                        &self.tables.grips[(group.first_grips[lane] + GRAIN_CONTACTS) as usize..][..MAX_WALLS as usize];
                    set_lane::<L, _, _>(&mut group.walls[row].stretch, lane, &remembered_stretch(grips, wall.identity));
                }
            }
            group.full_of_walls |= u32::from(search.walls == MAX_WALLS) << lane;
        }
    }
}
