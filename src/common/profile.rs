//! Where a world's time and traffic go.

use std::fmt;
use std::time::{Duration, Instant};

/// A part of the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Finding the pairs of nearby colliders.
    BroadPhase,
    /// Finding where those pairs touch.
    NarrowPhase,
    /// Colouring and solving contacts.
    Resolve,
    /// Applying forces and moving bodies.
    Integrate,
    /// All the work on particles.
    Particles,
    /// All the work on soft bodies.
    SoftBodies,
}

const STAGES: [Stage; 6] =
    [Stage::BroadPhase, Stage::NarrowPhase, Stage::Resolve, Stage::Integrate, Stage::Particles, Stage::SoftBodies];

impl Stage {
    /// Every stage.
    pub const ALL: &'static [Stage] = &STAGES;
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::BroadPhase => "broad phase",
            Self::NarrowPhase => "narrow phase",
            Self::Resolve => "resolve",
            Self::Integrate => "integrate",
            Self::Particles => "particles",
            Self::SoftBodies => "soft bodies",
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StageTimes([Duration; STAGES.len()]);

impl StageTimes {
    pub fn add(&mut self, stage: Stage, time: Duration) {
        self.0[stage as usize] += time;
    }

    /// Charges the time from `since` to now, and moves `since` on.
    pub fn lap(&mut self, stage: Stage, since: &mut Instant) {
        let now = Instant::now();
        self.add(stage, now - std::mem::replace(since, now));
    }
}

/// Running totals since the world was made, and its present size. Subtract two to measure a span.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// Steps known to have run.
    pub steps: u64,
    /// Compute dispatches recorded, empty ones included.
    pub dispatches: u64,
    /// Submissions to the queue. Each is waited for, and nothing else is.
    pub submissions: u64,
    /// Pipelines that this world's steps, frames and rays had to compile; see
    /// [`GpuPhysics::compile_pipelines`](crate::GpuPhysics::compile_pipelines).
    pub pipelines: u64,
    /// Times that a step outgrew its buffers and was run again.
    pub overflows: u64,
    /// Bytes written by the host for the device to read.
    pub uploaded_bytes: u64,
    /// Bytes written by the device for the host to read.
    pub downloaded_bytes: u64,
    /// The size of the simulation's buffers on the device now.
    pub device_bytes: u64,
    /// Pairs of nearby colliders in the last step.
    pub pairs: usize,
    /// Contacts of one point that the last step solved, whether or not they came to touch.
    pub point_manifolds: usize,
    /// Contact manifolds of up to four points that the last step solved, whether or not they came to touch.
    pub patch_manifolds: usize,
    pub(crate) times: StageTimes,
}

impl Profile {
    /// The total time in a stage. Steps on a GPU count only with
    /// [`GpuConfig::timestamps`](crate::GpuConfig::timestamps).
    pub fn time(&self, stage: Stage) -> Duration {
        self.times.0[stage as usize]
    }
}
