//! glTF levels of any size, as the bytes of a `.glb`.

use scenes::{Random, glb};

/// A file of one mesh: a bumpy square of about this many triangles. `nodes` is the JSON of its list of nodes.
fn file_with(triangles: u32, nodes: &str) -> Vec<u8> {
    let cells = (triangles / 2).isqrt();
    let side = cells + 1;
    let mut random = Random(1);
    let positions = (0..side * side).flat_map(|at| [(at % side) as f32, random.between(0.0, 0.3), (at / side) as f32]);
    let mut buffer: Vec<u8> = positions.flat_map(f32::to_le_bytes).collect();
    let split = buffer.len();
    let firsts = (0..cells * cells).map(|cell| cell / cells * side + cell % cells);
    let corners = firsts.flat_map(|first| [0, side, 1, 1, side, side + 1].map(|offset| first + offset));
    buffer.extend(corners.flat_map(u32::to_le_bytes));

    let (bytes, vertices, indices) = (buffer.len(), side * side, 6 * cells * cells);
    let text = format!(
        r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}], "buffers": [{{"byteLength": {bytes}}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {bytes}}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {vertices}}},
            {{"bufferView": 0, "byteOffset": {split}, "componentType": 5125, "type": "SCALAR", "count": {indices}}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1}}]}}],
        "extensions": {{"KHR_implicit_shapes": {{"shapes": [{{"type": "box"}}]}},
            "KHR_physics_rigid_bodies": {{
                "physicsJoints": [{{"limits": [{{"linearAxes": [0, 1, 2], "max": 0}}]}}]}}}}}}"#
    );
    glb(&text, &buffer)
}

/// A file of this many nodes in rows, each with a scale of its own and with the properties that `more` gives it.
fn file_of_nodes(count: u32, more: impl Fn(u32) -> String) -> Vec<u8> {
    let node = |nth: u32| {
        let (x, z, height) = (4 * (nth % 300), 4 * (nth / 300), 1.0 + nth as f32 / count as f32);
        format!(r#"{{"name": "node {nth}", "translation": [{x}, 0, {z}], "scale": [1, {height}, 1], {}}}"#, more(nth))
    };
    file_with(18, &Vec::from_iter((0..count).map(node)).join(","))
}

pub fn terrain(triangles: u32) -> Vec<u8> {
    file_with(triangles, r#"{"mesh": 0}"#)
}

pub fn tiles(count: u32) -> Vec<u8> {
    file_of_nodes(count, |_| r#""mesh": 0"#.into())
}

/// Dynamic boxes, each jointed to the next.
pub fn chain(count: u32) -> Vec<u8> {
    file_of_nodes(count, |nth| {
        let next = (nth + 1) % count;
        format!(
            r#""extensions": {{"KHR_physics_rigid_bodies": {{"motion": {{}}, "collider": {{"geometry": {{"shape": 0}}}},
            "joint": {{"connectedNode": {next}, "joint": 0}}}}}}"#
        )
    })
}
