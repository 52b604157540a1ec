//! Mass, inertia and velocities.

use std::f32::consts::FRAC_PI_2;

use serde_json::{Value, json};
use vulkan_physics::BodyKind;
use vulkan_physics::glam::{Quat, Vec3};

use crate::fixture::*;

fn lone_cube(node: Value, motion: Value) -> Loaded {
    let mut file = File::new();
    let node = file.dynamic_cube(node, motion);
    file.root(node);
    file.load()
}

#[test]
fn velocities_and_the_centre_of_mass_are_in_the_nodes_space() {
    let motion =
        json!({ "mass": 3, "centerOfMass": [0.1, 0, 0], "linearVelocity": [1, 0, 0], "angularVelocity": [0, 2, 0] });
    let turned = lone_cube(json!({ "rotation": about_z(FRAC_PI_2), "scale": [5, 1, 1] }), motion.clone());
    assert_eq!(turned.body(0).mass(), 3.0);
    assert_at(turned.body(0).center_of_mass(), [0.0, 0.5, 0.0], 1e-6);
    assert_at(turned.body(0).linear_velocity(), Vec3::Y, 1e-6);
    assert_at(turned.body(0).angular_velocity(), [-2.0, 0.0, 0.0], 1e-6);

    let mirrored = lone_cube(json!({ "scale": [-1, 1, 1] }), motion);
    assert_at(mirrored.body(0).center_of_mass(), [-0.1, 0.0, 0.0], 1e-6);
    assert_at(mirrored.body(0).linear_velocity(), Vec3::NEG_X, 1e-6);
    assert_at(mirrored.body(0).angular_velocity(), [0.0, -2.0, 0.0], 1e-6);
}

#[test]
fn gravity_goes_by_the_factor_and_spares_what_is_kinematic_or_of_infinite_mass() {
    let cases = [
        (json!({ "gravityFactor": -0.5 }), BodyKind::Dynamic, [0.0, 0.5 * G, 0.0]),
        (json!({ "isKinematic": true, "linearVelocity": [1, 0, 0] }), BodyKind::Kinematic, [1.0, 0.0, 0.0]),
        (json!({ "mass": 0 }), BodyKind::Kinematic, [0.0; 3]),
        (json!({ "mass": 0, "inertiaDiagonal": [1, 1, 1] }), BodyKind::Dynamic, [0.0; 3]),
        (
            json!({ "mass": 0, "inertiaDiagonal": [1, 1, 1], "linearVelocity": [0, 0, 2] }),
            BodyKind::Dynamic,
            [0.0, 0.0, 2.0],
        ),
    ];
    for (motion, kind, velocity) in cases {
        let mut loaded = lone_cube(json!({}), motion);
        loaded.run(1.0);
        assert_eq!(loaded.body(0).kind(), kind);
        assert_at(loaded.body(0).linear_velocity(), velocity, 1e-3);
    }
    assert!(!lone_cube(json!({ "scale": [0, 0, 0] }), json!({})).body(0).is_enabled());
}

#[test]
fn infinite_moments_are_about_the_bodys_own_axes() {
    let spin_after_a_blow = |node: Value, motion: Value| {
        let mut loaded = lone_cube(node, motion);
        let id = loaded.body(0).id();
        loaded.world.body_mut(id).unwrap().apply_angular_impulse(Vec3::new(2.0, 4.0, 6.0)).unwrap();
        loaded.run(1.0);
        loaded.body(0).angular_velocity()
    };
    let wheel = json!({ "inertiaDiagonal": [0, 2, 0] });
    assert_at(spin_after_a_blow(json!({}), wheel.clone()), [0.0, 2.0, 0.0], 1e-3);
    assert_at(spin_after_a_blow(json!({ "rotation": about_z(FRAC_PI_2) }), wheel), Vec3::X, 1e-3);
    assert_at(spin_after_a_blow(json!({}), json!({ "inertiaDiagonal": [0, 0, 0] })), Vec3::ZERO, 0.0);
    let spinning = json!({ "mass": 1, "inertiaDiagonal": [0, 0, 0], "angularVelocity": [0, 0, 1] });
    assert_at(spin_after_a_blow(json!({}), spinning), Vec3::Z, 1e-3);

    // The free axis leans toward -X, and in a mirror toward +X.
    let leaning = json!({ "inertiaDiagonal": [0, 2, 0], "inertiaOrientation": about_z(0.5) });
    for side in [1.0, -1.0] {
        let axis = Quat::from_rotation_z(0.5 * side) * Vec3::Y;
        let spin = spin_after_a_blow(json!({ "scale": [side, 1, 1] }), leaning.clone());
        assert_at(spin, axis * axis.dot(Vec3::new(1.0, 2.0, 3.0)), 1e-3);
    }
}

#[test]
fn weighted_tapered_capsule_stands_up() {
    let mut file = File::new();
    file.floor(json!({}));
    let geometry = file.shape("capsule", json!({ "height": 0.3, "radiusBottom": 0.2, "radiusTop": 0.1 }));
    let physics =
        json!({ "motion": { "mass": 1, "centerOfMass": [0, -0.22, 0] }, "collider": { "geometry": geometry } });
    let toy = file.root(with_physics(json!({ "translation": [0, 0.4, 0], "rotation": about_z(1.6) }), physics));
    let mut loaded = file.load();
    loaded.run(15.0);
    assert!((loaded.body(toy).rotation() * Vec3::Y).y > 0.99 && loaded.body(toy).is_sleeping());
}
