//! Filling a closed mesh with tetrahedra: a grid's cells, five to each, whose outer nodes are then drawn to the
//! surface.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3, UVec3, Vec3, Vec3Swizzles};

use super::{Binding, Shape, bad, edges, flushed, sorted, weld};
use crate::Result;
use crate::common::limits;
use crate::geometry::bounds;
use crate::physics::{self, NONE, SoftType};

/// The most cells in the mesh's AABB, and the most points at which its triangles are tried.
const GRID_CELLS: u32 = 1 << 24;
const SAMPLES: u32 = 1 << 26;
/// Share of its volume that a tetrahedron keeps as its nodes are drawn in, which takes this many rounds.
const LEAST_VOLUME: f64 = 0.3;
const ROUNDS: u32 = 6;
/// By the corners of a cell, whose bits are its axes. Every other cell is mirrored, so that their faces match.
const TETRAHEDRA: [[usize; 4]; 5] = [[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]];

struct Grid {
    low: Vec3,
    cell: Vec3,
    counts: UVec3,
}

impl Grid {
    fn cell_at(&self, point: Vec3) -> UVec3 {
        ((point - self.low) / self.cell).as_uvec3().min(self.counts - 1)
    }

    fn corners(cell: UVec3) -> [UVec3; 8] {
        std::array::from_fn(|bits| cell + (UVec3::splat(bits as u32) >> UVec3::new(0, 1, 2) & 1))
    }

    fn place(&self, corner: UVec3) -> Vec3 {
        self.low + corner.as_vec3() * self.cell
    }
}

/// Grid coordinates, in an order that does not depend on a hash.
type ByCell<T> = BTreeMap<[u32; 3], T>;

pub fn fill(vertices: &[Vec3], triangles: &[[u32; 3]], cell: f32) -> Result<Shape> {
    let welded = weld(vertices, triangles.as_flattened());
    let surface = closed_surface(&welded, triangles)?;
    let surface: Vec<[Vec3; 3]> = surface.iter().map(|corners| corners.map(|each| vertices[each as usize])).collect();
    let [low, high] = bounds(surface.as_flattened().iter().copied());
    let six_volumes: f64 = surface.iter().map(|[a, b, c]| f64::from(a.dot(b.cross(*c)))).sum();
    if surface.is_empty() || six_volumes.abs() <= 1e-6 * f64::from((high - low).max_element()).powi(3) {
        return Err(bad("the mesh encloses no volume".into()));
    }
    let counts = ((high - low) / cell - 1e-2).ceil().max(Vec3::ONE);
    limits::count(
        "the number of cells in the mesh's AABB",
        counts.as_dvec3().element_product() as u64,
        1..=GRID_CELLS,
    )?;
    let grid = Grid { low, cell: (high - low) / counts, counts: counts.as_uvec3() };
    let cost = |corners: &[Vec3; 3]| u64::from(divisions(&grid, corners) + 1).pow(2);
    limits::count("the number of points at which the mesh is tried", surface.iter().map(cost).sum(), 0..=SAMPLES)?;

    let mut cells = ByCell::new();
    let nearest = mark_surface(&grid, &surface, six_volumes.signum() as f32, &mut cells)?;
    mark_inside(&grid, &surface, &mut cells)?;
    let (mut shape, goals) = tetrahedra(&grid, &mut cells, &nearest);
    limits::count("the number of nodes that fill the mesh", shape.places.len() as u64, 0..=limits::SOFT_VERTICES)?;
    draw_in(&mut shape, &goals);
    let binding = |(first, vertex): (&u32, &Vec3)| match vertices.get(*first as usize) {
        Some(place) => {
            bind(&shape, &grid, &cells, *place).ok_or_else(|| bad(format!("vertex {first} is on no surface")))
        }
        None => Ok(Binding::unused(*vertex)),
    };
    let vertices = welded.iter().zip(vertices).map(binding).collect::<Result<_>>()?;
    Ok(Shape { vertices, triangles: triangles.to_vec(), ..shape })
}

/// The triangles by their welded vertices, less any that are repeated or closed. Each edge must be run as often one way
/// as the other.
fn closed_surface(welded: &[u32], triangles: &[[u32; 3]]) -> Result<Vec<[u32; 3]>> {
    let mut surface: Vec<[u32; 3]> =
        triangles.iter().map(|corners| corners.map(|each| welded[each as usize])).collect();
    surface.retain(|[a, b, c]| a != b && b != c && c != a);
    surface.sort_by_key(|corners| sorted(*corners));
    surface.dedup_by_key(|corners| sorted(*corners));
    let mut balances: BTreeMap<[u32; 2], i32> = BTreeMap::new();
    for edge in surface.iter().copied().flat_map(edges) {
        *balances.entry(sorted(edge)).or_default() += if edge[0] < edge[1] { 1 } else { -1 };
    }
    match balances.into_iter().find(|(_, balance)| *balance != 0) {
        Some(([from, to], balance)) => {
            let fault = if balance % 2 == 0 { "has triangles that face opposite ways" } else { "is open" };
            Err(bad(format!("the mesh {fault} at the edge from vertex {from} to {to}")))
        }
        None => Ok(surface),
    }
}

/// The parts into which a triangle's edges are cut, for its samples to be half a cell apart.
fn divisions(grid: &Grid, corners: &[Vec3; 3]) -> u32 {
    let [low, high] = bounds(corners.iter().copied());
    (2.0 * ((high - low) / grid.cell).max_element()) as u32 + 1
}

fn mark(cells: &mut ByCell<u32>, cell: UVec3) -> Result<()> {
    cells.insert(cell.into(), NONE);
    limits::count("the number of cells that fill the mesh", cells.len() as u64, 0..=limits::SOFT_CELLS / 5).map(drop)
}

/// Marks the cells that lie just under the surface, and returns the nearest point of that to each of their corners.
fn mark_surface(grid: &Grid, surface: &[[Vec3; 3]], outward: f32, cells: &mut ByCell<u32>) -> Result<ByCell<Vec3>> {
    let mut nearest = ByCell::new();
    for corners @ &[a, b, c] in surface {
        let under = (b - a).cross(c - a).normalize_or_zero() * grid.cell * (-0.02 * outward);
        let parts = divisions(grid, corners);
        let mut last = None;
        for (i, j) in (0..=parts).flat_map(|i| (0..=parts - i).map(move |j| (i, j))) {
            let share = |count: u32| (count as f32 + 0.03) / (parts as f32 + 0.09);
            let cell = grid.cell_at(a + (b - a) * share(i) + (c - a) * share(j) + under);
            if last.replace(cell) == Some(cell) {
                continue;
            }
            mark(cells, cell)?;
            for corner in Grid::corners(cell) {
                let place = grid.place(corner);
                let [x, y, z] = corners.map(|each| (each - place).to_array());
                let [u, v, w] = physics::triangle_barycentrics(&physics::Axes { x, y, z });
                let point = a * u + b * v + c * w;
                let best = nearest.entry(corner.into()).or_insert(point);
                *best = if place.distance_squared(point) < place.distance_squared(*best) { point } else { *best };
            }
        }
    }
    Ok(nearest)
}

/// Marks the cells whose middles the surface winds about, by its crossings of each column.
fn mark_inside(grid: &Grid, surface: &[[Vec3; 3]], cells: &mut ByCell<u32>) -> Result<()> {
    // Off the middle, where a regular mesh has no edge.
    const WITHIN: glam::DVec2 = glam::DVec2::new(0.500_137_1, 0.499_782_9);
    let mut crossings = Vec::new();
    for corners in surface {
        let [low, high] = bounds(corners.iter().copied()).map(|corner| grid.cell_at(corner));
        let [a, b, c] = corners.map(|corner| ((corner - grid.low) / grid.cell).as_dvec3());
        for (x, y) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))) {
            let [p, q, r] = [a, b, c].map(|corner| corner.xy() - (glam::UVec2::new(x, y).as_dvec2() + WITHIN));
            let areas = DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
            if areas.min_element() > 0.0 || areas.max_element() < 0.0 {
                let height = areas.dot(DVec3::new(a.z, b.z, c.z)) / areas.element_sum();
                crossings.push(([x, y], (height.round() as u32).min(grid.counts.z), areas.x.signum() as i32));
            }
        }
    }
    crossings.sort_unstable();
    for column in crossings.chunk_by(|a, b| a.0 == b.0) {
        let mut winding = 0;
        for (&([x, y], from, turn), &(_, to, _)) in column.iter().zip(&column[1..]) {
            winding += turn;
            (from..to).filter(|_| winding != 0).try_for_each(|z| mark(cells, UVec3::new(x, y, z)))?;
        }
    }
    Ok(())
}

/// Gives each cell the number of its first tetrahedron. It also returns where each node would lie on the surface.
fn tetrahedra(grid: &Grid, cells: &mut ByCell<u32>, nearest: &ByCell<Vec3>) -> (Shape, Vec<Vec3>) {
    let mut shape = Shape { kind: SoftType::Solid, is_skinned: true, ..Shape::default() };
    // Each node's number, and the cells that it has.
    let mut nodes: ByCell<(u32, u32)> = ByCell::new();
    for (cell, first) in cells {
        *first = shape.cells.len() as u32;
        let corners = Grid::corners((*cell).into()).map(|corner| {
            let (node, count) = nodes.entry(corner.into()).or_insert_with(|| {
                shape.places.push(flushed(grid.place(corner)));
                (shape.places.len() as u32 - 1, 0)
            });
            *count += 1;
            *node
        });
        let mirror = cell.iter().sum::<u32>() as usize % 2;
        shape.cells.extend(TETRAHEDRA.map(|each| each.map(|corner| corners[corner ^ mirror])));
    }
    let mut goals = shape.places.clone();
    for (corner, (node, _)) in nodes.iter().filter(|(_, (_, count))| *count < 8) {
        nearest.get(corner).into_iter().for_each(|point| goals[*node as usize] = *point);
    }
    (shape, goals)
}

fn draw_in(shape: &mut Shape, goals: &[Vec3]) {
    let volumes: Vec<f64> = shape.cells.iter().map(|cell| shape.edges_of(*cell).determinant()).collect();
    let corners = (0..).zip(&shape.cells).flat_map(|(index, cell)| cell.map(|node| (node as usize, index)));
    let mut around: Vec<(usize, usize)> = corners.filter(|(node, _)| goals[*node] != shape.places[*node]).collect();
    around.sort_unstable();
    for rounds_left in (1..=ROUNDS).rev() {
        for cells in around.chunk_by(|a, b| a.0 == b.0) {
            let node = cells[0].0;
            let before = shape.places[node];
            shape.places[node] = flushed(before.lerp(goals[node], 1.0 / rounds_left as f32));
            let share = |cell: usize| shape.edges_of(shape.cells[cell]).determinant() / volumes[cell];
            if cells.iter().any(|(_, cell)| share(*cell) < LEAST_VOLUME) {
                shape.places[node] = before;
            }
        }
    }
}

/// Binds a point to the tetrahedron that it lies deepest in, or least far out of, among those of the cells about it.
fn bind(shape: &Shape, grid: &Grid, cells: &ByCell<u32>, point: Vec3) -> Option<Binding> {
    let own = grid.cell_at(point).as_ivec3();
    let near = (0..27).map(|index| own + (IVec3::new(index, index / 3, index / 9) + 1) % 3 - 1);
    let firsts = near.filter_map(|cell| cells.get(&cell.as_uvec3().to_array()));
    let mut best: Option<(f64, Binding)> = None;
    for &nodes in firsts.flat_map(|first| &shape.cells[*first as usize..][..TETRAHEDRA.len()]) {
        let blend = shape.edges_of(nodes).inverse() * (point.as_dvec3() - shape.place(nodes[0]));
        let weights = [1.0 - blend.element_sum(), blend.x, blend.y, blend.z];
        let depth = weights.into_iter().fold(f64::MAX, f64::min);
        if best.is_none_or(|(deepest, _)| depth > deepest) {
            let weights = weights.map(|weight| if weight.abs() < 1e-6 { 0.0 } else { weight as f32 });
            best = Some((depth, Binding { nodes, weights }));
        }
        if depth > -1e-6 {
            break;
        }
    }
    best.map(|(_, binding)| binding)
}
