//! Triangle meshes, in the layout of `shaders/physics/mesh.glsl`.

use glam::{DVec3, Vec2, Vec3};

use super::{Prepared, folds, row};
use crate::physics::{MESH_HEADER_ROWS, SHAPE_MESH};
use crate::state::Row;
use crate::{Error, Result};

/// Share of its longest edge. A triangle that is lower has no reliable normal, and is left out.
pub const SLIVER: f64 = 1e-4;

/// The indices must be in range.
pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Prepared> {
    let (points, welded) = weld(vertices);
    let mut kept: Vec<([u32; 3], u32)> =
        triangles.iter().map(|corners| corners.map(|corner| welded[corner as usize])).zip(0..).collect();
    kept.retain_mut(|(corners, _)| {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        let first = (0..3).fold(0, |first, at| if corners[at] < corners[first] { at } else { first });
        corners.rotate_left(first);
        (b - a).cross(c - a).length()
            > 1e-12_f64.max(SLIVER * a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)))
    });
    kept.sort_unstable();
    kept.dedup_by_key(|(corners, _)| *corners);
    if kept.is_empty() {
        return Err(Error::BadGeometry(format!("none of this mesh's {} triangles has any area", triangles.len())));
    }

    let center =
        |corners: [u32; 3]| corners.map(|corner| points[corner as usize]).iter().sum::<DVec3>().as_vec3().to_array();
    let mut order: Vec<([f32; 3], u32)> = kept.iter().map(|(corners, _)| center(*corners)).zip(0..).collect();
    split(&mut order);
    let (triangles, origins): (Vec<[u32; 3]>, Vec<u32>) = order.iter().map(|(_, index)| kept[*index as usize]).unzip();
    let mut mesh = assemble(triangles.as_flattened().iter().map(|corner| row(points[*corner as usize], 0.0)), &origins);
    folds::measure(&mut mesh.rows, &points, &triangles);
    Ok(Prepared::new(SHAPE_MESH, mesh.rows, mesh.half_extents))
}

/// There must be a height for each of at least two rows and columns.
pub fn heightfield(columns: u32, rows: u32, heights: &[f32], size: Vec2) -> Result<Prepared> {
    let along =
        |line: u32, lines: u32, size: f32| ((f64::from(line) / f64::from(lines - 1) - 0.5) * f64::from(size)) as f32;
    let vertex = |(index, height): (u32, &f32)| {
        Vec3::new(along(index % columns, columns, size.x), *height, along(index / columns, rows, size.y))
    };
    let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
    let triangles = cells
        .flat_map(|first| [[first, first + columns, first + 1], [first + 1, first + columns, first + columns + 1]]);
    mesh(&(0..).zip(heights).map(vertex).collect::<Vec<_>>(), &triangles.collect::<Vec<_>>())
}

/// The distinct points, and which of them each vertex is.
fn weld(vertices: &[Vec3]) -> (Vec<DVec3>, Vec<u32>) {
    let mut order: Vec<(Row, u32)> = vertices.iter().map(|vertex| row(vertex.as_dvec3(), 0.0)).zip(0..).collect();
    order.sort_unstable();
    let (mut points, mut welded) = (Vec::new(), vec![0; vertices.len()]);
    for same in order.chunk_by(|a, b| a.0 == b.0) {
        same.iter().for_each(|(_, vertex)| welded[*vertex as usize] = points.len() as u32);
        points.push(Vec3::from_slice(&same[0].0.map(f32::from_bits)).as_dvec3());
    }
    (points, welded)
}

/// Orders the items so that each aligned run of a power of four is compact. Ties go by index, so the
/// order does not depend on how the standard library selects.
pub fn split(items: &mut [([f32; 3], u32)]) {
    if items.len() <= 4 {
        return items.sort_unstable_by_key(|(_, index)| *index);
    }
    let child = 4usize.pow((items.len() - 1).ilog(4));
    let middle = items.len().div_ceil(child) / 2 * child;
    let (low, high) = items
        .iter()
        .fold((Vec3::MAX, Vec3::MIN), |(low, high), (at, _)| (low.min((*at).into()), high.max((*at).into())));
    let axis = (high - low).max_position();
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (left, right) = items.split_at_mut(middle);
    split(left);
    split(right);
}

/// A mesh of at least one triangle, from three rows for each and the user's numbers for them.
pub fn assemble(corners: impl Iterator<Item = Row>, numbers: &[u32]) -> Prepared {
    let mut rows = vec![[0; 4]; MESH_HEADER_ROWS as usize];
    rows.extend(corners);
    let union =
        |[low, high]: [DVec3; 2], [other_low, other_high]: [DVec3; 2]| [low.min(other_low), high.max(other_high)];
    let around = |corners: &[Row]| {
        corners.iter().map(|corner| [Vec3::from_slice(&corner.map(f32::from_bits)).as_dvec3(); 2]).reduce(union)
    };
    let mut boxes: Vec<[DVec3; 2]> = rows[MESH_HEADER_ROWS as usize..].chunks(12).filter_map(around).collect();
    for level in 1.. {
        rows[1 + level / 4][level % 4] = rows.len() as u32;
        rows.extend(boxes.as_flattened().iter().map(|corner| row(*corner, 0.0)));
        rows[0] = [numbers.len() as u32, level as u32, rows.len() as u32, 0];
        if boxes.len() == 1 {
            break;
        }
        boxes = boxes.chunks(4).filter_map(|children| children.iter().copied().reduce(union)).collect();
    }
    rows.extend(numbers.chunks(4).map(|numbers| std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(0))));
    Prepared::new(SHAPE_MESH, rows, boxes[0][0].abs().max(boxes[0][1].abs()).as_vec3())
}
