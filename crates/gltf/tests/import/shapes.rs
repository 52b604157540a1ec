//! Colliders under any hierarchy and scale.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use serde_json::{Value, json};
use vulkan_physics::glam::{Mat4, Quat, Vec3};
use vulkan_physics::{Body, BodyKind, Collider, Shape};
use vulkan_physics_gltf::Options;

use crate::fixture::*;

fn collider_of(geometry: Value) -> Value {
    json!({ "collider": { "geometry": geometry } })
}

/// Where a ball of 10 cm is a second after it is thrown up or down at the plane y = 0.
fn thrown_ball(loaded: &mut Loaded, from: f32) -> f32 {
    let ball = Body::dynamic().position(Vec3::new(0.3, from, 0.1)).linear_velocity(Vec3::NEG_Y * 2.0 * from);
    let ball = loaded.world.add_body(ball.gravity_scale(0.0).collider(Collider::sphere(0.1))).unwrap();
    loaded.run(1.0);
    let height = loaded.world.body(ball).unwrap().position().y;
    loaded.world.remove_body(ball).unwrap();
    height
}

#[test]
fn implicit_shapes_have_the_volumes_of_their_formulas_at_any_scale() {
    let ball = 4.0 / 3.0 * PI;
    let tube = json!({ "height": 2, "radiusTop": 1, "radiusBottom": 1 });
    let cases = [
        ("sphere", json!({}), [2.0, 2.0, -2.0], Shape::Sphere, ball, 1e-5),
        ("sphere", json!({ "radius": 1 }), [1.0, 2.0, 0.5], Shape::ConvexHull, ball, 0.07),
        ("box", json!({ "size": [1, 2, 3] }), [1.0, -2.0, 3.0], Shape::Cuboid, 36.0, 1e-5),
        ("box", json!({}), [1.0, 0.0, 1.0], Shape::Cuboid, 0.001, 1e-5),
        ("capsule", json!({}), [4.0; 3], Shape::Capsule, 2.0 * PI + ball, 1e-5),
        ("capsule", tube.clone(), [1.0, 2.0, 1.0], Shape::ConvexHull, 2.0 * (2.0 * PI + ball), 0.07),
        ("cylinder", tube.clone(), [2.0, 0.5, 2.0], Shape::Cylinder, 4.0 * PI, 1e-5),
        ("cylinder", tube, [2.0, 1.0, 1.0], Shape::ConvexHull, 4.0 * PI, 0.004),
        ("cylinder", json!({ "height": 3, "radiusTop": 0, "radiusBottom": 1 }), [1.0; 3], Shape::ConvexHull, PI, 0.004),
    ];
    for (kind, sizes, scale, shape, volume, tolerance) in cases {
        let mut file = File::new();
        let physics = json!({ "motion": {}, "collider": { "geometry": file.shape(kind, sizes) } });
        let parent = file.root(json!({ "rotation": about_z(0.7) }));
        let node = file.child(parent, with_physics(json!({ "scale": scale }), physics));
        let loaded = file.load_with(&Options::default().density(1.0));
        assert_eq!(loaded.colliders(node)[0].shape(), shape, "{kind} at {scale:?}");
        assert_near(loaded.body(node).mass() / volume, 1.0, tolerance);
        let is_squashed = kind != "cylinder" && shape == Shape::ConvexHull;
        loaded.assert_warnings(&[(node, "hull of 128 points")][..usize::from(is_squashed)]);
    }
}

#[test]
fn mirrored_cone_points_down_and_a_tapered_capsule_has_round_ends() {
    let mut file = File::new();
    let cone = file.shape("cylinder", json!({ "height": 2, "radiusTop": 0, "radiusBottom": 1 }));
    file.root(with_physics(json!({ "scale": [1, -1, 1] }), collider_of(cone)));
    let pear = file.shape("capsule", json!({ "height": 2, "radiusTop": 0.5, "radiusBottom": 1 }));
    file.root(with_physics(json!({ "translation": [5, 0, 0] }), collider_of(pear)));
    let loaded = file.load();
    assert_near(loaded.height_at(0.9, 0.0).unwrap(), 1.0, 1e-4);
    assert_near(loaded.height_at(5.3, 0.0).unwrap(), 1.4, 1e-4);
    assert_near(loaded.reach([5.6, -5.0, 0.0], Vec3::Y).unwrap(), 3.2, 1e-4);
    // Halfway between its balls the side is 0.75 from the axis, along a normal whose sine is a quarter.
    assert_near(loaded.reach([8.0, 0.0, 0.0], Vec3::NEG_X).unwrap(), 3.0 - 0.75 / 0.9375f32.sqrt(), 0.01);
}

#[test]
fn turned_child_of_a_stretched_parent_is_sheared() {
    for form in 0..3 {
        let mut file = File::new();
        let mesh = file.mesh(&cube());
        let geometry =
            [file.shape("box", json!({})), json!({ "mesh": mesh }), json!({ "mesh": mesh, "convexHull": true })];
        let parent = file.root(json!({ "scale": [3, 1, 1] }));
        file.child(
            parent,
            with_physics(json!({ "rotation": about_z(FRAC_PI_4) }), collider_of(geometry[form].clone())),
        );
        let loaded = file.load();
        for x in [0.1, -1.0, 2.0] {
            assert_near(loaded.height_at(x, 0.2).unwrap(), 0.5 * SQRT_2 - f32::abs(x) / 3.0, 1e-4);
        }
    }
}

#[test]
fn colliders_join_the_nearest_motion_and_fixed_ones_are_bodies_of_their_own() {
    let mut file = File::new();
    let geometry = file.shape("box", json!({}));
    let solid = |node| with_physics(node, collider_of(geometry.clone()));
    let wall = file.root(solid(json!({ "translation": [0, 9, 0] })));
    let shelf = file.child(wall, solid(json!({ "translation": [2, 0, 0] })));
    let cart = file
        .child(wall, with_physics(json!({ "scale": [2, 2, 2], "translation": [0, 0, 9] }), json!({ "motion": {} })));
    let axle = file.child(
        cart,
        json!({ "matrix": Mat4::from_rotation_translation(Quat::from_rotation_z(FRAC_PI_2), Vec3::X).to_cols_array() }),
    );
    let wheel = file.child(axle, solid(json!({ "translation": [1, 0, 0] })));
    let hidden = file.child(cart, solid(json!({ "scale": [0, 0, 0] })));
    let rider = file.dynamic_cube(json!({ "translation": [0, 4, 0] }), json!({}));
    let rider = file.child(cart, rider);
    let loaded = file.load();

    assert_eq!(loaded.placed.bodies().len(), 4);
    assert!(loaded.body(shelf).kind() == BodyKind::Fixed && loaded.body(shelf).id() != loaded.body(wall).id());
    assert_eq!([axle, wheel, hidden].map(|node| loaded.body(node).id()), [loaded.body(cart).id(); 3]);
    assert!(loaded.colliders(hidden).is_empty() && loaded.colliders(cart).is_empty());
    assert_near(loaded.body(cart).mass(), 8000.0, 0.1);
    assert_at(loaded.body(cart).center_of_mass(), [2.0, 11.0, 9.0], 1e-5);
    assert_at(loaded.body(rider).position(), [0.0, 17.0, 9.0], 1e-5);
}

#[test]
fn geometry_takes_a_mesh_or_a_node_with_its_children() {
    let mut file = File::new();
    let mesh = file.mesh(&cube());
    let data = file.add("nodes", json!({ "mesh": mesh, "translation": [0, 1, 0] }));
    file.child(data, json!({ "mesh": mesh, "translation": [2, 1, 0], "scale": [-1, 1, 1] }));
    file.root(with_physics(json!({}), collider_of(json!({ "node": data }))));
    // Neither a node's own place counts twice, nor that of another in the scene.
    let own = file.add("nodes", json!({}));
    file.json["nodes"][own] =
        with_physics(json!({ "mesh": mesh, "translation": [10, 3, 0] }), collider_of(json!({ "node": own })));
    file.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(own.into());
    file.root(with_physics(json!({ "translation": [20, 0, 0] }), collider_of(json!({ "node": own }))));
    file.root(with_physics(json!({ "translation": [30, 0, 0] }), collider_of(json!({ "mesh": mesh }))));
    let holder = file.root(with_physics(json!({ "translation": [40, 0, 0] }), collider_of(json!({ "node": own + 5 }))));
    let between = file.child(holder, json!({ "translation": [0, 2, 0] }));
    file.child(between, json!({ "mesh": mesh, "translation": [0, 3, 0] }));
    let loaded = file.load();
    for (x, height) in [(0.0, 1.5), (2.0, 2.5), (10.0, 3.5), (20.0, 0.5), (30.0, 0.5), (40.0, 5.5)] {
        assert_near(loaded.height_at(x + 0.1, 0.2).unwrap(), height, 1e-4);
    }
    assert!(loaded.placed.node(data).is_none() && !loaded.colliders(data + 2)[0].is_two_sided());
}

#[test]
fn planes_and_sheets_stop_bodies_from_the_sides_that_they_have() {
    let plane = |sizes: Value, scale: [f32; 3]| {
        let mut file = File::new();
        let geometry = file.shape("plane", sizes);
        file.root(with_physics(json!({ "scale": scale }), collider_of(geometry)));
        file.load()
    };
    let sheet = |is_double_sided: bool, triangles: Triangles, options: Options| {
        let mut file = File::of_mesh(&triangles);
        file.json["meshes"][0]["primitives"][0]["material"] =
            file.add("materials", json!({ "doubleSided": is_double_sided })).into();
        file.load_with(&options)
    };
    let mut authored = File::new();
    let mesh = authored.mesh(&square());
    authored.root(with_physics(json!({}), collider_of(json!({ "mesh": mesh }))));
    let mut mirrored = File::of_mesh(&square());
    mirrored.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    let cases = [
        (plane(json!({}), [1.0; 3]), [true, false]),
        (plane(json!({}), [-1.0, 1.0, 1.0]), [true, false]),
        (plane(json!({ "sizeX": 1, "sizeZ": 1 }), [1.0, -1.0, 1.0]), [false, true]),
        (plane(json!({ "doubleSided": true }), [1.0; 3]), [true, true]),
        (plane(json!({ "sizeX": 1 }), [0.2, 1.0, 1.0]), [false, false]),
        (plane(json!({ "sizeX": 1 }), [1.0; 3]), [true, false]),
        (sheet(false, square(), Options::default()), [true, false]),
        (sheet(true, square(), Options::default()), [true, true]),
        (sheet(false, square(), Options::default().two_sided(true)), [true, true]),
        (authored.load(), [true, true]),
        (mirrored.load(), [true, false]),
    ];
    for (nth, (mut loaded, stops)) in cases.into_iter().enumerate() {
        assert_eq!([1.0, -1.0].map(|side| side * thrown_ball(&mut loaded, side) > 0.0), stops, "case {nth}");
    }
    assert_near(plane(json!({}), [1.0; 3]).height_at(9000.0, -9000.0).unwrap(), 0.0, 1e-3);
    assert!(!sheet(true, cube(), Options::default()).colliders(0)[0].is_two_sided());
}

#[test]
fn ball_rolls_down_a_tilted_infinite_plane_as_on_any_slope() {
    let mut file = File::new();
    let plane = file.shape("plane", json!({}));
    let slope = file.root(with_physics(json!({ "rotation": about_z(0.3) }), collider_of(plane)));
    let physics = json!({ "motion": {}, "collider": { "geometry": file.shape("sphere", json!({ "radius": 0.1 })) } });
    let ball = file.child(slope, with_physics(json!({ "translation": [0, 0.1, 0] }), physics));
    let mut loaded = file.load();
    loaded.run(2.0);
    assert_near(loaded.body(ball).linear_velocity().length(), 2.0 * G * 0.3f32.sin() / 1.4, 0.05);
}

#[test]
fn flat_hulls_and_planes_on_dynamic_bodies_are_a_millimetre_thick() {
    let mut file = File::new();
    file.floor(json!({}));
    let mesh = file.mesh(&square());
    let flat = [
        json!({ "mesh": mesh, "convexHull": true }),
        json!({ "mesh": mesh }),
        file.shape("plane", json!({ "sizeX": 2, "sizeZ": 2 })),
    ];
    let add = |(x, geometry)| {
        let node = json!({ "translation": [3 * x, 0.3, 0], "rotation": about_z(0.1) });
        file.root(with_physics(node, json!({ "motion": {}, "collider": { "geometry": geometry } })))
    };
    let sheets: Vec<usize> = (0..).zip(flat).map(add).collect();
    let mut loaded = file.load();
    loaded.run(2.0);
    for sheet in sheets {
        assert_near(loaded.body(sheet).mass(), 4.0, 0.01);
        assert_near(loaded.body(sheet).position().y, 0.0005, 0.0005);
    }
}

#[test]
fn wide_thin_hulls_that_are_fixed_keep_their_thickness() {
    for (triangles, half_height) in [(square(), 0.0), (cube(), 0.004)] {
        let reach = triangles.as_flattened().iter().fold(0.0f32, |reach, point| reach.max(point.x));
        for half_width in [2.0, 20.0, 500.0, 4000.0] {
            let mut file = File::new();
            let geometry = json!({ "mesh": file.mesh(&triangles), "convexHull": true });
            let scale = [half_width, if half_height > 0.0 { half_height } else { 1.0 }, half_width];
            let node = json!({ "scale": scale.map(|each| each / reach) });
            file.root(with_physics(node, json!({ "collider": { "geometry": geometry } })));
            let mut loaded = file.load();
            for (x, z) in [(0.0, 0.0), (0.9, -0.9), (-0.9, 0.9), (0.9, 0.9), (-0.9, -0.9)] {
                for side in [Vec3::Y, Vec3::NEG_Y] {
                    let gap = loaded.reach(half_width * Vec3::new(x, 0.0, z) + side, -side);
                    assert_near(gap.unwrap(), 1.0 - half_height, 0.0006);
                }
            }
            assert_eq!(loaded.height_at(1.1 * half_width, 0.0), None);
            let block = Body::dynamic().position(Vec3::Y).collider(Collider::cuboid(Vec3::splat(0.2)));
            let block = loaded.world.add_body(block).unwrap();
            loaded.run(2.0);
            assert_near(loaded.world.body(block).unwrap().position().y, 0.2 + half_height, 0.002);
        }
    }
}

#[test]
fn skins_morph_targets_and_instances_shape_what_collides() {
    let mut file = File::of_mesh(&square());
    let lift = file.vectors(&[Vec3::Y; 6]);
    file.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": lift }]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file.root(json!({ "mesh": 0, "weights": [2], "translation": [10, 0, 0] }));

    let skinned = file.mesh(&square());
    let joints = file.accessor(&[0, 1, 9, 9].repeat(6), UNSIGNED_BYTE, "VEC4", 6);
    let weights = file.accessor(&float_bytes([0.75, 0.25, 0.0, 0.0].repeat(6)), FLOAT, "VEC4", 6);
    let attributes = &mut file.json["meshes"][skinned]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
    let bones = [4, 8].map(|y| file.root(json!({ "translation": [20, y, 0] })));
    let binds = float_bytes(Mat4::from_translation(Vec3::NEG_Y).to_cols_array().repeat(2));
    let binds = file.accessor(&binds, FLOAT, "MAT4", 2);
    let skin = file.add("skins", json!({ "joints": bones, "inverseBindMatrices": binds }));
    let figure = file.root(json!({ "mesh": skinned, "skin": skin, "translation": [0, 70, 0] }));

    let places = file.vectors(&[Vec3::new(0.0, 1.0, 0.0), Vec3::new(10.0, 3.0, 0.0)]);
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    let row = file.root(json!({ "mesh": 0, "translation": [30, 0, 0], "extensions": instancing }));

    let loaded = file.load_with(&Options::default().keep_meshes(true));
    for (x, height) in [(0.0, 0.5), (10.0, 2.0), (20.0, 4.0), (30.0, 1.5), (40.0, 3.5)] {
        assert_near(loaded.height_at(x + 0.3, 0.1).unwrap(), height, 1e-4);
    }
    assert_eq!(Vec::from_iter(loaded.placed.node(figure).unwrap().bones().iter().map(|bone| bone.node)), bones);
    let instance = loaded.placed.node(row + 2).unwrap();
    assert_eq!((instance.parent().unwrap().index(), instance.mesh()), (row, Some(0)));
}

#[test]
fn what_cannot_be_done_is_reported_by_node() {
    let mut file = File::new();
    let [torus, plane, cube] = ["torus", "plane", "box"].map(|kind| file.shape(kind, json!({})));
    let line = file.mesh(&vec![[Vec3::ZERO, Vec3::X, Vec3::X * 2.0]]);
    let rubber = file.share("physicsMaterials", json!({ "staticFriction": 0.9 }));
    let flubber = file.share("physicsMaterials", json!({ "restitution": 1.5 }));
    let cases = [
        (collider_of(torus), "unknown type torus"),
        (json!({ "motion": {}, "collider": { "geometry": plane } }), "infinite plane"),
        (collider_of(json!({ "mesh": line })), "has any area"),
        (collider_of(json!({})), "no shape, node or mesh"),
        (json!({ "collider": { "geometry": cube, "physicsMaterial": rubber } }), "static one of 0.9"),
        (json!({ "collider": { "geometry": cube, "physicsMaterial": flubber } }), "restitution of 1.5"),
        (json!({ "motion": { "linearDamping": 1, "extras": 2 } }), "has motion.linearDamping, which"),
        (json!({ "trigger": {} }), "neither a geometry nor nodes"),
        (json!({ "trigger": { "nodes": [0] } }), "not a trigger under it"),
    ];
    let mut expected =
        Vec::from_iter(cases.map(|(physics, words)| (file.root(with_physics(json!({}), physics)), words)));
    expected.push((file.root(json!({ "extensions": { "OMI_physics_body": {} } })), "OMI_physics_body"));
    let [lift, lamp] = [(); 2].map(|()| file.root(json!({})));
    file.child(lift, with_physics(json!({}), collider_of(cube)));
    let channels = [lift, lift, lamp].map(|node| json!({ "sampler": 0, "target": { "node": node, "path": "scale" } }));
    file.add("animations", json!({ "channels": channels }));
    expected.push((lift, "animation is not played"));
    file.load_with(&Options::default()).assert_warnings(&expected);
}

#[test]
fn wheel_stays_round_under_a_parent_that_is_all_but_even() {
    let mut file = File::new();
    let (parent, geometry) = (file.root(json!({ "scale": [1.001, 1, 1] })), file.shape("cylinder", json!({})));
    let wheel = file.child(parent, with_physics(json!({ "rotation": about_z(FRAC_PI_4) }), collider_of(geometry)));
    assert_eq!(file.load().colliders(wheel)[0].shape(), Shape::Cylinder);
}

#[test]
fn animations_of_a_joints_anchor_of_lent_meshes_and_of_shapes_are_reported() {
    let mut file = File::new();
    let (mesh, joint) = (file.mesh(&cube()), file.share("physicsJoints", json!({})));
    let (anchor, lender) = (file.root(json!({})), file.add("nodes", json!({})));
    let part = file.child(lender, json!({ "mesh": mesh }));
    let physics = json!({
        "motion": {}, "collider": { "geometry": { "node": lender } },
        "joint": { "connectedNode": anchor, "joint": joint },
    });
    file.root(with_physics(json!({}), physics));
    let pointer =
        json!({ "KHR_animation_pointer": { "pointer": "/extensions/KHR_implicit_shapes/shapes/0/box/size" } });
    let targets = [json!({ "node": anchor }), json!({ "node": part }), json!({ "extensions": pointer })];
    file.add("animations", json!({ "channels": targets.map(|target| json!({ "target": target })) }));
    let loaded = file.load_with(&Options::default());
    let warnings = loaded.placed.scene().warnings();
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| warning.node())), [None, Some(anchor), Some(part)]);
}
