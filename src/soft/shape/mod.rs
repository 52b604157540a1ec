//! A soft body's shape at rest, as it is saved: the user's mesh, welded and checked.

mod cage;
mod checks;
mod weld;

use std::collections::HashSet;

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3, Vec3};
pub use weld::weld;

use crate::common::limits;
use crate::geometry::{self, bounds};
use crate::physics::{NONE, SoftType};
use crate::{Error, Result};

/// The nodes that one of the user's vertices is a blend of. See `SoftVertex`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Binding {
    pub nodes: [u32; 4],
    pub weights: [f32; 4],
}

impl Binding {
    fn to(node: u32) -> Self {
        Self { nodes: [node; 4], weights: [1.0, 0.0, 0.0, 0.0] }
    }

    fn unused(position: Vec3) -> Self {
        Self { nodes: [NONE; 4], weights: position.extend(0.0).into() }
    }

    /// The node that stands for the vertex, if it has any.
    pub fn node(&self) -> Option<u32> {
        (self.nodes[0] != NONE).then(|| self.nodes[glam::Vec4::from(self.weights).max_position()])
    }
}

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub kind: SoftType,
    /// Those of its points, from about its middle.
    pub places: Vec<Vec3>,
    /// Its tetrahedra, or its triangles with the last node repeated.
    pub cells: Vec<[u32; 4]>,
    /// The points in a rope, or in each strand.
    pub thread_points: u32,
    pub is_skinned: bool,
    pub vertices: Vec<Binding>,
    /// As they are drawn, by the user's numbers. A solid with no skin has none here.
    pub triangles: Vec<[u32; 3]>,
}

/// A shape, and where its places are counted from.
pub type Placed = (Shape, Vec3);

/// The middle of these vertices, once all are checked.
fn middle_of(vertices: &[Vec3], used: impl Iterator<Item = u32>) -> Result<Vec3> {
    limits::count("the number of vertices", vertices.len() as u64, 2..=limits::SOFT_VERTICES)?;
    for (index, vertex) in vertices.iter().enumerate() {
        limits::position("a coordinate", *vertex).map_err(|error| bad(format!("vertex {index}: {error}")))?;
    }
    let [low, high] = bounds(used.map(|vertex| vertices[vertex as usize]));
    Ok(flushed(low.midpoint(high)))
}

pub fn flushed(vector: Vec3) -> Vec3 {
    vector.map(limits::flushed)
}

fn bad(fault: String) -> Error {
    Error::BadGeometry(fault)
}

pub fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

pub fn sorted<const N: usize>(mut nodes: [u32; N]) -> [u32; N] {
    nodes.sort_unstable();
    nodes
}

fn check_indices<const N: usize>(name: &str, cells: &[[u32; N]], vertices: usize) -> Result<()> {
    limits::count("the number of triangles or tetrahedra", cells.len() as u64, 1..=limits::SOFT_CELLS)?;
    for (index, cell) in cells.iter().enumerate() {
        if let Some(vertex) = cell.iter().find(|vertex| **vertex as usize >= vertices) {
            return Err(bad(format!("{name} {index} names vertex {vertex}, and there are only {vertices}")));
        }
    }
    Ok(())
}

impl Shape {
    pub fn threads(kind: SoftType, points: &[Vec3], thread_points: u32) -> Result<Placed> {
        let middle = middle_of(points, 0..points.len() as u32)?;
        let places = points.iter().map(|point| flushed(*point - middle)).collect();
        let vertices = (0..points.len() as u32).map(Binding::to).collect();
        let shape = Self { kind, places, thread_points, vertices, ..Self::default() };
        shape.check(&|cell| cell)?;
        Ok((shape, middle))
    }

    pub fn cloth(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Placed> {
        check_indices("triangle", triangles, vertices.len())?;
        let cells: Vec<[u32; 4]> = triangles.iter().map(|&[a, b, c]| [a, b, c, c]).collect();
        let (shape, middle) = Self::of_cells(SoftType::Cloth, vertices, &cells)?;
        Ok((Self { triangles: triangles.to_vec(), ..shape }, middle))
    }

    /// It is laid out about its middle, so that it is as exact wherever it is.
    pub fn grid(corner: Vec3, across: Vec3, down: Vec3, columns: u32, rows: u32) -> Result<Placed> {
        limits::count("the number of columns", columns.into(), 1..=limits::SOFT_VERTICES)?;
        limits::count("the number of rows", rows.into(), 1..=limits::SOFT_VERTICES)?;
        let count = u64::from(columns + 1) * u64::from(rows + 1);
        let count = limits::count("the number of vertices", count, 4..=limits::SOFT_VERTICES)?;
        let [across, down] = [limits::position("across", across)?, limits::position("down", down)?];
        let middle = limits::position("the corner", corner)? + 0.5 * (across + down);
        let start = corner.as_dvec3() - middle.as_dvec3();
        let vertex = |index: u32| {
            let [column, row] = [index % (columns + 1), index / (columns + 1)].map(f64::from);
            let along = across.as_dvec3() * (column / f64::from(columns)) + down.as_dvec3() * (row / f64::from(rows));
            (start + along).as_vec3()
        };
        // The diagonals alternate, so that it has no bias.
        let cell = |index: u32| {
            let [column, row] = [index % columns, index / columns];
            let [a, c] = [row, row + 1].map(|row| row * (columns + 1) + column);
            let [b, d] = [a + 1, c + 1];
            if (column + row).is_multiple_of(2) { [[a, d, b], [a, c, d]] } else { [[a, c, b], [b, c, d]] }
        };
        let triangles: Vec<[u32; 3]> = (0..columns * rows).flat_map(cell).collect();
        let (shape, offset) = Self::cloth(&(0..count).map(vertex).collect::<Vec<_>>(), &triangles)?;
        Ok((shape, flushed(middle + offset)))
    }

    pub fn solid(vertices: &[Vec3], tetrahedra: &[[u32; 4]]) -> Result<Placed> {
        check_indices("tetrahedron", tetrahedra, vertices.len())?;
        Self::of_cells(SoftType::Solid, vertices, tetrahedra)
    }

    pub fn skinned(vertices: &[Vec3], triangles: &[[u32; 3]], cell: f32) -> Result<Placed> {
        check_indices("triangle", triangles, vertices.len())?;
        let middle = middle_of(vertices, triangles.as_flattened().iter().copied())?;
        let cell = limits::within("the cell", cell, 1e-3..=*limits::SIZE.end())?;
        let local: Vec<Vec3> = vertices.iter().map(|vertex| *vertex - middle).collect();
        let mut shape = cage::fill(&local, triangles, cell)?;
        for (binding, vertex) in shape.vertices.iter_mut().zip(vertices).filter(|(each, _)| each.node().is_none()) {
            *binding = Binding::unused(*vertex);
        }
        shape.check(&|cell| cell)?;
        Ok((shape.in_compact_order(), middle))
    }

    /// Welds the vertices that `cells` use. It leaves out the cells that are repeated, and those that welding closes,
    /// as at the poles of a globe.
    fn of_cells(kind: SoftType, vertices: &[Vec3], cells: &[[u32; 4]]) -> Result<Placed> {
        let middle = middle_of(vertices, cells.as_flattened().iter().copied())?;
        let welded = weld(vertices, cells.as_flattened());
        let corners = if kind == SoftType::Cloth { 3 } else { 4 };
        let repeats = |cell: &[u32; 4]| (1..corners).any(|corner| cell[..corner].contains(&cell[corner]));
        let mut nodes = vec![NONE; vertices.len()];
        let mut shape = Self { kind, ..Self::default() };
        let mut numbers = Vec::new();
        let mut seen = HashSet::new();
        for (number, given) in cells.iter().enumerate() {
            let cell = given.map(|vertex| welded[vertex as usize]);
            let key = sorted([cell[0], cell[1], cell[2], if corners == 3 { NONE } else { cell[3] }]);
            let is_last_hope = shape.cells.is_empty() && number + 1 == cells.len();
            if (repeats(&cell) && !repeats(given) && !is_last_hope) || !seen.insert(key) {
                continue;
            }
            numbers.push(number);
            shape.cells.push(cell.map(|vertex| {
                let node = &mut nodes[vertex as usize];
                if *node == NONE {
                    *node = shape.places.len() as u32;
                    shape.places.push(flushed(vertices[vertex as usize] - middle));
                }
                *node
            }));
        }
        let binding = |(first, position): (&u32, &Vec3)| match nodes.get(*first as usize) {
            Some(&node) if node != NONE => Binding::to(node),
            _ => Binding::unused(*position),
        };
        shape.vertices = welded.iter().zip(vertices).map(binding).collect();
        shape.check(&|cell| numbers[cell])?;
        Ok((shape.in_compact_order(), middle))
    }

    /// Numbers the cells and the nodes so that those which lie together follow each other. The first cell stays first.
    fn in_compact_order(mut self) -> Self {
        let center = |cell: &[u32; 4]| cell.iter().map(|node| self.places[*node as usize]).sum::<Vec3>().to_array();
        let mut order: Vec<([f32; 3], u32)> = self.cells.iter().map(center).zip(0..).skip(1).collect();
        geometry::split(&mut order);
        let mut renamed = vec![NONE; self.places.len()];
        let mut places = Vec::with_capacity(self.places.len());
        let mut rename = |node: u32| {
            if renamed[node as usize] == NONE {
                renamed[node as usize] = places.len() as u32;
                places.push(self.places[node as usize]);
            }
            renamed[node as usize]
        };
        let order = std::iter::once(0).chain(order.iter().map(|(_, cell)| *cell));
        let cells = order.map(|cell| self.cells[cell as usize].map(&mut rename)).collect();
        for binding in self.vertices.iter_mut().filter(|binding| binding.node().is_some()) {
            binding.nodes = binding.nodes.map(&mut rename);
        }
        Self { places, cells, ..self }
    }

    pub fn is_thread(&self) -> bool {
        matches!(self.kind, SoftType::Rope | SoftType::Strands)
    }

    /// The first point of each segment of a rope or of strands.
    pub fn segments(&self) -> impl Iterator<Item = u32> {
        let points = if self.is_thread() { self.places.len() as u32 } else { 0 };
        (0..points).filter(|point| !(point + 1).is_multiple_of(self.thread_points))
    }

    /// The node of the frame of the segment that starts at a strand's point. Frames come after all points.
    pub fn frame_of(&self, point: u32) -> u32 {
        self.places.len() as u32 + point - point / self.thread_points
    }

    pub fn place(&self, node: u32) -> DVec3 {
        self.places[node as usize].as_dvec3()
    }

    pub fn edge(&self, from: u32, to: u32) -> DVec3 {
        self.place(to) - self.place(from)
    }

    /// A tetrahedron's edges from its first node, as columns.
    pub fn edges_of(&self, [a, b, c, d]: [u32; 4]) -> DMat3 {
        DMat3::from_cols(self.edge(a, b), self.edge(a, c), self.edge(a, d))
    }

    /// Where a vertex that has nodes is at rest.
    pub fn vertex_place(&self, vertex: u32) -> Vec3 {
        let Binding { nodes, weights } = self.vertices[vertex as usize];
        nodes.into_iter().zip(weights).map(|(node, weight)| self.places[node as usize] * weight).sum()
    }

    /// A user's vertex that a node stands for, to name it by.
    pub fn name_of(&self, node: u32) -> usize {
        self.vertices.iter().position(|binding| binding.node() == Some(node)).unwrap_or(0)
    }
}
