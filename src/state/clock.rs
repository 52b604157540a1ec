//! What each step inherits from the steps before it.

use bytemuck::Zeroable;

use super::StepRequest;
use crate::physics::{self, Step};
use crate::simd::Scalar;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    pub steps: u64,
    pub last_substep: f32,
    pub last_gravity: [f32; 3],
    /// Seconds since islands were last looked for.
    pub since_rest_check: f32,
}

/// One step's constants.
#[derive(Clone, Copy)]
pub struct Tick {
    pub step: Step,
    pub substeps: u32,
    /// If it looks for islands to put to sleep, the seconds since that was last done.
    pub rest_span: Option<f32>,
}

impl Step {
    pub fn has(&self, traits: u32) -> bool {
        self.traits & traits != 0
    }
}

impl Clock {
    /// The next step, which this clock then counts as taken.
    pub fn advance(&mut self, request: &StepRequest) -> Tick {
        let substep = request.dt / request.substeps as f32;
        let traits = [
            (request.sleeping, physics::STEP_SLEEPING),
            (request.continuous, physics::STEP_CONTINUOUS),
            (request.gravity != self.last_gravity, physics::STEP_WAKES_ALL),
        ];
        let mut step = Step {
            gravity: request.gravity,
            dt: request.dt,
            substep,
            inverse_substep: 1.0 / substep,
            warm_start_scale: if self.last_substep == 0.0 { 1.0 } else { substep / self.last_substep },
            number: self.steps as u32,
            traits: super::flags(traits),
            max_pairs: request.max_pairs,
            ..Zeroable::zeroed()
        };
        physics::tune_contacts::<Scalar>(&mut step);
        let span = if request.sleeping { self.since_rest_check + request.dt } else { 0.0 };
        let rest_span = (span >= physics::REST_CHECK_INTERVAL).then_some(span);
        *self = Self {
            steps: self.steps + 1,
            last_substep: substep,
            last_gravity: request.gravity,
            since_rest_check: if rest_span.is_some() { 0.0 } else { span },
        };
        Tick { step, substeps: request.substeps, rest_span }
    }
}
