//! What a controller's probes search.

use rayon::prelude::*;

use super::meshes::probe_mesh;
use crate::cpu::broad_phase::Colliders;
use crate::cpu::hooks::ColliderSearch;
use crate::cpu::least_per_task;
use crate::physics::{self, Probe, ProbeHit, Scene, Step, WorldCollider};
use crate::simd::Scalar;

const CONTROLLERS_PER_TASK: usize = 32;

/// The struct of the tables that a shared function reads, from some `Surroundings`.
macro_rules! tables {
    ($around:expr, $name:ident { $($table:ident),+ }) => {
        $crate::physics::$name { $($table: tables!(@one $around, $table)),+ }
    };
    (@one $around:expr, geometry) => { $around.found.geometry };
    (@one $around:expr, trajectories) => { $around.found.trajectories };
    (@one $around:expr, world_colliders) => { $around.found.world };
    (@one $around:expr, $table:ident) => { &$around.scene.$table };
}
pub(super) use tables;

pub struct Surroundings<'a> {
    pub step: &'a Step,
    pub scene: &'a Scene,
    pub found: Colliders<'a>,
    pub trees: &'a dyn ColliderSearch,
    pub threaded: bool,
}

impl Surroundings<'_> {
    #[inline]
    pub(super) fn feels(&self, probe: &Probe, collider: u32) -> bool {
        let tables = tables!(
            self,
            FeelsTables { body_properties, collider_filters, colliders, joint_frames, joint_settings, joint_states }
        );
        physics::feels(&tables, probe, collider, self.scene.has_joints())
    }

    /// Calls `offer` with each collider that a probe may feel.
    pub(super) fn search(&self, probe: &Probe, mut offer: impl FnMut(u32)) {
        self.trees.search_along(&physics::probe_aabb(probe), &mut |collider| {
            if self.feels(probe, collider) {
                offer(collider);
            }
        });
    }

    /// What `physics::probe_collider` finds.
    pub(super) fn feel(&self, probe: &Probe, target: &WorldCollider, collider: u32) -> ProbeHit {
        let geometry = self.found.geometry;
        match physics::is_whole_mesh::<Scalar>(target, 0).then(|| probe_mesh(geometry, probe, target)).flatten() {
            Some(hit) => physics::placed_hit::<Scalar>(&hit, target, collider),
            None => physics::probe_collider(geometry, probe, target, collider),
        }
    }

    /// What `physics::try_probe` does.
    pub(super) fn try_collider(&self, probe: &Probe, target: &WorldCollider, collider: u32, best: &mut ProbeHit) {
        let tables = tables!(self, TakeHitTables { collider_filters, collider_materials });
        physics::take_hit(&tables, probe, target, collider, &self.feel(probe, target, collider), best);
    }

    /// A probe's first hit, among the colliders that `place` says where to find.
    pub(super) fn first_hit(&self, probe: &Probe, place: impl Fn(u32) -> Option<WorldCollider>) -> ProbeHit {
        let mut best = physics::no_probe_hit::<Scalar>();
        self.search(probe, |collider| {
            if let Some(target) = place(collider) {
                self.try_collider(probe, &target, collider, &mut best);
            }
        });
        best
    }

    pub(super) fn for_each<T: Send>(&self, controllers: &mut [T], work: impl Fn(&mut T) + Sync + Send) {
        controllers.par_iter_mut().with_min_len(least_per_task(self.threaded).max(CONTROLLERS_PER_TASK)).for_each(work);
    }
}
