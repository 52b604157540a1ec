//! What sleeps, and what wakes it.

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, BodyId, BodyKind, Collider, Event, Joint, WorldConfig};

use testkit::harness::*;

fn asleep<const N: usize>(sim: &Sim, ids: [BodyId; N]) -> [bool; N] {
    ids.map(|id| sim.get(id).is_sleeping())
}

#[test]
fn cube_sleeps_and_falls_when_the_ground_goes() {
    on_both(WorldConfig::default(), |sim| {
        let ground = sim.add_ground();
        let id = sim.add(cube(Vec3::Y * 0.5));
        sim.run(90);
        let rest = sim.get(id).position();
        let stats = sim.stats();
        assert_eq!(
            (asleep(sim, [ground, id]), stats.awake_bodies, stats.contacts, stats.max_speed),
            ([false, true], 0, 1, 0.0)
        );
        sim.run(30);
        assert_eq!(sim.get(id).position(), rest);
        assert_near(sim.contacts().unwrap()[0].impulse, 9810.0 * DT, 1.0);
        sim.remove_body(ground).unwrap();
        sim.run(30);
        assert_near(rest.y - sim.get(id).position().y, 1.23, 0.06);
    });
}

#[test]
fn whole_island_wakes_on_whatever_would_move_it_and_no_other_does() {
    type Cause = fn(&mut Sim, BodyId, BodyId);
    let causes: [Cause; 16] = [
        |sim, _, low| sim.body_mut(low).unwrap().apply_force(Vec3::X).unwrap(),
        |sim, _, low| sim.body_mut(low).unwrap().apply_impulse(Vec3::X).unwrap(),
        |sim, _, low| sim.body_mut(low).unwrap().set_angular_velocity(Vec3::Y).unwrap(),
        |sim, _, low| sim.body_mut(low).unwrap().set_position(Vec3::Z * 9.0).unwrap(),
        |sim, _, low| sim.body_mut(low).unwrap().set_gravity_scale(-1.0).unwrap(),
        |sim, _, low| sim.body_mut(low).unwrap().set_kind(BodyKind::Fixed).unwrap(),
        |sim, _, low| sim.body_mut(low).unwrap().wake().unwrap(),
        |sim, _, low| sim.remove_body(low).unwrap(),
        |sim, slab, low| _ = sim.add_joint(Joint::slider(slab, low, Vec3::ZERO, Vec3::Y).motor(1.0, 1e5)).unwrap(),
        |sim, slab, _| sim.body_mut(slab).unwrap().set_linear_velocity(Vec3::NEG_Y).unwrap(),
        |sim, slab, _| sim.body_mut(slab).unwrap().move_to(Vec3::new(0.01, -0.5, 0.0), Quat::IDENTITY).unwrap(),
        |sim, slab, _| sim.body_mut(slab).unwrap().set_position(Vec3::NEG_Y * 9.0).unwrap(),
        |sim, slab, _| sim.body_mut(slab).unwrap().set_groups(0, 0).unwrap(),
        |sim, slab, _| {
            let collider = sim.get(slab).colliders().next().unwrap();
            sim.remove_collider(collider).unwrap();
        },
        |sim, _, _| _ = sim.add(Body::fixed().position(Vec3::new(0.9, 0.5, 0.0)).collider(Collider::sphere(0.5))),
        |sim, _, _| _ = sim.add(ball(Vec3::new(2.0, 0.6, 0.0)).linear_velocity(Vec3::NEG_X * 90.0)),
    ];
    on_both(WorldConfig::default(), |sim| {
        let [(slab, [low, middle, top]), (_, others)] = [0.0, 20.0].map(|x| {
            let slab = Body::kinematic()
                .position(Vec3::new(x, -0.5, 0.0))
                .collider(Collider::cuboid(Vec3::new(3.0, 0.5, 3.0)));
            (sim.add(slab), [0.5, 1.5, 2.5].map(|y| sim.add(cube(Vec3::new(x, y, 0.0)))))
        });
        sim.run(120);
        assert_eq!(sim.stats().awake_bodies, 0);
        let rest = sim.snapshot().unwrap();
        for (index, cause) in causes.iter().enumerate() {
            sim.restore(&rest).unwrap();
            sim.run(2);
            cause(sim, slab, low);
            sim.run(1);
            assert_eq!((asleep(sim, [middle, top]), asleep(sim, others)), ([false; 2], [true; 3]), "cause {index}");
        }
        sim.set_gravity(Vec3::Y * 9.81).unwrap();
        sim.run(30);
        assert_near(sim.get(others[2]).position().y, 2.5 + 1.23, 0.06);
    });
}

#[test]
fn sleeper_takes_a_blow_in_the_step_that_wakes_it() {
    on_both(WorldConfig::default().gravity(Vec3::ZERO), |sim| {
        let target = sim.add(ball(Vec3::ZERO));
        let striker = sim.add(
            Body::dynamic()
                .position(Vec3::X * -10.0)
                .linear_velocity(Vec3::X * 5.0)
                .collider(Collider::sphere(0.5).restitution(1.0)),
        );
        sim.run(90);
        sim.body_mut(target).unwrap().apply_force(Vec3::ZERO).unwrap();
        assert_eq!(asleep(sim, [target, striker]), [true, false]);
        sim.run(30);
        assert_close(sim.get(target).linear_velocity(), Vec3::X * 5.0, 0.01);
        assert_close(sim.get(striker).linear_velocity(), Vec3::ZERO, 0.01);
    });
}

#[test]
fn slow_motion_is_never_frozen() {
    on_both(WorldConfig::default(), |sim| {
        let ground = sim.add_ground();
        let adrift = sim.add(ball(Vec3::Y * 9.0).gravity_scale(0.0).linear_velocity(Vec3::X * 1e-3));
        let sinking = sim.add(ball(Vec3::Y * 19.0).gravity_scale(1e-4));
        let rolling = sim
            .add(ball(Vec3::new(0.0, 0.5, 5.0)).linear_velocity(Vec3::X * 0.01).angular_velocity(Vec3::NEG_Z * 0.02));
        let spinning = sim.add(ball(Vec3::new(0.0, 0.5, 8.0)).angular_velocity(Vec3::Y * 0.03));
        sim.add(
            Body::kinematic()
                .position(Vec3::new(0.0, 2.0, -5.0))
                .linear_velocity(Vec3::X * 1e-3)
                .collider(Collider::cuboid(Vec3::ONE)),
        );
        let carried = sim.add(cube(Vec3::new(0.0, 3.5, -5.0)));
        let [driven, swinging] = [9.0, 15.0].map(|x| sim.add(cube(Vec3::new(x, 3.0, 0.0))));
        sim.add_joint(Joint::hinge(ground, driven, Vec3::new(9.0, 3.0, 0.0), Vec3::Y).motor(1e-3, 1e4)).unwrap();
        sim.add_joint(Joint::ball(ground, swinging, Vec3::new(15.1, 13.0, 0.0))).unwrap();
        for _ in 0..40 {
            sim.run(8);
            assert_eq!(asleep(sim, [adrift, sinking, rolling, spinning, carried, driven, swinging]), [false; 7]);
        }
    });
}

#[test]
fn jointed_bodies_sleep_and_wake_together() {
    on_both(WorldConfig::default(), |sim| {
        let hook = sim.add(Body::kinematic());
        let links @ [upper, lower] = [-2.0, -4.0].map(|y| sim.add(ball(Vec3::Y * y)));
        let top = sim.add_joint(Joint::slider(hook, upper, Vec3::ZERO, Vec3::X)).unwrap();
        sim.add_joint(Joint::ball(upper, lower, Vec3::Y * -3.0)).unwrap();
        let causes: [&dyn Fn(&mut Sim); 3] = [
            &|sim| sim.body_mut(hook).unwrap().move_to(Vec3::Y * 1e-3, Quat::IDENTITY).unwrap(),
            &|sim| sim.joint_mut(top).unwrap().set_motor(0.0, 10.0).unwrap(),
            &|sim| sim.remove_joint(top).unwrap(),
        ];
        for cause in causes {
            sim.run(90);
            assert_eq!(asleep(sim, links), [true; 2]);
            assert_near(sim.joint(top).unwrap().force().y, 2.0 * 9.81 * sim.get(upper).mass(), 20.0);
            cause(sim);
            sim.run(1);
            assert_eq!(asleep(sim, links), [false; 2]);
        }
    });
}

#[test]
fn pile_of_boxes_falls_asleep() {
    on_both(WorldConfig::default(), |sim| {
        scenes::Scene::BoxPile.layout(90).add_to(sim).unwrap();
        sim.step_many(DT, 900).unwrap();
        assert_eq!(sim.stats().awake_bodies, 0);
    });
}

#[test]
fn runaway_is_set_aside_and_reported_and_the_others_are_untouched() {
    on_both(WorldConfig::default(), |sim| {
        let mut reference = Sim::cpu(WorldConfig::default());
        let [id, _] = [&mut *sim, &mut reference].map(|sim| {
            sim.add_ground();
            sim.add(cube(Vec3::Y * 3.0).angular_velocity(Vec3::ONE))
        });
        let runaway = sim.add(ball(Vec3::X * 999_500.0).linear_velocity(Vec3::X * 9e3));
        sim.run(60);
        reference.run(60);
        assert!(matches!(sim.drain_events()[..], [Event::BodySetAside { step: 5, body, .. }] if body == runaway));
        assert_eq!(sim.get(id).position(), reference.get(id).position());
        sim.body_mut(runaway).unwrap().apply_impulse(Vec3::Y * 1e4).unwrap();
        sim.run(1);
        assert!(sim.get(runaway).is_set_aside() && sim.get(runaway).linear_velocity() == Vec3::ZERO);
        sim.body_mut(runaway).unwrap().set_position(Vec3::new(9.0, 1.0, 0.0)).unwrap();
        sim.run(40);
        assert!(!sim.get(runaway).is_set_aside() && sim.drain_events().is_empty());
        assert_near(sim.get(runaway).position().y, 0.5, 0.01);
    });
}
