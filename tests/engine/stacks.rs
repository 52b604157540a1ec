//! Bodies that rest on each other must stay where they are.

use vulkan_physics::glam::{Vec3, Vec3Swizzles};
use vulkan_physics::{Body, Collider};

use scenes::Scene;
use testkit::harness::*;

#[test]
fn light_cube_carries_one_a_hundred_times_heavier() {
    on_both(config(), |sim| {
        sim.add_ground();
        sim.add(cube(Vec3::Y * 0.5).mass(1.0));
        let upper = sim.add(cube(Vec3::Y * 1.5).mass(100.0));
        sim.run(600);
        assert!(sim.get(upper).position().y >= 1.46, "{}", sim.get(upper).position());
    });
}

#[test]
fn tower_of_thirty_cubes_stands() {
    on_both(config(), |sim| {
        sim.add_ground();
        let cubes: Vec<_> = (0..30).map(|level| sim.add(cube(Vec3::Y * (level as f32 + 0.5)))).collect();
        sim.run(1200);
        for (level, position) in cubes.iter().map(|id| sim.get(*id).position()).enumerate() {
            assert!(position.xz().length() < 0.05 && level as f32 + 0.5 - position.y <= 0.25, "{level}: {position}");
        }
    });
}

#[test]
fn pyramid_of_base_twenty_stands() {
    on_both(config(), |sim| {
        let top = Scene::Pyramid.layout(210).add_to(sim).unwrap()[209];
        sim.run(600);
        assert_close(sim.get(top).position(), Vec3::Y * 19.5, 0.03);
    });
}

#[test]
fn plank_carries_two_hundred_cubes() {
    on_both(config(), |sim| {
        sim.add_ground();
        sim.add(
            Body::dynamic()
                .position(Vec3::Y * 0.25)
                .mass(50_000.0)
                .collider(Collider::cuboid(Vec3::new(10.0, 0.25, 10.0))),
        );
        for index in 0..200 {
            sim.add(cube(Vec3::new((index % 15) as f32 * 1.3 - 9.1, 1.0, (index / 15) as f32 * 1.3 - 8.45)));
        }
        let starts: Vec<Vec3> = sim.bodies().map(|body| body.position()).collect();
        sim.run(180);
        for (body, start) in sim.bodies().zip(starts) {
            assert_close(body.position(), start, 0.03);
        }
        assert!(sim.stats().max_speed < 0.01, "{:?}", sim.stats());
    });
}

#[test]
fn thousands_of_spheres_added_to_a_running_world_rest_at_once() {
    on_both(config(), |sim| {
        sim.add_ground();
        for index in 0..10 {
            sim.add(ball(Vec3::new(2.0 * index as f32, 0.5, -5.0)));
        }
        sim.run(10);
        for index in 0..4096 {
            sim.add(ball(Vec3::new((index % 64) as f32 * 1.5, 0.5, (index / 64) as f32 * 1.5)));
        }
        for _ in 0..60 {
            sim.run(1);
            for body in sim.bodies().skip(1) {
                assert_near(body.position().y, 0.5, 0.01);
            }
        }
    });
}
