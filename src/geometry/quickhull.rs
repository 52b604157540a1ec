//! Barber, Dobkin and Huhdanpaa's Quickhull, on a grid of integers so that every test is exact. It takes
//! the farthest point first, and so can stop early with the best hull so far.
//!
//! The hull starts as a tetrahedron, and each point outside it is assigned to a face that it lies beyond. Each round
//! takes the farthest such point as an apex, removes the faces visible from it, and joins it to the horizon: the
//! edges that only one removed face has. The removed faces' points are then assigned to the new faces.

use std::collections::BTreeSet;

use glam::{DVec3, I64Vec3};

/// Grid lines from the middle to the edge. Triple products of differences then fit 63 bits.
const GRID: f64 = (1 << 19) as f64;

struct Face {
    corners: [usize; 3],
    normal: I64Vec3,
    /// The points assigned to this face, and the farthest of them with its distance.
    beyond: Vec<usize>,
    farthest: (f64, usize),
}

impl Face {
    fn new(corners: [usize; 3], points: &[I64Vec3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner]);
        Self { corners, normal: (b - a).cross(c - a), beyond: Vec::new(), farthest: (0.0, 0) }
    }

    /// A point's signed distance from the face's plane, times the length of `normal`.
    fn height(&self, point: usize, points: &[I64Vec3]) -> i64 {
        self.normal.dot(points[point] - points[self.corners[0]])
    }
}

/// Assigns each point to the face that it lies farthest beyond, and drops the points that lie beyond none.
fn assign(orphans: impl Iterator<Item = usize>, faces: &mut [Face], points: &[I64Vec3]) {
    let scales: Vec<f64> = faces.iter().map(|face| face.normal.as_dvec3().length_recip()).collect();
    for point in orphans {
        let distances = faces.iter().zip(&scales).map(|(face, scale)| face.height(point, points) as f64 * scale);
        if let Some((index, distance)) =
            distances.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, distance)| *distance > 0.0)
        {
            faces[index].beyond.push(point);
            faces[index].farthest =
                if distance > faces[index].farthest.0 { (distance, point) } else { faces[index].farthest };
        }
    }
}

/// The hull's triangles, counter-clockwise from outside, or `None` if the points are coplanar. The points must
/// lie within `reach` of the origin along each axis.
pub fn quickhull(cloud: &[DVec3], reach: DVec3, max_vertices: usize) -> Option<Vec<[usize; 3]>> {
    let scale = GRID / reach.max_element();
    let points: Vec<I64Vec3> = cloud.iter().map(|point| (*point * scale).round().as_i64vec3()).collect();
    let farthest = |measure: &dyn Fn(DVec3) -> f64| {
        (0..points.len()).max_by(|a, b| measure(points[*a].as_dvec3()).total_cmp(&measure(points[*b].as_dvec3())))
    };
    let a = farthest(&|point| point.length_squared())?;
    let origin = points[a].as_dvec3();
    let b = farthest(&|point| point.distance_squared(origin))?;
    let c = farthest(&|point| (point - origin).cross(points[b].as_dvec3() - origin).length_squared())?;
    let base = Face::new([a, b, c], &points);
    let d = (0..points.len()).max_by_key(|point| base.height(*point, &points).abs())?;
    // Rounding alone can lift a flat cloud's points by a few grid lines.
    if (base.height(d, &points).abs() as f64) <= 4.0 * base.normal.as_dvec3().length() {
        return None;
    }
    let (b, c) = if base.height(d, &points) > 0 { (c, b) } else { (b, c) };
    let mut faces: Vec<Face> =
        [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| Face::new(corners, &points)).into();
    assign(0..points.len(), &mut faces, &points);

    for _ in 4..max_vertices {
        let (distance, apex) = faces.iter().map(|face| face.farthest).max_by(|a, b| a.0.total_cmp(&b.0))?;
        if distance <= 2.0 {
            break;
        }
        let visible: Vec<Face> = faces.extract_if(.., |face| face.height(apex, &points) > 0).collect();
        let edges: BTreeSet<[usize; 2]> =
            visible.iter().flat_map(|Face { corners: [a, b, c], .. }| [[*a, *b], [*b, *c], [*c, *a]]).collect();
        let kept = faces.len();
        faces.extend(
            edges
                .iter()
                .filter(|[from, to]| !edges.contains(&[*to, *from]))
                .map(|[from, to]| Face::new([*from, *to, apex], &points)),
        );
        assign(visible.into_iter().flat_map(|face| face.beyond), &mut faces[kept..], &points);
    }
    Some(faces.into_iter().map(|face| face.corners).collect())
}
