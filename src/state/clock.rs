//! What each step inherits from the steps before it, and how a step is divided.

use bytemuck::Zeroable;

use crate::physics::{
    self, MAX_STIFFENING, MAX_STRETCH, MAX_WARM_START_GROWTH, STIFFENING_TIME, Step, StepFlags, USUAL_STEP,
};
use crate::simd::Scalar;

/// A step is never taken in more stretches than this.
pub const MAX_STRETCHES: u32 = 64;
/// The share of a substep by which a step may be longer than usual and not get another, so that jitter costs nothing.
const SUBSTEP_SLACK: f32 = 0.25;

/// The settings with which a step was asked for.
#[derive(Clone, Copy, Debug)]
pub struct StepRequest {
    pub dt: f32,
    pub gravity: [f32; 3],
    pub substeps: u32,
    pub fine_steps: u32,
    pub max_pairs: u32,
    pub sleeping: bool,
    pub continuous: bool,
    pub bounce_threshold: Option<f32>,
}

impl StepRequest {
    /// The number of equal stretches in which the step is taken.
    pub fn stretches(&self) -> u32 {
        ((self.dt / MAX_STRETCH).ceil() as u32).clamp(1, MAX_STRETCHES)
    }

    /// The fine step that the stiffness of matter goes by, in seconds, once such steps have been taken for a while.
    pub fn fine_span(&self) -> f32 {
        let dt = self.dt / self.stretches() as f32;
        (dt / self.substeps_in(dt) as f32).max(self.least_reference()) / self.fine_steps as f32
    }

    fn least_reference(&self) -> f32 {
        USUAL_STEP / (MAX_STIFFENING * self.substeps as f32)
    }

    /// The substeps of a stretch of `dt` seconds: those asked for, or more if they would be longer than usual.
    fn substeps_in(&self, dt: f32) -> u32 {
        ((self.substeps as f32 * dt / USUAL_STEP - SUBSTEP_SLACK).ceil() as u32).max(self.substeps)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    pub steps: u64,
    /// The stretches of the next step that have been taken already.
    pub stretches: u32,
    /// The substep that stiffness and stored impulses go by, or zero before the first step. See `Step`.
    pub reference_substep: f32,
    pub last_gravity: [f32; 3],
    /// Seconds since islands were last looked for.
    pub since_sleep_check: f32,
}

/// The constants of one step, or of one stretch of a long step.
#[derive(Clone, Copy)]
pub struct Tick {
    pub step: Step,
    pub substeps: u32,
    /// If it looks for islands to put to sleep, the seconds since that was last done.
    pub sleep_span: Option<f32>,
}

impl Clock {
    /// Counts as taken what is left of a step.
    pub fn finish(&mut self, request: &StepRequest) {
        self.ticks(request).for_each(drop);
    }

    /// The stretches that are left of a step, each of which this clock counts as taken when it is given out.
    pub fn ticks(&mut self, request: &StepRequest) -> impl Iterator<Item = Tick> {
        (self.stretches..request.stretches()).map(|_| self.advance(request))
    }

    /// The next stretch, which this clock then counts as taken.
    pub fn advance(&mut self, request: &StepRequest) -> Tick {
        let dt = request.dt / request.stretches() as f32;
        let stretches_left = request.stretches() - self.stretches;
        let goes_on = stretches_left > 1;
        let substeps = request.substeps_in(dt);
        let substep = dt / substeps as f32;

        let reference =
            substep.max(request.least_reference()).max(self.reference_substep / (1.0 + dt / STIFFENING_TIME));
        let growth = (reference / self.reference_substep).min(MAX_WARM_START_GROWTH);
        let warm_start_scale = growth * (substep / reference);

        let flags = StepFlags::SLEEPING.when(request.sleeping)
            | StepFlags::CONTINUOUS.when(request.continuous)
            | StepFlags::WAKES_ALL.when(request.gravity != self.last_gravity)
            | StepFlags::GOES_ON.when(goes_on);
        let mut step = Step {
            gravity: request.gravity,
            dt,
            substep,
            inverse_substep: 1.0 / substep,
            warm_start_scale,
            impulse_carry: growth - warm_start_scale,
            inverse_reference: 1.0 / reference,
            time_left: dt * stretches_left as f32,
            number: self.steps as u32,
            stretch: self.stretches,
            flags: flags.word(),
            max_pairs: request.max_pairs,
            fine_steps: request.fine_steps,
            bounce_speed: request.bounce_threshold.unwrap_or(physics::MIN_BOUNCE_SPEED),
            bounce_time: request.bounce_threshold.map_or(physics::MIN_BOUNCE_TIME, |_| 0.0),
            ..Zeroable::zeroed()
        };
        physics::tune_contacts::<Scalar>(&mut step);
        let span = if request.sleeping { self.since_sleep_check + dt } else { 0.0 };
        let sleep_span = (span >= physics::SLEEP_CHECK_INTERVAL && !goes_on).then_some(span);
        *self = Self {
            steps: self.steps + u64::from(!goes_on),
            stretches: if goes_on { self.stretches + 1 } else { 0 },
            reference_substep: reference,
            last_gravity: request.gravity,
            since_sleep_check: if sleep_span.is_some() { 0.0 } else { span },
        };
        Tick { step, substeps, sleep_span }
    }
}
