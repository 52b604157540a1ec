//! Steering bodies without reading them.

use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

#[test]
fn constant_loads_act_until_changed_and_let_a_body_sleep() {
    on_both(WorldConfig::default(), |sim| {
        sim.add_ground();
        let rocket = ball(Vec3::Y * 50.0).mass(2.0).gravity_scale(0.0).constant_force(Vec3::X * 6.0);
        let rocket = sim.add(rocket.constant_torque(Vec3::Y * 0.4));
        let pressed = sim.add(cube(Vec3::Y * 0.5).constant_force(Vec3::X * 100.0));
        sim.step_many(1.0 / 30.0, 30).unwrap();
        assert_close(sim.get(rocket).linear_velocity(), Vec3::X * 3.0, 1e-3);
        assert_close(sim.get(rocket).angular_velocity(), Vec3::Y * 2.0, 1e-3);
        sim.body_mut(pressed).unwrap().set_constant_force(Vec3::X * 100.0).unwrap();
        assert!(sim.get(pressed).is_sleeping());

        sim.body_mut(rocket).unwrap().set_constant_force(Vec3::ZERO).unwrap();
        sim.body_mut(pressed).unwrap().set_constant_force(Vec3::Y * 10_810.0).unwrap();
        sim.step_many(DT, 30).unwrap();
        assert_close(sim.get(rocket).linear_velocity(), Vec3::X * 3.0, 1e-3);
        assert_close(sim.get(rocket).angular_velocity(), Vec3::Y * 3.0, 1e-3);
        assert_near(sim.get(pressed).linear_velocity().y, 0.5, 0.02);

        sim.remove_body(rocket).unwrap();
        let heir = sim.add(ball(Vec3::Y * 50.0));
        sim.run(1);
        assert_eq!((sim.get(heir).constant_torque(), sim.get(heir).angular_velocity()), (Vec3::ZERO, Vec3::ZERO));
    });
}

#[test]
fn local_point_of_a_hit_goes_with_its_body() {
    on_both(weightless(), |sim| {
        let shape = Collider::cuboid(Vec3::splat(0.5)).offset(Vec3::Y);
        let turn = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
        let target = sim.add(moving(Vec3::X * 5.0, Vec3::Z * 10.0, shape).rotation(turn).mass(6.0));
        let hit = sim.cast_ray(Ray::new(Vec3::Y * 1.25, Vec3::X)).unwrap().unwrap();
        assert_close(hit.local_point, Vec3::new(0.0, 1.25, -0.5), 1e-5);
        let nearest = sim.nearest(Vec3::Y * 1.25, 9.0, QueryFilter::default()).unwrap().unwrap();
        assert_close(nearest.local_point, hit.local_point, 1e-5);
        sim.run(10);
        sim.body_mut(target).unwrap().apply_impulse_at_local(Vec3::X * 12.0, hit.local_point).unwrap();
        sim.run(1);
        assert_close(sim.get(target).linear_velocity(), Vec3::new(2.0, 0.0, 10.0), 1e-4);
        assert_close(sim.get(target).angular_velocity(), Vec3::NEG_Z * 3.0, 1e-3);
    });
}

#[test]
fn move_over_arrives_evenly_and_on_time_at_any_step_length_and_carries_a_rider() {
    let goal = (Vec3::new(1.0, 2.0, 0.0), Quat::from_rotation_y(1.0));
    for steps in [30, 60, 144] {
        on_both(WorldConfig::default(), |sim| {
            let lift = sim.add(Body::kinematic().collider(Collider::cuboid(Vec3::new(2.0, 0.1, 2.0)).friction(5.0)));
            let rider = sim.add(cube(Vec3::Y * 0.6));
            sim.body_mut(lift).unwrap().move_over(goal.0, goal.1, 1.0).unwrap();
            let dt = 1.0 / steps as f32;
            sim.step_many(dt, steps / 2).unwrap();
            assert_close(sim.get(lift).position(), 0.5 * goal.0, 1e-4);
            assert_close(sim.get(lift).angular_velocity(), Vec3::Y, 1e-3);
            assert_close(sim.get(rider).linear_velocity(), goal.0, 0.15);
            let halfway = Snapshot::from_bytes(&sim.snapshot().unwrap().to_bytes()).unwrap();
            sim.restore(&halfway).unwrap();
            sim.step_many(dt, steps / 2).unwrap();
            assert_eq!((sim.get(lift).position(), sim.get(lift).rotation()), goal);
            sim.step_many(dt, 2).unwrap();
            assert_eq!((sim.get(lift).position(), sim.get(lift).linear_velocity()), (goal.0, Vec3::ZERO));

            sim.body_mut(lift).unwrap().move_over(Vec3::ZERO, Quat::IDENTITY, 1.0).unwrap();
            sim.step_many(dt, 3).unwrap();
            sim.body_mut(lift).unwrap().set_linear_velocity(Vec3::Z).unwrap();
            sim.step_many(dt, 3).unwrap();
            assert_eq!((sim.get(lift).linear_velocity(), sim.get(lift).angular_velocity()), (Vec3::Z, Vec3::ZERO));
        });
    }
}

#[test]
fn disabled_body_touches_nothing_keeps_its_motion_and_comes_back() {
    on_both(WorldConfig::default(), |sim| {
        let ground = sim.add_ground();
        let [base, top] = [0.5, 1.5].map(|y| sim.add(cube(Vec3::Y * y)));
        let hook = sim.add(Body::fixed().position(Vec3::new(5.0, 9.0, 0.0)));
        let weight = sim.add(ball(Vec3::new(5.0, 8.0, 0.0)));
        sim.add_joint(Joint::ball(hook, weight, Vec3::new(5.0, 9.0, 0.0))).unwrap();
        let pooled = sim.add(ball(Vec3::new(-5.0, 5.0, 0.0)).linear_velocity(Vec3::X).enabled(false));
        sim.step_many(DT, 60).unwrap();
        assert!(sim.get(top).is_sleeping() && sim.get(weight).is_sleeping());
        assert_eq!((sim.stats().awake_bodies, sim.stats().kinetic_energy), (0, 0.0));
        let asleep = sim.get(pooled);
        assert_eq!((asleep.position().y, asleep.linear_velocity()), (5.0, Vec3::X));
        assert!(!asleep.is_enabled() && !asleep.is_sleeping() && !asleep.is_set_aside());

        [base, hook].into_iter().for_each(|id| sim.body_mut(id).unwrap().set_enabled(false).unwrap());
        let along = Ray::new(Vec3::new(-3.0, 0.5, 0.0), Vec3::X);
        assert_eq!(sim.cast_ray(along).unwrap(), None);
        let mut shot = sim.body_mut(pooled).unwrap();
        shot.set_position(Vec3::new(-5.0, 20.0, 0.0)).unwrap();
        shot.set_linear_velocity(Vec3::Z * 3.0).unwrap();
        sim.step_many(DT, 50).unwrap();
        assert_near(sim.get(top).position().y, 0.5, 0.01);
        assert!(sim.get(weight).position().y < 5.0 && sim.get(pooled).position().y == 20.0);

        sim.body_mut(pooled).unwrap().set_enabled(true).unwrap();
        sim.body_mut(ground).unwrap().set_enabled(false).unwrap();
        sim.step_many(DT, 30).unwrap();
        assert_close(sim.get(pooled).linear_velocity(), Vec3::new(0.0, -4.905, 3.0), 1e-3);
        assert!(sim.get(top).position().y < -0.5);
        sim.body_mut(base).unwrap().set_enabled(true).unwrap();
        assert_eq!(sim.cast_ray(along).unwrap().unwrap().body, base);
        assert_eq!(sim.drain_events(), []);
    });
}

#[test]
fn radial_impulse_falls_off_evenly_and_finds_bodies_where_the_simulation_has_them() {
    on_both(WorldConfig::default().gravity(Vec3::ZERO), |sim| {
        let at = |position: Vec3| still(position, Collider::sphere(0.1)).mass(2.0);
        let [near, far, outside] = [Vec3::X, Vec3::NEG_Y * 3.0, Vec3::Z * 4.1].map(|position| sim.add(at(position)));
        let arriving = sim.add(at(Vec3::NEG_X * 8.0).linear_velocity(Vec3::X * 6.0));
        let disabled = sim.add(at(Vec3::Y).enabled(false));
        sim.at_step(60).unwrap().apply_radial_impulse(Vec3::ZERO, 4.0, 8.0).unwrap();
        sim.step_many(DT, 61).unwrap();
        for (id, velocity) in
            [(near, Vec3::X * 3.0), (far, Vec3::NEG_Y), (arriving, Vec3::X * 4.0), (disabled, Vec3::ZERO)]
        {
            assert_close(sim.get(id).linear_velocity(), velocity, 1e-3);
        }
        assert!(sim.get(outside).is_sleeping());
        sim.apply_radial_impulse(Vec3::Z * 5.1, 2.0, -4.0).unwrap();
        assert_close(sim.get(outside).linear_velocity(), Vec3::Z, 1e-5);
        assert_names(sim.apply_radial_impulse(Vec3::ZERO, -1.0, 1.0), "the radius of the radial impulse");
    });
}

#[test]
fn edits_at_steps_do_what_edits_between_steps_do_and_survive_a_snapshot() {
    let build = |sim: &mut Sim| {
        let ground = sim.add_ground();
        let [a, b, c] = [0.0, 2.0, 4.0].map(|x| sim.add(cube(Vec3::new(x, 0.5, 0.0))));
        let joint = sim.add_joint(Joint::slider(a, b, Vec3::X, Vec3::X)).unwrap();
        (sim.get(ground).colliders().next().unwrap(), [a, b, c], joint)
    };
    let mut plain = Sim::cpu(config());
    let (ground, [a, b, c], joint) = build(&mut plain);
    plain.body_mut(a).unwrap().apply_force(Vec3::Y * 1e5).unwrap();
    plain.run(3);
    plain.collider_mut(ground).unwrap().set_surface_velocity(Vec3::Z).unwrap();
    plain.joint_mut(joint).unwrap().set_motor(1.0, 1e5).unwrap();
    plain.body_mut(c).unwrap().set_kind(BodyKind::Kinematic).unwrap();
    plain.run(4);
    plain.body_mut(c).unwrap().move_over(Vec3::splat(9.0), Quat::IDENTITY, 1.0).unwrap();
    plain.edit_bodies(&[a, b], BulkEdit::Impulses(&[Vec3::Y * 900.0; 2])).unwrap();
    plain.set_gravity(Vec3::NEG_Y).unwrap();
    plain.run(2);
    plain.remove_body(b).unwrap();
    plain.run(3);
    let expected = plain.hash();

    on_both(config(), |sim| {
        build(sim);
        let mut schedule = || -> Result<()> {
            sim.at_step(9)?.remove_body(b)?;
            sim.at_step(0)?.body_mut(a)?.apply_force(Vec3::Y * 1e5)?;
            sim.at_step(3)?.collider_mut(ground)?.set_surface_velocity(Vec3::Z)?;
            sim.at_step(3)?.joint_mut(joint)?.set_motor(1.0, 1e5)?;
            sim.at_step(3)?.body_mut(c)?.set_kind(BodyKind::Kinematic)?;
            sim.at_step(7)?.body_mut(c)?.move_over(Vec3::splat(9.0), Quat::IDENTITY, 1.0)?;
            sim.at_step(7)?.edit_bodies(&[a, b], BulkEdit::Impulses(&[Vec3::Y * 900.0; 2]))?;
            sim.at_step(7)?.set_gravity(Vec3::NEG_Y)?;
            sim.at_step(10)?.body_mut(b)?.set_position(Vec3::ONE)
        };
        schedule().unwrap();
        assert_eq!(sim.joint(joint).unwrap().motor(), None);
        sim.step_many(DT, 2).unwrap();
        let saved = Snapshot::from_bytes(&sim.snapshot().unwrap().to_bytes()).unwrap();
        for _ in 0..2 {
            sim.restore(&saved).unwrap();
            sim.step_many(DT, 10).unwrap();
            assert_eq!(sim.hash(), expected);
        }

        assert_names(sim.at_step(11), "step 11 has been recorded already; the earliest that can take edits is 12");
        let mut later = sim.at_step(12).unwrap().body_mut(a).unwrap();
        assert_names(later.set_mass(-1.0), "mass is -1");
        assert_names(later.move_to(Vec3::ZERO, Quat::IDENTITY), "a target pose cannot be set on a dynamic body");
        assert_names(later.add_collider(Collider::sphere(1.0)), "add_collider at a later step is not available");
        assert_eq!(sim.hash(), expected);
    });
}

#[test]
fn edits_at_steps_may_rely_on_earlier_ones() {
    let mut sim = Sim::cpu(weightless());
    let ghost = sim.add(fixed(Vec3::ZERO, Collider::sphere(0.01).density(1e-6)));
    let hollow = sim.add(still(Vec3::X * 5.0, Collider::sphere(1.0)).collider(Collider::sphere(0.01).density(1e-6)));
    let solid = sim.get(hollow).colliders().next().unwrap();
    assert_names(sim.at_step(2).unwrap().body_mut(ghost).unwrap().set_kind(BodyKind::Dynamic), "mass is");
    assert_names(sim.at_step(2).unwrap().remove_collider(solid), "mass is");

    sim.at_step(1).unwrap().body_mut(ghost).unwrap().set_mass(2.0).unwrap();
    sim.at_step(1).unwrap().body_mut(hollow).unwrap().set_kind(BodyKind::Fixed).unwrap();
    assert_names(sim.at_step(0).unwrap().remove_collider(solid), "mass is");
    sim.at_step(2).unwrap().body_mut(ghost).unwrap().set_kind(BodyKind::Dynamic).unwrap();
    sim.at_step(2).unwrap().remove_collider(solid).unwrap();
    sim.run(3);
    assert_eq!((sim.get(ghost).kind(), sim.get(hollow).colliders().count()), (BodyKind::Dynamic, 1));
}

#[test]
fn thousands_of_edits_in_any_order_apply_by_step_and_then_as_made() {
    let mut sim = Sim::cpu(weightless());
    let id = sim.add(ball(Vec3::ZERO));
    let step_of = |edit: u64| if edit.is_multiple_of(2) { 7 } else { edit * edit % 41 };
    let mut saved = None;
    for edit in 1..=4000 {
        sim.at_step(step_of(edit)).unwrap().body_mut(id).unwrap().set_user_data(edit).unwrap();
        if edit == 3000 {
            saved = Some(sim.snapshot().unwrap());
        }
    }
    for edits in [4000, 3000] {
        for step in 0..41 {
            sim.run(1);
            let last = (1..=edits).filter(|edit| step_of(*edit) <= step).max_by_key(|edit| (step_of(*edit), *edit));
            assert_eq!(Some(sim.get(id).user_data()), last);
        }
        sim.restore(saved.as_ref().unwrap()).unwrap();
    }
}

#[test]
fn edit_waits_on_if_a_step_before_its_own_is_refused() {
    on_both(config().max_pairs(1), |sim| {
        sim.add_ground();
        let [id, _] = [1.0, 2.0].map(|height| sim.add(ball(Vec3::new(3.0 * height, height, 0.0))));
        sim.at_step(80).unwrap().body_mut(id).unwrap().set_user_data(7).unwrap();
        assert!(matches!(sim.step_many(DT, 100), Err(Error::TooManyPairs { .. })));
        sim.set_max_pairs(9).unwrap();
        let left = 80 - sim.next_step() as u32;
        sim.step_many(DT, left).unwrap();
        assert_eq!(sim.get(id).user_data(), 0);
        sim.run(1);
        assert_eq!(sim.get(id).user_data(), 7);
    });
}

#[test]
fn door_that_is_moved_over_a_second_keeps_its_hinge() {
    on_both(config(), |sim| {
        let door = sim.add(Body::kinematic().collider(block(1.0, 2.0, 0.1).offset(Vec3::X * 0.5)));
        sim.body_mut(door).unwrap().move_over(Vec3::ZERO, Quat::from_rotation_y(2.0), 1.0).unwrap();
        assert_below(peak(sim, 30, |sim| sim.get(door).position().length()), 1e-4);
        assert_near(sim.get(door).rotation().angle_between(Quat::IDENTITY), 1.0, 1e-3);
    });
}

#[test]
fn disabled_body_takes_impulses() {
    on_both(weightless(), |sim| {
        let bullet = sim.add(ball(Vec3::ZERO).mass(2.0).enabled(false));
        sim.body_mut(bullet).unwrap().apply_impulse(Vec3::X * 6.0).unwrap();
        sim.run(2);
        sim.body_mut(bullet).unwrap().set_enabled(true).unwrap();
        sim.run(20);
        assert_close(sim.get(bullet).position(), Vec3::X, 1e-4);
    });
}
