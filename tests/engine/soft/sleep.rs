//! When soft bodies sleep, and what wakes them and what they wake. Each test runs on both backends.

use testkit::harness::*;
use testkit::soft::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::*;

/// With few fine steps, which a software driver takes sooner.
fn sleepy() -> WorldConfig {
    WorldConfig::default().substeps(2).fine_steps(2)
}

fn sleeps(sim: &Sim, id: SoftBodyId) -> bool {
    sim.soft_body(id).unwrap().is_sleeping()
}

#[track_caller]
fn run_until(sim: &mut Sim, most: u32, is_done: impl Fn(&Sim) -> bool) {
    for _ in 0..most / 10 {
        if !is_done(sim) {
            sim.step_many(DT, 10).unwrap();
        }
    }
    assert!(is_done(sim));
}

fn mat(height: f32) -> SoftBody {
    SoftBody::cloth_grid(Vec3::new(-0.4, height, -0.4), Vec3::X * 0.8, Vec3::Z * 0.8, 2, 2).damping(5.0)
}

#[test]
fn cloth_sleeps_on_a_table_until_that_moves_or_goes_or_it_is_edited() {
    on_both(sleepy(), |sim| {
        let table = sim.add(Body::fixed().position(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(Vec3::splat(0.5))));
        let id = sim.add_soft_body(mat(0.005)).unwrap();
        let far = sim.add_soft_body(mat(0.0).offset(Vec3::X * 9.0).pin(0..9)).unwrap();
        run_until(sim, 60, |sim| sleeps(sim, id) && sleeps(sim, far));
        sim.soft_body_mut(id).unwrap().apply_impulse(Vec3::X * 1e-4).unwrap();
        assert!(!sleeps(sim, id));
        run_until(sim, 60, |sim| sleeps(sim, id));
        sim.body_mut(table).unwrap().set_position(Vec3::NEG_Y * 0.51).unwrap();
        sim.run(1);
        run_until(sim, 70, |sim| sleeps(sim, id));
        assert_near(center(sim, id).y, -0.005, 1e-3);
        sim.remove_body(table).unwrap();
        sim.run(10);
        assert!(center(sim, id).y < -0.05 && sleeps(sim, far));
    });
}

#[test]
fn crate_and_jelly_sleep_on_a_jelly_and_fall_when_that_stops_holding_them() {
    let endings: [fn(&mut World, SoftBodyId) -> Result<()>; 3] = [
        |world, id| world.remove_soft_body(id),
        |world, id| world.soft_body_mut(id)?.teleport(Vec3::X * 9.0),
        |world, id| world.soft_body_mut(id)?.set_groups(0, 0),
    ];
    on_both(WorldConfig::default(), |sim| {
        let (bed, vertices) = jelly(Vec3::new(-0.6, -0.3, -0.3), Vec3::new(1.2, 0.3, 0.6), [2, 1, 1]);
        let bed = sim.add_soft_body(bed.damping(20.0).pin(vertices_where(&vertices, |each| each.y < -0.1))).unwrap();
        let upper =
            sim.add_soft_body(jelly(Vec3::new(-0.4, 0.01, -0.1), Vec3::splat(0.2), [1; 3]).0.damping(10.0)).unwrap();
        let load =
            sim.add(Body::dynamic().position(Vec3::new(0.3, 0.105, 0.0)).collider(Collider::cuboid(Vec3::splat(0.1))));
        run_until(sim, 200, |sim| sleeps(sim, bed) && sleeps(sim, upper) && sim.get(load).is_sleeping());
        let asleep = sim.snapshot().unwrap();
        for end in endings {
            sim.restore(&asleep).unwrap();
            end(sim, bed).unwrap();
            sim.run(15);
            assert!(sim.get(load).position().y < 0.0 && center(sim, upper).y < 0.0);
        }
    });
}

#[test]
fn weight_sleeps_on_its_rope_and_either_wakes_the_other() {
    on_both(sleepy(), |sim| {
        let weight = sim.add(ball(Vec3::NEG_Y * 1.5).mass(2.0).linear_damping(5.0));
        let rope =
            SoftBody::rope(&line(Vec3::ZERO, Vec3::NEG_Y, 4)).groups(0, 0).damping(5.0).pin([0]).attach([4], weight);
        let id = sim.add_soft_body(rope).unwrap();
        run_until(sim, 120, |sim| sleeps(sim, id) && sim.get(weight).is_sleeping());
        let asleep = sim.snapshot().unwrap();
        sim.body_mut(weight).unwrap().set_linear_velocity(Vec3::X).unwrap();
        sim.run(5);
        assert!(positions(sim, id)[4].x > 0.01);

        sim.restore(&asleep).unwrap();
        sim.soft_body_mut(id).unwrap().move_pins([(0, Vec3::Y * 0.05)]).unwrap();
        sim.run(3);
        assert!(sim.get(weight).position().y > -1.49);

        sim.restore(&asleep).unwrap();
        sim.soft_body_mut(id).unwrap().release([4]).unwrap();
        sim.run(15);
        assert!(sim.get(weight).position().y < -1.6);
    });
}

#[test]
fn flying_jelly_wakes_the_sleepers_that_it_hits_in_time_to_push_them() {
    on_both(sleepy().gravity(Vec3::ZERO), |sim| {
        let (cube, _) = jelly(Vec3::splat(-0.15), Vec3::splat(0.3), [1; 3]);
        let soft = sim.add_soft_body(cube.clone()).unwrap();
        let rigid = sim.add(ball(Vec3::Z * 5.0).mass(27.0));
        run_until(sim, 70, |sim| sleeps(sim, soft) && sim.get(rigid).is_sleeping());
        for z in [0.02, 5.0] {
            sim.add_soft_body(cube.clone().offset(Vec3::new(-0.9, 0.01, z)).linear_velocity(Vec3::X * 2.0)).unwrap();
        }
        sim.run(40);
        assert!(center(sim, soft).x > 0.25 && sim.get(rigid).position().x > 0.25);
    });
}
