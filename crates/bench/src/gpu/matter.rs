//! The time, dispatches and traffic of liquids, grains, smoke and mutual gravity, and the time of soft bodies.

use anyhow::Result;
use scenes::SceneSet;
use scenes::particles::ParticleScene;
use vulkan_physics::World;

use super::piles::{Detail, MOST_METERED, PileBench, Run};
use super::traffic::StepTraffic;

pub const SCENES: [ParticleScene; 4] =
    [ParticleScene::Dam, ParticleScene::Hourglass, ParticleScene::Campfire, ParticleScene::Galaxies];

/// Returns the world as the run leaves it.
pub fn time(bench: &PileBench, scene: impl SceneSet, count: u32) -> Result<World> {
    let mut world = World::with_gpu(scenes::config(), bench.gpu.clone())?;
    scene.build(count, &mut world)?;
    let Run { first, last, wall, .. } = bench.run(&mut world)?;
    let steps = (last.steps - first.steps) as f64;
    println!(
        "\n{} {count}: {steps} steps; {:.1} dispatches a step; {:.1} MiB on the device; \
         {:.3} ms a step, with recording and readback",
        scene.name(),
        (last.dispatches - first.dispatches) as f64 / steps,
        last.device_bytes as f64 / f64::from(1 << 20),
        1000.0 * wall / steps
    );
    bench.print_kernels(&mut world)?;
    Ok(world)
}

pub fn measure(bench: &PileBench, scene: ParticleScene, count: u32) -> Result<()> {
    let mut world = time(bench, scene, count)?;
    if bench.detail != Detail::None && count <= MOST_METERED {
        let traffic = StepTraffic::measure(bench.device, &world.snapshot()?)?;
        let mut alive = 0;
        for id in world.particle_systems() {
            alive += world.particle_stats(id)?.alive;
        }
        println!("    {:.0} bytes a particle", traffic.bytes() / alive as f64);
        if bench.detail == Detail::Tables {
            print!("{}", traffic.by_kernel(alive));
        }
    }
    Ok(())
}
