//! What the solver needs of a type of constraint, and the two types of contact as it sees them.

use std::cell::Cell;
use std::mem::offset_of;

use bytemuck::Zeroable;

use super::colouring::Address;
use super::impacts::Struck;
use super::shared::{Shared, Two};
use crate::cpu::bins::{Form, KnownForm};
use crate::physics::{
    self, Contact, FrictionState, ImpactContact, ManifoldConstraint, ManifoldContact, ManifoldImpulses, ManifoldOrigin,
    Pace, PointConstraint, PointContact, SolverBody, SolverPass, Step, Velocity, WorldCollider,
};
use crate::simd::{LaneRefs, Lanes, Record, Wide, extract, gather, lane_floats_mut, prefetch};

pub trait Constraint: Record {
    type Prepared<L: Lanes>: Send + Sync;
    /// The rough cost of solving one constraint, relative to a point contact.
    const COST: usize;
    /// How many forms besides the general one its constraints have, counted from the first.
    const SPECIAL_FORMS: u8;

    fn unprepared<L: Lanes>() -> Self::Prepared<L>;
    /// The contact whose colliders and bodies `prepare` reads, if they are worth prefetching.
    fn header(&self) -> Option<Contact>;
    /// `prepared` holds whatever an earlier step left there.
    fn prepare<L: Lanes, K: KnownForm>(
        shared: &Shared<L>,
        stored: &Wide<Self, L>,
        addresses: &[Address],
        overflow: bool,
        prepared: &mut Self::Prepared<L>,
    );
    fn bodies<L: Lanes>(prepared: &Self::Prepared<L>) -> Two<&L::U>;
    /// Starts to bring into the cache what a pass will read.
    #[inline(always)]
    fn prefetch<L: Lanes>(prepared: &Self::Prepared<L>, _: Form, _: SolverPass) {
        prefetch(prepared);
    }
    /// The same for `store_impulses`.
    #[inline(always)]
    fn prefetch_results<L: Lanes>(prepared: &Self::Prepared<L>) {
        prefetch(prepared);
    }
    /// The constraint as an impact sees it, unless it is a joint.
    fn impact_contact<L: Lanes>(prepared: &Self::Prepared<L>) -> Option<ImpactContact<L>>;
    /// The contacts that some lanes hold. This and the next three are for contacts alone.
    #[inline(always)]
    fn contact<L: Lanes>(_: &Wide<Self, L>) -> Option<&Contact<L>> {
        None
    }
    #[inline(always)]
    fn friction<L: Lanes>(_: &Self::Prepared<L>) -> Option<FrictionState<L>> {
        None
    }
    /// The stored friction impulse, and the sum of the stored normal impulses.
    #[inline(always)]
    fn stored_friction<L: Lanes>(_: &mut Wide<Self, L>) -> Option<(&mut [L::F; 3], L::F)> {
        None
    }
    /// Takes back the tangent mass and the friction impulse.
    #[inline(always)]
    fn set_friction<L: Lanes>(_: &mut Self::Prepared<L>, _: &FrictionState<L>) {}
    /// One lane's constraint, for the impacts.
    fn for_impact<L: Lanes>(prepared: &Self::Prepared<L>, lane: usize) -> Struck;
    /// Adds what the impacts did to one lane's account of the step.
    fn note_impact<L: Lanes>(prepared: &mut Self::Prepared<L>, lane: usize, struck: &Struck);
    fn warm_start<L: Lanes, K: KnownForm>(prepared: &Self::Prepared<L>, bodies: &mut Two<SolverBody<L>>);
    /// Multiplies the impulses of a substep.
    fn scale<L: Lanes>(prepared: &mut Self::Prepared<L>, scale: L::F);
    /// This and `relax` return the lanes for which `finish_blow` must follow.
    fn solve_biased<L: Lanes, K: KnownForm>(
        pace: &Pace<L>,
        prepared: &mut Self::Prepared<L>,
        bodies: &mut Two<SolverBody<L>>,
    ) -> L::M;
    fn relax<L: Lanes, K: KnownForm>(
        step: &Step<L>,
        prepared: &mut Self::Prepared<L>,
        bodies: &mut Two<SolverBody<L>>,
        travels: &Two<Velocity<L>>,
    ) -> L::M;
    #[inline(always)]
    fn finish_blow<L: Lanes>(
        _: &Step<L>,
        _: L::M,
        _: SolverPass,
        _: &mut Self::Prepared<L>,
        _: &mut Two<SolverBody<L>>,
    ) {
    }
    /// For joints alone.
    #[inline(always)]
    fn store_fittings<L: Lanes>(_: &Shared<L>, _: &Self::Prepared<L>, _: &[Address]) {}
    /// Stores the results in the given lanes, and returns those whose contact touches or whose joint is overloaded.
    fn store_impulses<L: Lanes>(
        step: &Step<L>,
        prepared: &Self::Prepared<L>,
        stored: &LaneRefs<L, Self, Cell<Self>>,
        lanes: u32,
    ) -> L::M;
}

#[inline(always)]
fn colliders_of<L: Lanes>(world_colliders: &[WorldCollider], contact: &Contact<L>) -> Two<WorldCollider<L>> {
    [gather::<L, _>(world_colliders, &contact.collider_a), gather::<L, _>(world_colliders, &contact.collider_b)]
}

/// The methods that differ between the contact types only in the shared function that they call.
macro_rules! passes {
    ($warm_start:ident $(, $points:ident)?) => {
        fn unprepared<L: Lanes>() -> Self::Prepared<L> {
            Zeroable::zeroed()
        }

        #[inline(always)]
        fn header(&self) -> Option<Contact> {
            Some(self.contact)
        }

        #[inline(always)]
        fn contact<L: Lanes>(stored: &Wide<Self, L>) -> Option<&Contact<L>> {
            Some(&stored.contact)
        }

        #[inline(always)]
        fn warm_start<L: Lanes, K: KnownForm>(prepared: &Self::Prepared<L>, [a, b]: &mut Two<SolverBody<L>>) {
            physics::$warm_start(prepared, a, b $(, $points(K::FORM))?);
        }
    };
}

impl Constraint for PointContact {
    type Prepared<L: Lanes> = PointConstraint<L>;
    const COST: usize = 1;
    const SPECIAL_FORMS: u8 = 0;

    passes!(warm_start_point);

    #[inline(always)]
    fn scale<L: Lanes>(prepared: &mut PointConstraint<L>, scale: L::F) {
        physics::scale_point(prepared, scale);
    }

    #[inline(always)]
    fn prepare<L: Lanes, K: KnownForm>(
        shared: &Shared<L>,
        PointContact { contact, manifold }: &Wide<Self, L>,
        _: &[Address],
        overflow: bool,
        prepared: &mut PointConstraint<L>,
    ) {
        let [a, b] = shared.solver_bodies([&contact.body_a, &contact.body_b], overflow);
        // Nearly all of a pile of balls needs no more than this, which gives the same bits.
        let [ball, other] = colliders_of(shared.world_colliders, contact);
        let is_timed = L::less(L::splat(0.0), physics::toi_of(contact));
        if !L::any(L::or(is_timed, physics::needs_arms(contact, manifold, &ball, &other, &a, &b))) {
            let arms = physics::plain_arms(manifold, &ball, &other);
            *prepared = physics::point_constraint_at(&shared.pace.tick, contact, manifold, &arms, &a, &b);
            return;
        }
        // Loading them anew keeps the path above from loading more than it needs.
        let [start_a, start_b] = colliders_of(std::hint::black_box(shared.world_colliders), contact);
        *prepared = physics::prepare_point(&shared.pace.tick, contact, manifold, &start_a, &start_b, &a, &b);
    }

    #[inline(always)]
    fn solve_biased<L: Lanes, K: KnownForm>(
        pace: &Pace<L>,
        prepared: &mut PointConstraint<L>,
        [a, b]: &mut Two<SolverBody<L>>,
    ) -> L::M {
        physics::solve_point_biased(&pace.tick, prepared, a, b);
        L::splat_mask(false)
    }

    #[inline(always)]
    fn relax<L: Lanes, K: KnownForm>(
        step: &Step<L>,
        prepared: &mut PointConstraint<L>,
        [a, b]: &mut Two<SolverBody<L>>,
        travels: &Two<Velocity<L>>,
    ) -> L::M {
        physics::relax_point(step, prepared, a, b, &travels[0], &travels[1]);
        L::splat_mask(false)
    }

    #[inline(always)]
    fn bodies<L: Lanes>(prepared: &PointConstraint<L>) -> Two<&L::U> {
        [&prepared.axis.body_a, &prepared.axis.body_b]
    }

    #[inline(always)]
    fn impact_contact<L: Lanes>(prepared: &PointConstraint<L>) -> Option<ImpactContact<L>> {
        Some(physics::point_impact_contact(&prepared.axis, &prepared.arms, &prepared.normal))
    }

    #[inline(always)]
    fn stored_friction<L: Lanes>(stored: &mut Wide<Self, L>) -> Option<(&mut [L::F; 3], L::F)> {
        Some((&mut stored.manifold.friction_impulse, stored.manifold.normal_impulse))
    }

    #[inline(always)]
    fn friction<L: Lanes>(prepared: &PointConstraint<L>) -> Option<FrictionState<L>> {
        Some(physics::point_friction(prepared))
    }

    #[inline(always)]
    fn set_friction<L: Lanes>(prepared: &mut PointConstraint<L>, friction: &FrictionState<L>) {
        prepared.arms.tangent_mass = friction.frame.tangent_mass;
        prepared.friction.impulse = friction.impulse;
    }

    fn for_impact<L: Lanes>(prepared: &PointConstraint<L>, lane: usize) -> Struck {
        let PointConstraint { axis, arms, normal, .. } = extract::<L, PointConstraint>(prepared, lane);
        Struck::contact(physics::point_impact_contact(&axis, &arms, &normal))
    }

    fn note_impact<L: Lanes>(prepared: &mut PointConstraint<L>, lane: usize, struck: &Struck) {
        if let Struck::Contact(contact, impulse) = struck {
            lane_floats_mut::<L>(&mut prepared.normal.total_impulse)[lane] += impulse;
            lane_floats_mut::<L>(&mut prepared.arms.restitution)[lane] = contact.frame.restitution;
        }
    }

    #[inline(always)]
    fn store_impulses<L: Lanes>(
        step: &Step<L>,
        prepared: &PointConstraint<L>,
        stored: &LaneRefs<L, Self, Cell<Self>>,
        lanes: u32,
    ) -> L::M {
        let old = stored.load();
        let contact = physics::solved_contact(step, &old.contact, prepared.normal.total_impulse);
        let manifold = physics::stored_point(step, prepared, &old.manifold);
        stored.store(lanes, &PointContact { contact, manifold });
        physics::is_touching(&contact, manifold.separation)
    }
}

const fn most_points(form: Form) -> i32 {
    if matches!(form, Form::Simple) { 1 } else { 4 }
}

impl Constraint for ManifoldContact {
    type Prepared<L: Lanes> = ManifoldConstraint<L>;
    const COST: usize = 2;
    const SPECIAL_FORMS: u8 = 1;

    passes!(warm_start_manifold, most_points);

    #[inline(always)]
    fn scale<L: Lanes>(prepared: &mut ManifoldConstraint<L>, scale: L::F) {
        physics::scale_manifold(&mut prepared.state, scale);
    }

    #[inline(always)]
    fn prepare<L: Lanes, K: KnownForm>(
        shared: &Shared<L>,
        ManifoldContact { contact, manifold }: &Wide<Self, L>,
        _: &[Address],
        overflow: bool,
        prepared: &mut ManifoldConstraint<L>,
    ) {
        let [start_a, start_b] = colliders_of(shared.world_colliders, contact);
        let [a, b] = shared.solver_bodies([&contact.body_a, &contact.body_b], overflow);
        physics::prepare_manifold(
            &shared.pace.tick,
            contact,
            manifold,
            &start_a,
            &start_b,
            &a,
            &b,
            most_points(K::FORM),
            prepared,
        );
    }

    #[inline(always)]
    fn solve_biased<L: Lanes, K: KnownForm>(
        pace: &Pace<L>,
        prepared: &mut ManifoldConstraint<L>,
        [a, b]: &mut Two<SolverBody<L>>,
    ) -> L::M {
        physics::solve_manifold_biased(&pace.tick, prepared, a, b, most_points(K::FORM))
    }

    #[inline(always)]
    fn relax<L: Lanes, K: KnownForm>(
        step: &Step<L>,
        prepared: &mut ManifoldConstraint<L>,
        [a, b]: &mut Two<SolverBody<L>>,
        travels: &Two<Velocity<L>>,
    ) -> L::M {
        physics::relax_manifold(step, prepared, a, b, &travels[0], &travels[1], most_points(K::FORM))
    }

    #[inline(always)]
    fn finish_blow<L: Lanes>(
        step: &Step<L>,
        lanes: L::M,
        pass: SolverPass,
        prepared: &mut ManifoldConstraint<L>,
        [a, b]: &mut Two<SolverBody<L>>,
    ) {
        physics::finish_blow(step, lanes, L::splat_mask(pass == SolverPass::Relax), prepared, a, b);
    }

    #[inline(always)]
    fn prefetch<L: Lanes>(prepared: &ManifoldConstraint<L>, form: Form, _: SolverPass) {
        if form != Form::Simple {
            return prefetch(prepared);
        }
        prefetch(&prepared.frame);
        prefetch(&prepared.anchors.at[0].normal_mass);
        prefetch(&prepared.state.impulses);
        prefetch(&prepared.state.separations[0]);
        prefetch(&prepared.state.total_impulse);
    }

    #[inline(always)]
    fn prefetch_results<L: Lanes>(prepared: &ManifoldConstraint<L>) {
        prefetch(&prepared.frame.count);
        prefetch(&prepared.state);
    }

    #[inline(always)]
    fn bodies<L: Lanes>(prepared: &ManifoldConstraint<L>) -> Two<&L::U> {
        [&prepared.frame.body_a, &prepared.frame.body_b]
    }

    #[inline(always)]
    fn impact_contact<L: Lanes>(prepared: &ManifoldConstraint<L>) -> Option<ImpactContact<L>> {
        Some(physics::manifold_impact_contact(&prepared.frame, &prepared.anchors, &prepared.state))
    }

    #[inline(always)]
    fn stored_friction<L: Lanes>(stored: &mut Wide<Self, L>) -> Option<(&mut [L::F; 3], L::F)> {
        let impulses = &mut stored.manifold.impulses;
        Some((&mut impulses.friction, physics::sum_of::<L>(impulses.normal)))
    }

    #[inline(always)]
    fn friction<L: Lanes>(prepared: &ManifoldConstraint<L>) -> Option<FrictionState<L>> {
        Some(physics::manifold_friction(&prepared.frame, &prepared.state))
    }

    #[inline(always)]
    fn set_friction<L: Lanes>(prepared: &mut ManifoldConstraint<L>, friction: &FrictionState<L>) {
        prepared.frame.tangent_mass = friction.frame.tangent_mass;
        prepared.state.impulses.friction = friction.impulse;
    }

    fn for_impact<L: Lanes>(prepared: &ManifoldConstraint<L>, lane: usize) -> Struck {
        let ManifoldConstraint { frame, anchors, state, .. } = extract::<L, ManifoldConstraint>(prepared, lane);
        Struck::contact(physics::manifold_impact_contact(&frame, &anchors, &state))
    }

    fn note_impact<L: Lanes>(prepared: &mut ManifoldConstraint<L>, lane: usize, struck: &Struck) {
        if let Struck::Contact(contact, impulse) = struck {
            lane_floats_mut::<L>(&mut prepared.state.total_impulse)[lane] += impulse;
            lane_floats_mut::<L>(&mut prepared.frame.restitution)[lane] = contact.frame.restitution;
        }
    }

    #[inline(always)]
    fn store_impulses<L: Lanes>(
        step: &Step<L>,
        prepared: &ManifoldConstraint<L>,
        stored: &LaneRefs<L, Self, Cell<Self>>,
        lanes: u32,
    ) -> L::M {
        let old = stored.load();
        let contact = physics::solved_contact(step, &old.contact, prepared.state.total_impulse);
        let origin = ManifoldOrigin {
            separation: physics::least_separation::<L>(prepared.state.separations, prepared.frame.count),
            ..old.manifold.origin
        };
        stored.store_part::<Contact>(offset_of!(ManifoldContact, contact), lanes, &contact);
        stored.store_part::<ManifoldOrigin>(offset_of!(ManifoldContact, manifold.origin), lanes, &origin);
        stored.store_part::<ManifoldImpulses>(
            offset_of!(ManifoldContact, manifold.impulses),
            lanes,
            &physics::stored_manifold_impulses(step, &prepared.state.impulses, &old.manifold.impulses),
        );
        physics::is_touching(&contact, origin.separation)
    }
}
