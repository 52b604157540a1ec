//! Drives, six axes and couplings, for joints that have any. See `shaders/shared/solver/fitting_constraint.glsl`.
//!
//! No call is inlined, which costs the other joints' loops nothing.

use bytemuck::Zeroable;

use super::colouring::Address;
use super::shared::{Shared, Two};
use crate::physics::{
    self, AxisImpulses, CoupledRow, FittingConstraint, FittingState, JointConstraint, JointFlags, JointType,
    LockedRows, Pace, Pose, SixAxes, Softness, SolverBody, Step, Velocity,
};
use crate::simd::{LaneRefs, Lanes, each_lane, extract, gather, vectorized, words_from};

type AxisRows<L> = (SixAxes<L>, [AxisImpulses<L>; 6]);

pub struct Fittings<L: Lanes> {
    /// The lanes whose joints have any. The others hold zeros, which do nothing.
    lanes: u32,
    constraint: FittingConstraint<L>,
    /// None unless some lane is a six-axis joint.
    axes: Option<Box<AxisRows<L>>>,
}

/// Replaces `kept` with the fittings of some joints that have just been prepared.
#[inline(never)]
pub fn prepare<L: Lanes>(
    shared: &Shared<L>,
    joint: &JointConstraint<L>,
    addresses: &[Address],
    overflow: bool,
    kept: &mut Option<Box<Fittings<L>>>,
) {
    let slot = |lane: usize| addresses[lane.min(addresses.len() - 1)].index as usize;
    let is_fitted = |lane: &usize| shared.joint_settings[slot(*lane)].flags().contains(JointFlags::FITTED);
    let lanes = (0..addresses.len()).filter(is_fitted).fold(0, |lanes, lane| lanes | 1 << lane);
    if lanes == 0 {
        return *kept = None;
    }
    let own = |lane: usize| Some(slot(lane)).filter(|_| lanes >> lane & 1 != 0);
    let has_axes = (0..addresses.len()).any(|lane| shared.joint_settings[slot(lane)].kind() == JointType::SixAxis);
    let (no_fitting, no_axes, no_state) =
        (Zeroable::zeroed(), SixAxes::zeroed(), std::cell::Cell::new(FittingState::zeroed()));
    vectorized!(L, {
        let given = LaneRefs::<L, physics::JointFitting, _>::new(|lane| {
            own(lane).map_or(&no_fitting, |at| &shared.joint_fittings[at])
        });
        let old =
            LaneRefs::<L, FittingState, _>::new(|lane| own(lane).map_or(&no_state, |at| &shared.fitting_states[at]))
                .load();
        let frames = gather::<L, _>(shared.joint_frames, &words_from::<L>(|lane| slot(lane) as u32));
        let pose_a = LaneRefs::<L, Pose, _>::at(&shared.bodies.poses, &frames.body_a).load();
        let pose_b = LaneRefs::<L, Pose, _>::at(&shared.bodies.poses, &frames.body_b).load();
        let [a, b] = shared.solver_bodies([&frames.body_a, &frames.body_b], overflow);
        let scale = physics::fitting_scale(&shared.pace.tick, &pose_a, &pose_b);
        let rows = locked_rows(joint, &[a, b]);
        let mut constraint = physics::prepare_fitting(
            joint,
            frames.rotation_a,
            &given.load(),
            &old.impulses,
            scale,
            physics::center_of_mass(&pose_a, &gather::<L, _>(shared.bodies.properties, &frames.body_a)),
            physics::center_of_mass(&pose_b, &gather::<L, _>(shared.bodies.properties, &frames.body_b)),
        );
        physics::warm_drive(joint.settings.kind, &rows, &mut constraint, &a.inverse_masses, &b.inverse_masses);
        let mut axes = None;
        if has_axes {
            let records =
                LaneRefs::<L, SixAxes, _>::new(|lane| own(lane).map_or(&no_axes, |at| &shared.joint_axes[at]));
            let (mut settings, mut impulses) = (SixAxes::<L>::zeroed(), old.axes);
            for (axis, (settings, impulses)) in settings.at.iter_mut().zip(&mut impulses).enumerate() {
                *settings = records.load_part::<physics::AxisSettings>(axis * size_of::<physics::AxisSettings>());
                *impulses = physics::warm_axis(settings, impulses, scale);
            }
            add_all_axes(&rows, &settings, &impulses, &[a, b], &mut constraint.given);
            axes = Some(Box::new((settings, impulses)));
        }
        let fittings = Fittings { lanes, constraint, axes };
        match kept {
            Some(kept) => **kept = fittings,
            None => *kept = Some(Box::new(fittings)),
        }
    })
}

#[inline(never)]
fn locked_rows<L: Lanes>(joint: &JointConstraint<L>, [a, b]: &Two<SolverBody<L>>) -> LockedRows<L> {
    vectorized!(L, { physics::locked_rows(joint, &a.inverse_masses, &b.inverse_masses) })
}

#[inline(never)]
fn add_all_axes<L: Lanes>(
    rows: &LockedRows<L>,
    settings: &SixAxes<L>,
    impulses: &[AxisImpulses<L>; 6],
    [a, b]: &Two<SolverBody<L>>,
    due: &mut CoupledRow<L>,
) {
    vectorized!(L, {
        for (axis, (settings, impulses)) in settings.at.iter().zip(impulses).enumerate() {
            let own = L::splat_word(1 << axis);
            physics::add_axis_impulses(rows, own, settings, impulses, &a.inverse_masses, &b.inverse_masses, due);
        }
    })
}

impl<L: Lanes> Fittings<L> {
    #[inline(never)]
    pub fn warm_start(&self, [mut a, mut b]: Two<SolverBody<L>>) -> Two<SolverBody<L>> {
        vectorized!(L, { physics::apply_coupled(&self.constraint.given, &mut a, &mut b) });
        [a, b]
    }

    #[inline(never)]
    pub fn scale(&mut self, scale: L::F) {
        vectorized!(L, {
            physics::scale_fitting(&mut self.constraint.impulses, &mut self.constraint.given, scale);
            for impulses in self.axes.iter_mut().flat_map(|axes| &mut axes.1) {
                *impulses = physics::scaled_axis(impulses, scale);
            }
        })
    }

    #[inline(never)]
    pub fn solve_biased(
        &mut self,
        pace: &Pace<L>,
        joint: &JointConstraint<L>,
        mut bodies: Two<SolverBody<L>>,
    ) -> Two<SolverBody<L>> {
        let rows = locked_rows(joint, &bodies);
        vectorized!(L, {
            let [a, b] = &mut bodies;
            physics::solve_drive_biased(&pace.tick, joint.settings.kind, &rows, &mut self.constraint, a, b);
            physics::solve_coupling_biased(&pace.tick, joint, &mut self.constraint, a, b);
            if let Some((settings, impulses)) = self.axes.as_deref_mut() {
                let mut due = Zeroable::zeroed();
                add_all_axes(&rows, settings, impulses, &bodies, &mut due);
                let ([a, b], given) = (&mut bodies, &mut self.constraint.given);
                physics::realign_axes(joint, &due, given, a, b);
                for (axis, (settings, impulses)) in settings.at.iter().zip(impulses).enumerate() {
                    let own = L::splat_word(1 << axis);
                    let correction = physics::solve_axis_drive(&pace.tick, &rows, own, settings, impulses, a, b);
                    physics::correct_axis(&correction, given, a, b);
                }
            }
        });
        self.solve_ranges(&pace.tick, &pace.joint_softness, &rows, &mut bodies);
        bodies
    }

    #[inline(never)]
    pub fn relax(
        &mut self,
        step: &Step<L>,
        joint: &mut JointConstraint<L>,
        mut bodies: Two<SolverBody<L>>,
        travels: Two<Velocity<L>>,
    ) -> Two<SolverBody<L>> {
        vectorized!(L, {
            let [a, b] = &mut bodies;
            physics::relax_fitting(step, joint, &mut self.constraint, a, b, &travels[0], &travels[1]);
            if self.axes.is_some() {
                self.solve_ranges(step, &physics::rigid(), &locked_rows(joint, &bodies), &mut bodies);
            }
            joint.load = physics::fitted_load(joint, &self.constraint.given);
        });
        bodies
    }

    #[inline(never)]
    fn solve_ranges(
        &mut self,
        step: &Step<L>,
        softness: &Softness<L>,
        rows: &LockedRows<L>,
        [a, b]: &mut Two<SolverBody<L>>,
    ) {
        let Some((settings, impulses)) = self.axes.as_deref_mut() else { return };
        vectorized!(L, {
            for (settings, impulses) in settings.at.iter().zip(impulses) {
                let correction = physics::solve_axis_range(step, softness, rows, settings, impulses, a, b);
                physics::correct_axis(&correction, &mut self.constraint.given, a, b);
            }
        })
    }

    #[inline(never)]
    pub fn store(&self, shared: &Shared<L>, joint: &JointConstraint<L>, addresses: &[Address]) {
        for lane in each_lane(self.lanes) {
            let stored = &shared.fitting_states[addresses[lane].index as usize];
            let (mut state, carry) = (stored.get(), crate::simd::lane_of::<L, _, f32>(&joint.impulse_carry, lane));
            let now = extract::<L, physics::FittingImpulses>(&self.constraint.impulses, lane);
            state.impulses = physics::stored_fitting(&now, &state.impulses, carry);
            for (old, now) in state.axes.iter_mut().zip(self.axes.iter().flat_map(|axes| &axes.1)) {
                *old = physics::stored_axis(&extract::<L, AxisImpulses>(now, lane), old, carry);
            }
            stored.set(state);
        }
    }
}
