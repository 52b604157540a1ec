//! The CPU benchmark.
//!
//! It is built twice: plainly, as a user builds the engine, and with its peers, Box3D and Rapier, and native CPU flags.
//! The second build drives workers of both, each in a process of its own.

#[cfg(feature = "peers")]
mod box3d;
#[cfg(feature = "peers")]
mod compare;
mod growth;
mod levels;
mod matter;
mod ours;
mod particles;
#[cfg(feature = "peers")]
mod quality;
mod race;
#[cfg(feature = "peers")]
mod rapier;
#[cfg(feature = "peers")]
mod rapier_actors;
#[cfg(feature = "peers")]
mod rapier_soft;
mod scaling;
mod sleeping;
mod soft;
mod soft_cases;
mod worker;

use anyhow::Result;
use clap::Parser;
use worker::EngineName;

#[derive(Parser)]
enum Command {
    /// Races this engine against its peers
    #[cfg(feature = "peers")]
    Compare(compare::Options),
    /// Measures how our time and memory grow with the world
    Scaling,
    /// Measures how the time of steps, queries and edits grows with their surroundings
    Growth {
        /// Only the cases whose names have these words
        words: Option<String>,
    },
    /// Measures particles against plainer ways of moving them
    Particles,
    /// Races liquids against SPlisHSPlasH and gravity against REBOUND, and measures how their time grows
    Matter(matter::Options),
    /// Races soft bodies against Rapier, and measures how their time grows
    Soft(soft::Options),
    /// Steps Rapier's soft bodies as standard input says
    #[cfg(feature = "peers")]
    SoftPeer { case: soft_cases::Case },
    /// Measures a world that is nearly all asleep against the same one awake
    Sleeping,
    /// Steps one scene as standard input says
    Work {
        #[command(flatten)]
        job: worker::Job,
        #[arg(default_value = "ours")]
        engine: EngineName,
    },
}

pub fn run() -> Result<()> {
    match Command::parse() {
        #[cfg(feature = "peers")]
        Command::Compare(options) => compare::run(&options),
        Command::Growth { words } => growth::run(&words.unwrap_or_default()),
        Command::Matter(options) => matter::run(&options),
        Command::Particles => particles::run(),
        Command::Soft(options) => soft::run(&options),
        #[cfg(feature = "peers")]
        Command::SoftPeer { case } => soft::serve_peer(case, rapier_soft::runner),
        Command::Sleeping => sleeping::run(),
        Command::Scaling => scaling::run(),
        Command::Work { job, engine } => match engine {
            EngineName::Ours => job.serve::<ours::Ours>(),
            #[cfg(feature = "peers")]
            EngineName::Box3d => job.serve::<box3d::Box3d>(),
            #[cfg(feature = "peers")]
            EngineName::Rapier => job.serve::<rapier::Rapier>(),
        },
    }
}
