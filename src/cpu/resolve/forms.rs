//! The two forms of contact, as the solver sees them.

use std::cell::Cell;
use std::mem::offset_of;

use bytemuck::Pod;

use crate::cpu::pages::Stored;
use crate::physics::{
    self, Contact, PatchContact, PatchImpulses, PatchOrigin, PatchRow, Placed, PointContact, PointRow, SolverBody,
    Step, Velocity,
};
use crate::simd::{Lanes, Rows, Wide};

pub type Two<T> = [T; 2];

pub trait Form: Stored {
    type Row<L: Lanes>: Pod + Send + Sync;
    /// Roughly what solving one costs, against a point contact.
    const COST: usize;

    fn wide_contact<L: Lanes>(stored: &Wide<Self, L>) -> &Contact<L>;
    fn prepare<L: Lanes>(
        step: &Step<L>,
        stored: &Wide<Self, L>,
        placed: &Two<Placed<L>>,
        bodies: &Two<SolverBody<L>>,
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
    fn remember<L: Lanes>(row: &Self::Row<L>, stored: &Rows<L, Self, Cell<Self>>, lanes: u32) -> L::M;
}

/// The methods that differ between forms only in the shared function that they call.
macro_rules! passes {
    ($prepare:ident, $warm_start:ident, $push:ident, $relax:ident, $bounce:ident) => {
        #[inline(always)]
        fn wide_contact<L: Lanes>(stored: &Wide<Self, L>) -> &Contact<L> {
            &stored.contact
        }

        #[inline(always)]
        fn prepare<L: Lanes>(
            step: &Step<L>,
            stored: &Wide<Self, L>,
            placed: &Two<Placed<L>>,
            [a, b]: &Two<SolverBody<L>>,
        ) -> Self::Row<L> {
            physics::$prepare(step, &stored.contact, &stored.manifold, &placed[0], &placed[1], a, b)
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
    fn remember<L: Lanes>(row: &PointRow<L>, stored: &Rows<L, Self, Cell<Self>>, lanes: u32) -> L::M {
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
    fn remember<L: Lanes>(row: &PatchRow<L>, stored: &Rows<L, Self, Cell<Self>>, lanes: u32) -> L::M {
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
