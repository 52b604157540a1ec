//! Cuts a solid by planes into pieces that are nearly convex.

use rayon::prelude::*;
use vulkan_physics::glam::Vec3;

use super::hull::{Hull, bounds, twice_area};
use super::solid::{Concavity, Solid};
use crate::error::Result;
use crate::options::Detail;

/// Cutting goes on to this many times the parts that are wanted, so that merging has a choice.
const SPARE_PIECES: usize = 3;
/// How many of a piece's faces are tried as cuts, from among how many of its largest triangles.
const FACE_CUTS: usize = 8;
const FACES_SEARCHED: usize = 256;
/// A cut is judged on about twice this many triangles: the largest, and a sample of the rest.
const JUDGED_TRIANGLES: usize = 500;
/// How much a cut's score counts against its larger half. The first cut of a ring or a bowl frees no volume, and
/// without this it would lose to any that shaves off a sliver.
const BALANCE: f32 = 0.15;
/// Points within this share of the tolerance lie in a plane.
const PLANE_THICKNESS: f32 = 0.05;

/// What is kept lies behind it.
#[derive(Clone, Copy)]
struct Plane {
    normal: Vec3,
    offset: f32,
}

impl Plane {
    fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    fn height(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    fn sides(self) -> [Self; 2] {
        [self, Self { normal: -self.normal, offset: -self.offset }]
    }

    /// Adds the part of a triangle that is behind the plane. One that lies in it goes with the solid that it bounds.
    fn clip(self, triangle: &[Vec3; 3], thickness: f32, kept: &mut Vec<[Vec3; 3]>) {
        let heights = triangle.map(|corner| self.height(corner));
        let is_above = heights.iter().any(|height| *height > thickness);
        let is_below = heights.iter().any(|height| *height < -thickness);
        if !is_above && (is_below || twice_area(triangle).dot(self.normal) > 0.0) {
            kept.push(*triangle);
        } else if is_above && is_below {
            let mut polygon = Vec::with_capacity(4);
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                if heights[from] <= 0.0 {
                    polygon.push(triangle[from]);
                }
                if heights[from] * heights[to] < 0.0 {
                    let share = heights[from] / (heights[from] - heights[to]);
                    polygon.push(triangle[from] + (triangle[to] - triangle[from]) * share);
                }
            }
            kept.extend(polygon[1..].windows(2).map(|edge| [polygon[0], edge[0], edge[1]]));
        }
    }

    /// Where three planes meet, unless they nearly share a direction.
    fn intersection([a, b, c]: [Self; 3]) -> Option<Vec3> {
        let volume = a.normal.dot(b.normal.cross(c.normal));
        let sum = b.normal.cross(c.normal) * a.offset
            + c.normal.cross(a.normal) * b.offset
            + a.normal.cross(b.normal) * c.offset;
        (volume.abs() > 1e-3).then(|| sum / volume)
    }
}

/// The part of the solid that is behind some planes.
#[derive(Default)]
struct Cell {
    /// Roughly the largest first.
    triangles: Vec<[Vec3; 3]>,
    planes: Vec<Plane>,
    /// Where three of the planes meet inside the solid.
    corners: Vec<Vec3>,
}

struct Piece {
    cell: Cell,
    hull: Hull,
    concavity: Concavity,
}

struct Cutter<'a> {
    solid: &'a Solid,
    tolerance: f32,
    thickness: f32,
}

impl Cell {
    fn hull(&self) -> Option<Hull> {
        Hull::of(&[self.triangles.as_flattened(), &self.corners].concat())
    }
}

impl Cutter<'_> {
    fn piece(&self, cell: Cell) -> Option<Piece> {
        let hull = cell.hull()?;
        Some(Piece { concavity: self.solid.concavity_of(&hull, self.tolerance, f32::MAX), cell, hull })
    }

    /// What is behind a plane of a cell, going by these of its triangles.
    fn behind(&self, cell: &Cell, triangles: &[[Vec3; 3]], plane: Plane) -> Cell {
        let mut kept = Vec::new();
        triangles.iter().for_each(|triangle| plane.clip(triangle, self.thickness, &mut kept));
        let pairs = (0..cell.planes.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
        let intersections =
            pairs.filter_map(|[first, second]| Plane::intersection([cell.planes[first], cell.planes[second], plane]));
        let is_corner = |point: &Vec3| {
            cell.planes.iter().all(|each| each.height(*point) < 0.1 * self.thickness) && self.solid.contains(*point)
        };
        let old = cell.corners.iter().copied().filter(|corner| plane.height(*corner) < self.thickness);
        let corners = old.chain(intersections.filter(is_corner)).collect();
        Cell { triangles: kept, planes: [&cell.planes[..], &[plane]].concat(), corners }
    }

    /// The planes along the axes through a piece's concavity and its middle, and those of its largest inner faces.
    fn candidates(&self, piece: &Piece) -> Vec<Plane> {
        let divides = |plane: &Plane| {
            let reaches =
                |side: &Plane| piece.hull.points.iter().any(|point| side.height(*point) > 0.5 * self.tolerance);
            plane.sides().iter().all(reaches)
        };
        let mut planes: Vec<Plane> = Vec::new();
        let faces = piece.cell.triangles.iter().take(FACES_SEARCHED);
        let faces = faces.filter_map(|face| Some(Plane::through(face[0], twice_area(face).try_normalize()?)));
        for face in faces.filter(divides) {
            let is_like = |other: &Plane| {
                other.normal.dot(face.normal) > 0.999 && (other.offset - face.offset).abs() < self.thickness
            };
            if planes.len() < FACE_CUTS && !planes.iter().any(is_like) {
                planes.push(face);
            }
        }
        let [low, high] = bounds(&piece.hull.points);
        let through = |point| Vec3::AXES.map(|axis| Plane::through(point, axis));
        planes.extend([piece.concavity.point, low.midpoint(high)].into_iter().flat_map(through).filter(divides));
        planes
    }

    /// The cut that leaves the least volume in the hulls of its halves.
    fn best_cut(&self, piece: &Piece) -> Option<Plane> {
        let (largest, rest) = piece.cell.triangles.split_at(piece.cell.triangles.len().min(JUDGED_TRIANGLES));
        let sample = rest.iter().step_by(rest.len().div_ceil(JUDGED_TRIANGLES).max(1));
        let judged: Vec<_> = largest.iter().chain(sample).copied().collect();
        let score = |plane: Plane| {
            let volume = |side| self.behind(&piece.cell, &judged, side).hull().map_or(0.0, |hull| hull.volume);
            let [a, b] = plane.sides().map(volume);
            (a + b + BALANCE * a.max(b), plane)
        };
        let scores: Vec<_> = self.candidates(piece).into_par_iter().map(score).collect();
        scores.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
    }
}

/// The hulls of the pieces, each with the depth of its deepest concavity.
pub fn cut_up(solid: &Solid, detail: Detail, report: &dyn Fn(f32) -> Result<()>) -> Result<Vec<(Hull, f32)>> {
    let cutter = Cutter { solid, tolerance: detail.tolerance, thickness: PLANE_THICKNESS * detail.tolerance };
    let mut triangles = solid.triangles.clone();
    triangles.sort_by_cached_key(|each| std::cmp::Reverse(twice_area(each).length_squared().to_bits()));
    let mut open = Vec::from_iter(cutter.piece(Cell { triangles, ..Cell::default() }));
    let mut closed = Vec::new();
    let cuts = SPARE_PIECES * detail.max_parts as usize - 1;
    for cut in 0..cuts {
        report(cut as f32 / cuts as f32)?;
        let worst = (0..open.len()).max_by(|a, b| open[*a].concavity.depth.total_cmp(&open[*b].concavity.depth));
        let Some(worst) = worst.filter(|worst| open[*worst].concavity.depth > detail.tolerance) else { break };
        let piece = open.swap_remove(worst);
        let Some(plane) = cutter.best_cut(&piece) else {
            closed.push(piece);
            continue;
        };
        let half = |side| cutter.piece(cutter.behind(&piece.cell, &piece.cell.triangles, side));
        open.par_extend(plane.sides().into_par_iter().filter_map(half));
    }
    Ok(open.into_iter().chain(closed).map(|piece| (piece.hull, piece.concavity.depth)).collect())
}
