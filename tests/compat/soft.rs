//! A stored snapshot that has every kind of soft body, and every section of theirs. It must never be written again.

use std::fmt::Write;

use vulkan_physics::*;

fn readings(world: &mut World) -> Result<String> {
    let mut text = String::new();
    for id in world.soft_bodies().map(|body| body.id()).collect::<Vec<_>>() {
        let state = world.read_soft_body(id)?;
        let body = world.soft_body(id)?;
        let stiffnesses = [body.stretch(), body.shear(), body.bend(), body.young_modulus(), body.poisson_ratio()];
        let others = [body.density(), body.pressure(), body.thickness(), body.friction(), body.damping()];
        let options = (body.groups(), body.self_collision(), body.wind(), body.user_data());
        _ = writeln!(text, "{} {stiffnesses:?} {others:?} {options:?} {:?}", id.to_bits(), state.triangles);
        for (vertex, (position, velocity)) in (0..).zip(state.positions.iter().zip(&state.velocities)) {
            let hold = (body.is_pinned(vertex)?, body.attachment(vertex)?.map(BodyId::to_bits));
            _ = writeln!(text, "{position:.4} {velocity:.4} {hold:?}");
        }
    }
    Ok(text)
}

#[test]
fn stored_cloth_ropes_strands_and_solids_come_back() -> Result<()> {
    let mut world = World::cpu(WorldConfig::default())?;
    world.restore(&Snapshot::from_bytes(include_bytes!("data/soft.version_2"))?)?;
    assert_eq!(readings(&mut world)?, include_str!("data/soft.expected"));

    // Any that had lost its shape at rest or its holds would leap. These go on as they were moving.
    let ids: Vec<SoftBodyId> = world.soft_bodies().map(|body| body.id()).collect();
    let stored = ids.iter().map(|id| world.read_soft_body(*id)).collect::<Result<Vec<_>>>()?;
    let dt = 1.0 / 60.0;
    world.step(dt)?;
    for (id, before) in ids.into_iter().zip(stored) {
        for (vertex, after) in world.read_soft_body(id)?.positions.into_iter().enumerate() {
            let expected = before.positions[vertex] + before.velocities[vertex] * dt;
            assert!(after.distance(expected) < 0.005, "{id:?} {vertex}: {after} {expected}");
        }
    }
    Ok(())
}
