//! Triangle meshes, in the layout of `shaders/shared/shape/mesh.glsl`.
//!
//! In quadwords: the header, three corners for each triangle, the AABBs of each BVH level from the bottom up, and the
//! user's triangle numbers. Node `i` of level `n` covers the 4ⁿ triangles from `i` × 4ⁿ, so the order of the
//! triangles alone defines the BVH.

use glam::{DVec3, Vec2, Vec3};

use super::convexity::{self, SLIVER};
use super::prepared::{Prepared, quadword};
use crate::common::limits;
use crate::physics::{BACK_SIDE, Quadword};
use crate::physics::{MESH_HEADER_QUADWORDS, ShapeType};
use crate::{Error, Result};

/// Welds vertices, drops slivers and duplicates, and builds the BVH. The indices must be in range.
pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Prepared> {
    numbered_mesh(vertices, triangles, 0..)
}

/// A mesh with a back added to each of the user's triangles, or with those taken away again.
pub fn with_sides(mesh: &Prepared, two_sided: bool) -> Result<Prepared> {
    let fronts = (0..).zip(mesh.triangle_numbers()).filter(|(_, number)| **number & BACK_SIDE == 0);
    let (mut vertices, mut triangles, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    for (index, number) in fronts {
        let (corners, first) = (mesh.triangle(index).corners, vertices.len() as u32);
        vertices.extend([corners.x, corners.y, corners.z].map(Vec3::from));
        let sides = [([first, first + 1, first + 2], *number), ([first, first + 2, first + 1], number | BACK_SIDE)];
        for (triangle, number) in &sides[..1 + usize::from(two_sided)] {
            triangles.push(*triangle);
            numbers.push(*number);
        }
    }
    limits::count("the number of triangles on both sides", triangles.len() as u64, 1..=limits::MESH_PARTS)?;
    numbered_mesh(&vertices, &triangles, numbers.into_iter())
}

fn numbered_mesh(vertices: &[Vec3], triangles: &[[u32; 3]], numbers: impl Iterator<Item = u32>) -> Result<Prepared> {
    let (points, welded) = weld(vertices);
    let mut kept: Vec<([u32; 3], u32)> =
        triangles.iter().map(|corners| corners.map(|corner| welded[corner as usize])).zip(numbers).collect();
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
    let mut mesh =
        assemble(triangles.as_flattened().iter().map(|corner| quadword(points[*corner as usize], 0.0)), &origins);
    convexity::measure(&mut mesh.quadwords, &points, &triangles);
    Ok(Prepared::new(ShapeType::Mesh, mesh.quadwords, mesh.half_extents))
}

/// A mesh of two triangles to a grid cell. Needs at least two rows and two columns, and a height for each vertex.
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
    let mut order: Vec<(Quadword, u32)> =
        vertices.iter().map(|vertex| quadword(vertex.as_dvec3(), 0.0)).zip(0..).collect();
    order.sort_unstable();
    let mut points = Vec::new();
    let mut welded = vec![0; vertices.len()];
    for same in order.chunk_by(|a, b| a.0 == b.0) {
        same.iter().for_each(|(_, vertex)| welded[*vertex as usize] = points.len() as u32);
        points.push(Vec3::from_slice(&same[0].0.map(f32::from_bits)).as_dvec3());
    }
    (points, welded)
}

/// Orders the items by median splits on the longest axis, so that each aligned run of a power of four is compact.
/// Ties go by index, so the order does not depend on how the standard library selects.
pub fn split(items: &mut [([f32; 3], u32)]) {
    if items.len() <= 4 {
        return items.sort_unstable_by_key(|(_, index)| *index);
    }
    let child = 4usize.pow((items.len() - 1).ilog(4));
    let middle = items.len().div_ceil(child) / 2 * child;
    let [low, high] = super::bounds(items.iter().map(|(at, _)| Vec3::from(*at)));
    let axis = (high - low).max_position();
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (left, right) = items.split_at_mut(middle);
    split(left);
    split(right);
}

/// A mesh of at least one triangle, from three quadwords for each and the user's numbers for them.
pub fn assemble(corners: impl Iterator<Item = Quadword>, numbers: &[u32]) -> Prepared {
    let mut quadwords = vec![[0; 4]; MESH_HEADER_QUADWORDS as usize];
    quadwords.extend(corners);
    let union =
        |[low, high]: [DVec3; 2], [other_low, other_high]: [DVec3; 2]| [low.min(other_low), high.max(other_high)];
    let aabb_of = |corners: &[Quadword]| {
        corners.iter().map(|corner| [Vec3::from_slice(&corner.map(f32::from_bits)).as_dvec3(); 2]).reduce(union)
    };
    let mut aabbs: Vec<[DVec3; 2]> =
        quadwords[MESH_HEADER_QUADWORDS as usize..].chunks(12).filter_map(aabb_of).collect();
    let is_two_sided = numbers.iter().any(|number| number & BACK_SIDE != 0);
    for level in 1.. {
        quadwords[1 + level / 4][level % 4] = quadwords.len() as u32;
        quadwords.extend(aabbs.as_flattened().iter().map(|corner| quadword(*corner, 0.0)));
        quadwords[0] = [numbers.len() as u32, level as u32, quadwords.len() as u32, is_two_sided.into()];
        if aabbs.len() == 1 {
            break;
        }
        aabbs = aabbs.chunks(4).filter_map(|children| children.iter().copied().reduce(union)).collect();
    }
    quadwords.extend(numbers.chunks(4).map(|numbers| std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(0))));
    Prepared::new(ShapeType::Mesh, quadwords, aabbs[0][0].abs().max(aabbs[0][1].abs()).as_vec3())
}
