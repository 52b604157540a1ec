//! Placing a scene many times, finding its nodes, and drawing them.

use serde_json::json;
use vulkan_physics::glam::{Affine3A, Quat, Vec3};
use vulkan_physics_gltf::{ErrorKind, Options, Scene};

use crate::fixture::*;

const YARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/yard.gltf");

#[test]
fn copies_share_their_geometry_move_alike_and_can_be_removed() {
    let scene = Scene::open(YARD, &Options::default()).unwrap();
    assert!(scene.has_physics() && scene.warnings().is_empty());
    let mut world = new_world();
    let (shift, turn) = (Vec3::new(40.0, 3.0, 0.0), Quat::from_rotation_y(1.0));
    let copies = [(Vec3::ZERO, Quat::IDENTITY), (shift, turn)].map(|(at, by)| scene.place(&mut world, at, by).unwrap());
    world.step_many(1.0 / 60.0, 40).unwrap();

    let geometries = copies.each_ref().map(|copy| {
        Vec::from_iter(
            copy.find("Tray").unwrap().colliders().map(|id| world.collider(id).unwrap().geometry_id().unwrap()),
        )
    });
    assert!(geometries[0].len() >= 5 && geometries[0] == geometries[1]);
    for name in ["Weight", "Anvil", "Marble 2", "Blade"] {
        let [one, other] = copies.each_ref().map(|copy| world.body(copy.find(name).unwrap().body().unwrap()).unwrap());
        assert_at(other.center_of_mass(), shift + turn * one.center_of_mass(), 0.01);
        assert_at(other.angular_velocity(), turn * one.angular_velocity(), 0.1);
    }

    let [first, second] = copies;
    world.remove_body(first.bodies()[3]).unwrap();
    assert!(second.node_of_body(first.bodies()[0]).is_none() && second.find("Nothing").is_none());
    first.remove(&mut world);
    assert_eq!((world.bodies().count(), world.joints().count()), (second.bodies().len(), 3));
}

#[test]
fn bodys_pose_and_nodes_transform_put_each_mesh_where_the_file_has_it() {
    let mut file = File::new();
    let mesh = file.mesh(&cube());
    let locals = [
        (Vec3::new(1.0, 2.0, 3.0), Quat::from_rotation_x(0.4), Vec3::X),
        (Vec3::new(-1.0, 1.0, 0.5), Quat::from_rotation_y(2.0), Vec3::Y * 2.0),
        (Vec3::splat(0.1), Quat::from_rotation_z(-1.0), Vec3::Z * 3.0),
    ];
    let [top, middle, bottom] = locals.map(|(scale, rotation, translation)| {
        json!({
            "mesh": mesh, "scale": scale.to_array(), "rotation": rotation.to_array(),
            "translation": translation.to_array(),
        })
    });
    let top = file.root(top);
    let middle = file.dynamic_cube(middle, json!({}));
    let middle = file.child(top, middle);
    file.child(middle, bottom);

    let scene = Scene::from_bytes(&file.glb(), &Options::default().keep_meshes(true)).unwrap();
    let mut world = new_world();
    let mut expected = Affine3A::from_rotation_translation(Quat::from_rotation_y(0.5), Vec3::splat(7.0));
    let placed = scene.place(&mut world, Vec3::splat(7.0), Quat::from_rotation_y(0.5)).unwrap();
    assert_eq!(placed.nodes().count(), 3);
    for (node, (scale, rotation, translation)) in placed.nodes().zip(locals) {
        expected *= Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        let body = world.body(node.body().unwrap()).unwrap();
        let drawn = Affine3A::from_rotation_translation(body.rotation(), body.position()) * node.transform();
        assert!(drawn.abs_diff_eq(expected, 1e-5), "{node:?}");
        assert!(std::ptr::eq(node.primitives(), placed.node(0).unwrap().primitives()));
    }
    assert_eq!(placed.node(2).unwrap().primitives()[0].triangles.len(), 12);
    assert!(file.load().placed.node(2).unwrap().primitives().is_empty());
}

#[test]
fn levels_nodes_share_one_mesh_at_any_scale_and_a_chain_may_be_any_length() {
    let mut file = File::of_mesh(&cube());
    let link = json!({ "mesh": 0, "translation": [0.5, 0, 0], "scale": [1, -1, 1.0001] });
    let last = (0..20_000).fold(0, |parent, _| file.child(parent, link.clone()));
    let loaded = file.load();
    assert_eq!(loaded.colliders(last)[0].geometry_id(), loaded.colliders(0)[0].geometry_id());
    assert_at(loaded.body(last).position(), [10_000.0, 0.0, 0.0], 0.0);
}

#[test]
fn scene_is_the_one_asked_for_or_named_or_else_all_nodes() {
    let mut file = File::of_mesh(&cube());
    let other = file.add("nodes", json!({ "name": "it", "mesh": 0 }));
    file.add("scenes", json!({ "nodes": [other] }));
    let taken = |file: &File, options| Vec::from_iter(file.load_with(&options).placed.nodes().map(|node| node.index()));
    assert_eq!([taken(&file, Options::default()), taken(&file, Options::default().scene(1))], [[0], [1]]);
    file.json["scene"] = 1.into();
    assert_eq!(file.load().placed.find("it").unwrap().index(), 1);
    file.json = json!({ "asset": file.json["asset"], "nodes": [{}, {}] });
    assert_eq!(taken(&file, Options::default()), [0, 1]);
}

#[test]
fn scene_of_nothing_is_a_warning_and_one_that_is_not_there_an_error() {
    let mut file = File::of_mesh(&cube());
    let camera = file.add("nodes", json!({ "name": "camera" }));
    file.json["scene"] = file.add("scenes", json!({ "nodes": [camera] })).into();
    let warnings = |index| {
        let scene = Scene::from_bytes(&file.glb(), &Options::default().scene(index)).map_err(|error| error.kind())?;
        Ok(Vec::from_iter(scene.warnings().iter().map(ToString::to_string)))
    };
    let of_nothing = "the scene has no meshes and no physics, though the file has other scenes".into();
    assert_eq!([0, 1, 2].map(warnings), [Ok(vec![]), Ok(vec![of_nothing]), Err(ErrorKind::OutOfRange)]);
}

#[test]
fn placement_that_is_refused_leaves_the_world_as_it_was() {
    let scene = Scene::open(YARD, &Options::default()).unwrap();
    let mut world = new_world();
    let before = world.state_hash().unwrap();
    let places =
        [(Vec3::NAN, Quat::IDENTITY), (Vec3::ZERO, Quat::from_array([0.0; 4])), (Vec3::X * 999_998.0, Quat::IDENTITY)];
    let errors = places.map(|(position, rotation)| scene.place(&mut world, position, rotation).unwrap_err());
    assert!(
        errors.iter().all(|error| error.kind() == ErrorKind::OutOfRange && error.to_string().contains("yard.gltf: "))
    );
    assert!(errors[2].to_string().contains("\"Paddle\": position is"), "{}", errors[2]);
    assert_eq!(world.state_hash().unwrap(), before);
}
