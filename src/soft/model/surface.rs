//! The parts of a soft body that collide, and that are drawn.

use std::collections::HashMap;

use bytemuck::Zeroable;
use glam::Vec3;

use super::Lists;
use crate::common::limits;
use crate::physics::{KindTables, NONE, SoftFeature, SoftType, SoftVertex, Span};
use crate::soft::shape::{Shape, edges, sorted, weld};
use crate::{Error, Result};

/// The radius that a node has against its own body: as a share of its lowest triangle's height, or of its shortest
/// segment.
const SELF_RADIUS_OF_SURFACE: f64 = 0.25;
const SELF_RADIUS_OF_THREAD: f64 = 0.35;

pub struct Surface {
    /// Triangles that face one way, and outward if they are closed; or segments, whose last node is repeated.
    pub faces: Vec<[u32; 3]>,
    /// For cloth, each edge between two triangles, and then the corner of each.
    pub hinges: Vec<[u32; 4]>,
    pub leak: Option<String>,
}

impl Surface {
    pub fn of(shape: &Shape) -> Self {
        match shape.kind {
            SoftType::Cloth => Self::of_cloth(shape),
            SoftType::Solid => Self { faces: boundary(shape), hinges: Vec::new(), leak: None },
            _ => {
                let faces = shape.segments().map(|point| [point, point + 1, point + 1]).collect();
                Self { faces, hinges: Vec::new(), leak: Some("it has no surface".into()) }
            }
        }
    }

    fn of_cloth(shape: &Shape) -> Self {
        let mut faces: Vec<[u32; 3]> = shape.cells.iter().map(|&[a, b, c, _]| [a, b, c]).collect();
        // For each face, those beyond its edges, and whether they face the other way.
        let mut neighbours = vec![Vec::new(); faces.len()];
        let mut hinges = Vec::new();
        let mut open: HashMap<[u32; 2], (usize, usize)> = HashMap::new();
        for (index, face) in faces.iter().enumerate() {
            for (side, edge @ [from, to]) in edges(*face).into_iter().enumerate() {
                let Some((other, its_side)) = open.remove(&sorted(edge)) else {
                    open.insert(sorted(edge), (index, side));
                    continue;
                };
                hinges.push([from, to, face[(side + 2) % 3], faces[other][(its_side + 2) % 3]]);
                let is_opposed = faces[other][its_side] == from;
                neighbours[index].push((other, is_opposed));
                neighbours[other].push((index, is_opposed));
            }
        }
        let mut leak = open.keys().min().map(|edge| {
            let [from, to] = sorted(edge.map(|node| shape.name_of(node) as u32));
            format!("it is open at the edge from vertex {from} to {to}")
        });
        let is_closed = leak.is_none();
        let mut flips: Vec<Option<bool>> = vec![None; faces.len()];
        for first in 0..faces.len() {
            let mut piece = Vec::from_iter(flips[first].is_none().then_some((first, false)));
            flips[first].get_or_insert(false);
            let mut next = 0;
            while let Some(&(face, is_flipped)) = piece.get(next) {
                next += 1;
                for &(other, is_opposed) in &neighbours[face] {
                    let wanted = is_flipped != is_opposed;
                    match flips[other].replace(wanted) {
                        None => piece.push((other, wanted)),
                        Some(known) if known != wanted => _ = leak.get_or_insert_with(|| "it has only one side".into()),
                        Some(_) => {}
                    }
                }
            }
            let volume = |&(face, is_flipped): &(usize, bool)| {
                let [a, b, c] = faces[face].map(|node| shape.place(node));
                a.dot(b.cross(c)) * if is_flipped { -1.0 } else { 1.0 }
            };
            let is_inside_out = is_closed && piece.iter().map(volume).sum::<f64>() < 0.0;
            piece.iter().filter(|(_, flip)| *flip != is_inside_out).for_each(|(face, _)| faces[*face].swap(1, 2));
        }
        Self { faces, hinges, leak }
    }

    /// Writes the faces, feelers, rings, vertices and indices, and returns the mean edge.
    pub fn write(&self, shape: &Shape, tables: &mut KindTables) -> Result<f32> {
        let edge_length = self.write_features(shape, tables);
        let rings = if shape.is_thread() { thread_rings(shape) } else { rings(shape.places.len(), &self.faces) };
        (0..shape.places.len() as u32)
            .zip(&mut tables.soft_nodes)
            .for_each(|(node, record)| record.ring = rings.span(node));
        let ring_of = |nodes: [u32; 4]| if nodes[0] == NONE { Zeroable::zeroed() } else { rings.span(nodes[0]) };
        let vertices = shape.vertices.iter().map(|each| SoftVertex {
            nodes: each.nodes,
            weights: each.weights,
            ring: ring_of(each.nodes),
            ..Zeroable::zeroed()
        });
        tables.soft_vertices = vertices.collect();
        tables.soft_rings = rings.items;
        if shape.is_skinned {
            write_skin_rings(shape, tables)?;
        }
        tables.soft_indices = if shape.is_thread() {
            self.faces.iter().flat_map(|&[from, to, _]| [from, to]).collect()
        } else if shape.triangles.is_empty() {
            let mut names = vec![0; shape.places.len()];
            let bound =
                (0..shape.vertices.len()).rev().filter_map(|vertex| Some((vertex, shape.vertices[vertex].node()?)));
            bound.for_each(|(vertex, node)| names[node as usize] = vertex as u32);
            self.faces.as_flattened().iter().map(|node| names[*node as usize]).collect()
        } else {
            shape.triangles.as_flattened().to_vec()
        };
        Ok(edge_length)
    }

    fn write_features(&self, shape: &Shape, tables: &mut KindTables) -> f32 {
        let mut radii = vec![f64::MAX; shape.places.len()];
        for &face @ [a, b, c] in &self.faces {
            let longest = edges(face).map(|[from, to]| shape.edge(from, to).length()).into_iter().fold(0.0, f64::max);
            let height = shape.edge(a, b).cross(shape.edge(a, c)).length() / longest;
            let radius = if b == c { SELF_RADIUS_OF_THREAD * longest } else { SELF_RADIUS_OF_SURFACE * height };
            face.iter().for_each(|node| radii[*node as usize] = radii[*node as usize].min(radius));
        }
        let feature = |nodes: [u32; 3]| {
            let radius = nodes.iter().map(|node| radii[*node as usize]).fold(f64::MAX, f64::min);
            SoftFeature { nodes, self_radius: radius as f32, ..Zeroable::zeroed() }
        };
        let mut seen = std::collections::HashSet::new();
        for &face @ [a, b, c] in &self.faces {
            let (first_edge, mut sides) = (tables.soft_feelers.len() as u32, 0_u32);
            for (side, edge @ [from, to]) in edges(face).into_iter().enumerate() {
                if from != to && seen.insert(sorted(edge)) {
                    tables.soft_feelers.push(feature([from, to, to]));
                    sides |= 1 << side;
                }
            }
            let area = 0.5 * shape.edge(a, b).cross(shape.edge(a, c)).length() as f32;
            tables.soft_faces.push(SoftFeature { first_edge, area, sides, ..feature(face) });
        }
        let lengths = tables.soft_feelers.iter().map(|edge| shape.edge(edge.nodes[0], edge.nodes[1]).length());
        let edge_length = lengths.sum::<f64>() / tables.soft_feelers.len().max(1) as f64;
        let corners = (0..).zip(&radii).filter(|(_, radius)| **radius < f64::MAX);
        tables.soft_feelers.extend(corners.map(|(node, _)| feature([node; 3])));
        edge_length as f32
    }
}

/// The faces that only one tetrahedron has, in the order of those.
fn boundary(shape: &Shape) -> Vec<[u32; 3]> {
    let faces_of = |&[a, b, c, d]: &[u32; 4]| {
        let is_positive = shape.edge(a, b).cross(shape.edge(a, c)).dot(shape.edge(a, d)) > 0.0;
        let [b, c] = if is_positive { [b, c] } else { [c, b] };
        [[a, c, b], [a, b, d], [b, c, d], [c, a, d]]
    };
    let mut counts: HashMap<[u32; 3], u32> = HashMap::new();
    shape.cells.iter().flat_map(faces_of).for_each(|face| *counts.entry(sorted(face)).or_default() += 1);
    shape.cells.iter().flat_map(faces_of).filter(|face| counts[&sorted(*face)] == 1).collect()
}

fn rings(count: usize, triangles: &[[u32; 3]]) -> Lists<[u32; 2]> {
    Lists::new(count, triangles.iter().flat_map(|&[a, b, c]| [(a, [b, c]), (b, [c, a]), (c, [a, b])]))
}

fn thread_rings(shape: &Shape) -> Lists<[u32; 2]> {
    let neighbours = |point: u32| {
        let first = point - point % shape.thread_points;
        (point, [point.saturating_sub(1).max(first), (point + 1).min(first + shape.thread_points - 1)])
    };
    Lists::new(shape.places.len(), (0..shape.places.len() as u32).map(neighbours))
}

/// A skin's normals come from its own triangles, and are smooth across its seams.
fn write_skin_rings(shape: &Shape, tables: &mut KindTables) -> Result<()> {
    let place = |vertex: u32| shape.vertices[vertex as usize].node().map_or(Vec3::ZERO, |_| shape.vertex_place(vertex));
    let places: Vec<Vec3> = (0..shape.vertices.len() as u32).map(place).collect();
    let welded = weld(&places, shape.triangles.as_flattened());
    let triangles: Vec<[u32; 3]> =
        shape.triangles.iter().map(|each| each.map(|vertex| welded[vertex as usize])).collect();
    let rings = rings(places.len(), &triangles);
    let skipped = Span::append(&mut tables.soft_rings, rings.items.iter().copied()).first;
    for (vertex, first) in tables.soft_vertices.iter_mut().zip(welded) {
        let ring = if first == NONE { Zeroable::zeroed() } else { rings.span(first) };
        if ring.count > limits::VALENCE {
            let fault = format!("vertex {first} is in {} triangles; the most is {}", ring.count, limits::VALENCE);
            return Err(Error::BadGeometry(fault));
        }
        vertex.ring = Span { first: skipped + ring.first, ..ring };
    }
    Ok(())
}
