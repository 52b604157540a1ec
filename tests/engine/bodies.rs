//! Describing, changing and reading bodies.

use std::f32::consts::PI;

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Axes, Body, BodyId, BodyKind, Collider, Error, World};

use scenes::Scene;
use testkit::harness::*;

#[test]
fn world_can_be_shared_between_threads() {
    let world = Sim::gpu(config());
    let shared: &World = &world;
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| shared.stats().bodies).join().unwrap()), 0);
    assert!(std::thread::spawn(move || world.bodies().next().is_none()).join().unwrap());
}

#[test]
fn empty_world_steps() {
    on_both(config(), |sim| {
        sim.run(2);
        assert_eq!((sim.stats(), sim.contacts().unwrap()), Default::default());
    });
}

#[test]
fn stale_id_is_an_error_and_spares_the_slots_new_body() {
    on_both(weightless(), |sim| {
        let old = sim.add(ball(Vec3::ZERO));
        sim.run(1);
        sim.remove_body(old).unwrap();
        let new = sim.add(cube(Vec3::X).user_data(u64::MAX - 7));
        let hash = sim.hash();
        assert_eq!((old.slot(), BodyId::from_bits(new.to_bits())), (new.slot(), new));
        assert_eq!(sim.body(old).unwrap_err(), Error::StaleBody(old));
        assert_eq!(sim.body_mut(old).unwrap_err(), Error::StaleBody(old));
        assert_eq!(sim.remove_body(old), Err(Error::StaleBody(old)));
        assert!(sim.body(BodyId::from_bits(u64::MAX)).is_err());
        assert_eq!(sim.hash(), hash);
        sim.run(1);
        assert_eq!(
            (sim.get(new).position(), sim.get(new).user_data(), sim.get(new).step()),
            (Vec3::X, u64::MAX - 7, 2)
        );
    });
}

#[test]
fn batches_and_steps_of_no_length_change_nothing() {
    let mut reference = Sim::cpu(config());
    let pushed = Scene::BoxPile.layout(40).add_to(&mut reference).unwrap()[0];
    reference.body_mut(pushed).unwrap().apply_force(Vec3::X * 1e5).unwrap();
    reference.run(60);
    let expected = reference.hash();
    on_both(config(), |sim| {
        Scene::BoxPile.layout(40).add_to(sim).unwrap();
        sim.body_mut(pushed).unwrap().apply_force(Vec3::X * 1e5).unwrap();
        sim.advance(0.0, 1);
        sim.step_many(DT, 40).unwrap();
        sim.advance(0.0, 1);
        sim.step_many(DT, 0).unwrap();
        sim.step_many(DT, 20).unwrap();
        assert_eq!(sim.hash(), expected);
    });
}

#[test]
fn batch_of_steps_is_one_submission() {
    let mut sim = Sim::gpu(config());
    Scene::SpherePile.layout(100).add_to(&mut sim).unwrap();
    sim.step_many(DT, 30).unwrap();
    assert_eq!((sim.profile().submissions, sim.profile().steps), (1, 30));
}

#[test]
fn force_and_torque_last_one_step() {
    on_both(weightless(), |sim| {
        let id = sim.add(cube(Vec3::ZERO).mass(6.0));
        let mut body = sim.body_mut(id).unwrap();
        body.apply_force(Vec3::X * 240.0).unwrap();
        body.apply_force_at(Vec3::X * 120.0, Vec3::Y * 0.5).unwrap();
        body.apply_torque(Vec3::Y * 120.0).unwrap();
        sim.step_many(DT, 5).unwrap();
        assert_close(sim.get(id).linear_velocity(), Vec3::X, 1e-5);
        assert_close(sim.get(id).angular_velocity(), Vec3::new(0.0, 2.0, -1.0), 1e-5);
    });
}

#[test]
fn dumbbell_has_the_mass_and_inertia_of_its_parts() {
    on_both(weightless(), |sim| {
        let axis = Vec3::new(1.0, 2.0, 2.0) / 3.0;
        let end = |along: f32, density| Collider::sphere(0.5).offset(axis * along).density(density);
        let id = sim.add(Body::dynamic().position(Vec3::Y).collider(end(0.0, 3000.0)).collider(end(4.0, 1000.0)));
        let light = 1000.0 * PI / 6.0;
        let center = Vec3::Y + axis;
        assert_near(sim.get(id).mass(), 4.0 * light, 0.01);
        assert_close(sim.get(id).center_of_mass(), center, 1e-6);

        let across = axis.any_orthonormal_vector();
        let inertia = 4.0 * light * 0.1 + 3.0 * light + 9.0 * light;
        sim.body_mut(id).unwrap().apply_impulse_at(across * inertia, center + axis).unwrap();
        sim.body_mut(id).unwrap().apply_impulse(-across * inertia).unwrap();
        assert_close(sim.get(id).angular_velocity(), axis.cross(across), 1e-4);
        sim.run(60);
        assert_close(sim.get(id).center_of_mass(), center, 1e-4);
        assert_near((sim.get(id).rotation() * axis).angle_between(axis), 1.0, 1e-3);
        assert_near(sim.stats().kinetic_energy as f32, 0.5 * inertia, 1.0);
    });
}

#[test]
fn table_of_five_colliders_stands_on_its_legs() {
    on_both(config(), |sim| {
        sim.add_ground();
        let top = Collider::cuboid(Vec3::new(1.0, 0.05, 1.0)).offset(Vec3::Y * 1.05);
        let leg = Collider::cuboid(Vec3::new(0.5, 0.05, 0.05)).rotation(Quat::from_rotation_z(PI / 2.0));
        let corners = [(-0.9, -0.9), (-0.9, 0.9), (0.9, -0.9), (0.9, 0.9)];
        let legs = corners.map(|(x, z)| leg.clone().offset(Vec3::new(x, 0.5, z)));
        let table =
            sim.add(legs.into_iter().fold(Body::dynamic().position(Vec3::Y * 0.3).collider(top), Body::collider));
        sim.run(90);
        assert_close(sim.get(table).position(), Vec3::ZERO, 0.01);
        let contacts = sim.contacts().unwrap();
        assert!(contacts.iter().map(|contact| contact.collider_b).eq(sim.get(table).colliders().skip(1)));
        assert_near(contacts.iter().map(|contact| contact.impulse).sum(), 440.0 * 9.81 * DT, 1.0);
    });
}

#[test]
fn kinematic_body_reaches_its_target_carries_its_load_and_stops() {
    on_both(config(), |sim| {
        let lift =
            sim.add(Body::kinematic().position(Vec3::NEG_Y * 0.5).collider(Collider::cuboid(Vec3::new(3.0, 0.5, 3.0))));
        let load = sim.add(cube(Vec3::Y * 0.5));
        for step in 1..=60 {
            let position = Vec3::Y * (step as f32 * DT - 0.5);
            let rotation = Quat::from_rotation_y(step as f32 * DT);
            sim.body_mut(lift).unwrap().move_to(position, rotation).unwrap();
            sim.run(1);
            assert_eq!((sim.get(lift).position(), sim.get(lift).rotation()), (position, rotation));
        }
        assert_close(sim.get(load).linear_velocity(), Vec3::Y, 0.01);
        assert_close(sim.get(load).angular_velocity(), Vec3::Y, 0.01);
        sim.run(40);
        assert_close(sim.get(lift).position(), Vec3::Y * 0.5, 1e-6);
        assert_close(sim.get(load).position(), Vec3::Y * 1.5, 0.01);
    });
}

#[test]
fn body_falls_when_its_support_goes_by_any_means() {
    let removals: [fn(&mut Sim, BodyId); 3] = [
        |sim, ground| sim.remove_body(ground).unwrap(),
        |sim, ground| sim.body_mut(ground).unwrap().set_position(Vec3::NEG_Y * 50.0).unwrap(),
        |sim, ground| sim.body_mut(ground).unwrap().set_kind(BodyKind::Dynamic).unwrap(),
    ];
    for remove in removals {
        on_both(config(), |sim| {
            let ground = sim.add_ground();
            let body = sim.add(cube(Vec3::Y * 0.5));
            sim.run(10);
            remove(sim, ground);
            assert_eq!(sim.contacts().unwrap(), []);
            sim.run(30);
            assert_near(sim.get(body).position().y, 0.5 - 1.23, 0.03);
        });
    }
}

#[test]
fn body_made_fixed_stops_and_holds_others() {
    on_both(config(), |sim| {
        let lower = sim.add(cube(Vec3::ZERO));
        let upper = sim.add(ball(Vec3::Y * 1.5));
        sim.run(10);
        sim.body_mut(lower).unwrap().set_kind(BodyKind::Fixed).unwrap();
        let place = sim.get(lower).position();
        sim.run(60);
        assert_eq!((sim.get(lower).position(), sim.get(lower).linear_velocity()), (place, Vec3::ZERO));
        assert_close(sim.get(upper).position(), place + Vec3::Y, 0.005);
        assert_eq!((sim.stats().bodies, sim.stats().awake_bodies), (2, 1));
    });
}

#[test]
fn locked_axes_hold_against_contacts_and_impulses() {
    on_both(config(), |sim| {
        sim.add_ground();
        let tilt = Quat::from_rotation_z(0.3);
        let id = sim.add(cube(Vec3::Y * 2.0).rotation(tilt).lock_axes(Axes::ROTATION | Axes::TRANSLATION_Z));
        sim.body_mut(id).unwrap().apply_impulse_at(Vec3::splat(1000.0), Vec3::ZERO).unwrap();
        sim.run(90);
        assert_eq!((sim.get(id).rotation(), sim.get(id).position().z), (tilt, 0.0));
        assert_near(sim.get(id).position().y, 0.5 * (0.3f32.sin() + 0.3f32.cos()), 0.005);
        assert!(sim.get(id).position().x > 0.5);
    });
}

#[test]
fn gravity_can_be_scaled_and_changed() {
    on_both(config(), |sim| {
        let id = sim.add(Body::dynamic().gravity_scale(-0.5));
        sim.run(30);
        sim.set_gravity(Vec3::X * 4.0).unwrap();
        sim.run(30);
        assert_close(sim.get(id).linear_velocity(), Vec3::new(-1.0, 9.81 / 4.0, 0.0), 1e-4);
    });
}

#[test]
fn stack_holds_under_a_changing_frame_time() {
    on_both(config(), |sim| {
        sim.add_ground();
        let cubes = [0.5, 1.5, 2.5].map(|height| sim.add(cube(Vec3::Y * height)));
        for dt in [1.0 / 144.0, 1.0 / 30.0, 1.0 / 60.0, 1e-4].into_iter().cycle().take(120) {
            sim.advance(dt, 1);
            assert_close(sim.get(cubes[2]).position(), Vec3::Y * 2.5, 0.02);
        }
    });
}
