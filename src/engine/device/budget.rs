//! How much of the journal one recording may take, so that no driver's watchdog ends it.

use std::time::Duration;

use super::Place;
use crate::common::Tuning;
use crate::physics::StaleTrees;
use crate::vulkan::{Checkpoint, Recorder};

/// Kept for what follows the journal: rays, readback and drawing.
const TRAILING_DISPATCHES: usize = 200;
/// Until a submission has been timed, one may take this many times less than the most work.
const UNTIMED_CAUTION: u64 = 16;

/// A substep takes tens of microseconds however small its world is, and a lone workgroup takes many in one dispatch.
const MOST_SUBSTEPS: u32 = 2048;
/// One that an island may take in many finer ones, which is up to milliseconds, counts as this many.
pub const REFINABLE_SUBSTEP: u32 = 4;

/// A frame may take this many steps however much work they are, so that no rate that a game can keep up is refused.
const ASSURED_FRAME_STEPS: u32 = 4;

/// Who the recording is for.
#[derive(Clone, Copy)]
pub enum Budget {
    /// A call that waits for each submission, and so can time it.
    Blocking,
    /// A frame of this many steps. It may also take those that earlier frames had no room for.
    Frame { steps: u32 },
}

/// How fast the device got through the last blocking submission, in substeps of a body each second.
#[derive(Clone, Copy, Default)]
pub struct Pace(Option<f64>);

impl Pace {
    pub fn note(&mut self, work: u64, time: Duration) {
        if work > 0 {
            self.0 = Some(work as f64 / time.as_secs_f64());
        }
    }

    fn blocking_work(self, tuning: &Tuning) -> u64 {
        match (tuning.submission_time, self.0) {
            (None, _) => tuning.submission_work,
            (Some(_), None) => tuning.submission_work / UNTIMED_CAUTION,
            (Some(time), Some(rate)) => tuning.submission_work.min((rate * time.as_secs_f64()) as u64),
        }
    }
}

/// How far a recording has come.
#[derive(Clone, Copy)]
pub struct Reached {
    pub cursor: Place,
    pub stale: StaleTrees,
    /// See `Storage::swap_twins`.
    pub is_swapped: bool,
    /// The steps that it has finished.
    pub steps: u32,
    pub substeps: u32,
    /// In substeps of a body.
    pub work: u64,
}

/// The limits of one recording. It always takes at least one stretch of a step, with the edits before it.
pub struct Allowance {
    pub steps: u32,
    /// The steps that `work` does not limit.
    assured_steps: u32,
    work: u64,
    dispatches: usize,
    /// The latest point at which the recording may end.
    stop: Option<(Checkpoint, Reached)>,
}

impl Allowance {
    pub fn new(budget: Budget, deferred_steps: u32, pace: Pace, tuning: &Tuning) -> Self {
        let (steps, assured_steps, work) = match budget {
            Budget::Blocking => (u32::MAX, 0, pace.blocking_work(tuning)),
            Budget::Frame { steps } => {
                (steps.saturating_add(deferred_steps), ASSURED_FRAME_STEPS, tuning.submission_work)
            }
        };
        Self {
            steps,
            assured_steps,
            work,
            dispatches: tuning.submission_dispatches.saturating_sub(TRAILING_DISPATCHES),
            stop: None,
        }
    }

    pub fn allow_stop(&mut self, recorder: &Recorder, reached: Reached) {
        self.stop = Some((recorder.checkpoint(), reached));
    }

    /// If the recording has grown too large, cuts it back to the latest stop, and returns true.
    pub fn cut_back(&self, recorder: &mut Recorder, reached: &mut Reached) -> bool {
        let begun_steps = reached.steps + u32::from(reached.cursor.stretch > 0);
        let is_over = (reached.work > self.work && begun_steps > self.assured_steps)
            || recorder.dispatches() > self.dispatches
            || reached.substeps > MOST_SUBSTEPS;
        let Some((checkpoint, earlier)) = self.stop.filter(|_| is_over) else { return false };
        recorder.rewind(checkpoint);
        *reached = earlier;
        true
    }
}
