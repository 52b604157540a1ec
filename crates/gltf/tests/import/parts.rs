//! Props, and meshes in convex parts.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use serde_json::json;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Body, BodyKind, Collider};
use vulkan_physics_gltf::{ErrorKind, Fit, Options, Scene};

use crate::fixture::*;

/// Its top and its legs are shells that overlap.
fn table() -> Triangles {
    let leg = |x: f32, z: f32| cuboid([x - 0.1, 0.0, z - 0.1], [x + 0.1, 0.95, z + 0.1]);
    [cuboid([-1.0, 0.9, -0.6], [1.0, 1.0, 0.6]), leg(-0.8, -0.4), leg(-0.8, 0.4), leg(0.8, -0.4), leg(0.8, 0.4)]
        .concat()
}

fn cup() -> Triangles {
    turned(&[(0.0, 0.0), (0.5, 0.0), (0.5, 1.0), (0.4, 1.0), (0.4, 0.1), (0.0, 0.1)], 12)
}

fn prop(triangles: &Triangles, fit: Fit) -> Loaded {
    File::of_mesh(triangles).load_with(&Options::default().props(fit))
}

#[test]
fn table_has_room_between_its_legs_as_parts_and_none_as_a_hull() {
    let inside_out = table().into_iter().map(|[a, b, c]| [a, c, b]).collect();
    for triangles in [table(), inside_out] {
        let parts = prop(&triangles, Fit::Parts);
        assert!((5..=8).contains(&parts.colliders(0).len()), "{}", parts.colliders(0).len());
        assert_eq!([parts.reach([0.0, 0.5, 5.0], Vec3::NEG_Z), parts.reach([5.0, 0.5, 0.0], Vec3::NEG_X)], [None; 2]);
        assert_near(parts.reach([0.8, 0.3, 5.0], Vec3::NEG_Z).unwrap(), 4.5, 0.02);
        assert_near(parts.body(0).mass(), 1000.0 * (0.24 + 4.0 * 0.04 * 0.9), 40.0);
    }
    let hull = prop(&table(), Fit::Hull);
    assert!(hull.colliders(0).len() == 1 && hull.reach([0.0, 0.5, 5.0], Vec3::NEG_Z).is_some());
}

#[test]
fn cups_with_walls_and_without_hold_a_ball_and_come_to_rest() {
    let without_walls = turned(&[(0.0, 0.0), (0.5, 0.0), (0.5, 1.0)], 12);
    for (triangles, bottom) in [(cup(), 0.1), (without_walls, 0.0)] {
        let mut loaded = prop(&triangles, Fit::Parts);
        let floor = Body::fixed().position(Vec3::NEG_Y * 1.01).collider(Collider::cuboid(Vec3::new(9.0, 1.0, 9.0)));
        loaded.world.add_body(floor).unwrap();
        let ball = Body::dynamic()
            .position(Vec3::Y * 1.5)
            .collider(Collider::sphere(0.3).density(50.0).rolling_resistance(0.03));
        let ball = loaded.world.add_body(ball).unwrap();
        loaded.run(4.0);
        let ball = loaded.world.body(ball).unwrap().position();
        assert_near(ball.y, bottom + 0.3, 0.06);
        assert!(ball.with_y(0.0).length() < 0.25 && loaded.body(0).is_sleeping());
    }
}

#[test]
fn convex_mesh_is_one_part_even_without_its_underside() {
    let open_below = cube().into_iter().filter(|corners| corners.iter().any(|corner| corner.y > 0.0)).collect();
    for triangles in [cube(), open_below] {
        let loaded = prop(&triangles, Fit::Parts);
        assert_eq!(loaded.colliders(0).len(), 1);
        assert_near(loaded.body(0).mass(), 1000.0, 0.1);
    }
}

#[test]
fn parts_keep_to_their_tolerance_or_to_their_number_and_say_which() {
    let ring = File::of_mesh(&turned(&[(0.8, 0.0), (1.0, 0.0), (1.0, 0.2), (0.8, 0.2), (0.8, 0.0)], 32));
    let fine = ring.load_with(&Options::default().props(Fit::Parts).parts(0.01, 64));
    fine.assert_warnings(&[]);
    for turn in 0..50 {
        let (sine, cosine) = (turn as f32 * 0.37).sin_cos();
        assert_near(fine.reach([0.0, 0.1, 0.0], [cosine, 0.0, sine]).unwrap(), 0.79, 0.025);
        assert_near(fine.height_at(0.9 * cosine, 0.9 * sine).unwrap(), 0.2, 0.001);
    }
    let coarse = ring.load_with(&Options::default().props(Fit::Parts).parts(0.01, 4));
    coarse.assert_warnings(&[(0, "its 4 convex parts follow its mesh only to")]);
}

#[test]
fn each_top_level_node_is_one_prop_of_all_its_meshes() {
    let mut file = File::of_mesh(&cube());
    let pair = file.root(json!({ "translation": [5, 0, 0] }));
    let halves = [-1, 1].map(|x| file.child(pair, json!({ "mesh": 0, "translation": [x, 0, 0] })));
    file.root(json!({ "name": "a lamp, with no mesh" }));
    let loaded = file.load_with(&Options::default().props(Fit::Hull));
    assert!(loaded.placed.bodies().len() == 2 && loaded.world.bodies().all(|body| body.kind() == BodyKind::Dynamic));
    assert_eq!(loaded.body(halves[0]).id(), loaded.body(halves[1]).id());
    assert_near(loaded.body(pair).mass(), 3000.0, 0.1);
}

#[test]
fn progress_rises_to_one_on_the_calling_thread_and_can_stop_the_load() {
    let mut file = File::of_mesh(&cup());
    let second = file.mesh(&table());
    [0, second].into_iter().for_each(|mesh| _ = file.root(json!({ "mesh": mesh })));
    let (told, thread) = (Arc::new(Mutex::new(Vec::new())), std::thread::current().id());
    let noted = told.clone();
    file.load_with(&Options::default().props(Fit::Parts).on_progress(move |progress| {
        assert_eq!((std::thread::current().id(), progress.meshes), (thread, 2));
        noted.lock().unwrap().push(progress.done);
        ControlFlow::Continue(())
    }));
    let told = told.lock().unwrap();
    assert!(told.len() > 20 && told.is_sorted() && told.last() == Some(&1.0), "{told:?}");

    let stopping = Options::default().props(Fit::Parts).on_progress(|_| ControlFlow::Break(()));
    assert_eq!(Scene::from_bytes(&file.glb(), &stopping).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn parts_are_the_same_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| prop(&cup(), Fit::Parts).world.state_hash().unwrap())
    });
    assert_eq!(one, three);
}

#[test]
fn cup_that_was_modelled_with_z_up_is_hollow_too() {
    let lying = |corner: Vec3| Vec3::new(corner.x, -corner.z, corner.y);
    let sheet = turned(&[(0.0, 0.0), (0.5, 0.0), (0.5, 1.0)], 12).into_iter().map(|corners| corners.map(lying));
    let mut file = File::new();
    let mesh = file.mesh(&sheet.collect());
    let root = file.root(json!({ "rotation": [-1, 0, 0, 1] }));
    file.child(root, json!({ "mesh": mesh }));
    assert_near(file.load_with(&Options::default().props(Fit::Parts)).height_at(0.01, 0.02).unwrap(), 0.0, 0.1);
}

#[test]
fn skinned_prop_carries_a_skeleton_that_is_not_under_it() {
    let mut file = File::of_mesh(&cube());
    let bone = file.root(json!({ "translation": [0, 3, 0] }));
    file.json["nodes"][0]["skin"] = file.add("skins", json!({ "joints": [bone] })).into();
    for (name, bytes) in [("JOINTS_0", [0; 4]), ("WEIGHTS_0", [1, 0, 0, 0])] {
        let accessor = file.accessor(&bytes.repeat(36), UNSIGNED_BYTE, "VEC4", 36);
        file.json["meshes"][0]["primitives"][0]["attributes"][name] = accessor.into();
    }
    let loaded = file.load_with(&Options::default().props(Fit::Hull));
    assert_eq!(loaded.placed.bodies(), [loaded.body(bone).id()]);
    assert_at(loaded.body(0).center_of_mass(), [0.0, 3.0, 0.0], 1e-5);
}
