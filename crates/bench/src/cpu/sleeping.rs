//! What 100,000 sleepers cost beside 100 bodies that are awake, on the CPU backend.

use std::time::Instant;

use anyhow::{Result, ensure};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Body, BodyId, Collider, World, WorldConfig};

use scenes::{DT, Scene};

const SLEEPERS: u32 = 100_000;
const AWAKE: u32 = 100;

fn hopper(index: u32) -> Body {
    Body::dynamic().position(Vec3::new(2.0 * index as f32, 500.0, 0.0)).collider(Collider::cuboid(Vec3::splat(0.5)))
}

/// Adds spheres that touch only the ground, which is the cheapest that a body can be awake. Returns those to be kept
/// awake, which lie among the others.
fn field(world: &mut World) -> Result<Vec<BodyId>> {
    world
        .add_body(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(Vec3::new(900.0, 0.5, 900.0))))?;
    let ball = |index: u32| {
        Body::dynamic()
            .position(Vec3::new((index % 317 * 2) as f32, 0.5, (index / 317 * 2) as f32))
            .collider(Collider::sphere(0.5))
    };
    let ids = (0..SLEEPERS + AWAKE).map(|index| world.add_body(ball(index))).collect::<Result<Vec<_>, _>>()?;
    Ok(ids.into_iter().step_by((SLEEPERS / AWAKE) as usize + 1).collect())
}

fn pyramids(world: &mut World) -> Result<Vec<BodyId>> {
    Scene::ManyPyramids.layout(SLEEPERS).add_to(world)?;
    world.add_body(Body::fixed().position(Vec3::Y * 499.0).collider(Collider::cuboid(Vec3::new(300.0, 0.5, 9.0))))?;
    Ok((0..AWAKE).map(|index| world.add_body(hopper(index))).collect::<Result<_, _>>()?)
}

/// Makes the restless bodies hop on the spot, and returns the seconds that the steps took.
fn run_steps(world: &mut World, restless: &[BodyId], steps: u32) -> Result<f64> {
    restless.iter().try_for_each(|id| world.body_mut(*id)?.set_linear_velocity(Vec3::Y * 0.8))?;
    let start = Instant::now();
    (0..steps).try_for_each(|_| world.step(DT))?;
    Ok(start.elapsed().as_secs_f64())
}

fn measure(name: &str, build: fn(&mut World) -> Result<Vec<BodyId>>) -> Result<()> {
    const STEPS_PER_TURN: u32 = 16;
    let mut sleepy = World::cpu(WorldConfig::default())?;
    let restless = build(&mut sleepy)?;
    (0..10).try_for_each(|_| run_steps(&mut sleepy, &restless, STEPS_PER_TURN).map(drop))?;
    ensure!(sleepy.stats().awake_bodies == AWAKE as usize, "{} bodies are awake", sleepy.stats().awake_bodies);
    let mut wakeful = World::cpu(WorldConfig::default().sleeping(false))?;
    build(&mut wakeful)?;
    run_steps(&mut wakeful, &restless, 2 * STEPS_PER_TURN)?;
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let mut seconds = [0.0; 2];
        for _ in 0..4 {
            for (world, seconds) in [&mut sleepy, &mut wakeful].into_iter().zip(&mut seconds) {
                *seconds += pool.install(|| run_steps(world, &restless, STEPS_PER_TURN))?;
            }
        }
        let [asleep, awake] = seconds.map(|seconds| 1000.0 * seconds / f64::from(4 * STEPS_PER_TURN));
        println!(
            "{name}, {threads} thread(s): {asleep:.2} ms a step with {AWAKE} awake, {:.1}% of {awake:.1} ms with all",
            100.0 * asleep / awake
        );
    }
    Ok(())
}

pub fn run() -> Result<()> {
    measure("100,000 separate spheres", field)?;
    measure("100,000 cubes in pyramids", pyramids)
}
