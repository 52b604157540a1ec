//! Materials, filters and triggers.

use serde_json::{Value, json};
use vulkan_physics::Event;
use vulkan_physics_gltf::Options;

use crate::fixture::*;

#[test]
fn materials_average_unless_either_names_a_mode() {
    // The floor's mode, the body's, and what 0.8 and 0.2 make.
    let cases = [
        (None, None, 0.5),
        (None, Some("maximum"), 0.8),
        (Some("multiply"), None, 0.16),
        (Some("maximum"), Some("minimum"), 0.2),
        (Some("average"), Some("minimum"), 0.5),
    ];
    for (of_floor, of_body, expected) in cases {
        let mut file = File::new();
        let [floor, own] = [(0.8, of_floor), (0.2, of_body)].map(|(value, mode)| {
            let material = json!({
                "staticFriction": value, "dynamicFriction": value, "restitution": value,
                "frictionCombine": mode, "restitutionCombine": mode,
            });
            file.share("physicsMaterials", material)
        });
        file.floor(json!({ "physicsMaterial": floor }));
        let mut add = |kind, sizes, at: [f32; 3], motion: Value| {
            let collider = json!({ "geometry": file.shape(kind, sizes), "physicsMaterial": own });
            file.root(with_physics(json!({ "translation": at }), json!({ "motion": motion, "collider": collider })))
        };
        let slider =
            add("box", json!({ "size": [1, 0.1, 1] }), [0.0, 0.05, 0.0], json!({ "linearVelocity": [4, 0, 0] }));
        let ball =
            add("sphere", json!({}), [0.0, 1.0, 5.0], json!({ "linearVelocity": [0, -10, 0], "gravityFactor": 0 }));
        let mut loaded = file.load();
        loaded.run(0.25);
        assert_near(loaded.body(slider).linear_velocity().x, 4.0 - expected * G * 0.25, 0.03);
        assert_near(loaded.body(ball).linear_velocity().y, 10.0 * expected, 0.03);
    }
}

#[test]
fn filters_let_bodies_through_unless_each_accepts_a_system_of_the_other() {
    let cases = [
        (Value::Null, true),
        (json!({ "collisionSystems": ["crates"] }), true),
        (json!({ "collisionSystems": ["ghosts"] }), false),
        (json!({ "collisionSystems": ["ghosts", "crates"] }), true),
        (json!({ "collisionSystems": ["crates"], "collideWithSystems": ["ground"] }), true),
        (json!({ "collisionSystems": ["crates"], "collideWithSystems": ["crates"] }), false),
        (json!({ "notCollideWithSystems": ["ground"] }), false),
        (json!({ "notCollideWithSystems": ["crates"] }), true),
    ];
    let mut file = File::new();
    let ground = json!({ "collisionSystems": ["ground"], "notCollideWithSystems": ["ghosts"] });
    let ground = file.share("collisionFilters", ground);
    file.floor(json!({ "collisionFilter": ground }));
    let mut bodies = Vec::new();
    for (x, (filter, rests)) in (0..).zip(cases) {
        let mut node = file.dynamic_cube(json!({ "translation": [2 * x, 0.5, 0] }), json!({}));
        let filter = (!filter.is_null()).then(|| file.share("collisionFilters", filter));
        node["extensions"][RIGID_BODIES]["collider"]["collisionFilter"] = json!(filter);
        bodies.push((file.root(node), rests));
    }
    let mut loaded = file.load();
    loaded.run(0.5);
    for (node, rests) in bodies {
        assert_eq!(loaded.body(node).position().y > 0.4, rests, "node {node}");
    }
}

#[test]
fn systems_get_the_bits_that_are_asked_for_and_the_thirty_third_is_reported() {
    let mut file = File::new();
    let names = ["water".to_owned(), "System_5".to_owned()].into_iter().chain((0..30).map(|nth| format!("more {nth}")));
    for name in names {
        let filter = file.share("collisionFilters", json!({ "collisionSystems": [name] }));
        file.floor(json!({ "collisionFilter": filter }));
    }
    assert_eq!(file.load().colliders(31)[0].groups(), (1 << 31, u32::MAX));
    let loaded = file.load_with(&Options::default().collision_systems(["players", "water"]));
    let bits =
        ["players", "water", "System_5", "more 0", "more 29"].map(|name| loaded.placed.scene().collision_system(name));
    assert_eq!(bits, [Some(1), Some(2), Some(32), Some(4), None]);
    loaded.assert_warnings(&[(31, "past the first 32")]);
}

#[test]
fn triggers_report_what_passes_and_name_their_nodes() {
    let mut file = File::new();
    let falling = file.dynamic_cube(json!({ "translation": [0, 3, 0], "scale": [0.2, 0.2, 0.2] }), json!({}));
    let falling = file.root(falling);
    let trigger = |y: i32, geometry: Value| {
        with_physics(json!({ "translation": [0, y, 0] }), json!({ "trigger": { "geometry": geometry } }))
    };
    let gate = file.root(with_physics(json!({}), json!({ "trigger": { "nodes": [2, 3] } })));
    let [upper, lower] = [(2, "box"), (0, "sphere")].map(|(y, kind)| {
        let geometry = file.shape(kind, json!({}));
        file.child(gate, trigger(y, geometry))
    });
    // The body falls through the hole of this one.
    let ring = file.mesh(&turned(&[(1.0, 0.0), (1.5, 0.0), (1.5, 0.5), (1.0, 0.5), (1.0, 0.0)], 6));
    let ring = file.root(trigger(-2, json!({ "mesh": ring })));
    let plane = file.shape("plane", json!({}));
    let abyss = file.root(trigger(-4, plane));
    let mut loaded = file.load();
    loaded.run(2.0);

    assert_near(loaded.body(falling).linear_velocity().y, -2.0 * G, 1e-3);
    let mut entered = Vec::new();
    for event in loaded.world.drain_events() {
        if let Event::SensorEntered { sensor_collider, other, .. } = event {
            assert_eq!(loaded.placed.node_of_body(other).unwrap().index(), falling);
            let node = loaded.placed.node_of_collider(sensor_collider).unwrap();
            entered.push((node.index(), node.compound_trigger().map(|whole| whole.index())));
        }
    }
    assert_eq!(entered, [(upper, Some(gate)), (lower, Some(gate)), (abyss, None)]);
    assert_eq!(loaded.colliders(gate).len(), 2);
    assert!(loaded.colliders(ring).len() >= 6 && loaded.colliders(ring).iter().all(|part| part.is_sensor()));
}

#[test]
fn member_of_nested_compound_triggers_has_the_nearest_filter() {
    let mut file = File::new();
    let [outer, inner] =
        ["System_1", "System_2"].map(|name| file.share("collisionFilters", json!({ "collisionSystems": [name] })));
    let geometry = file.shape("box", json!({}));
    let top = file.root(with_physics(json!({}), json!({ "trigger": { "nodes": [1], "collisionFilter": outer } })));
    let middle =
        file.child(top, with_physics(json!({}), json!({ "trigger": { "nodes": [2], "collisionFilter": inner } })));
    file.child(middle, with_physics(json!({}), json!({ "trigger": { "geometry": geometry } })));
    assert_eq!(file.load().colliders(top)[0].groups().0, 1 << 2);
}
