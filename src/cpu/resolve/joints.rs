//! Joints as the solver sees them.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::colouring::Address;
use super::constraints::Constraint;
use super::fittings::{self, Fittings};
use super::impacts::Struck;
use super::shared::{Shared, Two};
use crate::cpu::bins::{Form, KnownForm};
use crate::physics::{
    self, Contact, ImpactContact, JointAxes, JointConstraint, JointFlags, JointSettings, JointState, JointType, Pace,
    Pose, SolverBody, SolverPass, Step, Velocity,
};
use crate::simd::{LaneRefs, Lanes, extract, gather, insert, prefetch, words_from};

pub struct PreparedJoint<L: Lanes> {
    joint: JointConstraint<L>,
    /// The rows for the next biased pass. Those that the form lacks are never written or read. The simple form has
    /// none, since building its rows again takes less time than streaming them.
    axes: Option<Box<JointAxes<L>>>,
    fittings: Option<Box<Fittings<L>>>,
}

impl<L: Lanes> PreparedJoint<L> {
    #[inline(always)]
    fn keep(&mut self, axes: &JointAxes<L>, form: Form) {
        if form == Form::Simple {
            return;
        }
        let kept = self.axes.get_or_insert_with(|| Box::new(Zeroable::zeroed()));
        (kept.linear, kept.free, kept.free_mass) = (axes.linear, axes.free, axes.free_mass);
        (kept.measure, kept.reaction_error) = (axes.measure, axes.reaction_error);
        (kept.cone, kept.cone_mass, kept.swing) = (axes.cone, axes.cone_mass, axes.swing);
        if form != Form::Swivel {
            kept.angular = axes.angular;
        }
    }
}

/// Makes constants of a form's kind and of the flags that it rules out, so that the compiler drops the rows which it
/// lacks.
#[inline(always)]
fn narrowed<L: Lanes>(settings: &JointSettings<L>, form: Form) -> JointSettings<L> {
    let (kind, flags) = match form {
        Form::Simple => (JointType::Ball, JointFlags::empty()),
        Form::Swivel => (JointType::Ball, JointFlags::all()),
        Form::Hinge => (JointType::Hinge, JointFlags::all().difference(JointFlags::CONED)),
        Form::General => return *settings,
    };
    let flags = L::and_words(settings.flags, L::splat_word(flags.word()));
    JointSettings { kind: L::splat_word(kind.word()), flags, ..*settings }
}

/// A joint's `Address::index` is its slot.
impl Constraint for JointState {
    type Prepared<L: Lanes> = PreparedJoint<L>;
    const COST: usize = 4;
    const SPECIAL_FORMS: u8 = 3;

    fn unprepared<L: Lanes>() -> PreparedJoint<L> {
        PreparedJoint { joint: Zeroable::zeroed(), axes: None, fittings: None }
    }

    fn header(&self) -> Option<Contact> {
        None
    }

    #[inline(always)]
    fn prepare<L: Lanes, K: KnownForm>(
        shared: &Shared<L>,
        state: &JointState<L>,
        addresses: &[Address],
        overflow: bool,
        prepared: &mut PreparedJoint<L>,
    ) {
        let slots = words_from::<L>(|lane| addresses[lane.min(addresses.len() - 1)].index);
        let frames = gather::<L, _>(shared.joint_frames, &slots);
        let settings = narrowed(&gather::<L, _>(shared.joint_settings, &slots), K::FORM);
        let poses = &shared.bodies.poses;
        let properties = shared.bodies.properties;
        let a = LaneRefs::<L, Pose, _>::at(poses, &frames.body_a).load();
        let properties_a = gather::<L, _>(properties, &frames.body_a);
        let b = LaneRefs::<L, Pose, _>::at(poses, &frames.body_b).load();
        let properties_b = gather::<L, _>(properties, &frames.body_b);
        let [solver_a, solver_b] = shared.solver_bodies([&frames.body_a, &frames.body_b], overflow);
        let mut axes = Zeroable::zeroed();
        prepared.joint = physics::prepare_joint(
            &shared.pace.tick,
            &frames,
            &settings,
            state,
            &a,
            &properties_a,
            &solver_a.inverse_masses,
            &b,
            &properties_b,
            &solver_b.inverse_masses,
            &mut axes,
        );
        prepared.keep(&axes, K::FORM);
        if !shared.joint_fittings.is_empty() {
            fittings::prepare(shared, &prepared.joint, addresses, overflow, &mut prepared.fittings);
        } else {
            prepared.fittings = None;
        }
    }

    #[inline(always)]
    fn prefetch<L: Lanes>(PreparedJoint { joint, axes, .. }: &PreparedJoint<L>, form: Form, pass: SolverPass) {
        prefetch(&joint.given);
        if pass == SolverPass::Relax || (form == Form::Simple && pass == SolverPass::Biased) {
            prefetch(&joint.a);
            prefetch(&joint.b);
            prefetch(&joint.between);
            prefetch(&joint.load);
        } else {
            prefetch(&joint.a.body);
            prefetch(&joint.b.body);
        }
        if pass == SolverPass::WarmStart {
            return;
        }
        let Some(axes) = axes.as_deref().filter(|_| form != Form::Simple) else {
            return prefetch(&joint.impulses.linear);
        };
        prefetch(&axes.linear);
        prefetch(&joint.settings);
        prefetch(&joint.impulses);
        prefetch(&axes.free);
        if form == Form::Swivel { prefetch(&axes.cone) } else { prefetch(&axes.angular) }
    }

    #[inline(always)]
    fn prefetch_results<L: Lanes>(PreparedJoint { joint, .. }: &PreparedJoint<L>) {
        prefetch(&joint.load);
        prefetch(&joint.impulses);
    }

    #[inline(always)]
    fn bodies<L: Lanes>(prepared: &PreparedJoint<L>) -> Two<&L::U> {
        [&prepared.joint.a.body, &prepared.joint.b.body]
    }

    #[inline(always)]
    fn impact_contact<L: Lanes>(_: &PreparedJoint<L>) -> Option<ImpactContact<L>> {
        None
    }

    fn for_impact<L: Lanes>(prepared: &PreparedJoint<L>, lane: usize) -> Struck {
        Struck::Joint(Box::new(extract::<L, JointConstraint>(&prepared.joint, lane)))
    }

    fn note_impact<L: Lanes>(prepared: &mut PreparedJoint<L>, lane: usize, struck: &Struck) {
        if let Struck::Joint(joint) = struck {
            insert::<L, _>(&mut prepared.joint.load, lane, &joint.load);
        }
    }

    #[inline(always)]
    fn warm_start<L: Lanes, K: KnownForm>(prepared: &PreparedJoint<L>, [a, b]: &mut Two<SolverBody<L>>) {
        physics::warm_start_joint(&prepared.joint, a, b);
        if let Some(fittings) = &prepared.fittings {
            [*a, *b] = fittings.warm_start([*a, *b]);
        }
    }

    #[inline(always)]
    fn scale<L: Lanes>(PreparedJoint { joint, fittings, .. }: &mut PreparedJoint<L>, scale: L::F) {
        physics::scale_joint(&mut joint.impulses, &mut joint.given, scale);
        if let Some(fittings) = fittings {
            fittings.scale(scale);
        }
    }

    #[inline(always)]
    fn solve_biased<L: Lanes, K: KnownForm>(
        pace: &Pace<L>,
        PreparedJoint { joint, axes, fittings }: &mut PreparedJoint<L>,
        [a, b]: &mut Two<SolverBody<L>>,
    ) -> L::M {
        if let Some(fittings) = fittings {
            [*a, *b] = fittings.solve_biased(pace, joint, [*a, *b]);
        }
        let settings = narrowed(&joint.settings, K::FORM);
        let axes = match K::FORM {
            Form::Simple => &physics::axes_of_joint(&settings, joint, &a.inverse_masses, &b.inverse_masses),
            _ => axes.as_deref().expect("the joint has been prepared"),
        };
        physics::solve_joint_biased(&pace.tick, &pace.joint_softness, &settings, axes, joint, a, b);
        L::splat_mask(false)
    }

    #[inline(always)]
    fn relax<L: Lanes, K: KnownForm>(
        step: &Step<L>,
        prepared: &mut PreparedJoint<L>,
        [a, b]: &mut Two<SolverBody<L>>,
        travels: &Two<Velocity<L>>,
    ) -> L::M {
        let settings = narrowed(&prepared.joint.settings, K::FORM);
        let mut axes = Zeroable::zeroed();
        physics::relax_joint(step, &settings, &mut prepared.joint, a, b, &travels[0], &travels[1], &mut axes);
        prepared.keep(&axes, K::FORM);
        if let Some(fittings) = &mut prepared.fittings {
            [*a, *b] = fittings.relax(step, &mut prepared.joint, [*a, *b], *travels);
        }
        L::splat_mask(false)
    }

    #[inline(always)]
    fn store_fittings<L: Lanes>(shared: &Shared<L>, prepared: &PreparedJoint<L>, addresses: &[Address]) {
        if let Some(fittings) = &prepared.fittings {
            fittings.store(shared, &prepared.joint, addresses);
        }
    }

    #[inline(always)]
    fn store_impulses<L: Lanes>(
        step: &Step<L>,
        prepared: &PreparedJoint<L>,
        stored: &LaneRefs<L, Self, Cell<Self>>,
        lanes: u32,
    ) -> L::M {
        let old = stored.load();
        let state = physics::stored_joint(step, &prepared.joint, &old, old.colour);
        stored.store(lanes, &state);
        L::less_words(L::splat_word(0), state.broken)
    }
}
