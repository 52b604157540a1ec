//! Putting back the particles that have crossed a collider. See `shaders/shared/matter/sweep.glsl`.

use std::cell::Cell;

use super::group::Group;
use crate::cpu::{ColliderSearch, Near, Paths, StepContext};
use crate::physics::{self, Leg, MatterPoint, NONE, SWEPT_LEGS, Scene, Step, TryCrossingTables};
use crate::simd::{Lanes, Scalar, each_lane, extract, mask_of, splat, vectorized};

pub struct Sweeper<'a> {
    step: &'a Step,
    trees: &'a dyn ColliderSearch,
    tables: TryCrossingTables<'a>,
}

impl<'a> Sweeper<'a> {
    pub fn new(context: &'a StepContext) -> Self {
        let Scene { collider_filters, poses, .. } = context.scene;
        let (geometry, proxies) = (context.geometry, context.coupling.proxies());
        let world_colliders = context.colliders.world_colliders();
        let tables = TryCrossingTables { collider_filters, geometry, poses, proxies, world_colliders };
        Self { step: context.step, trees: context.colliders, tables }
    }

    /// `points` are as a substep has left them.
    pub fn sweep<L: Lanes>(&self, group: &Group<L>, points: &[Cell<MatterPoint>], near: &mut Near) {
        let legs = vectorized!(L, {
            let point = group.members.load::<MatterPoint>(points);
            let needs_sweep = physics::needs_sweep(group.start, &point, &group.own, mask_of::<L>(group.full_of_walls));
            let lanes = L::bits(needs_sweep) & group.members.lanes();
            if lanes == 0 {
                return None;
            }
            let leg = physics::swept_leg(&splat::<L, _>(self.step), group.start, &point, &group.own);
            let ([x, y, z], [u, v, w]) = (leg.end, leg.start);
            let travel = [L::sub(x, u), L::sub(y, v), L::sub(z, w)];
            let paths = Paths::<L> { start: leg.start, travel, radius: leg.radius, spacing: group.own.spacing };
            near.search(self.trees, &paths, lanes);
            Some(leg)
        });
        let Some(legs) = legs else { return };
        for lane in each_lane(near.lanes) {
            let (mut leg, mut carrier) = (extract::<L, Leg>(&legs, lane), NONE);
            for legs in 0..SWEPT_LEGS {
                let mut impact = physics::no_impact::<Scalar>();
                let mut offer = |slot| physics::try_crossing(&self.tables, &mut impact, &leg, carrier, slot, self.step);
                if legs == 0 {
                    near.colliders_of(lane).for_each(offer);
                } else {
                    self.trees.search_along(&physics::leg_aabb(&leg), &mut offer);
                }
                if !physics::has_crossed(&impact) {
                    break;
                }
                carrier = self.tables.world_colliders[impact.collider as usize].body;
                leg = physics::carried_leg(&leg, &impact, self.step);
                let point = &points[group.members.place(lane)];
                point.set(MatterPoint { position: leg.end, ..point.get() });
            }
        }
    }
}
