//! Joints, with their limits and drives.

use std::f32::consts::FRAC_PI_2;

use serde_json::{Value, json};
use vulkan_physics::JointKind;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics_gltf::Options;

use crate::fixture::*;

const CUBE: usize = 1;

fn lock(movement: &str, axes: &[usize]) -> Value {
    json!({ format!("{movement}Axes"): axes, "min": 0, "max": 0 })
}

/// The limits that leave one axis, with these further ones.
fn all_but(movement: &str, axis: usize, more: &[Value]) -> Vec<Value> {
    let other = if movement == "linear" { "angular" } else { "linear" };
    [&[lock(other, &[0, 1, 2]), lock(movement, &[(axis + 1) % 3, (axis + 2) % 3])], more].concat()
}

/// A cube of 1 kg at the origin, jointed to the world there. Both are under a node with the properties of `top`.
fn jointed(top: Value, joint: Value, mut motion: Value) -> File {
    let mut file = File::new();
    let top = file.root(top);
    motion["mass"] = 1.into();
    let cube = file.dynamic_cube(json!({}), motion);
    file.child(top, cube);
    let joint = json!({ "connectedNode": CUBE, "joint": file.share("physicsJoints", joint) });
    file.child(top, with_physics(json!({ "name": "joint" }), json!({ "joint": joint })));
    file
}

fn kind_of(loaded: &Loaded) -> JointKind {
    loaded.world.joint(loaded.placed.find("joint").unwrap().joint().unwrap()).unwrap().kind()
}

/// A vector of the file's, in the world.
fn mirrored(vector: Vec3, scale: [f32; 3]) -> Vec3 {
    vector * Vec3::from(scale)
}

const MIRRORS: [[f32; 3]; 4] = [[1.0; 3], [-1.0, 1.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, -1.0]];

#[test]
fn hinges_and_sliders_on_each_axis_stop_at_their_limits_in_any_mirror() {
    for (axis, scale) in (0..3).flat_map(|axis| MIRRORS.map(|scale| (axis, scale))) {
        let along = Vec3::AXES[axis];
        let range = json!({ "linearAxes": [axis], "min": -2, "max": 0.5 });
        let motion = json!({ "gravityFactor": 0, "linearVelocity": [2, 2, 2], "angularVelocity": [2, 2, 2] });
        let mut slider =
            jointed(json!({ "scale": scale }), json!({ "limits": all_but("linear", axis, &[range]) }), motion.clone())
                .load();
        slider.run(0.5);
        assert_eq!(kind_of(&slider), JointKind::Slider);
        assert_at(slider.body(CUBE).position(), mirrored(along * 0.5, scale), 0.01);

        // The second range passes half a turn.
        for max in [0.5, 4.0] {
            let range = json!({ "angularAxes": [axis], "min": -1, "max": max });
            let mut hinge = jointed(
                json!({ "scale": scale }),
                json!({ "limits": all_but("angular", axis, &[range]) }),
                motion.clone(),
            )
            .load();
            hinge.run(0.5 * max + 0.25);
            assert_eq!(kind_of(&hinge), JointKind::Hinge);
            let (body, spoke) = (hinge.body(CUBE), Vec3::AXES[(axis + 1) % 3]);
            let drawn = body.rotation() * hinge.placed.node(CUBE).unwrap().transform().transform_vector3(spoke);
            assert_at(drawn, mirrored(Quat::from_axis_angle(along, max) * spoke, scale), 0.02);
        }
    }
}

#[test]
fn locks_make_welds_and_ball_joints_and_may_be_off_zero() {
    let off_centre = json!({ "centerOfMass": [0.3, 0, 0] });
    let mut weld = jointed(
        json!({}),
        json!({ "limits": [lock("linear", &[0, 1, 2]), lock("angular", &[2, 0, 1])] }),
        off_centre.clone(),
    )
    .load();
    weld.run(1.0);
    assert_eq!(kind_of(&weld), JointKind::Fixed);
    assert_at(weld.body(CUBE).center_of_mass(), [0.3, 0.0, 0.0], 0.005);

    let limits = [lock("linear", &[0]), lock("linear", &[1]), json!({ "linearAxes": [2], "min": 0.1, "max": 0.1 })];
    let mut ball = jointed(json!({}), json!({ "limits": limits }), off_centre).load();
    let mut fastest = 0f32;
    for _ in 0..60 {
        ball.run(1.0 / 60.0);
        fastest = fastest.max(ball.body(CUBE).angular_velocity().z.abs());
    }
    assert_eq!(kind_of(&ball), JointKind::Ball);
    assert_at(ball.body(CUBE).position(), [0.0, 0.0, 0.1], 0.002);
    assert_near(fastest, (2.0 * G * 0.3 / (1.0 / 6.0 + 0.09)).sqrt(), 0.05);
}

#[test]
fn limits_of_several_axes_bound_a_distance_and_a_cone() {
    let limits = [lock("angular", &[0, 1, 2]), json!({ "linearAxes": [0, 1, 2], "max": 1 })];
    let mut tethered =
        jointed(json!({}), json!({ "limits": limits }), json!({ "gravityFactor": 0, "linearVelocity": [3, 0, 4] }))
            .load();
    tethered.run(0.5);
    assert_at(tethered.body(CUBE).position(), [0.6, 0.0, 0.8], 0.01);

    let limits = [lock("linear", &[0, 1, 2]), json!({ "angularAxes": [0, 2], "min": 0, "max": 0.4 })];
    let mut coned = jointed(json!({}), json!({ "limits": limits }), json!({ "angularVelocity": [1, 0, 1] })).load();
    coned.run(0.5);
    assert_near((coned.body(CUBE).rotation() * Vec3::Y).y.acos(), 0.4, 0.01);
}

#[test]
fn soft_limits_and_drives_pull_as_their_formulas_say() {
    let soft = json!({ "linearAxes": [1], "min": -0.5, "stiffness": 100, "damping": 20 });
    let mut hung = jointed(json!({}), json!({ "limits": all_but("linear", 1, &[soft]) }), json!({})).load();
    hung.run(3.0);
    assert_near(hung.body(CUBE).position().y, -0.5 - G / 100.0, 0.002);

    let driven = |scale: [f32; 3], movement: &str, mut drive: Value| {
        (drive["type"], drive["axis"]) = (movement.into(), 1.into());
        let joint = json!({ "limits": all_but(movement, 1, &[]), "drives": [drive] });
        jointed(json!({ "scale": scale }), joint, json!({})).load()
    };
    for scale in MIRRORS {
        let mut lift =
            driven(scale, "linear", json!({ "mode": "force", "positionTarget": 2, "stiffness": 50, "damping": 14 }));
        lift.run(3.0);
        assert_near(lift.body(CUBE).position().y, 2.0 * scale[1] - G / 50.0, 0.01);

        let mut rotor =
            driven(scale, "angular", json!({ "mode": "acceleration", "velocityTarget": FRAC_PI_2, "damping": 1 }));
        rotor.run(1.0);
        assert_near(
            rotor.body(CUBE).angular_velocity().y,
            scale[0] * scale[2] * FRAC_PI_2 * (1.0 - (-1f32).exp()),
            0.01,
        );
    }
    let mut weak =
        driven([1.0; 3], "linear", json!({ "mode": "force", "velocityTarget": 9, "damping": 1e4, "maxForce": 4 }));
    weak.run(1.0);
    assert_near(weak.body(CUBE).linear_velocity().y, 4.0 - G, 0.01);
}

#[test]
fn joint_turns_off_collisions_with_its_own_fixed_node_alone() {
    for (collides, height) in [(true, 2.0), (false, 0.5)] {
        let mut file = File::new();
        file.floor(json!({}));
        let cube = file.dynamic_cube(json!({ "translation": [0, 3, 0] }), json!({}));
        let cube = file.root(cube);
        let free = file.share("physicsJoints", json!({}));
        let physics = json!({
            "collider": { "geometry": file.shape("box", json!({})) },
            "joint": { "connectedNode": cube, "joint": free, "enableCollision": collides },
        });
        file.root(with_physics(json!({ "translation": [0, 1, 0] }), physics));
        let mut loaded = file.load();
        loaded.run(1.5);
        assert_near(loaded.body(cube).position().y, height, 0.01);
    }
}

#[test]
fn what_a_joint_loses_is_reported() {
    let range = |movement: &str, axes: &[usize], min: f32, max: f32| {
        let key = format!("{movement}Axes");
        json!({ key: axes, "min": min, "max": max })
    };
    let drive = json!({ "type": "linear", "mode": "force", "axis": 0, "damping": 1 });
    let winding = json!({ "type": "angular", "mode": "force", "axis": 0, "stiffness": 1, "positionTarget": 6 });
    let cases = [
        (json!({ "limits": [{ "min": 0 }] }), "names no axis"),
        (json!({ "limits": [range("linear", &[0], 1.0, -1.0)] }), "min is above its max"),
        (json!({ "limits": [range("angular", &[0], -9.0, 9.0)] }), "over a whole turn"),
        (json!({ "limits": [range("angular", &[0], 0.0, 4.0)] }), "cut back to half a turn"),
        (json!({ "limits": [range("linear", &[0], 0.0, 1.0), range("linear", &[0, 1], 0.0, 1.0)] }), "two limits"),
        (json!({ "limits": [range("linear", &[0], 1.0, 2.0), lock("linear", &[0])] }), "locked axis rules out"),
        (json!({ "limits": [range("linear", &[0, 1], 1.0, 2.0), lock("linear", &[0])] }), "its positive side"),
        (json!({ "drives": [winding] }), "the short way"),
        (json!({ "drives": [drive, drive] }), "two drives"),
        (json!({ "breakForce": 9 }), "breakForce"),
    ];
    for (joint, words) in cases {
        jointed(json!({}), joint, json!({})).load_with(&Options::default()).assert_warnings(&[(2, words)]);
    }
    let mut onto_itself = jointed(json!({}), json!({}), json!({}));
    onto_itself.json["nodes"][2]["extensions"][RIGID_BODIES]["joint"]["connectedNode"] = 0.into();
    onto_itself.load_with(&Options::default()).assert_warnings(&[(2, "both ends on one body")]);
}
