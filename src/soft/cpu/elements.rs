//! The elements, packed into lanes. A task takes several patches of a layer, and joins their runs of like rank, so that
//! small bodies fill lanes too. Each node still meets its elements in the order that a device gives it.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::for_each_task;
use super::shared::Shared;
use crate::physics::{self, ElementRows, ElementStart, ElementType, FourNodes, KindTables, SoftMotion, Step};
use crate::simd::{LaneRefs, Lanes, Scalar, Vectors, insert, splat, vectorized, words_from};

/// A task takes patches until it has this many members.
const MEMBERS_PER_TASK: u32 = 1024;

/// An element in each lane. Spare lanes repeat the last, whose stores do not count.
#[derive(Clone, Copy)]
struct Block<L: Lanes> {
    nodes: [L::U; 4],
    start: ElementStart<L>,
    rows: ElementRows<L>,
}

/// There is a list of elements for each type, and then this one, of the hinges that are slight.
const SLIGHT_HINGES: usize = ElementType::ALL.len();
const LISTS: usize = SLIGHT_HINGES + 1;

struct Task<L: Lanes> {
    blocks: [Vec<Block<L>>; LISTS],
}

pub struct Layers<L: Lanes>(Vec<Vec<Task<L>>>);

/// An element with its nodes in the tables.
type Loose = ([u32; 4], ElementRows);

impl<L: Lanes> Layers<L> {
    pub fn of(tables: &KindTables, slots: &[usize]) -> Self {
        let mut patches: Vec<usize> =
            slots.iter().flat_map(|slot| tables.soft_layouts[*slot].patches.range()).collect();
        let patch = |index: &usize| &tables.soft_patches[*index];
        patches.sort_by_key(|index| patch(index).layer);
        let tasks_of = |mut left: &[usize]| {
            let mut tasks = Vec::new();
            while !left.is_empty() {
                let mut members = 0;
                let mut count = 0;
                while count < left.len() && members < MEMBERS_PER_TASK {
                    members += patch(&left[count]).members.count;
                    count += 1;
                }
                tasks.push(Task::of(&runs_of(tables, &left[..count])));
                left = &left[count..];
            }
            tasks
        };
        Self(patches.chunk_by(|a, b| patch(a).layer == patch(b).layer).map(tasks_of).collect())
    }

    /// The first fine step of a substep finds the elements' starts.
    pub fn solve(&mut self, shared: &Shared, index: u32, is_threaded: bool) {
        // The patches of a layer share no node.
        for tasks in &mut self.0 {
            for_each_task(tasks, 1, is_threaded, &|tasks| {
                tasks[0].solve(&shared.moves, (index == 0).then_some(&shared.motions), shared.step);
            });
        }
    }
}

/// By list and then by rank, the elements of these patches' runs.
fn runs_of(tables: &KindTables, patches: &[usize]) -> [Vec<Vec<Loose>>; LISTS] {
    let mut runs: [Vec<Vec<Loose>>; _] = Default::default();
    for patch in patches.iter().map(|index| &tables.soft_patches[*index]) {
        let (layout, material) =
            (&tables.soft_layouts[patch.owner as usize], &tables.soft_materials[patch.owner as usize]);
        let members = &tables.soft_members[layout.members.range()][patch.members.range()];
        let own = &tables.soft_runs[layout.runs.range()][patch.runs.range()];
        let is_solved = |runs: &&[physics::SoftRun]| physics::element_moduli(runs[0].kind, material)[0] > 0.0;
        for (rank, run) in
            own.chunk_by(|a, b| a.kind == b.kind).filter(is_solved).flat_map(|runs| runs.iter().enumerate())
        {
            let list = if physics::is_slight(run.kind, layout, material) { SLIGHT_HINGES } else { run.kind as usize };
            let of_kind: &mut Vec<Vec<Loose>> = &mut runs[list];
            of_kind.resize_with(of_kind.len().max(rank + 1), Vec::new);
            of_kind[rank].extend(tables.soft_elements[layout.elements.range()][run.elements.range()].iter().map(
                |element| {
                    let node = |corner| {
                        layout.nodes.first + members[physics::element_member::<Scalar>(element, corner) as usize]
                    };
                    ([0, 1, 2, 3].map(node), physics::element_rows(run.kind, element, material))
                },
            ));
        }
    }
    runs
}

impl<L: Lanes> Task<L> {
    fn of(runs: &[Vec<Vec<Loose>>; LISTS]) -> Self {
        let block = |elements: &[Loose]| {
            let element = |lane: usize| &elements[lane.min(elements.len() - 1)];
            let mut rows = ElementRows::<L>::zeroed();
            (0..L::WIDTH).for_each(|lane| insert::<L, ElementRows>(&mut rows, lane, &element(lane).1));
            let nodes = [0, 1, 2, 3].map(|corner| words_from::<L>(|lane| element(lane).0[corner]));
            Block { nodes, start: Zeroable::zeroed(), rows }
        };
        Self {
            blocks: runs.each_ref().map(|runs| runs.iter().flat_map(|run| run.chunks(L::WIDTH)).map(block).collect()),
        }
    }

    fn solve(&mut self, moves: &[Cell<[f32; 4]>], motions: Option<&[Cell<SoftMotion>]>, step: &Step) {
        let pace = physics::soft_pace_of::<Scalar>(step, 0);
        macro_rules! sweep {
            ($kind:ident, $nodes:literal, $solve:ident) => {
                sweep!($kind, $nodes, $solve, ElementType::$kind as usize, pace);
            };
            ($kind:ident, $nodes:literal, $solve:ident, $list:expr, $pace:expr) => {
                let blocks = &mut self.blocks[$list];
                if !blocks.is_empty() {
                    vectorized!(L, {
                        let pace = splat::<L, _>(&$pace);
                        for block in blocks {
                            let mut nodes = block.load::<$nodes>(ElementType::$kind, moves, motions);
                            physics::$solve(&mut nodes, &block.start, &block.rows, &pace);
                            block.store::<$nodes>(moves, &nodes);
                        }
                    });
                }
            };
        }
        sweep!(Segment, 2, solve_segment);
        sweep!(Bend, 3, solve_bend);
        sweep!(Rod, 4, solve_rod);
        sweep!(Triangle, 3, solve_triangle);
        let slight = motions.map(|_| (SLIGHT_HINGES, physics::slight_pace_of::<Scalar>(step)));
        for (list, pace) in slight.into_iter().chain([(ElementType::Hinge as usize, pace)]) {
            sweep!(Hinge, 4, solve_hinge, list, pace);
        }
        sweep!(Tetrahedron, 4, solve_tetrahedron);
    }
}

impl<L: Lanes> Block<L> {
    /// The moves of the first `NODES`. With `motions`, it finds its start first.
    #[inline(always)]
    fn load<const NODES: usize>(
        &mut self,
        kind: ElementType,
        moves: &[Cell<[f32; 4]>],
        motions: Option<&[Cell<SoftMotion>]>,
    ) -> FourNodes<L> {
        let mut vectors = [[L::splat(0.0); 4]; 4];
        if let Some(motions) = motions {
            for (place, nodes) in vectors.iter_mut().zip(&self.nodes).take(NODES) {
                *place = bytemuck::must_cast(LaneRefs::<L, SoftMotion, _>::at(motions, nodes).load_first_quadword());
            }
            let ElementStart { x, y, z } =
                physics::element_start::<L>(L::splat_word(kind.word()), &bytemuck::must_cast(vectors));
            // What the type does not read is left out of the cache.
            let used = if kind == ElementType::Rod { 4 } else { 3 };
            self.start.x[..3].copy_from_slice(&x[..3]);
            if NODES > 2 {
                self.start.y[..used].copy_from_slice(&y[..used]);
            }
            if NODES > 3 {
                self.start.z[..used].copy_from_slice(&z[..used]);
            }
        }
        let moves = Vectors(moves);
        let [a, b, c, d] = &self.nodes;
        FourNodes {
            a: moves.gather::<L, _>(a),
            b: moves.gather::<L, _>(b),
            c: if NODES > 2 { moves.gather::<L, _>(c) } else { [L::splat(0.0); 4] },
            d: if NODES > 3 { moves.gather::<L, _>(d) } else { [L::splat(0.0); 4] },
        }
    }

    /// Where a node is repeated, the first counts.
    #[inline(always)]
    fn store<const NODES: usize>(&self, moves: &[Cell<[f32; 4]>], nodes: &FourNodes<L>) {
        let moves = Vectors(moves);
        if NODES > 3 {
            moves.scatter::<L, _>(&self.nodes[3], nodes.d);
        }
        if NODES > 2 {
            moves.scatter::<L, _>(&self.nodes[2], nodes.c);
        }
        moves.scatter::<L, _>(&self.nodes[1], nodes.b);
        moves.scatter::<L, _>(&self.nodes[0], nodes.a);
    }
}
