//! One level, as different tools write it, gives one world.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use vulkan_physics::glam::Vec3;
use vulkan_physics_gltf::{Options, load};

use crate::fixture::*;

/// A fan about the first, or a strip from the second on. Each coordinate is a whole number.
const POINTS: [[i8; 3]; 5] = [[0, 0, 0], [-2, 1, 4], [2, 0, 4], [4, 2, 0], [3, 0, -3]];
const FAN: [u8; 9] = [0, 1, 2, 0, 2, 3, 0, 3, 4];

fn point(index: u8) -> Vec3 {
    POINTS[usize::from(index)].map(f32::from).into()
}

fn plain() -> File {
    File::of_mesh(&FAN.as_chunks().0.iter().map(|corners| corners.map(point)).collect())
}

fn level_of(describe: impl FnOnce(&mut File) -> Value) -> File {
    let mut file = File::new();
    let primitives = describe(&mut file);
    file.add("meshes", json!({ "primitives": primitives }));
    file.root(json!({ "mesh": 0 }));
    file
}

fn primitive(file: &mut File, positions: usize, indices: &[u8], mode: u32) -> Value {
    let indices = file.accessor(indices, UNSIGNED_BYTE, "SCALAR", indices.len());
    json!({ "attributes": { "POSITION": positions }, "indices": indices, "mode": mode })
}

fn all_points(file: &mut File) -> usize {
    file.vectors(&[0, 1, 2, 3, 4].map(point))
}

/// The triangles that collide, each from its least corner, in order.
fn surface(file: &File) -> Vec<[[i32; 3]; 3]> {
    let loaded = file.load_with(&Options::default().keep_meshes(true));
    let collider = loaded.colliders(0)[0];
    let in_millimetres = |corner: Vec3| (corner * collider.scale() * 1000.0).round().as_ivec3().to_array();
    let mut triangles: Vec<_> = collider.triangles().iter().map(|corners| corners.map(in_millimetres)).collect();
    for corners in &mut triangles {
        let least = (0..3).min_by_key(|nth| corners[*nth]).unwrap();
        corners.rotate_left(least);
    }
    triangles.sort_unstable();
    triangles
}

#[test]
fn any_indices_strips_fans_and_layouts_give_the_same_triangles() {
    let mut files = Vec::new();
    for (component, size) in [(UNSIGNED_BYTE, 1), (UNSIGNED_SHORT, 2), (UNSIGNED_INT, 4)] {
        files.push(level_of(|file| {
            let bytes: Vec<u8> = FAN.iter().flat_map(|index| [*index, 0, 0, 0].into_iter().take(size)).collect();
            let (points, indices) = (all_points(file), file.accessor(&bytes, component, "SCALAR", 9));
            json!([{ "attributes": { "POSITION": points }, "indices": indices }])
        }));
    }
    files.push(level_of(|file| json!([{ "attributes": { "POSITION": all_points(file) }, "mode": 6 }])));
    // A strip that turns about one vertex by repeating it, beside lines and a primitive with no positions.
    files.push(level_of(|file| {
        let positions = all_points(file);
        let strip = primitive(file, positions, &[1, 2, 0, 3, 0, 4], 5);
        json!([strip, primitive(file, positions, &[1, 4], 1), { "attributes": {} }])
    }));
    files.push(level_of(|file| {
        let positions = all_points(file);
        json!([primitive(file, positions, &FAN[6..], 4), primitive(file, positions, &FAN[..6], 4)])
    }));
    files.push(level_of(|file| {
        let floats = (0..5).flat_map(|index| [Vec3::Y, point(index)]).flat_map(|each| each.to_array());
        let view = file.view(&float_bytes(floats));
        file.json["bufferViews"][view]["byteStride"] = 24.into();
        let [normals, positions] = [0, 12].map(|offset| {
            file.add(
                "accessors",
                json!({ "bufferView": view, "byteOffset": offset, "componentType": FLOAT, "type": "VEC3", "count": 5 }),
            )
        });
        json!([{ "attributes": { "POSITION": positions, "NORMAL": normals, "_ID": normals }, "mode": 6 }])
    }));
    for has_base in [false, true] {
        files.push(level_of(|file| {
            let replaced: &[u8] = if has_base { &[3, 1] } else { &[1, 2, 3, 4] };
            let positions = file.vectors(&[0, 0, 2, 0, 4].map(point));
            let values = file.view(&float_bytes(replaced.iter().flat_map(|index| point(*index).to_array())));
            let indices = json!({ "bufferView": file.view(replaced), "componentType": UNSIGNED_BYTE });
            let accessor = &mut file.json["accessors"][positions];
            accessor["sparse"] =
                json!({ "count": replaced.len(), "indices": indices, "values": { "bufferView": values } });
            accessor["bufferView"] = json!(has_base.then_some(0));
            json!([primitive(file, positions, &FAN, 4)])
        }));
    }
    for (component, factor, normalized) in
        [(BYTE, 1, None), (BYTE, 20, Some(127.0)), (SHORT, 8000, None), (SHORT, 8000, Some(32767.0))]
    {
        let mut file = level_of(|file| {
            let size = if component == BYTE { 1 } else { 2 };
            let bytes = |each: i8| (i16::from(each) * factor).to_le_bytes().into_iter().take(size);
            let padded: Vec<u8> = POINTS.iter().flat_map(|&[x, y, z]| [x, y, z, 0]).flat_map(bytes).collect();
            let positions = file.accessor(&padded, component, "VEC3", 5);
            file.json["bufferViews"][0]["byteStride"] = (4 * size).into();
            file.json["accessors"][0]["normalized"] = normalized.is_some().into();
            json!([primitive(file, positions, &FAN, 4)])
        });
        file.json["nodes"][0]["scale"] = json!([normalized.unwrap_or(1.0) / f64::from(factor); 3].to_vec());
        file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        files.push(file);
    }
    let expected = surface(&plain());
    assert_eq!(expected.len(), 3);
    for (nth, file) in files.iter().enumerate() {
        assert_eq!(surface(file), expected, "file {nth}");
    }
}

#[track_caller]
fn hash_of(path: &Path, options: &Options) -> u64 {
    let mut world = new_world();
    load(&mut world, path, &options.clone().keep_meshes(true)).unwrap();
    world.state_hash().unwrap()
}

#[test]
fn buffers_may_be_binary_embedded_or_in_files_of_any_name() {
    let (folder, file) = (scratch_folder("buffers"), plain());
    let expected = file.load().world.state_hash().unwrap();
    let path = folder.join("Stufe größer 関.gltf");
    fs::create_dir(folder.join("sub")).unwrap();
    let names = [
        ("a b.bin", "a%20b.bin"),
        ("a b.bin", "./a b.bin"),
        ("größe 関.bin", "gr%C3%B6%C3%9Fe%20%E9%96%A2.bin"),
        ("größe 関.bin", "größe 関.bin"),
        ("100% #1+.bin", "100% #1+.bin"),
        ("sub/c.bin", "sub\\c.bin"),
        ("sub/c.bin", "sub/../sub/c.bin"),
    ];
    for (name, uri) in names {
        fs::write(folder.join(name), &file.buffer).unwrap();
        fs::write(&path, file.with_uri(Some(uri)).to_string()).unwrap();
        assert_eq!(hash_of(&path, &Options::default()), expected, "{uri}");
    }

    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = |&[a, b, c]: &[u8; 3]| {
        [18, 12, 6, 0].map(|shift| DIGITS[(u32::from_be_bytes([0, a, b, c]) >> shift & 63) as usize])
    };
    let base64 = String::from_utf8(file.buffer.as_chunks().0.iter().flat_map(digits).collect()).unwrap();
    for kind in ["application/octet-stream", "application/gltf-buffer", ""] {
        fs::write(&path, file.with_uri(Some(&format!("data:{kind};base64,{base64}"))).to_string()).unwrap();
        assert_eq!(hash_of(&path, &Options::default()), expected, "{kind}");
    }

    let mut zero_padded = file.clone();
    zero_padded.json["extras"] = "    ".into();
    let mut zero_padded = zero_padded.glb();
    let end = zero_padded.len() - file.buffer.len() - 8;
    zero_padded[..end].iter_mut().rev().take_while(|byte| **byte == b' ').for_each(|byte| *byte = 0);
    for bytes in [file.glb(), [file.glb(), b"\r\n".to_vec()].concat(), zero_padded] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(hash_of(&path, &Options::default()), expected);
    }
}

#[test]
fn text_may_be_saved_by_any_editor() {
    let (folder, mut file) = (scratch_folder("editors"), plain());
    let expected = file.load().world.state_hash().unwrap();
    file.json["nodes"][0]["name"] = "Tür".into();
    fs::write(folder.join("é.bin"), &file.buffer).unwrap();
    let text = format!("{:#}\n", file.with_uri(Some("é.bin")));
    let marked = format!("\u{FEFF}{text}");
    let saved = [
        text.replace('\n', "\r\n").replace("  ", "\t").into_bytes(),
        text.replace('é', "\\u00e9").into_bytes(),
        text.replace("\"count\": 9", "\"count\": 9.0").replace("5126", "5.126e3").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
    ];
    for (nth, bytes) in saved.into_iter().enumerate() {
        fs::write(folder.join("level.gltf"), bytes).unwrap();
        assert_eq!(hash_of(&folder.join("level.gltf"), &Options::default()), expected, "text {nth}");
    }
}

#[test]
fn textures_may_be_missing_and_what_is_only_drawn_may_need_any_extension() {
    let (folder, mut file) = (scratch_folder("textures"), plain());
    let expected = file.load().world.state_hash().unwrap();
    let places = file.accessor(&float_bytes([0.5; 18]), FLOAT, "VEC2", 9);
    let transform = json!({ "KHR_texture_transform": { "offset": [1, 0], "scale": [1, 2] } });
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": transform } } });
    let primitive = &mut file.json["meshes"][0]["primitives"][0];
    (primitive["attributes"]["TEXCOORD_0"], primitive["material"]) = (places.into(), 0.into());
    file.add("materials", material);
    file.json["materials"][0]["normalTexture"] = json!({ "index": -1 });
    file.json["nodes"][0]["extras"] = "a note".into();
    file.json["textures"] = json!([{ "source": 0 }, { "extensions": { "KHR_texture_basisu": { "source": 0 } } }]);
    file.json["images"] = json!([{ "uri": "wood.png" }]);
    file.json["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_lights_punctual", "KHR_materials_unlit"]);
    file.add("animations", json!({ "channels": [{ "target": { "path": "pointer" } }] }));
    fs::write(folder.join("level.glb"), file.glb()).unwrap();
    assert_eq!(hash_of(&folder.join("level.glb"), &Options::default()), expected);

    fs::write(folder.join("wood.png"), b"grain").unwrap();
    let loaded = file.load_with(&Options::default().keep_meshes(true).folder(folder));
    let primitive = &loaded.placed.node(0).unwrap().primitives()[0];
    assert_eq!(
        (&primitive.texture.as_ref().unwrap()[..], primitive.tex_coords[8].to_array()),
        (&b"grain"[..], [1.5, 1.0])
    );
}
