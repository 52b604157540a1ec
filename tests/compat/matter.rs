//! A stored snapshot that has every section of liquids, grains, smoke and mutual gravity. It must never be written again.

use vulkan_physics::*;

#[test]
fn stored_liquids_grains_smoke_and_stars_come_back() -> Result<()> {
    let stored = include_bytes!("data/matter.version_2");
    let mut world = World::cpu(WorldConfig::default())?;
    world.restore(&Snapshot::from_bytes(stored)?)?;
    assert_eq!(world.fine_steps(), 3);
    let mut readings = String::new();
    for id in world.particle_systems().collect::<Vec<_>>() {
        for each in world.read_particles(id)? {
            let ParticleState { slot, position, radius, mass, pressure, heat, .. } = each;
            readings += &format!("{} {slot} {position} {radius} {mass} {pressure} {heat}\n", id.slot());
        }
    }
    assert_eq!(readings, include_str!("data/matter.expected"));

    // The grains stand on a slope by their remembered friction alone, and the two stars fall together.
    let [_, grains, _, stars] = world.particle_systems().collect::<Vec<_>>()[..] else { panic!("a system is missing") };
    let before = world.read_particles(grains)?;
    world.step_many(1.0 / 60.0, 6)?;
    for (before, after) in before.iter().zip(world.read_particles(grains)?) {
        assert!(before.position.distance(after.position) < 1e-5);
    }
    let falling = world.read_particles(stars)?[0].velocity.x;
    assert!((falling / (0.5 * 8.0 / 100.0 * 1.1) - 1.0).abs() < 0.01, "{falling}");
    Ok(())
}
