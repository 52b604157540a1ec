//! Liquids and grains on the CPU. Their particles leave their pages for a step, and are sorted by bucket in each
//! substep. Each lane then has one particle, and gathers a neighbour at a time.

mod grid;
mod group;
mod members;
mod neighbours;
mod passes;
mod search;
mod sweep;
mod walls;

use std::cell::Cell;

use bytemuck::Zeroable;
use grid::Grid;
use group::{FAR_POINT, Group};
use members::WINDOW;
use neighbours::Lister;
use passes::FineStep;
use rayon::prelude::*;
use search::Search;
use sweep::Sweeper;
use walls::WallFinder;

use crate::cpu::{AnyWidth, Lined, Near, StepContext, Steps, least_per_task, lined};
use crate::physics::{
    self, KindTables, MatterPoint, MatterRecord, PAGE_SLOTS, ParticleFlags, ParticleSystem, Quadword,
};
use crate::simd::{Disjoint, Lanes, Scalar, WithLanes, each_lane, lane_of, vectorized};
use crate::state::Phase;

/// With fewer particles than this, waking another thread costs more than it saves.
const PARTICLES_FOR_THREADS: usize = 1000;
const PARTICLES_PER_TASK: usize = 4 * WINDOW;

/// The particles during a step, at any SIMD width.
pub type Workspace = AnyWidth<Start>;

#[derive(Clone, Copy, Default)]
pub struct Start;

impl WithLanes for Start {
    type Output = Box<dyn Steps>;

    fn run<L: Lanes>(self) -> Self::Output {
        Box::new(Matter::<L>::new())
    }
}

struct Matter<L: Lanes> {
    count: usize,
    /// The slots of the systems that have any particles.
    systems: Vec<usize>,
    /// After the particles comes a far point, which stands for no neighbour.
    points: Lined<MatterPoint>,
    records: Vec<MatterRecord>,
    /// The same as they are sorted. In a fine step, the points with their pressures.
    spare_points: Lined<MatterPoint>,
    spare_records: Vec<MatterRecord>,
    /// Whether those are the points, sorted, as they are now.
    is_sorted: bool,
    /// Whether the coupling has both kinds of points.
    is_lent: bool,
    tensions: Vec<Quadword>,
    grid: Grid,
    groups: Vec<Group<L>>,
}

impl<L: Lanes> Steps for Matter<L> {
    fn step(&mut self, phase: Phase, tables: &mut KindTables, context: &mut StepContext) {
        self.exchange_points(context, false);
        if phase == Phase::Materials {
            self.gather(tables, context);
        }
        match phase {
            _ if self.count == 0 => {}
            Phase::Materials => self.wake(tables, context),
            Phase::Couple { .. } => self.list(tables, context),
            Phase::Flow { is_last } => self.take_fine_step(tables, context, is_last),
            Phase::End => self.store(tables),
            _ => {}
        }
        self.exchange_points(context, phase != Phase::End);
    }
}

impl<L: Lanes> Matter<L> {
    const GROUPS_PER_TASK: usize = PARTICLES_PER_TASK / L::WIDTH;

    fn new() -> Self {
        Self {
            count: 0,
            systems: Vec::new(),
            points: lined(&[]),
            records: Vec::new(),
            spare_points: lined(&[]),
            spare_records: Vec::new(),
            is_sorted: false,
            is_lent: false,
            tensions: Vec::new(),
            grid: Grid::default(),
            groups: Vec::new(),
        }
    }

    fn exchange_points(&mut self, context: &mut StepContext, lends: bool) {
        if std::mem::replace(&mut self.is_lent, lends) != lends {
            std::mem::swap(&mut self.points, &mut context.coupling.matter.points);
            std::mem::swap(&mut self.spare_points, &mut context.coupling.matter.starts);
        }
    }

    fn is_threaded(&self) -> bool {
        self.count >= PARTICLES_FOR_THREADS && rayon::current_num_threads() > 1
    }

    fn gather(&mut self, tables: &KindTables, StepContext { step, .. }: &StepContext) {
        self.is_sorted = false;
        self.systems.clear();
        self.points.clear();
        self.records.clear();
        for (slot, system) in tables.live_systems().filter(|(_, system)| system.has(ParticleFlags::MATTER)) {
            let state = &tables.system_states[slot];
            if state.total.alive > 0 {
                self.systems.push(slot);
            }
            for each in tables.living(system) {
                let particle = &each.particle;
                self.points.push(physics::matter_point_of(system, slot as u32, particle));
                self.records.push(physics::matter_record_of(
                    &tables.fields,
                    step,
                    system,
                    state.phase,
                    particle,
                    each.slot,
                    each.extras.pressure,
                    each.extras.excess,
                ));
            }
        }
        self.count = self.points.len();
        self.groups.resize_with(self.count.div_ceil(L::WIDTH), Group::new);
        self.points.push(FAR_POINT);
        self.spare_points.resize(self.count + 1, FAR_POINT);
        self.spare_points[self.count] = FAR_POINT;
        self.spare_records.resize(self.count, Zeroable::zeroed());
    }

    fn systems<'a>(&'a self, tables: &'a KindTables) -> impl Iterator<Item = &'a ParticleSystem> {
        self.systems.iter().map(|slot| &tables.particle_systems[*slot])
    }

    fn sort(&mut self, tables: &KindTables) {
        if std::mem::replace(&mut self.is_sorted, true) {
            return;
        }
        let places = self.grid.sort::<L>(&self.points[..self.count], &tables.media[0], &tables.substances);
        for ((place, point), record) in places.iter().zip(&self.points[..]).zip(&self.records) {
            self.spare_points[*place as usize] = *point;
            self.spare_records[*place as usize] = *record;
        }
    }

    fn wake(&mut self, tables: &KindTables, context: &mut StepContext) {
        context.colliders.prepare(&context.scene.collider_filters, self.is_threaded());
        if context.bodies_to_wake.is_none() {
            return;
        }
        self.sort(tables);
        let finder = WallFinder::new(tables, context, self.systems(tables));
        let tasks = self.spare_points[..self.count].par_chunks(PARTICLES_PER_TASK);
        let sleepers: Vec<u32> = tasks
            .with_min_len(least_per_task(self.is_threaded()))
            .flat_map_iter(|points| finder.sleepers::<L>(points))
            .collect();
        context.bodies_to_wake.iter_mut().for_each(|bodies| bodies.extend(&sleepers));
    }

    /// Lists each particle's neighbours and walls for a substep.
    fn list(&mut self, tables: &KindTables, context: &mut StepContext) {
        self.sort(tables);
        self.is_sorted = false;
        let least = least_per_task(self.is_threaded());
        let finder = WallFinder::new(tables, context, self.systems(tables));
        let Self { count, points, spare_points, spare_records, grid, groups, systems, .. } = self;
        let lister = Lister {
            tables,
            step: context.step,
            grid,
            points: spare_points,
            records: spare_records,
            count: *count,
            is_mixed: systems.len() > 1,
        };
        // Each group has its own points.
        let predicted = Disjoint::new(points);
        let windows = groups.par_chunks_mut(WINDOW / L::WIDTH).enumerate();
        windows.with_min_len(least.max(PARTICLES_PER_TASK / WINDOW)).for_each_init(
            <(Search, Near)>::default,
            |(search, near), (window, groups)| {
                lister.list(groups, window * WINDOW, search, &predicted);
                groups.iter_mut().for_each(|group| finder.list(group, lister.points, lister.records, near));
            },
        );
        let touches = groups.iter().flat_map(|group| &group.moving_walls);
        touches.for_each(|moving| _ = context.coupling.touch(moving.wall.body, moving.wall.give));
    }

    fn take_fine_step(&mut self, tables: &mut KindTables, context: &mut StepContext, is_last: bool) {
        let least = least_per_task(self.is_threaded());
        let Self { points, spare_points, tensions, groups, systems, .. } = self;
        let fine_step = FineStep {
            pace: physics::fine_pace_of::<Scalar>(context.step, &tables.media[0]),
            substances: &tables.substances,
            sole: (systems.len() == 1).then(|| tables.substances[systems[0]]),
            proxies: context.coupling.proxies(),
            tensions: &[],
            is_last,
        };
        Self::run_pass(groups, spare_points, least, |groups, to| fine_step.press(groups, points, to));
        tensions.clear();
        if systems.iter().any(|slot| physics::has_tension(&tables.substances[*slot])) {
            tensions.resize(points.len(), [0; 4]);
            for group in groups.iter() {
                for lane in each_lane(group.members.lanes()) {
                    let [x, y, z] = lane_of::<L, _, [u32; 3]>(&group.tension, lane);
                    tensions[group.members.place(lane)] = [x, y, z, 0];
                }
            }
        }
        let fine_step = FineStep { tensions, ..fine_step };
        Self::run_pass(groups, points, least, |groups, to| fine_step.push(groups, spare_points, to));
        if is_last {
            self.sweep(context);
        }
        for group in &mut self.groups {
            group.reactions.drain(..).for_each(|(body, change)| context.coupling.push(body, &change));
        }
        if is_last {
            self.end_substep(tables);
        }
    }

    /// Gives `pass` each task's groups, which write their own points `to`.
    fn run_pass(
        groups: &mut [Group<L>],
        to: &mut [MatterPoint],
        least: usize,
        pass: impl Fn(&mut [Group<L>], &[Cell<MatterPoint>]) + Sync,
    ) {
        let to = Disjoint::new(to);
        groups.par_chunks_mut(Self::GROUPS_PER_TASK).with_min_len(least).for_each(|groups| pass(groups, &to));
    }

    fn sweep(&mut self, context: &StepContext) {
        if context.colliders.fat_aabbs().is_empty() {
            return;
        }
        let least = least_per_task(self.is_threaded()).max(Self::GROUPS_PER_TASK);
        let sweeper = Sweeper::new(context);
        let points = Disjoint::new(&mut self.points);
        self.groups
            .par_iter()
            .with_min_len(least)
            .for_each_init(Near::default, |near, group| sweeper.sweep(group, &points, near));
    }

    fn end_substep(&mut self, tables: &mut KindTables) {
        let least = least_per_task(self.is_threaded());
        // Each particle has its own record and grips.
        let (records, grips) = (Disjoint::new(&mut self.records), Disjoint::new(&mut tables.grips));
        self.groups.par_iter().with_min_len(least.max(Self::GROUPS_PER_TASK)).for_each(|group| {
            vectorized!(L, { group.members.store::<MatterRecord>(&records, &group.record) });
            group.remember_grips(&grips);
        });
    }

    fn store(&self, tables: &mut KindTables) {
        for (point, record) in self.points[..self.count].iter().zip(&self.records) {
            let slot = physics::particle_slot_of(record);
            let page = tables.particle_systems[physics::system_slot_of(point) as usize].page_of(slot);
            let own = (slot % PAGE_SLOTS) as usize;
            let pages = &mut tables.particle_columns[page..];
            pages[0].set::<Scalar, 3>(physics::COLUMN_POSITION, own, point.position);
            pages[0].set::<Scalar, 3>(physics::COLUMN_VELOCITY, own, point.velocity);
            pages[1].set::<Scalar, 2>(physics::COLUMN_PRESSURE, own, [physics::pressure_of(point), record.excess]);
        }
    }
}
