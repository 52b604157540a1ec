//! Liquids and grains on the CPU. Their particles leave their pages for a step, and are sorted by bucket in each
//! substep. Each lane then has one particle, and gathers a neighbour at a time.

mod grid;
mod group;
mod neighbours;
mod passes;
mod search;
mod walls;

use bytemuck::Zeroable;
use grid::Grid;
use group::{FAR_POINT, Group};
use neighbours::Lister;
use passes::FineStep;
use rayon::prelude::*;
use search::Search;
use walls::{Near, WallFinder};

use crate::cpu::{Lined, StepContext, least_per_task, lined};
use crate::physics::{
    self, KindTables, MatterPoint, MatterRecord, PAGE_SLOTS, ParticleFlags, ParticleSystem, Quadword,
};
use crate::simd::{Disjoint, Lanes, Scalar, WithLanes, cells, lane_of, store_run, vectorized};
use crate::state::Phase;

/// With fewer particles than this, waking another thread costs more than it saves.
const PARTICLES_FOR_THREADS: usize = 1000;
/// A multiple of every SIMD width.
const PARTICLES_PER_TASK: usize = 256;

/// The particles during a step, at any SIMD width.
#[derive(Default)]
pub struct Workspace(Option<Box<dyn Steps>>);

trait Steps: Send + Sync {
    fn step(&mut self, phase: Phase, tables: &mut KindTables, context: &mut StepContext);
}

impl Workspace {
    pub fn step(&mut self, phase: Phase, tables: &mut KindTables, context: &mut StepContext) {
        struct Start;

        impl WithLanes for Start {
            type Output = Box<dyn Steps>;

            fn run<L: Lanes>(self) -> Self::Output {
                Box::new(Matter::<L>::new())
            }
        }

        self.0.get_or_insert_with(|| context.simd_width.dispatch(Start)).step(phase, tables, context);
    }
}

struct Matter<L: Lanes> {
    count: usize,
    /// The slots of the systems that have any particles.
    systems: Vec<usize>,
    /// These four are padded to whole groups. After those come far points, which stand for no neighbour.
    points: Lined<MatterPoint>,
    records: Vec<MatterRecord>,
    /// The same as they are sorted. In a fine step, the points with their pressures.
    spare_points: Lined<MatterPoint>,
    spare_records: Vec<MatterRecord>,
    tensions: Vec<Quadword>,
    grid: Grid,
    groups: Vec<Group<L>>,
}

impl<L: Lanes> Steps for Matter<L> {
    fn step(&mut self, phase: Phase, tables: &mut KindTables, context: &mut StepContext) {
        if phase == Phase::Materials {
            self.gather(tables, context);
        }
        match phase {
            _ if self.count == 0 => {}
            Phase::Materials => self.wake(tables, context),
            Phase::Couple { .. } => self.list(tables, context),
            Phase::FineStep { is_last } => self.take_fine_step(tables, context, is_last),
            Phase::End => self.store(tables),
            _ => {}
        }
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
            tensions: Vec::new(),
            grid: Grid::default(),
            groups: Vec::new(),
        }
    }

    fn is_threaded(&self) -> bool {
        self.count >= PARTICLES_FOR_THREADS && rayon::current_num_threads() > 1
    }

    fn gather(&mut self, tables: &KindTables, StepContext { step, .. }: &StepContext) {
        self.systems.clear();
        self.points.clear();
        self.records.clear();
        for (slot, system) in tables.live_systems().filter(|(_, system)| system.has(ParticleFlags::MATTER)) {
            let state = &tables.system_states[slot];
            if state.total.alive > 0 {
                self.systems.push(slot);
            }
            for each in tables.living(system) {
                let (particle, excess) = (&each.particle, each.extras.excess);
                self.points.push(physics::matter_point_of(system, slot as u32, particle));
                self.records.push(physics::matter_record_of(
                    &tables.fields,
                    step,
                    system,
                    state.phase,
                    particle,
                    each.slot,
                    excess,
                ));
            }
        }
        self.count = self.points.len();
        let groups = self.count.div_ceil(L::WIDTH);
        self.groups.resize_with(groups, Group::new);
        self.spare_points.clear();
        self.spare_records.clear();
        for points in [&mut self.points, &mut self.spare_points] {
            points.resize(groups * L::WIDTH + 1, FAR_POINT);
        }
        for records in [&mut self.records, &mut self.spare_records] {
            records.resize(groups * L::WIDTH, Zeroable::zeroed());
        }
    }

    fn systems<'a>(&'a self, tables: &'a KindTables) -> impl Iterator<Item = &'a ParticleSystem> {
        self.systems.iter().map(|slot| &tables.particle_systems[*slot])
    }

    fn sort(&mut self, tables: &KindTables) {
        let places = self.grid.sort(&self.points[..self.count], &tables.media[0], &tables.substances);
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
        let tasks = groups.par_chunks_mut(Self::GROUPS_PER_TASK).zip(points.par_chunks_mut(PARTICLES_PER_TASK));
        let scratch = || (Search::default(), Near::default());
        tasks.enumerate().with_min_len(least).for_each_init(scratch, |(search, near), (task, (groups, points))| {
            for (index, (group, points)) in groups.iter_mut().zip(points.chunks_mut(L::WIDTH)).enumerate() {
                let first = task * PARTICLES_PER_TASK + index * L::WIDTH;
                let own = first..lister.count.min(first + L::WIDTH);
                lister.list(group, own.clone(), search, points);
                finder.list(group, &lister.points[own.clone()], &lister.records[own], near);
            }
        });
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
        Self::run_pass(groups, spare_points, least, |groups, first, to| fine_step.press(groups, points, first, to));
        tensions.clear();
        if systems.iter().any(|slot| physics::has_tension(&tables.substances[*slot])) {
            let of_lane = |group: &Group<L>, lane| lane_of::<L, _, [u32; 3]>(&group.tension, lane);
            let all = groups.iter().flat_map(|group| (0..L::WIDTH).map(move |lane| of_lane(group, lane)));
            tensions.extend(all.chain([[0; 3]]).map(|[x, y, z]| [x, y, z, 0]));
        }
        let fine_step = FineStep { tensions, ..fine_step };
        Self::run_pass(groups, points, least, |groups, first, to| fine_step.push(groups, spare_points, first, to));
        for group in groups {
            group.reactions.drain(..).for_each(|(body, change)| context.coupling.push(body, &change));
        }
        if is_last {
            self.end_substep(tables);
        }
    }

    /// Gives `pass` each task's groups, the index of their first particle, and their part of `to`.
    fn run_pass(
        groups: &mut [Group<L>],
        to: &mut [MatterPoint],
        least: usize,
        pass: impl Fn(&mut [Group<L>], usize, &mut [MatterPoint]) + Sync,
    ) {
        let tasks = groups.par_chunks_mut(Self::GROUPS_PER_TASK).zip(to.par_chunks_mut(PARTICLES_PER_TASK));
        tasks
            .enumerate()
            .with_min_len(least)
            .for_each(|(task, (groups, to))| pass(groups, task * PARTICLES_PER_TASK, to));
    }

    fn end_substep(&mut self, tables: &mut KindTables) {
        let least = least_per_task(self.is_threaded());
        // Each grain has its own grips.
        let grips = Disjoint::new(&mut tables.grips);
        let tasks = self.groups.par_iter().zip(self.records.par_chunks_mut(L::WIDTH));
        tasks.with_min_len(least.max(Self::GROUPS_PER_TASK)).for_each(|(group, records)| {
            vectorized!(L, { store_run::<L, MatterRecord>(cells(records), &group.record) });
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
