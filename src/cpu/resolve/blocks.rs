//! A block of constraints of one type and colour, packed into lanes. Each stage takes it as one task.

use bytemuck::Zeroable;
use std::cell::Cell;
use std::ops::Range;

use super::colouring::Address;
use super::constraints::Constraint;
use super::impacts::Struck;
use super::shared::{Shared, Two};
use super::{refined, surfaces};
use crate::cpu::bins::{Form, KnownForm, forms};
use crate::cpu::integrate::VELOCITY;
use crate::physics::{self, Pace, SolverBody, SolverPass, SurfaceConstraint, Velocity};
use crate::simd::{
    Disjoint, LaneRefs, Lanes, each_lane, extract, first_lanes, lane_words, load_run, prefetch, prefetch_at, store_run,
    vectorized, words_from,
};

/// The prefetch distance for bodies, in constraints. Constraints are prefetched twice as far ahead.
const PREFETCH_DISTANCE: usize = 16;

pub struct Block<L: Lanes, F: Constraint> {
    pub addresses: Range<usize>,
    /// For a block of the overflow colour, the index of its first constraint among all of that colour.
    pub overflow_start: Option<usize>,
    /// Its wide constraints in runs, each with the form that serves all of its lanes.
    runs: Vec<(Form, Range<usize>)>,
    prepared: Vec<F::Prepared<L>>,
    /// Beside `prepared`, as far as the last that has any.
    surfaces: Vec<Option<SurfaceConstraint<L>>>,
    /// For a block of refined islands, each constraint's strain, and beside `prepared` the paces that those give.
    pub strains: Vec<u32>,
    paces: Vec<Pace<L>>,
    /// Whether any of the constraints has restitution.
    bounces: bool,
    /// The bodies of those that are bouncy hits in this substep.
    pub hit_bodies: Vec<u32>,
}

impl<L: Lanes, F: Constraint> Block<L, F> {
    pub fn new() -> Self {
        Self {
            addresses: 0..0,
            overflow_start: None,
            runs: Vec::new(),
            prepared: Vec::new(),
            surfaces: Vec::new(),
            strains: Vec::new(),
            paces: Vec::new(),
            bounces: false,
            hit_bodies: Vec::new(),
        }
    }
}

/// Lanes past the last address repeat it; they are solved like the rest, and never stored.
#[inline(always)]
fn contacts_at<'a, L: Lanes, F: Constraint>(
    contacts: &'a [Disjoint<F>],
    addresses: &[Address],
) -> LaneRefs<'a, L, F, Cell<F>> {
    LaneRefs::new(|lane| {
        let address = addresses[lane.min(addresses.len() - 1)];
        &contacts[address.page as usize][address.index as usize]
    })
}

#[inline(always)]
fn prefetch_contacts<L: Lanes, F: Constraint>(contacts: &[Disjoint<F>], addresses: &[Address], first: usize) {
    for address in addresses.iter().skip(first).take(L::WIDTH) {
        let place = contacts[address.page as usize].as_ptr().wrapping_add(address.index as usize);
        prefetch(place);
        if !size_of::<F>().is_multiple_of(64) {
            prefetch(place.wrapping_add(1).cast::<u8>().wrapping_sub(1));
        }
    }
}

#[inline(always)]
fn prefetch_bodies<L: Lanes, F: Constraint>(
    shared: &Shared<L>,
    contacts: &[Disjoint<F>],
    addresses: &[Address],
    first: usize,
) {
    for address in addresses.iter().skip(first).take(L::WIDTH) {
        let Some(contact) = contacts[address.page as usize][address.index as usize].get().header() else { return };
        for (collider, body) in [(contact.collider_a, contact.body_a), (contact.collider_b, contact.body_b)] {
            prefetch(shared.world_colliders.as_ptr().wrapping_add(collider as usize));
            prefetch(shared.bodies.solver.as_ptr().wrapping_add(body as usize));
        }
    }
}

/// Calls a block's method for each of its runs, with the run's form as its type parameter.
macro_rules! for_each_run {
    ($block:ident.$method:ident($($argument:expr),*)) => {
        for index in 0..$block.runs.len() {
            let (form, run) = $block.runs[index].clone();
            match form {
                Form::Simple if const { F::SPECIAL_FORMS > 0 } => $block.$method::<forms::Simple>(run, $($argument),*),
                Form::Swivel if const { F::SPECIAL_FORMS > 1 } => $block.$method::<forms::Swivel>(run, $($argument),*),
                Form::Hinge if const { F::SPECIAL_FORMS > 2 } => $block.$method::<forms::Hinge>(run, $($argument),*),
                _ => $block.$method::<forms::General>(run, $($argument),*),
            }
        }
    };
}

impl<L: Lanes, F: Constraint> Block<L, F> {
    /// `addresses_of` says where a form's constraints of this colour lie.
    pub fn find_runs(&mut self, addresses_of: impl Fn(Form) -> Range<usize>) {
        let Range { start: first, end } = self.addresses;
        let all = (end - first).div_ceil(L::WIDTH);
        self.runs.clear();
        let mut done = 0;
        for form in [Form::Simple, Form::Swivel, Form::Hinge].into_iter().take(F::SPECIAL_FORMS.into()) {
            let own = addresses_of(form);
            let whole = own.start.saturating_sub(first).div_ceil(L::WIDTH)..if own.end < end {
                own.end.saturating_sub(first) / L::WIDTH
            } else {
                all
            };
            if !whole.is_empty() {
                self.runs.extend((done < whole.start).then_some((Form::General, done..whole.start)));
                done = whole.end;
                self.runs.push((form, whole));
            }
        }
        self.runs.extend((done < all).then_some((Form::General, done..all)));
    }

    pub fn prepare(&mut self, shared: &Shared<L>, addresses: &[Address], contacts: &[Disjoint<F>]) {
        let length = self.addresses.len().div_ceil(L::WIDTH);
        self.prepared.reserve_exact(length.next_power_of_two().saturating_sub(self.prepared.len()));
        self.prepared.resize_with(length, F::unprepared);
        self.bounces = false;
        self.surfaces.clear();
        self.paces.clear();
        self.paces.extend(self.strains.chunks(L::WIDTH).map(|strains| refined::pace_of(&shared.pace.tick, strains)));
        for_each_run!(self.prepare_run(shared, addresses, contacts));
    }

    fn prepare_run<K: KnownForm>(
        &mut self,
        run: Range<usize>,
        shared: &Shared<L>,
        addresses: &[Address],
        contacts: &[Disjoint<F>],
    ) {
        vectorized!(L, {
            let all = &addresses[self.addresses.clone()];
            for index in run {
                let first = index * L::WIDTH;
                let addresses = &all[first..all.len().min(first + L::WIDTH)];
                if shared.bodies.prefetches {
                    prefetch_contacts::<L, F>(contacts, all, first + 2 * PREFETCH_DISTANCE);
                    self.prepared.get(index + 2).inspect(|later| F::prefetch(later, K::FORM, SolverPass::Relax));
                    prefetch_bodies(shared, contacts, all, first + PREFETCH_DISTANCE);
                }
                let stored = contacts_at::<L, F>(contacts, addresses).load();
                let constraint = &mut self.prepared[index];
                F::prepare::<L, K>(shared, &stored, addresses, self.overflow_start.is_some(), constraint);
                if !shared.materials.is_empty()
                    && let Some(surface) =
                        surfaces::prepare::<L, F>(shared, &contacts_at(contacts, addresses), constraint)
                {
                    self.surfaces.resize(index, None);
                    self.surfaces.push(Some(surface));
                }
                self.bounces |= F::impact_contact(constraint).is_some_and(
                    #[inline(always)]
                    |contact| L::any(L::less(L::splat(0.0), contact.frame.restitution)),
                );
            }
        });
    }

    /// Fills `hit_bodies`. The bodies' unconstrained velocities must have been lent.
    pub fn find_hits(&mut self, shared: &Shared<L>) {
        self.hit_bodies.clear();
        if !self.bounces {
            return;
        }
        vectorized!(L, {
            for (first, constraint) in (0..).step_by(L::WIDTH).zip(&self.prepared) {
                let Some(contact) = F::impact_contact(constraint) else { return };
                let slots = F::bodies(constraint);
                let mut bodies = shared.solver_bodies(slots, false);
                for side in 0..2 {
                    bodies[side].velocity = LaneRefs::<L, Velocity, _>::at(&shared.bodies.travels, slots[side]).load();
                }
                let hits = L::bits(physics::is_bouncy_hit(&shared.pace.tick, &contact, &bodies[0], &bodies[1]))
                    & first_lanes::<L>(self.addresses.len() - first);
                for side in 0..2 {
                    let lanes = each_lane(hits & dynamic_lanes(&bodies[side]));
                    self.hit_bodies.extend(lanes.map(|lane| lane_words::<L>(slots[side])[lane]));
                }
            }
        });
    }

    /// Offers each constraint that has a body for which `is_hit` holds, with its place in the block and its bodies.
    pub fn offer_struck(&self, is_hit: &[bool], offer: &mut dyn FnMut(usize, Two<u32>, Struck)) {
        for (first, constraint) in (0..).step_by(L::WIDTH).zip(&self.prepared) {
            let [a, b] = F::bodies(constraint).map(lane_words::<L>);
            for lane in 0..L::WIDTH.min(self.addresses.len() - first) {
                if is_hit[a[lane] as usize] | is_hit[b[lane] as usize] {
                    let mut struck = F::for_impact(constraint, lane);
                    if let (Struck::Contact(contact, _), Some(Some(surface))) =
                        (&mut struck, self.surfaces.get(first / L::WIDTH))
                    {
                        contact.drift = extract::<L, SurfaceConstraint>(surface, lane).drift;
                    }
                    offer(first + lane, [a[lane], b[lane]], struck);
                }
            }
        }
    }

    pub fn note_impact(&mut self, place: usize, struck: &Struck) {
        F::note_impact(&mut self.prepared[place / L::WIDTH], place % L::WIDTH, struck);
    }

    /// Multiplies the impulses of a substep.
    pub fn scale(&mut self, scale: f32) {
        vectorized!(L, {
            let scale = L::splat(scale);
            for constraint in &mut self.prepared {
                F::scale::<L>(constraint, scale);
            }
            for surface in self.surfaces.iter_mut().flatten() {
                physics::scale_surface(surface, scale);
            }
        })
    }

    pub fn solve(&mut self, shared: &Shared<L>, pass: SolverPass) {
        for_each_run!(self.solve_run(shared, pass));
    }

    fn solve_run<K: KnownForm>(&mut self, run: Range<usize>, shared: &Shared<L>, pass: SolverPass) {
        macro_rules! solve_with {
            (|$pace:pat_param, $constraint:ident, $bodies:ident| $solve:expr) => {
                self.for_each_constraint(
                    shared,
                    pass,
                    K::FORM,
                    run,
                    #[inline(always)]
                    |$pace, $constraint, $bodies| $solve,
                )
            };
        }
        let is_refined = !self.paces.is_empty();
        match pass {
            SolverPass::WarmStart => solve_with!(|_, constraint, bodies| {
                F::warm_start::<L, K>(constraint, bodies);
                L::splat_mask(false)
            }),
            SolverPass::Biased => {
                solve_with!(|pace, constraint, bodies| F::solve_biased::<L, K>(pace, constraint, bodies))
            }
            SolverPass::Relax => solve_with!(|pace, constraint, bodies| {
                let [a, b] = F::bodies(constraint);
                let travels = &shared.bodies.travels;
                let mut travels = [
                    LaneRefs::<L, Velocity, _>::at(travels, a).load(),
                    LaneRefs::<L, Velocity, _>::at(travels, b).load(),
                ];
                if is_refined {
                    travels[0] = physics::scaled_velocity(&travels[0], pace.share);
                    travels[1] = physics::scaled_velocity(&travels[1], pace.share);
                }
                F::relax::<L, K>(&pace.tick, constraint, bodies, &travels)
            }),
        }
    }

    #[inline(always)]
    fn for_each_constraint(
        &mut self,
        shared: &Shared<L>,
        pass: SolverPass,
        form: Form,
        run: Range<usize>,
        solve: impl Fn(&Pace<L>, &mut F::Prepared<L>, &mut Two<SolverBody<L>>) -> L::M,
    ) {
        let count = self.addresses.len();
        let overflow_start = self.overflow_start;
        // The overflow colour works on copies of its bodies, so that the loop holds no more for it than a branch.
        let copies = vec![Cell::new(SolverBody::zeroed()); if overflow_start.is_some() { 2 * L::WIDTH } else { 0 }];
        vectorized!(L, {
            for index in run {
                if shared.bodies.prefetches {
                    self.prefetch_after(index, shared, form, pass);
                }
                let first = index * L::WIDTH;
                let constraint = &mut self.prepared[index];
                let slots = F::bodies(constraint).map(|slots| *slots);
                let (table, places) = match overflow_start {
                    None => (&*shared.bodies.solver, slots),
                    Some(_) => (&copies[..], copy_split(shared, &slots, &copies)),
                };
                let body_refs = [LaneRefs::<L, SolverBody, _>::at(table, &places[0]), LaneRefs::at(table, &places[1])];
                let mut bodies = [body_refs[0].load(), body_refs[1].load()];
                let present = first_lanes::<L>(count - first);
                let written = [present & dynamic_lanes(&bodies[0]), present & dynamic_lanes(&bodies[1])];
                let pace = self.paces.get(index).unwrap_or(&shared.pace);
                let blows = solve(pace, constraint, &mut bodies);
                body_refs[0].store_part::<Velocity>(VELOCITY, written[0], &bodies[0].velocity);
                body_refs[1].store_part::<Velocity>(VELOCITY, written[1], &bodies[1].velocity);
                if overflow_start.is_none() && L::any(blows) {
                    finish_blows::<L, F>(shared, pace, pass, constraint, blows, written);
                }
                if pass != SolverPass::Biased
                    && let Some(Some(surface)) = self.surfaces.get_mut(index)
                {
                    surfaces::solve::<L, F>(pass, constraint, surface, table, &{ places }, written);
                }
                if let Some(start) = overflow_start {
                    let entries = &shared.overflow.entries[start + first..start + count];
                    store_changes(shared, F::bodies(constraint), entries, written, &copies);
                }
            }
        });
    }

    #[inline(always)]
    fn prefetch_after(&self, index: usize, shared: &Shared<L>, form: Form, pass: SolverPass) {
        let ahead = PREFETCH_DISTANCE / L::WIDTH;
        if let Some(constraint) = self.prepared.get(index + 2 * ahead) {
            F::prefetch(constraint, form, pass);
        }
        for slots in self.prepared.get(index + ahead).into_iter().flat_map(F::bodies) {
            prefetch_at::<L, _>(&shared.bodies.solver, slots);
            if pass == SolverPass::Relax {
                prefetch_at::<L, _>(&shared.bodies.travels, slots);
            }
        }
    }

    /// Stores the impulses, and returns how many of the block's contacts touch, or joints are overloaded.
    pub fn store_impulses(&self, shared: &Shared<L>, addresses: &[Address], contacts: &[Disjoint<F>]) -> usize {
        vectorized!(L, {
            let mut tally = 0;
            let all = &addresses[self.addresses.clone()];
            for (index, (addresses, constraint)) in all.chunks(L::WIDTH).zip(&self.prepared).enumerate() {
                if shared.bodies.prefetches {
                    prefetch_contacts::<L, F>(contacts, all, index * L::WIDTH + 2 * PREFETCH_DISTANCE);
                    self.prepared.get(index + 3).inspect(|later| F::prefetch_results(later));
                }
                let lanes = first_lanes::<L>(addresses.len());
                tally += (L::bits(F::store_impulses(
                    &shared.pace.tick,
                    constraint,
                    &contacts_at::<L, F>(contacts, addresses),
                    lanes,
                )) & lanes)
                    .count_ones();
                F::store_fittings(shared, constraint, addresses);
                if let Some(Some(surface)) = self.surfaces.get(index) {
                    surfaces::store::<L, F>(surface, &contacts_at(contacts, addresses), lanes);
                }
            }
            tally as usize
        })
    }
}

#[inline(always)]
fn dynamic_lanes<L: Lanes>(body: &SolverBody<L>) -> u32 {
    L::bits(L::less(L::splat(0.0), body.inverse_masses.inverse_mass))
}

/// This loads the bodies anew, which costs the common case nothing.
#[cold]
#[inline(never)]
fn finish_blows<L: Lanes, F: Constraint>(
    shared: &Shared<L>,
    pace: &Pace<L>,
    pass: SolverPass,
    constraint: &mut F::Prepared<L>,
    blows: L::M,
    written: Two<u32>,
) {
    vectorized!(L, {
        let mut bodies = shared.solver_bodies(F::bodies(constraint), false);
        F::finish_blow(&pace.tick, blows, pass, constraint, &mut bodies);
        for (side, slots) in F::bodies(constraint).into_iter().enumerate() {
            LaneRefs::<L, SolverBody, _>::at(&shared.bodies.solver, slots).store_part::<Velocity>(
                VELOCITY,
                written[side],
                &bodies[side].velocity,
            );
        }
    });
}

/// Copies each lane's bodies with their masses split, and returns their places among the copies.
#[inline(never)]
fn copy_split<L: Lanes>(shared: &Shared<L>, [a, b]: &Two<L::U>, copies: &[Cell<SolverBody>]) -> Two<L::U> {
    vectorized!(L, {
        let [a, b] = shared.solver_bodies([a, b], true);
        store_run::<L, _>(copies, &a);
        store_run::<L, _>(&copies[L::WIDTH..], &b);
        [words_from::<L>(|lane| lane as u32), words_from::<L>(|lane| (L::WIDTH + lane) as u32)]
    })
}

#[inline(never)]
fn store_changes<L: Lanes>(
    shared: &Shared<L>,
    slots: Two<&L::U>,
    entries: &[Two<u32>],
    written: Two<u32>,
    copies: &[Cell<SolverBody>],
) {
    vectorized!(L, {
        for side in 0..2 {
            let before = LaneRefs::<L, SolverBody, _>::at(&shared.bodies.solver, slots[side]).load().velocity;
            let after = load_run::<L, SolverBody>(&copies[side * L::WIDTH..]).velocity;
            let change = physics::share_of_change(&before, &after, shared.shares(slots[side]));
            let entry = |lane: usize| &shared.overflow_changes[entries[lane.min(entries.len() - 1)][side] as usize];
            LaneRefs::<L, Velocity, _>::new(entry).store(written[side], &change);
        }
    });
}
