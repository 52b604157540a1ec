//! What each step inherits from the steps before it.

use bytemuck::Zeroable;

use crate::physics::{self, Step, StepFlags};
use crate::simd::Scalar;

/// The settings with which a step was asked for.
#[derive(Clone, Copy, Debug)]
pub struct StepRequest {
    pub dt: f32,
    pub gravity: [f32; 3],
    pub substeps: u32,
    pub max_pairs: u32,
    pub sleeping: bool,
    pub continuous: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    pub steps: u64,
    pub last_substep: f32,
    pub last_gravity: [f32; 3],
    /// Seconds since islands were last looked for.
    pub since_sleep_check: f32,
}

/// One step's constants.
#[derive(Clone, Copy)]
pub struct Tick {
    pub step: Step,
    pub substeps: u32,
    /// If it looks for islands to put to sleep, the seconds since that was last done.
    pub sleep_span: Option<f32>,
}

impl Clock {
    /// The next step, which this clock then counts as taken.
    pub fn advance(&mut self, request: &StepRequest) -> Tick {
        let substep = request.dt / request.substeps as f32;
        let flags = StepFlags::SLEEPING.when(request.sleeping)
            | StepFlags::CONTINUOUS.when(request.continuous)
            | StepFlags::WAKES_ALL.when(request.gravity != self.last_gravity);
        let mut step = Step {
            gravity: request.gravity,
            dt: request.dt,
            substep,
            inverse_substep: 1.0 / substep,
            warm_start_scale: if self.last_substep == 0.0 { 1.0 } else { substep / self.last_substep },
            number: self.steps as u32,
            flags: flags.word(),
            max_pairs: request.max_pairs,
            ..Zeroable::zeroed()
        };
        physics::tune_contacts::<Scalar>(&mut step);
        let span = if request.sleeping { self.since_sleep_check + request.dt } else { 0.0 };
        let sleep_span = (span >= physics::SLEEP_CHECK_INTERVAL).then_some(span);
        *self = Self {
            steps: self.steps + 1,
            last_substep: substep,
            last_gravity: request.gravity,
            since_sleep_check: if sleep_span.is_some() { 0.0 } else { span },
        };
        Tick { step, substeps: request.substeps, sleep_span }
    }
}
