//! Conveyors and rolling resistance, for a block that has any. See `shaders/shared/solver/surface.glsl`.
//!
//! Each call loads its own bodies and is never inlined, which costs the other blocks' loops nothing.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::constraints::Constraint;
use super::shared::{Shared, Two};
use crate::cpu::integrate::VELOCITY;
use crate::physics::{self, SolverBody, SolverPass, SurfaceConstraint, Velocity};
use crate::simd::{LaneRefs, Lanes, gather, vectorized};

/// The surface constraints of some contacts that have just been prepared, if any lane needs one.
#[inline(never)]
pub fn prepare<L: Lanes, F: Constraint>(
    shared: &Shared<L>,
    stored: &LaneRefs<L, F, Cell<F>>,
    prepared: &mut F::Prepared<L>,
) -> Option<SurfaceConstraint<L>> {
    vectorized!(L, {
        let mut friction = F::friction(prepared)?;
        let mut stored = stored.load();
        let stored_friction = *F::stored_friction::<L>(&mut stored)?.0;
        let contact = F::contact::<L>(&stored)?;
        let surface = physics::prepare_surface(
            &shared.pace.tick,
            &mut friction,
            stored_friction,
            gather::<L, _>(shared.world_colliders, &contact.collider_a).rotation,
            &gather::<L, _>(shared.materials, &contact.collider_a),
            gather::<L, _>(shared.world_colliders, &contact.collider_b).rotation,
            &gather::<L, _>(shared.materials, &contact.collider_b),
        );
        F::set_friction(prepared, &friction);
        if L::any(physics::has_surface(&surface)) { Some(surface) } else { None }
    })
}

/// Follows a pass over the contacts. Their bodies lie at `places` in `table`, and are stored in the lanes `written`.
#[inline(never)]
pub fn solve<L: Lanes, F: Constraint>(
    pass: SolverPass,
    prepared: &mut F::Prepared<L>,
    surface: &mut SurfaceConstraint<L>,
    table: &[Cell<SolverBody>],
    places: &Two<L::U>,
    written: Two<u32>,
) {
    vectorized!(L, {
        let bodies = [LaneRefs::<L, SolverBody, _>::at(table, &places[0]), LaneRefs::at(table, &places[1])];
        let [mut a, mut b] = [bodies[0].load(), bodies[1].load()];
        if pass == SolverPass::WarmStart {
            physics::warm_start_surface(surface, &mut a, &mut b);
        } else {
            let mut friction = F::friction(prepared).unwrap_or_else(Zeroable::zeroed);
            physics::solve_surface(&mut friction, surface, &mut a, &mut b);
            F::set_friction(prepared, &friction);
        }
        bodies[0].store_part::<Velocity>(VELOCITY, written[0], &a.velocity);
        bodies[1].store_part::<Velocity>(VELOCITY, written[1], &b.velocity);
    })
}

/// Adds their torques to contacts whose impulses have just been stored in these `lanes`.
#[inline(never)]
pub fn store<L: Lanes, F: Constraint>(surface: &SurfaceConstraint<L>, stored: &LaneRefs<L, F, Cell<F>>, lanes: u32) {
    vectorized!(L, {
        let mut contacts = stored.load();
        if let Some((friction, normal_impulse)) = F::stored_friction::<L>(&mut contacts) {
            *friction = physics::stored_with_torque(*friction, normal_impulse, surface);
            stored.store(lanes, &contacts);
        }
    })
}
