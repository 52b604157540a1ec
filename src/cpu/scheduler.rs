//! Runs a long series of short stages on the rayon pool with one fork and one join.
//!
//! A stage lasts microseconds, less than waking a thread takes, so workers spin between stages.
//! Nobody waits for a worker to arrive, only for tasks that have been claimed: a busy pool just
//! means that the calling thread does more of the work.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// Spins after which a waiting worker offers its core to other threads.
const SPINS_BEFORE_YIELD: u32 = 2000;

#[derive(Default)]
#[repr(align(128))]
struct Padded(AtomicUsize);

#[derive(Default)]
pub struct StageScheduler {
    /// For each stage and worker, how much of that worker's share has been claimed.
    claimed: Vec<Padded>,
    finished: Vec<Padded>,
    abandoned: AtomicBool,
}

/// A guard that releases the other workers if its worker panics.
struct Abandon<'a>(&'a AtomicBool);

impl Drop for Abandon<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}

impl StageScheduler {
    /// Calls `work(stage, task)` for each task of each stage, with a barrier between stages.
    /// `on_stage_end` runs on the calling thread after each stage.
    pub fn run<S: Sync>(
        &mut self,
        workers: usize,
        stages: &[(S, Range<usize>)],
        work: &(dyn Fn(&S, usize) + Sync),
        on_stage_end: &mut dyn FnMut(&S),
    ) {
        if workers <= 1 {
            for (stage, tasks) in stages {
                tasks.clone().for_each(|task| work(stage, task));
                on_stage_end(stage);
            }
            return;
        }

        for (counters, count) in [(&mut self.claimed, stages.len() * workers), (&mut self.finished, stages.len())] {
            counters.clear();
            counters.resize_with(count, Padded::default);
        }
        *self.abandoned.get_mut() = false;
        let scheduler = &*self;
        rayon::in_place_scope(|scope| {
            for worker in 1..workers {
                scope.spawn(move |_| scheduler.run_worker(worker, workers, stages, work, &mut |_| {}));
            }
            scheduler.run_worker(0, workers, stages, work, on_stage_end);
        });
    }

    /// A worker starts on the same share of every stage, whose data is still in its cache, and
    /// then helps with the others'.
    fn run_worker<S>(
        &self,
        worker: usize,
        workers: usize,
        stages: &[(S, Range<usize>)],
        work: &(dyn Fn(&S, usize) + Sync),
        on_stage_end: &mut dyn FnMut(&S),
    ) {
        let _abandon = Abandon(&self.abandoned);
        for (index, (stage, tasks)) in stages.iter().enumerate() {
            let finished = &self.finished[index].0;
            for owner in (worker..workers).chain(0..worker) {
                let share = tasks.len() * owner / workers..tasks.len() * (owner + 1) / workers;
                let claimed = &self.claimed[index * workers + owner].0;
                let mut done = 0;
                while claimed.load(Relaxed) < share.len() {
                    let Some(task) = share.clone().nth(claimed.fetch_add(1, Relaxed)) else { break };
                    work(stage, tasks.start + task);
                    done += 1;
                }
                if done > 0 && finished.fetch_add(done, Release) + done == tasks.len() {
                    break;
                }
            }

            let mut spins = 0;
            while finished.load(Acquire) < tasks.len() {
                if self.abandoned.load(Relaxed) {
                    return;
                }
                spins = SPINS_BEFORE_YIELD.min(spins + 1);
                if spins < SPINS_BEFORE_YIELD { std::hint::spin_loop() } else { std::thread::yield_now() }
            }
            on_stage_end(stage);
        }
    }
}
