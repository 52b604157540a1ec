//! The two forms of contact, and joints, as the solver sees them.

use std::cell::Cell;
use std::mem::offset_of;

use bytemuck::Pod;

use super::blocks::Shared;
use super::colouring::Address;
use crate::physics::{
    self, Contact, JointRow, JointState, PatchContact, PatchImpulses, PatchOrigin, PatchRow, PointContact, PointRow,
    Pose, SolverBody, Step, Velocity,
};
use crate::simd::{Lanes, Record, Rows, Wide, gather, words_from};

pub type Two<T> = [T; 2];

pub trait Form: Record {
    type Row<L: Lanes>: Pod + Send + Sync;
    /// Roughly what solving one costs, against a point contact.
    const COST: usize;

    /// What its preparation will read, if that is worth fetching ahead.
    fn header(&self) -> Option<Contact>;
    fn prepare<L: Lanes>(
        shared: &Shared<L>,
        stored: &Wide<Self, L>,
        addresses: &[Address],
        crowded: bool,
    ) -> Self::Row<L>;
    fn bodies<L: Lanes>(row: &Self::Row<L>) -> Two<&L::U>;
    fn rebound<L: Lanes>(row: &Self::Row<L>) -> L::F;
    fn warm_start<L: Lanes>(row: &Self::Row<L>, bodies: &mut Two<SolverBody<L>>);
    fn push<L: Lanes>(step: &Step<L>, row: &mut Self::Row<L>, bodies: &mut Two<SolverBody<L>>);
    fn relax<L: Lanes>(
        step: &Step<L>,
        row: &mut Self::Row<L>,
        bodies: &mut Two<SolverBody<L>>,
        travels: &Two<Velocity<L>>,
    );
    fn bounce<L: Lanes>(row: &mut Self::Row<L>, bodies: &mut Two<SolverBody<L>>);
    /// Stores the solver's results in the given lanes, and returns those that touch.
    fn remember<L: Lanes>(step: &Step<L>, row: &Self::Row<L>, stored: &Rows<L, Self, Cell<Self>>, lanes: u32) -> L::M;
}

/// The methods that differ between forms only in the shared function that they call.
macro_rules! passes {
    ($prepare:ident, $warm_start:ident, $push:ident, $relax:ident, $bounce:ident) => {
        #[inline(always)]
        fn header(&self) -> Option<Contact> {
            Some(self.contact)
        }

        #[inline(always)]
        fn prepare<L: Lanes>(shared: &Shared<L>, stored: &Wide<Self, L>, _: &[Address], crowded: bool) -> Self::Row<L> {
            let Contact { collider_a, collider_b, body_a, body_b, .. } = &stored.contact;
            let placed = [gather::<L, _>(shared.placements, collider_a), gather::<L, _>(shared.placements, collider_b)];
            let [a, b] = shared.solver_bodies([body_a, body_b], crowded);
            physics::$prepare(&shared.step, &stored.contact, &stored.manifold, &placed[0], &placed[1], &a, &b)
        }

        #[inline(always)]
        fn warm_start<L: Lanes>(row: &Self::Row<L>, [a, b]: &mut Two<SolverBody<L>>) {
            physics::$warm_start(row, a, b);
        }

        #[inline(always)]
        fn push<L: Lanes>(step: &Step<L>, row: &mut Self::Row<L>, [a, b]: &mut Two<SolverBody<L>>) {
            physics::$push(step, row, a, b);
        }

        #[inline(always)]
        fn relax<L: Lanes>(
            step: &Step<L>,
            row: &mut Self::Row<L>,
            [a, b]: &mut Two<SolverBody<L>>,
            travels: &Two<Velocity<L>>,
        ) {
            physics::$relax(step, row, a, b, &travels[0], &travels[1]);
        }

        #[inline(always)]
        fn bounce<L: Lanes>(row: &mut Self::Row<L>, [a, b]: &mut Two<SolverBody<L>>) {
            physics::$bounce(row, a, b);
        }
    };
}

impl Form for PointContact {
    type Row<L: Lanes> = PointRow<L>;
    const COST: usize = 1;

    passes!(prepare_point, warm_start_point, push_point, relax_point, bounce_point);

    #[inline(always)]
    fn bodies<L: Lanes>(row: &PointRow<L>) -> Two<&L::U> {
        [&row.axis.body_a, &row.axis.body_b]
    }

    #[inline(always)]
    fn rebound<L: Lanes>(row: &PointRow<L>) -> L::F {
        row.arms.rebound
    }

    #[inline(always)]
    fn remember<L: Lanes>(_: &Step<L>, row: &PointRow<L>, stored: &Rows<L, Self, Cell<Self>>, lanes: u32) -> L::M {
        let contact =
            Contact { impulse: physics::storable_impulse::<L>(row.push.total_impulse), ..stored.load().contact };
        let manifold = physics::remember_point(row);
        stored.store(lanes, &PointContact { contact, manifold });
        physics::is_touching(&contact, manifold.separation)
    }
}

impl Form for PatchContact {
    type Row<L: Lanes> = PatchRow<L>;
    const COST: usize = 2;

    passes!(prepare_patch, warm_start_patch, push_patch, relax_patch, bounce_patch);

    #[inline(always)]
    fn bodies<L: Lanes>(row: &PatchRow<L>) -> Two<&L::U> {
        [&row.frame.body_a, &row.frame.body_b]
    }

    #[inline(always)]
    fn rebound<L: Lanes>(row: &PatchRow<L>) -> L::F {
        row.frame.rebound
    }

    #[inline(always)]
    fn remember<L: Lanes>(_: &Step<L>, row: &PatchRow<L>, stored: &Rows<L, Self, Cell<Self>>, lanes: u32) -> L::M {
        let old = stored.load();
        let contact = Contact { impulse: physics::storable_impulse::<L>(row.state.total_impulse), ..old.contact };
        let origin =
            PatchOrigin { separation: physics::least_separation(&row.state, row.frame.count), ..old.manifold.origin };
        stored.store_part::<Contact>(offset_of!(PatchContact, contact), lanes, &contact);
        stored.store_part::<PatchOrigin>(offset_of!(PatchContact, manifold.origin), lanes, &origin);
        stored.store_part::<PatchImpulses>(
            offset_of!(PatchContact, manifold.impulses),
            lanes,
            &physics::remember_patch(&row.state),
        );
        physics::is_touching(&contact, origin.separation)
    }
}

/// Its address is its slot.
impl Form for JointState {
    type Row<L: Lanes> = JointRow<L>;
    const COST: usize = 4;

    fn header(&self) -> Option<Contact> {
        None
    }

    #[inline(always)]
    fn prepare<L: Lanes>(shared: &Shared<L>, state: &JointState<L>, addresses: &[Address], _: bool) -> JointRow<L> {
        let slots = words_from::<L>(|lane| addresses[lane.min(addresses.len() - 1)].index);
        let (frames, settings) =
            (gather::<L, _>(shared.joint_frames, &slots), gather::<L, _>(shared.joint_settings, &slots));
        let (poses, properties) = (&shared.bodies.poses, shared.bodies.properties);
        let (a, of_a) =
            (Rows::<L, Pose, _>::at(poses, &frames.body_a).load(), gather::<L, _>(properties, &frames.body_a));
        let (b, of_b) =
            (Rows::<L, Pose, _>::at(poses, &frames.body_b).load(), gather::<L, _>(properties, &frames.body_b));
        physics::prepare_joint(&shared.step, &frames, &settings, state, &a, &of_a, &b, &of_b)
    }

    #[inline(always)]
    fn bodies<L: Lanes>(row: &JointRow<L>) -> Two<&L::U> {
        [&row.body_a, &row.body_b]
    }

    #[inline(always)]
    fn rebound<L: Lanes>(_: &JointRow<L>) -> L::F {
        L::splat(0.0)
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(row: &JointRow<L>, [a, b]: &mut Two<SolverBody<L>>) {
        physics::warm_start_joint(row, a, b);
    }

    #[inline(always)]
    fn push<L: Lanes>(step: &Step<L>, row: &mut JointRow<L>, [a, b]: &mut Two<SolverBody<L>>) {
        physics::push_joint(step, row, a, b);
    }

    #[inline(always)]
    fn relax<L: Lanes>(
        step: &Step<L>,
        row: &mut JointRow<L>,
        [a, b]: &mut Two<SolverBody<L>>,
        travels: &Two<Velocity<L>>,
    ) {
        physics::relax_joint(step, row, a, b, &travels[0], &travels[1]);
    }

    fn bounce<L: Lanes>(_: &mut JointRow<L>, _: &mut Two<SolverBody<L>>) {}

    #[inline(always)]
    fn remember<L: Lanes>(step: &Step<L>, row: &JointRow<L>, stored: &Rows<L, Self, Cell<Self>>, lanes: u32) -> L::M {
        stored.store(lanes, &physics::remember_joint(step, row, stored.load().colour));
        L::splat_mask(false)
    }
}
