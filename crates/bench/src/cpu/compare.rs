//! This engine and a peer on the same scenes. They take turns every few steps, so that whatever else the
//! machine does falls on both alike.

use std::path::PathBuf;

use anyhow::Result;
use scenes::{Scene, SceneSet};

use super::quality::{self, JointGaps};
use super::worker::{EngineName, Job, RAYS_PER_TURN, Worker};

const STEPS_PER_TURN: u32 = 10;

#[derive(clap::Args)]
pub struct Options {
    /// The build of this program that has neither peers nor CPU flags
    #[arg(long)]
    ours: PathBuf,
    /// One round of fewer steps, of the scenes that count toward the means
    #[arg(long)]
    quick: bool,
    /// Only rays
    #[arg(long)]
    rays: bool,
    /// Only this scene
    #[arg(long)]
    scene: Option<Scene>,
    /// Only this peer
    #[arg(long)]
    peer: Option<EngineName>,
    /// How often to run each race [default: 3 against Rapier, and 1 against Box3D]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: Option<u32>,
}

/// The races against one peer, each as a scene and its number of bodies.
struct Series {
    peer: EngineName,
    rounds: u32,
    in_mean: Vec<(Scene, u32)>,
    others: Vec<(Scene, u32)>,
}

fn all_series() -> [Series; 2] {
    use Scene::*;
    let usual = |scenes: &[Scene]| scenes.iter().map(|scene| (*scene, scene.default_count())).collect::<Vec<_>>();
    let mut content = usual(&[SmallLevel, LargeWorld, Trees, TreesFine, Washer, HullPile, CapsulePile, JointGrid]);
    content.extend([SpherePile, BoxPile].map(|pile| (pile, HullPile.default_count())));
    [
        Series { peer: EngineName::Box3d, rounds: 1, in_mean: content, others: vec![(SmallLevel, 24)] },
        Series {
            peer: EngineName::Rapier,
            rounds: 3,
            in_mean: usual(&[Pyramid, ManyPyramids, SpherePile, BoxPile, MixedSizes]),
            others: usual(&[Terrain, Ragdolls, Crowd, Traffic]),
        },
    ]
}

fn start(options: &Options, job: Job, engine: EngineName) -> Result<Worker> {
    job.start(&if engine == EngineName::Ours { options.ours.clone() } else { std::env::current_exe()? }, engine)
}

/// Prints one scene's figures, and returns its speedup.
fn race(options: &Options, series: &Series, job: Job) -> Result<f64> {
    let (rounds, steps) = match options.quick {
        true => (1, job.scene.default_steps() / if quality::is_stack(job.scene) { 4 } else { 2 }),
        false => (series.rounds, job.scene.default_steps()),
    };
    let (rounds, steps) = (options.rounds.unwrap_or(rounds), steps - steps % STEPS_PER_TURN);
    let mut turns = Vec::new();
    let mut results = Vec::new();
    let mut first_steps = [0.0; 2];
    let layout = job.scene.layout(job.bodies);
    let mut gaps: [JointGaps; 2] = Default::default();
    for _ in 0..rounds {
        let mut ours = start(options, job, EngineName::Ours)?;
        let mut theirs = start(options, job, series.peer)?;
        // An engine may leave some of the building of a scene to its first step, so that is timed apart.
        first_steps = [ours.steps(1)?, theirs.steps(1)?];
        for _ in 0..steps / STEPS_PER_TURN {
            turns.push([ours.steps(STEPS_PER_TURN)?, theirs.steps(STEPS_PER_TURN)?]);
            if !layout.joints.is_empty() {
                gaps[0].add(&layout, &ours.poses()?);
                gaps[1].add(&layout, &theirs.poses()?);
            }
        }
        results = vec![ours.finish()?, theirs.finish()?];
    }

    let milliseconds =
        [0, 1].map(|side| 1000.0 * turns.iter().map(|turn| turn[side]).sum::<f64>() / f64::from(rounds * steps));
    let mut ratios: Vec<f64> = turns.iter().map(|[ours, theirs]| theirs / ours).collect();
    ratios.sort_by(f64::total_cmp);
    let speedup = milliseconds[1] / milliseconds[0];
    let low = ratios[ratios.len() / 4];
    let high = ratios[ratios.len() * 3 / 4];
    println!(
        "{} {}, {} thread(s), {steps} steps: {speedup:.2}x (quartiles {low:.2} to {high:.2})",
        job.scene, job.bodies, job.threads
    );
    for (side, (name, (bytes, poses))) in [EngineName::Ours, series.peer].into_iter().zip(results).enumerate() {
        let (time, first) = (milliseconds[side], 1000.0 * first_steps[side]);
        println!(
            "    {name:6} {time:7.3} ms a step after a first of {first:.1}, {bytes:5.0} bytes a body; in mm, {}",
            quality::describe(job, steps + 1, &poses, &gaps[side])?
        );
    }
    Ok(speedup)
}

/// Each turn's rays come after a step, so each pays for bringing its tree up to date.
fn race_rays(options: &Options, scene: Scene) -> Result<()> {
    const TURNS: u32 = 8;
    let job = Job { scene, bodies: scene.default_count(), threads: 1 };
    let mut workers = [start(options, job, EngineName::Ours)?, start(options, job, EngineName::Rapier)?];
    let mut totals = [[0.0; 2]; 2];
    for seed in 0..TURNS {
        for (worker, total) in workers.iter_mut().zip(&mut totals) {
            let [seconds, hits] = worker.steps(20).and_then(|_| worker.rays(seed))?;
            *total = [total[0] + seconds, total[1] + hits];
        }
    }
    let count = f64::from(TURNS) * RAYS_PER_TURN as f64;
    let [ours, theirs] = totals.map(|[seconds, hits]| {
        format!("{:.2} million a second, {:.1}% hit", count / seconds / 1e6, 100.0 * hits / count)
    });
    println!("rays in {scene}, 1 thread: {:.2}x (ours {ours}; rapier {theirs})", totals[1][0] / totals[0][0]);
    workers.into_iter().try_for_each(|worker| worker.finish().map(drop))
}

pub fn run(options: &Options) -> Result<()> {
    if options.rays || !(options.quick || options.scene.is_some() || options.peer.is_some()) {
        [Scene::SpherePile, Scene::BoxPile, Scene::Terrain]
            .into_iter()
            .try_for_each(|scene| race_rays(options, scene))?;
    }
    if options.rays {
        return Ok(());
    }
    let mut means = Vec::new();
    for series in all_series().iter().filter(|series| options.peer.is_none_or(|only| only == series.peer)) {
        let mut logarithms = Vec::new();
        for entry @ &(scene, bodies) in series.in_mean.iter().chain(&series.others) {
            let counts = series.in_mean.contains(entry);
            if options.scene.map_or(counts || !options.quick, |only| only == scene) {
                for threads in [1, 2] {
                    let speedup = race(options, series, Job { scene, bodies, threads })?;
                    logarithms.extend((counts || options.scene.is_some()).then(|| speedup.ln()));
                }
            }
        }
        if !logarithms.is_empty() {
            means.push((series.peer, (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()));
        }
    }
    means.iter().for_each(|(peer, mean)| println!("geomean speedup over {peer}: {mean:.2}"));
    Ok(())
}
