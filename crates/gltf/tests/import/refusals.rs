//! Broken and hostile files get an error that names the file and the cause, and change nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use vulkan_physics::Body;
use vulkan_physics_gltf::ErrorKind::{self, *};
use vulkan_physics_gltf::{Options, Scene, load};

use crate::fixture::*;

thread_local! {
    /// The bytes that this thread has asked for.
    pub static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get().saturating_add(layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Returns the bytes that the load has allocated in all.
#[track_caller]
fn assert_refused(path: &Path, options: &Options, kind: ErrorKind, words: &str) -> usize {
    let mut world = new_world();
    world.add_body(Body::dynamic()).unwrap();
    let before = world.state_hash().unwrap();
    ALLOCATED.set(0);
    let error = load(&mut world, path, options).unwrap_err();
    let allocated = ALLOCATED.get();
    let text = error.to_string();
    assert!(
        error.kind() == kind && text.starts_with(&format!("{}: ", path.display())) && text.contains(words),
        "{error:?}"
    );
    assert_eq!(world.state_hash().unwrap(), before);
    allocated
}

/// A dynamic hull of an indexed mesh, jointed to a fixed box.
pub fn sound_file() -> File {
    let mut file = File::new();
    let mesh = file.mesh(&cube());
    let indices = file.accessor(&Vec::from_iter(0..36), UNSIGNED_BYTE, "SCALAR", 36);
    file.json["meshes"][0]["primitives"][0]["indices"] = indices.into();
    file.floor(json!({}));
    let drive = json!({ "type": "angular", "mode": "force", "axis": 0, "damping": 1 });
    let joint = file.share("physicsJoints", json!({ "limits": [{ "linearAxes": [0], "max": 1 }], "drives": [drive] }));
    let physics = json!({
        "motion": { "mass": 1 },
        "collider": { "geometry": { "mesh": mesh, "convexHull": true } },
        "joint": { "connectedNode": 0, "joint": joint },
    });
    file.root(with_physics(json!({ "name": "crate" }), physics));
    file
}

#[test]
fn wrong_indices_counts_and_values_are_named_without_a_large_allocation() {
    const OWN: &str = "/nodes/1/extensions/KHR_physics_rigid_bodies";
    const DRIVE: &str = "/extensions/KHR_physics_rigid_bodies/physicsJoints/0/drives/0";
    const PRIMITIVE: &str = "/meshes/0/primitives/0";
    let sparse = |count: u64| {
        let indices = json!({ "bufferView": 0, "componentType": UNSIGNED_INT });
        json!({ "count": count, "indices": indices, "values": { "bufferView": 0 } })
    };
    let zeros = json!({ "componentType": FLOAT, "type": "VEC3", "count": 4_000_000_000u64 });
    let instances = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": 7 } } });
    let cases: [(&str, &str, Value, ErrorKind, &str); _] = [
        ("/accessors/0", "count", json!(4_000_000_000u64), Malformed, "accessor 0: its count of 4000000000"),
        ("/accessors/0", "count", json!(u64::MAX), Malformed, "accessor 0: its count"),
        ("/accessors/0", "count", json!(30), Malformed, "the index 30 is out of range of 30 vertices"),
        ("/accessors/0", "count", json!(-1), Malformed, "accessors[0].count"),
        ("/accessors/0", "byteOffset", json!(u64::MAX), Malformed, "accessor 0"),
        ("/accessors/0", "type", json!("VEC2"), Malformed, "2 components, and not 3"),
        ("/accessors/0", "componentType", json!(7), Malformed, "componentType"),
        ("/accessors/0", "sparse", sparse(1 << 40), Malformed, "its sparse part"),
        ("/accessors/0", "sparse", sparse(1), Malformed, "it replaces element"),
        ("/accessors/1", "componentType", json!(BYTE), Malformed, "not unsigned integers"),
        ("", "accessors", json!([zeros]), TooLarge, "counts are far beyond"),
        ("", "buffers", json!([{ "byteLength": 1u64 << 40 }]), Malformed, "buffer 0: it is cut short"),
        ("", "buffers", json!([{ "uri": "a/".repeat(9000) }]), Malformed, "its path has 18000 bytes"),
        ("/bufferViews/0", "byteLength", json!(1u64 << 40), Malformed, "buffer view 0"),
        ("/bufferViews/0", "byteStride", json!(4), Malformed, "only 4 apart"),
        ("/bufferViews/0", "buffer", json!(3), Malformed, "no buffer 3"),
        (PRIMITIVE, "attributes", json!({ "POSITION": 9 }), Malformed, "mesh 0, primitive 0: there is no accessor 9"),
        (PRIMITIVE, "material", json!(0), Malformed, "no material 0"),
        (PRIMITIVE, "mode", json!(9), Malformed, "its mode"),
        ("/nodes/0", "children", json!([0]), Malformed, "cycle"),
        ("", "nodes", json!([{ "children": [2] }, {}, { "children": [1, 0] }]), Malformed, "cycle"),
        ("", "nodes", json!([{ "children": [2] }, { "children": [2] }, {}]), Malformed, "second parent"),
        ("/nodes/0", "children", json!([5]), Malformed, "node 0 \"floor\": there is no node 5"),
        ("/nodes/0", "mesh", json!(5), Malformed, "no mesh 5"),
        ("/nodes/0", "scale", json!([1e300, 1, 1]), Malformed, "not finite"),
        ("/nodes/0", "scale", json!([1e4, 1, 1]), OutOfRange, "node 0 \"floor\": cuboid half extent"),
        ("/nodes/0", "extensions", instances, Malformed, "no accessor 7"),
        ("/scenes/0", "nodes", json!([7]), Malformed, "scene 0: there is no node 7"),
        ("", "scene", json!(2), Malformed, "no scene 2"),
        (OWN, "motion", json!({ "mass": -1 }), Malformed, "node 1 \"crate\": its mass is -1"),
        (OWN, "motion", json!({ "mass": "heavy" }), Malformed, "motion.mass"),
        (OWN, "collider", json!({ "geometry": { "shape": 4 } }), Malformed, "no shape 4"),
        (OWN, "collider", json!({ "geometry": { "node": 4 } }), Malformed, "no node 4"),
        (OWN, "collider", json!({ "geometry": { "shape": 0, "mesh": 0 } }), Malformed, "more than one"),
        (
            OWN,
            "collider",
            json!({ "geometry": { "shape": 0 }, "physicsMaterial": 0 }),
            Malformed,
            "no physics material",
        ),
        (
            OWN,
            "collider",
            json!({ "geometry": { "shape": 0 }, "collisionFilter": 0 }),
            Malformed,
            "no collision filter",
        ),
        (OWN, "joint", json!({ "connectedNode": 8, "joint": 0 }), Malformed, "no node 8"),
        (OWN, "trigger", json!({ "nodes": [8] }), Malformed, "no node 8"),
        (DRIVE, "axis", json!(3), Malformed, "the axis 3"),
        (DRIVE, "velocityTarget", json!(1e9), OutOfRange, "node 1 \"crate\": its joint: the drive's speed"),
        ("/extensions/KHR_implicit_shapes/shapes/0/box", "size", json!([1, -2, 1]), Malformed, "its size is -2"),
        ("/asset", "version", json!("1.0"), Unsupported, "glTF 1.0"),
        ("", "extensionsRequired", json!(["KHR_draco_mesh_compression"]), Unsupported, "KHR_draco_mesh_compression"),
        ("", "extensionsRequired", json!(["EXT_meshopt_compression"]), Unsupported, "EXT_meshopt_compression"),
        ("", "extensionsRequired", json!(["ACME_springs"]), Unsupported, "ACME_springs"),
    ];
    let path = scratch_folder("values").join("broken.glb");
    sound_file().load();
    for (pointer, key, value, kind, words) in cases {
        let mut file = sound_file();
        file.json.pointer_mut(pointer).unwrap()[key] = value;
        fs::write(&path, file.glb()).unwrap();
        assert!(assert_refused(&path, &Options::default(), kind, words) < 1 << 20, "{words}");
    }
}

#[test]
fn few_bytes_cannot_stand_for_endless_work() {
    let path = scratch_folder("work").join("bomb.glb");
    let mut repeated = File::of_mesh(&vec![cube(); 300].concat());
    let primitives = &mut repeated.json["meshes"][0]["primitives"];
    *primitives = vec![primitives[0].clone(); 3000].into();
    fs::write(&path, repeated.glb()).unwrap();
    assert_refused(&path, &Options::default(), TooLarge, "counts are far beyond");

    let mut sheared = File::new();
    let mesh = sheared.mesh(&vec![cube(); 1000].concat());
    let top = sheared.root(json!({ "scale": [2, 1, 1] }));
    (1..3000).for_each(|nth| _ = sheared.child(top, json!({ "mesh": mesh, "rotation": about_z(nth as f32 * 1e-4) })));
    fs::write(&path, sheared.glb()).unwrap();
    assert!(assert_refused(&path, &Options::default(), TooLarge, "come to over") < 50 << 20);
}

#[test]
fn files_that_are_cut_short_or_are_something_else_say_so() {
    let (folder, file) = (scratch_folder("containers"), sound_file());
    let (path, options) = (folder.join("level.glb"), Options::default());
    let text = file.with_uri(Some("level.bin")).to_string();
    for whole in [file.glb(), text.clone().into_bytes()] {
        for length in (4..whole.len()).step_by(7) {
            fs::write(&path, &whole[..length]).unwrap();
            assert_refused(&path, &options, Malformed, "cut short");
        }
    }
    let deep = "{\"asset\":".repeat(10_000) + "0" + &"}".repeat(10_000);
    let others: [(&[u8], _, _); _] = [
        (b"", Malformed, "it is empty"),
        (b"glTF\x02\0\0\0\x04\0\0\0", Malformed, "length of 4"),
        (b"glTF\x02\0\0\0\x14\0\0\0\xFF\xFF\xFF\xFFJSON", Malformed, "chunks are broken"),
        (b"glTF\x01\0\0\0\x0C\0\0\0", Unsupported, "glTF 1"),
        (b"\x89PNG\r\n", Malformed, "neither a .glb nor"),
        (b"version https://git-lfs.github.com/spec/v1\n", Malformed, "Git LFS"),
        (b"{\n\"asset\": {\"version\": \"2.0\"},\n}", Malformed, "line 3"),
        (b"{\"asset\": {\"version\": \"2.0\", \"copyright\": \"\xA9\"}}", Malformed, "not UTF-8"),
        (b"{\"name\": \"a package\"}", Malformed, "not glTF"),
        (&b"{\"a\":".repeat(10_000), Malformed, "cut short"),
        (deep.as_bytes(), Malformed, "recursion"),
    ];
    for (bytes, kind, words) in others {
        fs::write(&path, bytes).unwrap();
        assert_refused(&path, &options, kind, words);
    }

    fs::write(&path, text).unwrap();
    assert_refused(&path, &options, Unreadable, "buffer 0: level.bin: it cannot be read");
    fs::write(folder.join("level.bin"), &file.buffer[..40]).unwrap();
    assert_refused(&path, &options, Malformed, "level.bin is cut short: it has 40 bytes");
    assert_refused(&folder.join("none.glb"), &options, Unreadable, "cannot be read");
    assert_refused(&folder, &options, Unreadable, "not a file");
    for wrong in
        [Options::default().parts(0.0, 8), Options::default().parts(0.1, 0), Options::default().density(f32::NAN)]
    {
        assert_refused(&path, &wrong, OutOfRange, "must be between");
    }
}

#[test]
fn buffers_outside_the_files_folder_are_read_only_on_request() {
    let (outer, file) = (scratch_folder("folders"), sound_file());
    let (inner, shared) = (outer.join("levels"), outer.join("shared.bin"));
    fs::create_dir(&inner).unwrap();
    fs::write(&shared, &file.buffer).unwrap();
    let path = inner.join("level.gltf");
    let write = |uri: &str| fs::write(&path, file.with_uri(Some(uri)).to_string()).unwrap();
    let mut escapes = vec!["../shared.bin", "%2E%2E%2Fshared.bin", "..\\shared.bin"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&shared, inner.join("link.bin")).unwrap();
        escapes.push("link.bin");
    }
    for uri in escapes {
        write(uri);
        assert_refused(&path, &Options::default(), Forbidden, "lies outside");
        assert!(Scene::open(&path, &Options::default().folder(&outer)).is_ok(), "{uri}");
    }
    for uri in ["../absent.bin", shared.to_str().unwrap(), &format!("file://{}", shared.display()), "C:\\shared.bin"] {
        write(uri);
        assert_refused(&path, &Options::default(), Forbidden, uri);
    }

    let bytes = file.with_uri(Some("shared.bin")).to_string().into_bytes();
    assert_eq!(Scene::from_bytes(&bytes, &Options::default()).unwrap_err().kind(), Forbidden);
    assert!(Scene::from_bytes(&bytes, &Options::default().folder(outer)).is_ok());
}
