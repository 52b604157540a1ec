//! Writing small glTF files, and loading them.

use std::path::PathBuf;

use serde_json::{Value, json};
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{BodyRef, ColliderRef, Ray, World, WorldConfig};
use vulkan_physics_gltf::{Options, Placed};

pub const G: f32 = 9.81;
pub const RIGID_BODIES: &str = "KHR_physics_rigid_bodies";

pub const BYTE: u32 = 5120;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const UNSIGNED_INT: u32 = 5125;
pub const FLOAT: u32 = 5126;

pub type Triangles = Vec<[Vec3; 3]>;

/// A box's surface, counter-clockwise from outside.
pub fn cuboid(low: [f32; 3], high: [f32; 3]) -> Triangles {
    let corner =
        |bits: usize| Vec3::from([0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { low[axis] } else { high[axis] }));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|corners| corners.map(corner)).collect()
}

pub fn cube() -> Triangles {
    cuboid([-0.5; 3], [0.5; 3])
}

/// A square of 2 m that faces up.
pub fn square() -> Triangles {
    let [a, b, c, d] = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    vec![[a, b, c], [a, c, d]]
}

/// The surface that a profile of radii and heights sweeps about Y. Its front is on the profile's right.
pub fn turned(profile: &[(f32, f32)], sides: u32) -> Triangles {
    let point = |(radius, height): (f32, f32), side: u32| {
        let angle = std::f32::consts::TAU * (side % sides) as f32 / sides as f32;
        Vec3::new(radius * angle.cos(), height, radius * angle.sin())
    };
    let quad = |edge: &[(f32, f32)], side| {
        let [a, b, c, d] =
            [(0, side), (0, side + 1), (1, side), (1, side + 1)].map(|(end, side)| point(edge[end], side));
        [[a, c, b], [b, c, d]]
    };
    profile.windows(2).flat_map(|edge| (0..sides).flat_map(move |side| quad(edge, side))).collect()
}

pub fn float_bytes(floats: impl IntoIterator<Item = f32>) -> Vec<u8> {
    floats.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// A node with these properties of physics, and the others of `node`.
pub fn with_physics(mut node: Value, physics: Value) -> Value {
    node["extensions"][RIGID_BODIES] = physics;
    node
}

/// A file of one scene and one buffer.
#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub buffer: Vec<u8>,
}

fn push(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

impl File {
    pub fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" }, "scenes": [{}] }), buffer: Vec::new() }
    }

    /// A level of one mesh.
    pub fn of_mesh(triangles: &Triangles) -> Self {
        let mut file = Self::new();
        let mesh = file.mesh(triangles);
        file.root(json!({ "name": "it", "mesh": mesh }));
        file
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json[list], item)
    }

    /// Adds a node to the top of the scene.
    pub fn root(&mut self, node: Value) -> usize {
        let index = self.add("nodes", node);
        push(&mut self.json["scenes"][0]["nodes"], index.into());
        index
    }

    pub fn child(&mut self, parent: usize, node: Value) -> usize {
        let index = self.add("nodes", node);
        push(&mut self.json["nodes"][parent]["children"], index.into());
        index
    }

    /// Adds to one of the lists of `KHR_physics_rigid_bodies`.
    pub fn share(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json["extensions"][RIGID_BODIES][list], item)
    }

    /// A geometry of a new implicit shape.
    pub fn shape(&mut self, kind: &str, sizes: Value) -> Value {
        let shapes = &mut self.json["extensions"]["KHR_implicit_shapes"]["shapes"];
        json!({ "shape": push(shapes, json!({ "type": kind, kind: sizes })) })
    }

    /// A node that is a dynamic cube of 1 m.
    pub fn dynamic_cube(&mut self, node: Value, motion: Value) -> Value {
        with_physics(node, json!({ "motion": motion, "collider": { "geometry": self.shape("box", json!({})) } }))
    }

    /// Adds a fixed floor whose top is at zero, with these further properties of its collider.
    pub fn floor(&mut self, mut collider: Value) -> usize {
        collider["geometry"] = self.shape("box", json!({ "size": [100, 1, 100] }));
        self.root(with_physics(
            json!({ "name": "floor", "translation": [0, -0.5, 0] }),
            json!({ "collider": collider }),
        ))
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.add("accessors", json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }))
    }

    pub fn vectors(&mut self, vectors: &[Vec3]) -> usize {
        self.accessor(&float_bytes(vectors.iter().flat_map(Vec3::to_array)), FLOAT, "VEC3", vectors.len())
    }

    /// A mesh without indices.
    pub fn mesh(&mut self, triangles: &Triangles) -> usize {
        let positions = self.vectors(triangles.as_flattened());
        self.add("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }))
    }

    /// The JSON, with its buffer at this URI.
    pub fn with_uri(&self, uri: Option<&str>) -> Value {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        }
        json
    }

    pub fn glb(&self) -> Vec<u8> {
        scenes::glb(&self.with_uri(None).to_string(), &self.buffer)
    }

    #[track_caller]
    pub fn load_with(&self, options: &Options) -> Loaded {
        let mut world = new_world();
        let placed = vulkan_physics_gltf::load_bytes(&mut world, &self.glb(), options).unwrap();
        Loaded { world, placed }
    }

    /// It must earn no warning.
    #[track_caller]
    pub fn load(&self) -> Loaded {
        let loaded = self.load_with(&Options::default());
        assert_eq!(loaded.placed.scene().warnings(), []);
        loaded
    }
}

pub fn new_world() -> World {
    World::cpu(WorldConfig::default()).unwrap()
}

/// An empty folder for a test's files.
pub fn scratch_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("gltf").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub struct Loaded {
    pub world: World,
    pub placed: Placed,
}

impl Loaded {
    pub fn body(&self, node: usize) -> BodyRef<'_> {
        self.world.body(self.placed.node(node).unwrap().body().unwrap()).unwrap()
    }

    pub fn colliders(&self, node: usize) -> Vec<ColliderRef<'_>> {
        self.placed.node(node).unwrap().colliders().map(|id| self.world.collider(id).unwrap()).collect()
    }

    pub fn run(&mut self, seconds: f32) {
        self.world.step_many(1.0 / 60.0, (60.0 * seconds).round() as u32).unwrap();
    }

    /// How far a ray goes before it hits.
    pub fn reach(&self, from: impl Into<Vec3>, direction: impl Into<Vec3>) -> Option<f32> {
        self.world.cast_ray(Ray::new(from.into(), direction.into())).unwrap().map(|hit| hit.distance)
    }

    /// The height of the top of whatever is at a place.
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        self.reach([x, 50.0, z], Vec3::NEG_Y).map(|distance| 50.0 - distance)
    }

    /// There must be just one warning for each of these nodes, with these words in it.
    #[track_caller]
    pub fn assert_warnings(&self, expected: &[(usize, &str)]) {
        let warnings = self.placed.scene().warnings();
        let agree = |(warning, (node, words)): (&vulkan_physics_gltf::Warning, &(usize, &str))| {
            let text = warning.to_string();
            warning.node() == Some(*node) && text.starts_with(&format!("node {node}")) && text.contains(words)
        };
        assert!(warnings.len() == expected.len() && warnings.iter().zip(expected).all(agree), "{warnings:#?}");
    }
}

pub fn about_z(angle: f32) -> [f32; 4] {
    Quat::from_rotation_z(angle).to_array()
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(found: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}
