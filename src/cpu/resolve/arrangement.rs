//! Sorts the constraints of one type into blocks: by their island's level of refinement, and then by graph colour.

use std::ops::Range;
use std::sync::Mutex;

use super::blocks::Block;
use super::colouring::Address;
use super::constraints::Constraint;
use super::strain::{LEVELS, Refined};
use crate::common::lock;
use crate::cpu::bins::{Bin, Form};
use crate::physics::OVERFLOW_COLOUR;
use crate::simd::Lanes;

/// The number of colours, the overflow colour included.
pub const ALL_COLOURS: usize = OVERFLOW_COLOUR as usize + 1;

/// The cost of a block, in point contacts. A smaller one is not worth a worker's while.
const BLOCK_COSTS: Range<usize> = 32..2048;

/// Where each bin of a level starts among the addresses. The bin of the unsolved marks their end.
type BinStarts = [usize; Bin::COUNT];

/// All constraints of one type.
pub struct Blocks<L: Lanes, F: Constraint> {
    /// The constraints that are solved. Each appears once, which keeps the blocks' writes apart.
    pub addresses: Vec<Address>,
    pub blocks: Vec<Mutex<Block<L, F>>>,
    /// The blocks of each level and colour, and the number of them all.
    colours: [[Range<usize>; ALL_COLOURS]; LEVELS],
    used: usize,
    /// The constraints of the overflow colour, level by level.
    pub overflow: Vec<Address>,
}

impl<L: Lanes, F: Constraint> Blocks<L, F> {
    pub fn new() -> Self {
        Self { addresses: Vec::new(), blocks: Vec::new(), colours: Default::default(), used: 0, overflow: Vec::new() }
    }

    /// `pages` has runs of constraints' bins, each with its first address. Those that are `refined` must be in the bin
    /// of the unsolved. `overflow_start` is the number of overflow constraints of earlier types.
    pub fn arrange<'a>(
        &mut self,
        pages: impl Iterator<Item = (Address, &'a [Bin])> + Clone,
        refined: &[Refined],
        workers: usize,
        overflow_start: usize,
    ) {
        (self.colours, self.used) = Default::default();
        self.overflow.clear();
        let starts = self.sort(pages);
        self.add_blocks(0, &starts, &[], workers, overflow_start);
        for level in refined.chunk_by(|a, b| a.level() == b.level()) {
            let first = self.addresses.len();
            self.addresses.extend(level.iter().map(|each| each.address));
            let starts = std::array::from_fn(|bin| first + level.partition_point(|each| each.bin.index() < bin));
            self.add_blocks(level[0].level(), &starts, level, workers, overflow_start);
        }
    }

    /// Fills `addresses` with a counting sort.
    fn sort<'a>(&mut self, pages: impl Iterator<Item = (Address, &'a [Bin])> + Clone) -> BinStarts {
        // Counting in several tables lets runs of one colour overlap in the processor.
        let mut counts = [[0u32; Bin::COUNT]; 4];
        for (_, bins) in pages.clone() {
            bins.iter().enumerate().for_each(|(index, bin)| counts[index % 4][bin.index()] += 1);
        }
        let mut cursors = [0; Bin::COUNT];
        let mut all = 0;
        for (bin, cursor) in cursors.iter_mut().enumerate() {
            *cursor = all;
            all += counts.iter().map(|counts| counts[bin] as usize).sum::<usize>();
        }
        let starts = cursors;
        self.addresses.resize(all, Address::default());
        for (Address { page, index: first }, bins) in pages {
            for (index, bin) in (first..).zip(bins) {
                let cursor = &mut cursors[bin.index()];
                self.addresses[*cursor] = Address { page, index };
                *cursor += 1;
            }
        }
        self.addresses.truncate(starts[Bin::UNSOLVED.index()]);
        starts
    }

    /// `refined` has all the constraints of a level above zero.
    fn add_blocks(
        &mut self,
        level: usize,
        starts: &BinStarts,
        refined: &[Refined],
        workers: usize,
        overflow_start: usize,
    ) {
        let start = |colour: usize| starts[Bin::new(colour as u32, Form::Simple).index()];
        let overflow_start = overflow_start + self.overflow.len();
        self.overflow.extend(&self.addresses[start(OVERFLOW_COLOUR as usize)..start(ALL_COLOURS)]);
        for colour in 0..ALL_COLOURS {
            let first_block = self.used;
            let size = block_size::<L, F>(start(colour + 1) - start(colour), workers);
            for first in (start(colour)..start(colour + 1)).step_by(size) {
                if self.used == self.blocks.len() {
                    self.blocks.push(Mutex::new(Block::new()));
                }
                let block = &mut *lock(&self.blocks[self.used]);
                block.addresses = first..start(colour + 1).min(first + size);
                block.find_runs(|form| {
                    let bin = Bin::new(colour as u32, form).index();
                    starts[bin]..starts[bin + 1]
                });
                block.overflow_start =
                    (colour == OVERFLOW_COLOUR as usize).then(|| overflow_start + first - start(colour));
                block.strains.clear();
                block
                    .strains
                    .extend(refined.iter().skip(first - start(0)).take(block.addresses.len()).map(|each| each.strain));
                self.used += 1;
            }
            self.colours[level][colour] = first_block..self.used;
        }
    }

    /// The blocks of a level and a colour, each with the address of its middle constraint.
    pub fn middles(&self, level: usize, colour: usize) -> impl Iterator<Item = (usize, Address)> {
        self.colours[level][colour].clone().map(|block| {
            let Range { start, end } = lock(&self.blocks[block]).addresses;
            (block, self.addresses[start.midpoint(end)])
        })
    }
}

/// How many of a colour's `count` constraints go in each block: as many for each worker, in whole groups of lanes.
fn block_size<L: Lanes, F: Constraint>(count: usize, workers: usize) -> usize {
    let blocks = count.div_ceil(BLOCK_COSTS.end / F::COST).max(1).next_multiple_of(workers);
    count.div_ceil(blocks).max(BLOCK_COSTS.start / F::COST).next_multiple_of(L::WIDTH)
}
