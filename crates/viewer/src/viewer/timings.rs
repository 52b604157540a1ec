//! How long each stage has taken in the latest frames.

use std::collections::VecDeque;

use vulkan_physics::{Profile, Stage};

pub const SAMPLES: usize = 240;

pub struct Timings {
    before: Profile,
    /// Milliseconds a step for each stage, oldest first.
    pub samples: VecDeque<Vec<f32>>,
}

impl Timings {
    pub fn new(profile: Profile) -> Self {
        Self { before: profile, samples: VecDeque::new() }
    }

    /// Adds a sample if any step has run since the last.
    pub fn note(&mut self, now: Profile) {
        let before = std::mem::replace(&mut self.before, now);
        if now.steps > before.steps {
            let each = |stage: &Stage| now.time(*stage).saturating_sub(before.time(*stage)).as_secs_f32();
            let scale = 1000.0 / (now.steps - before.steps) as f32;
            self.samples.push_back(Stage::ALL.iter().map(|stage| scale * each(stage)).collect());
            self.samples.drain(..self.samples.len().saturating_sub(SAMPLES));
        }
    }

    /// Each stage's mean over the last 30 samples.
    pub fn recent(&self) -> Vec<f32> {
        let recent = self.samples.iter().rev().take(30);
        let mean = |stage: usize| recent.clone().map(|sample| sample[stage]).sum::<f32>() / recent.len().max(1) as f32;
        (0..Stage::ALL.len()).map(mean).collect()
    }
}
