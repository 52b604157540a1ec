//! Buoyancy and drag.

use scenes::Random;
use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// Its surface is at a height of zero.
fn pool(drag: f32) -> Body {
    fixed(Vec3::NEG_Y * 5.0, Collider::cuboid(Vec3::new(40.0, 5.0, 40.0)).water(1000.0, drag))
}

/// The volume below zero of a shape about the origin, and its centroid, from a lattice of points.
fn measured(shape: &Collider, rotation: Quat, height: f32) -> (f32, Vec3) {
    const CELLS: i32 = 44;
    let mut world = World::cpu(config()).unwrap();
    world.add_body(fixed(Vec3::Y * height, shape.clone()).rotation(rotation)).unwrap();
    let cell = 2.0 / CELLS as f32;
    let (mut volume, mut moment) = (0.0, Vec3::ZERO);
    // Each column's chord is exact.
    for (x, z) in (0..CELLS * CELLS).map(|at| (at % CELLS, at / CELLS)) {
        let column = Vec3::new((x as f32 + 0.5) * cell - 1.0, 0.0, (z as f32 + 0.5) * cell - 1.0);
        let end = |side: f32| world.cast_ray(Ray::new(column + Vec3::Y * 3.0 * side, Vec3::NEG_Y * side)).unwrap();
        if let (Some(bottom), Some(top)) = (end(-1.0), end(1.0)) {
            let (low, high) = (bottom.point.y.min(0.0), top.point.y.min(0.0));
            volume += (high - low) * cell * cell;
            moment += column.with_y(0.5 * (low + high)) * (high - low) * cell * cell;
        }
    }
    (volume, moment / volume)
}

/// One short step from rest shows the force and the torque.
#[test]
fn every_convex_shape_at_any_tilt_is_lifted_by_the_water_that_it_displaces() {
    const STEP: f32 = 1e-3;
    let mut random = Random(5);
    let cloud: Vec<Vec3> = (0..60).map(|_| random.vector(0.5)).collect();
    let shapes = [
        Collider::sphere(0.7),
        Collider::cuboid(Vec3::new(0.6, 0.3, 0.5)),
        Collider::capsule(0.4, 0.5),
        Collider::cylinder(0.5, 0.6),
        Collider::cone(0.6, 0.7),
        Collider::convex_hull(&cloud),
        scenes::coin(1.0).scale(Vec3::new(-0.8, 1.5, 0.6)),
    ];
    let mut cases = Vec::new();
    for shape in &shapes {
        for height in [-1.0, -0.2, 0.0, 0.15] {
            let rotation = random.rotation();
            cases.push((shape, rotation, height, measured(shape, rotation, height)));
        }
    }
    on_both(config(), |sim| {
        sim.add(pool(0.0));
        let bodies: Vec<BodyId> = (0..)
            .zip(&cases)
            .map(|(index, (shape, rotation, height, _))| {
                let body =
                    still(Vec3::new(2.5 * index as f32 - 35.0, *height, 0.0), (*shape).clone()).rotation(*rotation);
                sim.add(body.mass(1000.0).center_of_mass(Vec3::ZERO).inertia(Vec3::splat(100.0), Quat::IDENTITY))
            })
            .collect();
        sim.step(STEP).unwrap();
        for (id, (.., (volume, centroid))) in bodies.iter().zip(&cases) {
            let body = sim.get(*id);
            assert_near(body.linear_velocity().y / (9.81 * STEP) + 1.0, *volume, 0.015 * volume);
            let moment = body.angular_velocity() * 100.0 / (1000.0 * 9.81 * STEP);
            assert_close(moment, centroid.cross(Vec3::Y) * *volume, 0.007 * volume);
        }
    });
}

#[test]
fn plank_floats_flat_a_boat_rights_itself_a_stone_sinks_and_all_sleep() {
    on_both(WorldConfig::default(), |sim| {
        sim.add(pool(2.0));
        sim.add(fixed(Vec3::NEG_Y * 3.5, Collider::cuboid(Vec3::new(40.0, 0.5, 40.0))));
        let plank = Collider::cuboid(Vec3::new(1.0, 0.02, 0.15)).density(500.0);
        let plank =
            sim.add(still(Vec3::Y * 0.3, plank).rotation(Quat::from_rotation_z(1.3) * Quat::from_rotation_x(1.0)));
        let hull = Collider::cuboid(Vec3::new(1.5, 0.3, 0.5)).density(100.0);
        let keel = Collider::cuboid(Vec3::new(0.5, 0.05, 0.05)).offset(Vec3::NEG_Y * 1.2).density(20_000.0);
        let boat = sim.add(still(Vec3::X * 5.0, hull).collider(keel).rotation(Quat::from_rotation_x(2.6)));
        let log = sim.add(
            still(Vec3::X * 10.0, Collider::capsule(1.0, 0.2).density(500.0)).rotation(Quat::from_rotation_z(0.3)),
        );
        let stone = sim.add(still(Vec3::X * -5.0, Collider::cuboid(Vec3::splat(0.2)).density(2500.0)));
        sim.step_many(DT, 720).unwrap();
        let up = |id| sim.get(id).rotation() * Vec3::Y;
        assert!(
            up(plank).y.abs() > 0.9999 && up(boat).y > 0.9999 && up(log).y.abs() < 0.01,
            "{:?}",
            [plank, boat, log].map(up)
        );
        assert_near(sim.get(plank).position().y, 0.0, 1e-3);
        assert_near(sim.get(log).position().y, 0.0, 3e-3);
        // 380 kg, of which the keel's own volume bears 10, on 3 m².
        assert_near(sim.get(boat).position().y, 0.3 - 0.37 / 3.0, 3e-3);
        assert_near(sim.get(stone).position().y, -2.8, 0.01);
        assert!([plank, boat, log, stone].iter().all(|id| sim.get(*id).is_sleeping()));
    });
}

#[test]
fn light_and_thin_things_settle_at_their_depth_whatever_the_drag_and_the_step() {
    for (drag, dt) in [(0.0, DT), (2.0, 1.0 / 30.0), (500.0, DT)] {
        let mut sim = Sim::cpu(config());
        sim.add(pool(drag));
        let sheet = sim.add(still(Vec3::Y * 0.1, Collider::cuboid(Vec3::new(0.5, 0.005, 0.5)).density(50.0)));
        let cork =
            sim.add(still(Vec3::new(3.0, 0.05, 0.0), Collider::cuboid(Vec3::new(0.02, 0.005, 0.02)).density(200.0)));
        let balloon = sim.add(still(Vec3::new(6.0, -0.1, 0.0), Collider::sphere(0.2).density(7.25)));
        sim.step_many(dt, (30.0 / dt) as u32).unwrap();
        // A cap of a tenth of the radius has 0.725% of a ball's volume.
        for (id, height) in [(sheet, 0.0045), (cork, 0.003), (balloon, 0.18)] {
            assert_near(sim.get(id).position().y, height, 1e-3);
            assert_below(sim.get(id).linear_velocity().length(), 0.01);
        }
    }
}

#[test]
fn current_takes_a_body_at_the_rate_of_the_drag_across_tiles_of_water_and_not_outside_them() {
    on_both(config(), |sim| {
        for (x, z) in [(-2.0, -2.0), (2.0, -2.0), (-2.0, 2.0), (2.0, 2.0)] {
            let tile = Collider::cuboid(Vec3::splat(2.0)).water(1000.0, 1.5).surface_velocity(Vec3::X);
            sim.add(fixed(Vec3::new(x, -2.0, z), tile));
        }
        let floater = sim.add(still(Vec3::NEG_X * 0.3, Collider::cuboid(Vec3::new(0.5, 0.2, 0.5)).density(500.0)));
        let diver = sim.add(still(Vec3::new(-2.0, -2.0, 2.0), Collider::sphere(0.3)).angular_velocity(Vec3::Z));
        let [beside, below] =
            [Vec3::new(-4.31, -1.0, 0.0), Vec3::NEG_Y * 4.31].map(|at| sim.add(still(at, Collider::sphere(0.3))));
        sim.step_many(DT, 60).unwrap();
        let left = (-1.5f32).exp();
        [floater, diver]
            .into_iter()
            .for_each(|id| assert_close(sim.get(id).linear_velocity(), Vec3::X * (1.0 - left), 0.02));
        assert_close(sim.get(diver).angular_velocity(), Vec3::Z * left, 0.01);
        [beside, below]
            .into_iter()
            .for_each(|id| assert_close(sim.get(id).linear_velocity(), Vec3::NEG_Y * 9.81, 1e-3));
    });
}

#[test]
fn sleepers_follow_water_that_comes_rises_changes_and_goes() {
    on_both(WorldConfig::default(), |sim| {
        sim.add_ground();
        let raft = sim.add(still(Vec3::Y * 0.1, Collider::cuboid(Vec3::new(0.5, 0.1, 0.5)).density(500.0)));
        let settles_at = |sim: &mut Sim, height: f32| {
            sim.step_many(DT, 180).unwrap();
            assert_near(sim.get(raft).position().y, height, 5e-3);
            assert!(sim.get(raft).is_sleeping());
        };
        settles_at(sim, 0.1);
        let water = Collider::cylinder(1.0, 3.0).water(1000.0, 10.0);
        let tide = sim.add(Body::kinematic().position(Vec3::NEG_Y * 0.6).collider(water));
        settles_at(sim, 0.4);
        sim.body_mut(tide).unwrap().move_over(Vec3::NEG_Y * 0.2, Quat::IDENTITY, 1.0).unwrap();
        settles_at(sim, 0.8);
        let water = sim.get(tide).colliders().next().unwrap();
        sim.collider_mut(water).unwrap().set_water(2000.0, 10.0).unwrap();
        settles_at(sim, 0.85);
        sim.remove_body(tide).unwrap();
        settles_at(sim, 0.1);
    });
}
