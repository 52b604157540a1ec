//! Contacts sorted by colour and packed into lanes, in blocks of one task each.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Mutex;

use super::colouring::Address;
use super::crowd::Crowd;
use super::forms::{Form, Two};
use crate::cpu::integrate::{Bodies, VELOCITY};
use crate::lock;
use crate::physics::{self, CROWDED, JointFrames, JointSettings, Placed, SolverBody, Step, Velocity};
use crate::simd::{Disjoint, Lanes, Rows, first_lanes, lane_words, prefetch, prefetch_at, vectorized, words_from};

/// The colours, and the crowded contacts.
pub const BINS: usize = CROWDED as usize + 1;

/// By how many contacts the fetching of bodies runs ahead, and that of contacts ahead of it.
const AHEAD: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    WarmStart,
    Push,
    Relax,
    Bounce,
}

/// What blocks of either form work on. A colour keeps its blocks' writes to bodies apart.
pub struct Shared<'a, L: Lanes> {
    pub step: Step<L>,
    pub bodies: Bodies<'a>,
    pub placements: &'a [Placed],
    pub joint_frames: &'a [JointFrames],
    pub joint_settings: &'a [JointSettings],
    pub crowd: &'a Crowd,
    pub crowd_changes: Disjoint<'a, Velocity>,
    /// Whether the world is too large for the caches, so that it pays to fetch ahead.
    pub far: bool,
}

impl<L: Lanes> Shared<'_, L> {
    #[inline(always)]
    pub fn solver_bodies(&self, [a, b]: Two<&L::U>, crowded: bool) -> Two<SolverBody<L>> {
        let mut bodies = [
            Rows::<L, SolverBody, _>::at(&self.bodies.solver, a).load(),
            Rows::<L, SolverBody, _>::at(&self.bodies.solver, b).load(),
        ];
        if crowded {
            split(&mut bodies, &[self.shares(a), self.shares(b)]);
        }
        bodies
    }

    #[inline(always)]
    fn shares(&self, bodies: &L::U) -> L::U {
        words_from::<L>(|lane| self.crowd.shares[lane_words::<L>(bodies)[lane] as usize])
    }
}

/// All contacts of one form.
pub struct Blocks<L: Lanes, F: Form> {
    /// By colour. Each contact is named once, which keeps the blocks' writes to contacts apart.
    pub addresses: Vec<Address>,
    pub blocks: Vec<Mutex<Block<L, F>>>,
    /// The blocks of each colour.
    pub colours: [Range<usize>; BINS],
    crowded: Range<usize>,
}

pub struct Block<L: Lanes, F: Form> {
    addresses: Range<usize>,
    /// If its contacts are crowded, the place of the first among all that are.
    crowd_start: Option<usize>,
    rows: Vec<F::Row<L>>,
    bounces: bool,
}

impl<L: Lanes, F: Form> Blocks<L, F> {
    pub fn new() -> Self {
        Self { addresses: Vec::new(), blocks: Vec::new(), colours: Default::default(), crowded: 0..0 }
    }

    /// `crowd_start` is the number of crowded contacts of other forms that come before these.
    /// `pages` has each one's colour; those above `CROWDED` are left out.
    pub fn arrange<'a>(&mut self, pages: impl Iterator<Item = &'a [u8]> + Clone, workers: usize, crowd_start: usize) {
        // Counting in several tables lets runs of one colour overlap in the processor.
        let mut counts = [[0; 32]; 4];
        for colours in pages.clone() {
            colours.iter().enumerate().for_each(|(index, colour)| counts[index % 4][usize::from(colour % 32)] += 1);
        }
        let mut cursors = [0; 32];
        let mut total = 0;
        for (colour, cursor) in cursors.iter_mut().enumerate() {
            *cursor = total;
            total += counts.iter().map(|counts| counts[colour]).sum::<usize>();
        }
        let starts = cursors;
        self.addresses.resize(total, Address::default());
        for (page, colours) in (0..).zip(pages) {
            for (index, colour) in (0..).zip(colours) {
                let cursor = &mut cursors[usize::from(colour % 32)];
                self.addresses[*cursor] = Address { page, index };
                *cursor += 1;
            }
        }
        self.crowded = starts[CROWDED as usize]..cursors[CROWDED as usize];

        // A few blocks of each colour for each worker.
        let size = (total / (32 * workers)).next_power_of_two().clamp(64 / F::COST, 2048 / F::COST);
        let mut used = 0;
        for colour in 0..BINS {
            let first_block = used;
            for first in (starts[colour]..cursors[colour]).step_by(size) {
                if used == self.blocks.len() {
                    self.blocks.push(Mutex::new(Block {
                        addresses: 0..0,
                        crowd_start: None,
                        rows: Vec::new(),
                        bounces: false,
                    }));
                }
                let mut block = lock(&self.blocks[used]);
                block.addresses = first..cursors[colour].min(first + size);
                block.crowd_start = (colour == CROWDED as usize).then(|| crowd_start + first - starts[colour]);
                used += 1;
            }
            self.colours[colour] = first_block..used;
        }
    }

    pub fn crowded(&self) -> &[Address] {
        &self.addresses[self.crowded.clone()]
    }
}

/// Lanes past the last address repeat it; they are solved like the rest, and never stored.
#[inline(always)]
fn contacts_at<'a, L: Lanes, F: Form>(contacts: &'a [Disjoint<F>], addresses: &[Address]) -> Rows<'a, L, F, Cell<F>> {
    Rows::new(|lane| {
        let address = addresses[lane.min(addresses.len() - 1)];
        &contacts[address.page as usize][address.index as usize]
    })
}

#[inline(always)]
fn fetch_contacts<L: Lanes, F: Form>(contacts: &[Disjoint<F>], addresses: &[Address], first: usize) {
    for address in addresses.iter().skip(first).take(L::WIDTH) {
        let place = contacts[address.page as usize].as_ptr().wrapping_add(address.index as usize);
        prefetch(place);
        prefetch(place.wrapping_add(1).cast::<u8>().wrapping_sub(1));
    }
}

#[inline(always)]
fn fetch_bodies<L: Lanes, F: Form>(shared: &Shared<L>, contacts: &[Disjoint<F>], addresses: &[Address], first: usize) {
    for address in addresses.iter().skip(first).take(L::WIDTH) {
        let Some(contact) = contacts[address.page as usize][address.index as usize].get().header() else { return };
        for (collider, body) in [(contact.collider_a, contact.body_a), (contact.collider_b, contact.body_b)] {
            prefetch(shared.placements.as_ptr().wrapping_add(collider as usize));
            prefetch(shared.bodies.solver.as_ptr().wrapping_add(body as usize));
        }
    }
}

impl<L: Lanes, F: Form> Block<L, F> {
    /// Returns whether any of its contacts will bounce.
    pub fn prepare(&mut self, shared: &Shared<L>, addresses: &[Address], contacts: &[Disjoint<F>]) -> bool {
        self.rows.clear();
        self.rows.reserve_exact(self.addresses.len().div_ceil(L::WIDTH).next_power_of_two());
        self.bounces = false;
        vectorized!(L, {
            let all = &addresses[self.addresses.clone()];
            for (first, addresses) in (0..).step_by(L::WIDTH).zip(all.chunks(L::WIDTH)) {
                if shared.far {
                    fetch_contacts::<L, F>(contacts, all, first + 2 * AHEAD);
                    prefetch(self.rows.as_ptr().wrapping_add(self.rows.len() + 2));
                    fetch_bodies(shared, contacts, all, first + AHEAD);
                }
                let stored = contacts_at::<L, F>(contacts, addresses).load();
                let row = F::prepare(shared, &stored, addresses, self.crowd_start.is_some());
                self.bounces |= L::any(L::less(L::splat(0.0), F::rebound(&row)));
                self.rows.push(row);
            }
        });
        self.bounces
    }

    pub fn sweep(&mut self, shared: &Shared<L>, pass: Pass) {
        macro_rules! sweep_with {
            (|$row:ident, $bodies:ident| $solve:expr) => {
                self.for_each_row(
                    shared,
                    pass,
                    #[inline(always)]
                    |$row, $bodies| $solve,
                )
            };
        }
        let step = &shared.step;
        match pass {
            Pass::WarmStart => sweep_with!(|row, bodies| F::warm_start(row, bodies)),
            Pass::Push => sweep_with!(|row, bodies| F::push(step, row, bodies)),
            Pass::Relax => sweep_with!(|row, bodies| {
                let [a, b] = F::bodies(row);
                let travels = &shared.bodies.travels;
                let travels =
                    [Rows::<L, Velocity, _>::at(travels, a).load(), Rows::<L, Velocity, _>::at(travels, b).load()];
                F::relax(step, row, bodies, &travels);
            }),
            Pass::Bounce if self.bounces || self.crowd_start.is_some() => {
                sweep_with!(|row, bodies| F::bounce(row, bodies))
            }
            Pass::Bounce => {}
        }
    }

    #[inline(always)]
    fn for_each_row(
        &mut self,
        shared: &Shared<L>,
        pass: Pass,
        solve: impl Fn(&mut F::Row<L>, &mut Two<SolverBody<L>>),
    ) {
        let (count, crowd_start) = (self.addresses.len(), self.crowd_start);
        vectorized!(L, {
            for index in 0..self.rows.len() {
                if shared.far {
                    self.fetch_after(index, shared, pass);
                }
                let (first, row) = (index * L::WIDTH, &mut self.rows[index]);
                let [a, b] = F::bodies(row);
                let rows = [Rows::<L, SolverBody, _>::at(&shared.bodies.solver, a), Rows::at(&shared.bodies.solver, b)];
                let mut bodies = [rows[0].load(), rows[1].load()];
                let present = first_lanes::<L>(count - first);
                let written = [present & dynamic_lanes(&bodies[0]), present & dynamic_lanes(&bodies[1])];
                if crowd_start.is_some() {
                    split(&mut bodies, &[shared.shares(a), shared.shares(b)]);
                }
                solve(row, &mut bodies);
                if let Some(start) = crowd_start {
                    let entries = &shared.crowd.entries[start + first..start + count];
                    store_changes(shared, F::bodies(row), entries, written, &[bodies[0].velocity, bodies[1].velocity]);
                } else {
                    rows[0].store_part::<Velocity>(VELOCITY, written[0], &bodies[0].velocity);
                    rows[1].store_part::<Velocity>(VELOCITY, written[1], &bodies[1].velocity);
                }
            }
        });
    }

    #[inline(always)]
    fn fetch_after(&self, index: usize, shared: &Shared<L>, pass: Pass) {
        let ahead = AHEAD / L::WIDTH;
        prefetch(self.rows.as_ptr().wrapping_add(index + 2 * ahead));
        for slots in self.rows.get(index + ahead).into_iter().flat_map(F::bodies) {
            prefetch_at::<L, _>(&shared.bodies.solver, slots);
            if pass == Pass::Relax {
                prefetch_at::<L, _>(&shared.bodies.travels, slots);
            }
        }
    }

    /// Returns how many of its contacts touch.
    pub fn remember(&self, shared: &Shared<L>, addresses: &[Address], contacts: &[Disjoint<F>]) -> usize {
        vectorized!(L, {
            let mut touching = 0;
            let all = &addresses[self.addresses.clone()];
            for (index, (addresses, row)) in all.chunks(L::WIDTH).zip(&self.rows).enumerate() {
                if shared.far {
                    fetch_contacts::<L, F>(contacts, all, index * L::WIDTH + 2 * AHEAD);
                    prefetch(self.rows.as_ptr().wrapping_add(index + 3));
                }
                let lanes = first_lanes::<L>(addresses.len());
                touching += (L::bits(F::remember(&shared.step, row, &contacts_at::<L, F>(contacts, addresses), lanes))
                    & lanes)
                    .count_ones();
            }
            touching as usize
        })
    }
}

#[inline(always)]
fn dynamic_lanes<L: Lanes>(body: &SolverBody<L>) -> u32 {
    L::bits(L::less(L::splat(0.0), body.mobility.inverse_mass))
}

#[inline(always)]
fn split<L: Lanes>(bodies: &mut Two<SolverBody<L>>, shares: &Two<L::U>) {
    bodies[0].mobility = physics::split_mobility(&bodies[0].mobility, shares[0]);
    bodies[1].mobility = physics::split_mobility(&bodies[1].mobility, shares[1]);
}

#[inline(never)]
fn store_changes<L: Lanes>(
    shared: &Shared<L>,
    slots: Two<&L::U>,
    entries: &[Two<u32>],
    written: Two<u32>,
    after: &Two<Velocity<L>>,
) {
    vectorized!(L, {
        for side in 0..2 {
            let before = Rows::<L, SolverBody, _>::at(&shared.bodies.solver, slots[side]).load().velocity;
            let change = physics::share_of_change(&before, &after[side], shared.shares(slots[side]));
            let entry = |lane: usize| &shared.crowd_changes[entries[lane.min(entries.len() - 1)][side] as usize];
            Rows::<L, Velocity, _>::new(entry).store(written[side], &change);
        }
    });
}
