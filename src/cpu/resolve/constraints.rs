//! The constraint types (point contact, manifold and joint) as the solver sees them.

use std::cell::Cell;
use std::mem::offset_of;

use bytemuck::Pod;

use super::colouring::Address;
use super::shared::{Shared, Two};
use crate::physics::{
    self, Contact, JointConstraint, JointState, ManifoldConstraint, ManifoldContact, ManifoldImpulses, ManifoldOrigin,
    PointConstraint, PointContact, Pose, SolverBody, Step, Velocity,
};
use crate::simd::{LaneRefs, Lanes, Record, Wide, gather, words_from};

pub trait Constraint: Record {
    type Prepared<L: Lanes>: Pod + Send + Sync;
    /// The rough cost of solving one constraint, relative to a point contact.
    const COST: usize;

    /// The contact whose colliders and bodies `prepare` reads, if they are worth prefetching.
    fn header(&self) -> Option<Contact>;
    fn prepare<L: Lanes>(
        shared: &Shared<L>,
        stored: &Wide<Self, L>,
        addresses: &[Address],
        overflow: bool,
    ) -> Self::Prepared<L>;
    fn bodies<L: Lanes>(prepared: &Self::Prepared<L>) -> Two<&L::U>;
    fn bounce_velocity<L: Lanes>(prepared: &Self::Prepared<L>) -> L::F;
    fn warm_start<L: Lanes>(prepared: &Self::Prepared<L>, bodies: &mut Two<SolverBody<L>>);
    fn solve_biased<L: Lanes>(step: &Step<L>, prepared: &mut Self::Prepared<L>, bodies: &mut Two<SolverBody<L>>);
    fn relax<L: Lanes>(
        step: &Step<L>,
        prepared: &mut Self::Prepared<L>,
        bodies: &mut Two<SolverBody<L>>,
        travels: &Two<Velocity<L>>,
    );
    fn apply_restitution<L: Lanes>(prepared: &mut Self::Prepared<L>, bodies: &mut Two<SolverBody<L>>);
    /// Stores the solver's results in the given lanes, and returns the lanes that touch.
    fn store_impulses<L: Lanes>(
        step: &Step<L>,
        prepared: &Self::Prepared<L>,
        stored: &LaneRefs<L, Self, Cell<Self>>,
        lanes: u32,
    ) -> L::M;
}

/// The methods that differ between the contact types only in the shared function that they call.
macro_rules! passes {
    ($prepare:ident, $warm_start:ident, $biased:ident, $relax:ident, $restitution:ident) => {
        #[inline(always)]
        fn header(&self) -> Option<Contact> {
            Some(self.contact)
        }

        #[inline(always)]
        fn prepare<L: Lanes>(
            shared: &Shared<L>,
            stored: &Wide<Self, L>,
            _: &[Address],
            overflow: bool,
        ) -> Self::Prepared<L> {
            let Contact { collider_a, collider_b, body_a, body_b, .. } = &stored.contact;
            let colliders = [
                gather::<L, _>(shared.world_colliders, collider_a),
                gather::<L, _>(shared.world_colliders, collider_b),
            ];
            let [a, b] = shared.solver_bodies([body_a, body_b], overflow);
            physics::$prepare(&shared.step, &stored.contact, &stored.manifold, &colliders[0], &colliders[1], &a, &b)
        }

        #[inline(always)]
        fn warm_start<L: Lanes>(prepared: &Self::Prepared<L>, [a, b]: &mut Two<SolverBody<L>>) {
            physics::$warm_start(prepared, a, b);
        }

        #[inline(always)]
        fn solve_biased<L: Lanes>(step: &Step<L>, prepared: &mut Self::Prepared<L>, [a, b]: &mut Two<SolverBody<L>>) {
            physics::$biased(step, prepared, a, b);
        }

        #[inline(always)]
        fn relax<L: Lanes>(
            step: &Step<L>,
            prepared: &mut Self::Prepared<L>,
            [a, b]: &mut Two<SolverBody<L>>,
            travels: &Two<Velocity<L>>,
        ) {
            physics::$relax(step, prepared, a, b, &travels[0], &travels[1]);
        }

        #[inline(always)]
        fn apply_restitution<L: Lanes>(prepared: &mut Self::Prepared<L>, [a, b]: &mut Two<SolverBody<L>>) {
            physics::$restitution(prepared, a, b);
        }
    };
}

impl Constraint for PointContact {
    type Prepared<L: Lanes> = PointConstraint<L>;
    const COST: usize = 1;

    passes!(prepare_point, warm_start_point, solve_point_biased, relax_point, apply_point_restitution);

    #[inline(always)]
    fn bodies<L: Lanes>(prepared: &PointConstraint<L>) -> Two<&L::U> {
        [&prepared.axis.body_a, &prepared.axis.body_b]
    }

    #[inline(always)]
    fn bounce_velocity<L: Lanes>(prepared: &PointConstraint<L>) -> L::F {
        prepared.arms.bounce_velocity
    }

    #[inline(always)]
    fn store_impulses<L: Lanes>(
        _: &Step<L>,
        prepared: &PointConstraint<L>,
        stored: &LaneRefs<L, Self, Cell<Self>>,
        lanes: u32,
    ) -> L::M {
        let contact =
            Contact { impulse: physics::storable_impulse::<L>(prepared.normal.total_impulse), ..stored.load().contact };
        let manifold = physics::stored_point(prepared);
        stored.store(lanes, &PointContact { contact, manifold });
        physics::is_touching(&contact, manifold.separation)
    }
}

impl Constraint for ManifoldContact {
    type Prepared<L: Lanes> = ManifoldConstraint<L>;
    const COST: usize = 2;

    passes!(prepare_manifold, warm_start_manifold, solve_manifold_biased, relax_manifold, apply_manifold_restitution);

    #[inline(always)]
    fn bodies<L: Lanes>(prepared: &ManifoldConstraint<L>) -> Two<&L::U> {
        [&prepared.frame.body_a, &prepared.frame.body_b]
    }

    #[inline(always)]
    fn bounce_velocity<L: Lanes>(prepared: &ManifoldConstraint<L>) -> L::F {
        prepared.frame.bounce_velocity
    }

    #[inline(always)]
    fn store_impulses<L: Lanes>(
        _: &Step<L>,
        prepared: &ManifoldConstraint<L>,
        stored: &LaneRefs<L, Self, Cell<Self>>,
        lanes: u32,
    ) -> L::M {
        let old = stored.load();
        let contact = Contact { impulse: physics::storable_impulse::<L>(prepared.state.total_impulse), ..old.contact };
        let origin = ManifoldOrigin {
            separation: physics::least_separation(&prepared.state, prepared.frame.count),
            ..old.manifold.origin
        };
        stored.store_part::<Contact>(offset_of!(ManifoldContact, contact), lanes, &contact);
        stored.store_part::<ManifoldOrigin>(offset_of!(ManifoldContact, manifold.origin), lanes, &origin);
        stored.store_part::<ManifoldImpulses>(
            offset_of!(ManifoldContact, manifold.impulses),
            lanes,
            &physics::stored_manifold_impulses(&prepared.state),
        );
        physics::is_touching(&contact, origin.separation)
    }
}

/// A joint's `Address::index` is its slot.
impl Constraint for JointState {
    type Prepared<L: Lanes> = JointConstraint<L>;
    const COST: usize = 4;

    fn header(&self) -> Option<Contact> {
        None
    }

    #[inline(always)]
    fn prepare<L: Lanes>(
        shared: &Shared<L>,
        state: &JointState<L>,
        addresses: &[Address],
        _: bool,
    ) -> JointConstraint<L> {
        let slots = words_from::<L>(|lane| addresses[lane.min(addresses.len() - 1)].index);
        let frames = gather::<L, _>(shared.joint_frames, &slots);
        let settings = gather::<L, _>(shared.joint_settings, &slots);
        let poses = &shared.bodies.poses;
        let properties = shared.bodies.properties;
        let a = LaneRefs::<L, Pose, _>::at(poses, &frames.body_a).load();
        let properties_a = gather::<L, _>(properties, &frames.body_a);
        let b = LaneRefs::<L, Pose, _>::at(poses, &frames.body_b).load();
        let properties_b = gather::<L, _>(properties, &frames.body_b);
        physics::prepare_joint(&shared.step, &frames, &settings, state, &a, &properties_a, &b, &properties_b)
    }

    #[inline(always)]
    fn bodies<L: Lanes>(prepared: &JointConstraint<L>) -> Two<&L::U> {
        [&prepared.body_a, &prepared.body_b]
    }

    #[inline(always)]
    fn bounce_velocity<L: Lanes>(_: &JointConstraint<L>) -> L::F {
        L::splat(0.0)
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(prepared: &JointConstraint<L>, [a, b]: &mut Two<SolverBody<L>>) {
        physics::warm_start_joint(prepared, a, b);
    }

    #[inline(always)]
    fn solve_biased<L: Lanes>(step: &Step<L>, prepared: &mut JointConstraint<L>, [a, b]: &mut Two<SolverBody<L>>) {
        physics::solve_joint_biased(step, prepared, a, b);
    }

    #[inline(always)]
    fn relax<L: Lanes>(
        step: &Step<L>,
        prepared: &mut JointConstraint<L>,
        [a, b]: &mut Two<SolverBody<L>>,
        travels: &Two<Velocity<L>>,
    ) {
        physics::relax_joint(step, prepared, a, b, &travels[0], &travels[1]);
    }

    fn apply_restitution<L: Lanes>(_: &mut JointConstraint<L>, _: &mut Two<SolverBody<L>>) {}

    #[inline(always)]
    fn store_impulses<L: Lanes>(
        step: &Step<L>,
        prepared: &JointConstraint<L>,
        stored: &LaneRefs<L, Self, Cell<Self>>,
        lanes: u32,
    ) -> L::M {
        stored.store(lanes, &physics::stored_joint(step, prepared, stored.load().colour));
        L::splat_mask(false)
    }
}
