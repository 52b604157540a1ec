//! How time and memory grow with the world, on the CPU backend.

use std::time::Instant;

use anyhow::Result;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Body, Collider};

use super::ours::Ours;
use super::worker::{Engine, EngineName, Job};
use scenes::{Scene, SceneSet};

pub fn run() -> Result<()> {
    for scene in [Scene::SpherePile, Scene::BoxPile] {
        for threads in [1, 2] {
            ten_times_the_bodies(scene, threads)?;
        }
    }
    [10_000, 100_000, 1_000_000].into_iter().try_for_each(edits)
}

fn ten_times_the_bodies(scene: Scene, threads: usize) -> Result<()> {
    const STEPS_PER_TURN: u32 = 10;
    let program = std::env::current_exe()?;
    let [small, large] =
        [10_000, 100_000].map(|bodies| Job { scene, bodies, threads }.start(&program, EngineName::Ours));
    let mut small = small?;
    let mut large = large?;
    let mut seconds = [0.0; 2];
    for _ in 0..scene.default_steps() / STEPS_PER_TURN {
        seconds[0] += small.steps(STEPS_PER_TURN)?;
        seconds[1] += large.steps(STEPS_PER_TURN)?;
    }
    let bytes = [small.finish()?.0, large.finish()?.0];
    println!(
        "{scene}, {threads} thread(s), 100,000 against 10,000: {:.1}x the time ({:.1} ms a step), {:.1}x the memory ({:.0} bytes a body)",
        seconds[1] / seconds[0],
        1000.0 * seconds[1] / f64::from(scene.default_steps()),
        10.0 * bytes[1] / bytes[0],
        bytes[1],
    );
    Ok(())
}

fn edits(bodies: u32) -> Result<()> {
    const ROUNDS: u32 = 100_000;
    let layout = Scene::SpherePile.layout(bodies);
    let start = Instant::now();
    let mut engine = Ours::new(&layout)?;
    let adding = start.elapsed() / bodies;
    engine.step()?;

    let start = Instant::now();
    for _ in 0..ROUNDS {
        let id = engine.world.add_body(Body::dynamic().collider(Collider::sphere(0.5)))?;
        engine.world.body_mut(id)?.set_position(Vec3::Y)?;
        engine.world.remove_body(id)?;
    }
    println!(
        "{bodies} bodies: {adding:?} to add each; then {:?} to add, move and remove one",
        start.elapsed() / ROUNDS
    );
    Ok(())
}
