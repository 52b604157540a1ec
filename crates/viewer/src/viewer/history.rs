//! Snapshots of the last seconds, from which any of their steps can be had again.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use vulkan_physics::{Snapshot, World};

/// Steps between two snapshots. Those in between are taken anew, which gives the same bits.
const INTERVAL: u64 = 10;
const MOST_SNAPSHOTS: usize = 180;
/// The bodies, particles and vertices in all snapshots together; about 500 MB of a dense pile.
const MOST_THINGS: usize = 500_000;
/// With more things than this, a snapshot holds a frame up noticeably, so the user must ask for them.
const FEW_THINGS: usize = 20_000;

pub struct History {
    pub is_recording: bool,
    /// In the order of their steps.
    snapshots: VecDeque<Snapshot>,
    room: usize,
    /// The step of the last one that was asked for.
    last_asked: Option<u64>,
    /// The farthest that the world has come.
    latest_step: u64,
}

impl History {
    pub fn new(world: &World) -> Self {
        let particles = world.particle_systems().filter_map(|id| world.particle_stats(id).ok());
        let things = world.bodies().count()
            + particles.map(|stats| stats.alive).sum::<usize>()
            + world.soft_bodies().map(|body| body.vertex_count()).sum::<usize>();
        Self {
            is_recording: things <= FEW_THINGS,
            snapshots: VecDeque::new(),
            room: (MOST_THINGS / things.max(1)).clamp(3, MOST_SNAPSHOTS),
            last_asked: None,
            latest_step: 0,
        }
    }

    /// Notes a frame that takes the world through these steps, and returns whether it should take a snapshot. Going on
    /// from an earlier step forgets what came after that.
    pub fn note_frame(&mut self, first_step: u64, steps: u32) -> bool {
        let end = first_step + u64::from(steps);
        if steps > 0 {
            self.snapshots.retain(|snapshot| snapshot.step() <= first_step);
            self.last_asked = self.last_asked.map(|asked| asked.min(first_step));
            self.latest_step = end;
        }
        let is_due = self.is_recording && self.last_asked.is_none_or(|asked| end >= asked + INTERVAL);
        self.last_asked = if is_due { Some(end) } else { self.last_asked };
        is_due
    }

    /// Takes in the snapshots that completed frames have left with the world.
    pub fn collect(&mut self, world: &mut World) {
        self.snapshots.extend(world.drain_snapshots());
        let excess = self.snapshots.len().saturating_sub(self.room);
        self.snapshots.drain(..excess);
        if !self.is_recording {
            (self.snapshots, self.last_asked) = (VecDeque::new(), None);
        }
    }

    /// The steps that can be gone back to.
    pub fn span(&self) -> Option<RangeInclusive<u64>> {
        self.snapshots.front().map(|first| first.step()..=self.latest_step)
    }

    /// The last snapshot that is not after this step.
    pub fn before(&self, step: u64) -> Option<&Snapshot> {
        self.snapshots.iter().rfind(|snapshot| snapshot.step() <= step)
    }
}
