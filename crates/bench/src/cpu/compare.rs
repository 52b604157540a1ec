//! Both engines on the same scenes. They take turns every few steps, so that whatever else the
//! machine does falls on both alike.

use std::path::PathBuf;

use anyhow::Result;
use vulkan_physics::glam::{Quat, Vec3};

use super::rapier;
use super::worker::{Job, RAYS_PER_TURN};
use scenes::{JointDef, Scene, SceneSet};

const SCENES: [Scene; 5] = [Scene::Pyramid, Scene::ManyPyramids, Scene::SpherePile, Scene::BoxPile, Scene::MixedSizes];
/// Scenes that are raced too, but kept out of the mean.
const LEVELS: [Scene; 2] = [Scene::Terrain, Scene::Ragdolls];
const STEPS_PER_TURN: u32 = 10;

#[derive(clap::Args)]
pub struct Options {
    /// The build of this program that has neither Rapier nor CPU flags
    #[arg(long)]
    ours: PathBuf,
    /// One round of fewer steps
    #[arg(long)]
    quick: bool,
    /// Only rays
    #[arg(long)]
    rays: bool,
    /// Only this scene
    #[arg(long)]
    scene: Option<Scene>,
}

fn is_stack(scene: Scene) -> bool {
    matches!(scene, Scene::Pyramid | Scene::ManyPyramids)
}

/// Describes the overlaps, drift and joint gaps after the last step, in millimetres.
fn quality(job: Job, poses: &[(Vec3, Quat)]) -> Result<String> {
    let mut layout = job.scene.layout(job.bodies);
    let escaped = poses.iter().filter(|(position, _)| layout.has_escaped(*position)).count();
    let carried = |body: usize, anchor| {
        poses[body].0
            + poses[body].1 * (layout.dynamic[body].rotation.inverse() * (anchor - layout.dynamic[body].position))
    };
    let gap = |joint: &JointDef| {
        1000.0 * joint.a.map_or(joint.anchor, |a| carried(a, joint.anchor)).distance(carried(joint.b, joint.anchor))
    };
    let (sum, widest) =
        layout.joints.iter().map(gap).fold((0.0, 0.0), |(sum, widest), gap| (sum + gap, gap.max(widest)));
    let gaps = if layout.joints.is_empty() {
        String::new()
    } else {
        format!("; joint gap {:.3} mean, {widest:.2} widest", sum / layout.joints.len() as f32)
    };
    let mut drift = 0.0;
    for (def, (position, rotation)) in layout.dynamic.iter_mut().zip(poses) {
        drift = def.position.distance(*position).max(drift);
        def.position = *position;
        def.rotation = *rotation;
    }
    let depths = rapier::overlaps(&layout)?;
    let mean = 1000.0 * depths.iter().sum::<f32>() / depths.len() as f32;
    let high = 1000.0 * depths.get(depths.len() * 99 / 100).unwrap_or(&0.0);
    let drift = if is_stack(job.scene) { format!("{:.1}", 1000.0 * drift) } else { "-".into() };
    Ok(format!("overlap {mean:5.2} mean, {high:6.2} p99; drift {drift:>5}; {escaped} escaped{gaps}"))
}

/// Prints one scene's figures, and returns its speedup.
fn race(options: &Options, job: Job) -> Result<f64> {
    let (rounds, steps) = match options.quick {
        true => (1, job.scene.default_steps() / if is_stack(job.scene) { 4 } else { 2 }),
        false => (3, job.scene.default_steps()),
    };
    let mut turns = Vec::new();
    let mut results = Vec::new();
    for _ in 0..rounds {
        let mut ours = job.start(&options.ours)?;
        let mut theirs = job.start(&std::env::current_exe()?)?;
        for _ in 0..steps / STEPS_PER_TURN {
            turns.push([ours.steps(STEPS_PER_TURN)?, theirs.steps(STEPS_PER_TURN)?]);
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
    for ((name, time), (bytes, poses)) in ["ours", "rapier"].into_iter().zip(milliseconds).zip(results) {
        println!("    {name:6} {time:7.3} ms a step, {bytes:5.0} bytes a body; in mm, {}", quality(job, &poses)?);
    }
    Ok(speedup)
}

/// Each turn's rays come after a step, so each pays for bringing its tree up to date.
fn race_rays(options: &Options, scene: Scene) -> Result<()> {
    const TURNS: u32 = 8;
    let job = Job { scene, bodies: scene.default_count(), threads: 1 };
    let mut workers = [job.start(&options.ours)?, job.start(&std::env::current_exe()?)?];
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
    if options.rays || !(options.quick || options.scene.is_some()) {
        [Scene::SpherePile, Scene::BoxPile, Scene::Terrain]
            .into_iter()
            .try_for_each(|scene| race_rays(options, scene))?;
    }
    if options.rays {
        return Ok(());
    }
    let mut logarithms = Vec::new();
    let wanted = |scene: &Scene| options.scene.map_or(!options.quick || SCENES.contains(scene), |only| only == *scene);
    for scene in SCENES.into_iter().chain(LEVELS).filter(wanted) {
        for threads in [1, 2] {
            let speedup = race(options, Job { scene, bodies: scene.default_count(), threads })?;
            logarithms.extend((options.scene.is_some() || SCENES.contains(&scene)).then(|| speedup.ln()));
        }
    }
    println!("geomean speedup over rapier: {:.2}", (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp());
    Ok(())
}
