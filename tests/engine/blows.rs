//! Impact events.

use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// The point, the normal, the impulse and the speed of each since the last call.
fn impacts(sim: &mut Sim) -> Vec<(Vec3, Vec3, f32, f32)> {
    let of = |event| match event {
        Event::Impact { point, normal, impulse, speed, .. } => Some((point, normal, impulse, speed)),
        _ => None,
    };
    sim.drain_events().into_iter().filter_map(of).collect()
}

#[test]
fn one_blow_is_one_impact_wherever_in_a_step_it_falls() {
    for (shape, restitution) in [(Collider::cuboid(Vec3::splat(0.25)), 0.0), (Collider::sphere(0.25), 0.5)] {
        on_both(weightless(), |sim| {
            sim.add(fixed(Vec3::ZERO, level_mesh(60.0, 7).impact_events(1.0)));
            let starts = (0..24)
                .map(|at| (Vec3::new(2.0 * at as f32 - 24.0, 0.6 + 0.013 * at as f32, 0.0), [2.0, 9.0, 40.0][at % 3]));
            for (start, speed) in starts.clone() {
                sim.add(moving(start, Vec3::NEG_Y * speed, shape.clone().restitution(restitution)).mass(3.0));
            }
            sim.step_many(DT, 30).unwrap();
            let mut impacts = impacts(sim);
            impacts.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
            assert_eq!(impacts.len(), 24, "{impacts:?}");
            for ((point, normal, impulse, speed), (start, expected)) in impacts.into_iter().zip(starts) {
                assert_close(point, start.with_y(0.0), 0.15);
                assert_close(normal, Vec3::Y, 1e-3);
                assert_near(speed, expected, 0.01 * expected);
                assert_near(impulse, 3.0 * expected * (1.0 + restitution), 0.1 * 3.0 * expected);
            }
        });
    }
}

#[test]
fn box_that_topples_gives_an_impact_though_it_touched_all_along() {
    on_both(WorldConfig::default(), |sim| {
        sim.add_ground();
        let tilt = Quat::from_rotation_z(0.5);
        let shape = Collider::cuboid(Vec3::splat(0.5)).friction(2.0).events(true).impact_events(200.0);
        sim.add(still(tilt * Vec3::new(0.5, 0.5, 0.0), shape).rotation(tilt));
        sim.step_many(DT, 5).unwrap();
        assert!(matches!(sim.drain_events()[..], [Event::ContactBegan { .. }]));
        sim.step_many(DT, 60).unwrap();
        let (point, _, _, speed) = impacts(sim)[0];
        assert_close(point, Vec3::X, 0.05);
        // It falls by 0.179 m about an edge, with an inertia of 2/3.
        assert_near(speed, (2.0 * 9.81 * 0.179 * 1.5f32).sqrt(), 0.2);
    });
}

#[test]
fn resting_sliding_rolling_and_small_blows_give_none() {
    on_both(WorldConfig::default(), |sim| {
        sim.add(fixed(Vec3::ZERO, level_mesh(40.0, 20)));
        let loud = |shape: Collider| shape.impact_events(0.0);
        sim.add(still(Vec3::Y * 0.5, loud(Collider::cuboid(Vec3::splat(0.5)).density(8000.0))));
        sim.add(moving(
            Vec3::new(0.0, 0.2, 3.0),
            Vec3::X * 6.0,
            loud(Collider::cuboid(Vec3::splat(0.2)).friction(0.05)),
        ));
        sim.add(moving(Vec3::new(0.0, 0.2, 5.0), Vec3::X * 6.0, loud(Collider::sphere(0.2))));
        sim.add(moving(Vec3::new(0.0, 0.2, 7.0), Vec3::X * 3.0, loud(Collider::cylinder(0.4, 0.2).rotation(across()))));
        sim.add(still(Vec3::new(0.0, 1.0, -3.0), Collider::sphere(0.2).impact_events(5.0)).mass(1.0));
        sim.step_many(DT, 70).unwrap();
        assert_eq!(impacts(sim), []);
    });
}

#[test]
fn many_impacts_outgrow_their_buffer_and_none_is_lost() {
    let mut sim = Sim::cramped_gpu(weightless());
    sim.add(fixed(Vec3::ZERO, level_mesh(40.0, 1).impact_events(0.0).events(true)));
    for at in 0..200 {
        sim.add(moving(
            Vec3::new((at % 15) as f32 + 0.3, 0.3, (at / 15) as f32),
            Vec3::NEG_Y * 5.0,
            Collider::sphere(0.2),
        ));
    }
    sim.step_many(DT, 5).unwrap();
    assert_eq!(impacts(&mut sim).len(), 200);
}
