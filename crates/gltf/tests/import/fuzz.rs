//! Seeded damage to sound files. Each is either refused with the world as it was, or loads and steps.
//!
//! `GLTF_FUZZ_CASES` sets how many are tried.

use scenes::Random;
use serde_json::{Value, json};
use vulkan_physics::glam::Vec3;
use vulkan_physics_gltf::{Fit, Options, load_bytes};

use crate::fixture::*;
use crate::refusals::{ALLOCATED, sound_file};

fn below(random: &mut Random, count: usize) -> usize {
    random.word() as usize % count
}

/// Has most of what a file can: every shape, a skin, a morph target, a sparse accessor, instances and a texture.
fn rich_file() -> File {
    let mut file = sound_file();
    let mesh = file.mesh(&[cuboid([0.0; 3], [1.0, 0.2, 1.0]), cuboid([0.0; 3], [0.2, 1.0, 1.0])].concat());
    let lift = file.vectors(&[Vec3::Y * 0.1; 72]);
    let sparse = json!({
        "count": 2, "indices": { "bufferView": 1, "componentType": UNSIGNED_BYTE }, "values": { "bufferView": 0 },
    });
    file.json["accessors"][lift]["sparse"] = sparse;
    let joints = file.accessor(&[0, 1, 0, 0].repeat(72), UNSIGNED_BYTE, "VEC4", 72);
    let weights = file.accessor(&[9, 9, 0, 0].repeat(72), UNSIGNED_BYTE, "VEC4", 72);
    let places = file.accessor(&[1; 144], UNSIGNED_BYTE, "VEC2", 72);
    let primitive = &mut file.json["meshes"][mesh]["primitives"][0];
    (primitive["targets"], primitive["material"], primitive["mode"]) =
        (json!([{ "POSITION": lift }]), 0.into(), 4.into());
    for (name, accessor) in [("JOINTS_0", joints), ("WEIGHTS_0", weights), ("NORMAL", lift), ("TEXCOORD_0", places)] {
        primitive["attributes"][name] = accessor.into();
    }
    file.add(
        "materials",
        json!({ "doubleSided": true, "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }),
    );
    file.add("textures", json!({ "source": 0 }));
    file.add("images", json!({ "bufferView": 0 }));
    file.add("skins", json!({ "joints": [0, 1] }));
    file.share("physicsMaterials", json!({ "dynamicFriction": 0.4, "restitution": 0.2, "frictionCombine": "minimum" }));
    file.share("collisionFilters", json!({ "collisionSystems": ["System_3"], "notCollideWithSystems": ["b"] }));
    let limits = json!([
        { "linearAxes": [0, 1], "min": 0, "max": 0 },
        { "angularAxes": [1], "min": -1, "max": 4, "stiffness": 9, "damping": 1 },
        { "angularAxes": [0, 2], "min": 0, "max": 0 },
    ]);
    let drive = json!({
        "type": "angular", "mode": "acceleration", "axis": 1, "positionTarget": 1, "stiffness": 2, "maxForce": 3,
    });
    file.share("physicsJoints", json!({ "limits": limits, "drives": [drive] }));

    let tapered = json!({ "height": 1, "radiusTop": 0.2, "radiusBottom": 0.3 });
    let shapes =
        [("sphere", json!({ "radius": 1 })), ("plane", json!({ "sizeX": 1, "sizeZ": 2 })), ("cylinder", tapered)];
    let mut geometries = shapes.map(|(kind, sizes)| file.shape(kind, sizes)).to_vec();
    geometries.extend([file.shape("capsule", json!({ "height": 1 })), json!({ "mesh": mesh }), json!({ "node": 2 })]);
    let top =
        file.root(json!({ "mesh": mesh, "skin": 0, "weights": [0.5], "scale": [1, 1, 1], "translation": [0, 2, 0] }));
    for (x, geometry) in (0..).zip(geometries) {
        let node = json!({ "translation": [3 * x, 0, 0], "rotation": [0, 0.6, 0, 0.8], "scale": [1, 1, 1] });
        let motion =
            json!({ "mass": 2, "centerOfMass": [0, 0, 0], "inertiaDiagonal": [1, 0, 1], "angularVelocity": [0, 1, 0] });
        let physics = json!({
            "motion": (x % 2 == 0).then_some(motion),
            "collider": { "geometry": geometry, "physicsMaterial": 0, "collisionFilter": 0 },
            "trigger": (x < 2).then(|| json!({ "geometry": geometry, "nodes": [] })),
            "joint": { "connectedNode": 1, "joint": 1 },
        });
        file.child(top, with_physics(node, physics));
    }
    let places = file.vectors(&[Vec3::X, Vec3::Z * 3.0]);
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    file.root(json!({ "mesh": 0, "extensions": instancing }));
    file
}

fn list_pointers(value: &Value, own: String, pointers: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            (0..).zip(items).for_each(|(nth, item)| list_pointers(item, format!("{own}/{nth}"), pointers))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| list_pointers(item, format!("{own}/{key}"), pointers))
        }
        _ => {}
    }
    pointers.push(own);
}

fn damaged(sound: &File, random: &mut Random) -> Vec<u8> {
    const NUMBERS: [f64; 14] =
        [0.0, 0.0, -1.0, 1.0, 2.0, 3.0, 5.0, 1e-3, 1e-9, 1e-40, 1e5, 4_294_967_295.0, 3e38, -1e300];
    let mut file = sound.clone();
    for _ in 0..=below(random, 3) {
        let mut pointers = Vec::new();
        list_pointers(&file.json, String::new(), &mut pointers);
        pointers.pop();
        let [target, other] = [(); 2].map(|()| &pointers[below(random, pointers.len())]);
        let graft = file.json.pointer(other).unwrap().clone();
        let value = file.json.pointer_mut(target).unwrap();
        match (below(random, 8), value) {
            (0, value) => *value = graft,
            (_, value @ Value::Number(_)) => *value = NUMBERS[below(random, NUMBERS.len())].into(),
            (1..4, Value::Array(items)) => items.fill(NUMBERS[below(random, NUMBERS.len())].into()),
            (_, Value::Array(items)) => _ = items.pop(),
            (_, Value::Object(fields)) => fields.retain(|_, _| below(random, 3) > 0),
            _ => {
                let word = 4 * below(random, file.buffer.len() / 4);
                file.buffer[word..word + 4].copy_from_slice(&random.word().to_le_bytes()[..4]);
            }
        }
    }
    let mut bytes = file.glb();
    if below(random, 10) == 0 {
        let reach = [28, bytes.len()][below(random, 2)];
        bytes[below(random, reach)] = random.word() as u8;
    }
    bytes
}

#[test]
fn damaged_files_are_refused_or_run() {
    let cases = std::env::var("GLTF_FUZZ_CASES").map_or(600, |cases| cases.parse().unwrap());
    let with_physics = rich_file();
    let mut without = with_physics.clone();
    without.json["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|node| _ = node["extensions"].as_object_mut().map(|all| all.remove(RIGID_BODIES)));
    without.json["nodes"][2]["extensions"] = json!({});
    let usual = Options::default().keep_meshes(true).parts(0.05, 4);
    let sound = [(&with_physics, usual.clone()), (&without, usual.clone()), (&without, usual.props(Fit::Parts))];
    let empty = new_world().state_hash().unwrap();
    let mut loaded = 0;
    for seed in 1..=cases {
        let mut random = Random(seed);
        let (file, options) = &sound[below(&mut random, 5).saturating_sub(2)];
        let (bytes, mut world) = (damaged(file, &mut random), new_world());
        ALLOCATED.set(0);
        let result = load_bytes(&mut world, &bytes, options);
        assert!(ALLOCATED.get() < 100 << 20, "seed {seed}");
        if result.is_ok() {
            world.step_many(1.0 / 60.0, 2).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert!(world.bodies().all(|body| body.position().is_finite()), "seed {seed}");
            loaded += 1;
        } else {
            assert_eq!(world.state_hash().unwrap(), empty, "seed {seed}");
        }
    }
    assert!((cases / 10..cases * 9 / 10).contains(&loaded), "{loaded} of {cases} loaded");
}
