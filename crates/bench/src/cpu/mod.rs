//! The CPU benchmark.
//!
//! It is built twice: plainly, as a user builds the engine, and with Rapier and native CPU flags.
//! The second build drives workers of both, each in a process of its own.

#[cfg(feature = "rapier")]
mod compare;
mod ours;
mod particles;
#[cfg(feature = "rapier")]
mod rapier;
mod scaling;
mod sleeping;
mod worker;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Runs both engines on the same scenes, in turns
    #[cfg(feature = "rapier")]
    Compare(compare::Options),
    /// Measures how our time and memory grow with the world
    Scaling,
    /// Measures particles against plainer ways of moving them
    Particles,
    /// Measures a world that is nearly all asleep against the same one awake
    Sleeping,
    /// Steps one scene as standard input says, with Rapier if this build has it
    Work(worker::Job),
}

pub fn run() -> Result<()> {
    match Command::parse() {
        #[cfg(feature = "rapier")]
        Command::Compare(options) => compare::run(&options),
        Command::Particles => particles::run(),
        Command::Sleeping => sleeping::run(),
        Command::Scaling => scaling::run(),
        #[cfg(feature = "rapier")]
        Command::Work(job) => job.serve::<rapier::Rapier>(),
        #[cfg(not(feature = "rapier"))]
        Command::Work(job) => job.serve::<ours::Ours>(),
    }
}
