//! What a shape must be for it to be simulated.

use std::collections::HashMap;

use super::{Binding, Shape, bad, edges, sorted};
use crate::Result;
use crate::common::limits;
use crate::physics::{MAX_COORDINATE, NONE, SoftType};

/// A triangle is flat below this height, and a tetrahedron below this height times that of its base, both as shares of
/// its longest edge.
const FLATNESS: f64 = 1e-4;
/// The greatest weight with which a skin's vertex may lie beyond its tetrahedron.
const MAX_WEIGHT: f32 = 1000.0;

impl Shape {
    /// Whether its counts, indices and numbers are in range, as those of a shape that was made here are.
    pub fn is_well_formed(&self) -> bool {
        let is_node = |node: &u32| (*node as usize) < self.places.len();
        let is_binding = |binding: &Binding| match binding.nodes {
            [NONE, ..] => !self.is_thread() && binding.weights.iter().all(|each| each.abs() <= 2.0 * MAX_COORDINATE),
            nodes if self.is_skinned => {
                nodes.iter().all(is_node) && binding.weights.iter().all(|weight| weight.abs() <= MAX_WEIGHT)
            }
            nodes => is_node(&nodes[0]) && nodes == [nodes[0]; 4] && binding.weights == Binding::to(0).weights,
        };
        let is_drawn = |vertex: &u32| {
            self.vertices.get(*vertex as usize).is_some_and(|binding| !self.is_skinned || binding.node().is_some())
        };
        let has_own_parts = match self.kind {
            SoftType::None => false,
            SoftType::Rope | SoftType::Strands => {
                let is_own = |(point, binding): (u32, &Binding)| binding.nodes[0] == point;
                self.cells.is_empty()
                    && self.vertices.len() == self.places.len()
                    && (0..).zip(&self.vertices).all(is_own)
            }
            SoftType::Cloth => !self.cells.is_empty() && self.cells.iter().all(|cell| cell[2] == cell[3]),
            SoftType::Solid => !self.cells.is_empty(),
        };
        has_own_parts
            && (!self.is_skinned || self.kind == SoftType::Solid)
            && self.triangles.is_empty() != (self.is_skinned || self.kind == SoftType::Cloth)
            && [self.places.len(), self.vertices.len()]
                .iter()
                .all(|count| (2..=limits::SOFT_VERTICES as usize).contains(count))
            && self.cells.len().max(self.triangles.len()) <= limits::SOFT_CELLS as usize
            && self.places.iter().all(|place| place.abs().cmple(glam::Vec3::splat(2.0 * MAX_COORDINATE)).all())
            && self.cells.as_flattened().iter().all(is_node)
            && self.vertices.iter().all(is_binding)
            && self.triangles.as_flattened().iter().all(is_drawn)
    }

    /// `number_of` gives the user's number for a cell.
    pub fn check(&self, number_of: &dyn Fn(usize) -> usize) -> Result<()> {
        if self.is_thread() {
            return self.check_threads();
        }
        let (name, corners) = if self.kind == SoftType::Cloth { ("triangle", 3) } else { ("tetrahedron", 4) };
        let mut valences = vec![0; self.places.len()];
        for (index, cell) in self.cells.iter().enumerate() {
            let edges = (1..corners).flat_map(|to| (0..to).map(move |from| self.edge(cell[from], cell[to]).length()));
            let (shortest, longest) =
                edges.fold((f64::MAX, 0.0_f64), |(least, most), edge| (least.min(edge), most.max(edge)));
            let base = self.edge(cell[0], cell[1]).cross(self.edge(cell[0], cell[2]));
            let bulk = if corners == 3 { base.length() } else { base.dot(self.edge(cell[0], cell[3])).abs() / longest };
            if longest == 0.0 || bulk <= FLATNESS * longest * longest {
                return Err(bad(format!("{name} {} is flat", number_of(index))));
            }
            [shortest, longest]
                .into_iter()
                .try_for_each(|edge| check_length(edge, || format!("an edge of {name} {}", number_of(index))))?;
            cell[..corners].iter().for_each(|node| valences[*node as usize] += 1);
        }
        if let Some(node) = valences.iter().position(|count| !(1..=limits::VALENCE).contains(count)) {
            let (vertex, count) = (self.name_of(node as u32), valences[node]);
            return Err(bad(format!("vertex {vertex} is in {count} {name}s; the most is {}", limits::VALENCE)));
        }
        if corners == 3 { self.check_edges(number_of) } else { Ok(()) }
    }

    fn check_threads(&self) -> Result<()> {
        let (points, each) = (self.places.len() as u32, self.thread_points);
        limits::count("the number of points in each strand", each.into(), 2..=points)?;
        if !points.is_multiple_of(each) {
            return Err(bad(format!("{points} points are not a whole number of strands of {each}")));
        }
        self.segments().try_for_each(|point| {
            check_length(self.edge(point, point + 1).length(), || format!("the segment from vertex {point}"))
        })
    }

    fn check_edges(&self, number_of: &dyn Fn(usize) -> usize) -> Result<()> {
        let mut counts: HashMap<[u32; 2], u8> = HashMap::new();
        for (index, &[a, b, c, _]) in self.cells.iter().enumerate() {
            for edge in edges([a, b, c]) {
                let count = counts.entry(sorted(edge)).or_default();
                *count += 1;
                if *count == 3 {
                    let ([from, to], number) = (sorted(edge.map(|node| self.name_of(node) as u32)), number_of(index));
                    return Err(bad(format!("triangle {number} is the third at the edge from vertex {from} to {to}")));
                }
            }
        }
        Ok(())
    }
}

fn check_length(length: f64, name: impl FnOnce() -> String) -> Result<()> {
    let (least, most) = limits::SIZE.into_inner();
    match limits::SIZE.contains(&(length as f32)) {
        true => Ok(()),
        false => Err(bad(format!("{} is {} m long; it must be between {least} and {most}", name(), length as f32))),
    }
}
