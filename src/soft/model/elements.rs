//! A soft body's nodes and elements. `shaders/shared/soft/elements.glsl` says what each type's numbers are.

use bytemuck::Zeroable;
use glam::{DQuat, DVec2, DVec3, Quat};

use super::surface::Surface;
use crate::physics::{ElementType, MOST_FRAME_INERTIA, NodeType, SoftNode, SoftType, TINY};
use crate::soft::shape::Shape;

pub struct Element {
    pub kind: ElementType,
    /// One with fewer than four repeats its last.
    pub nodes: [u32; 4],
    pub size: f32,
    pub rest: [f32; 9],
}

/// A mean, over elements, of the compliance that each has at its ceiling; for unit density and a fine step of a second.
#[derive(Default)]
struct Softness {
    sum: f64,
    weight: f64,
}

impl Softness {
    fn add(&mut self, weight: f64, compliance: f64) {
        self.sum += weight * compliance;
        self.weight += weight;
    }

    fn ceiling(&self) -> f64 {
        if self.sum > 0.0 { self.weight / self.sum } else { 0.0 }
    }
}

pub struct Structure {
    pub nodes: Vec<SoftNode>,
    pub frames: Vec<Quat>,
    /// By type.
    pub elements: Vec<Element>,
    pub measure: f64,
    pub volume_scale: f64,
    pub ceiling: f64,
    pub bend_ceiling: f64,
}

struct Builder<'a> {
    shape: &'a Shape,
    shares: Vec<f64>,
    frames: Vec<DQuat>,
    elements: Vec<Element>,
    stretching: Softness,
    bending: Softness,
}

fn stored(value: f64) -> f32 {
    if value.abs() < f64::from(TINY * TINY) { 0.0 } else { value as f32 }
}

impl Structure {
    pub fn of(shape: &Shape, surface: &Surface) -> Self {
        let mut builder = Builder {
            shape,
            shares: vec![0.0; shape.places.len()],
            frames: Vec::new(),
            elements: Vec::new(),
            stretching: Softness::default(),
            bending: Softness::default(),
        };
        let mut volume_scale = 1.0;
        match shape.kind {
            SoftType::Cloth => builder.add_cloth(surface),
            SoftType::Solid => volume_scale = builder.add_solid(),
            _ => builder.add_threads(),
        }
        let node =
            |kind: NodeType, share: f64| SoftNode { kind: kind.word(), share: share as f32, ..Zeroable::zeroed() };
        let points = builder.shares.iter().map(|share| node(NodeType::Point, *share));
        let segments = shape.segments().take(builder.frames.len());
        let frames = segments.map(|point| node(NodeType::Frame, shape.edge(point, point + 1).length()));
        let frame = |frame: &DQuat| {
            Quat::from_array(frame.to_array().map(|part| if part.abs() < 1e-9 { 0.0 } else { part as f32 }))
        };
        Self {
            nodes: points.chain(frames).collect(),
            frames: builder.frames.iter().map(frame).collect(),
            measure: builder.shares.iter().sum(),
            volume_scale,
            ceiling: builder.stretching.ceiling(),
            bend_ceiling: builder.bending.ceiling(),
            elements: builder.elements,
        }
    }
}

impl Builder<'_> {
    fn add(&mut self, kind: ElementType, nodes: [u32; 4], size: f64, numbers: &[f64]) {
        let rest = std::array::from_fn(|index| numbers.get(index).copied().map_or(0.0, stored));
        self.elements.push(Element { kind, nodes, size: size as f32, rest });
    }

    fn share_out(&mut self, nodes: &[u32], measure: f64) {
        nodes.iter().for_each(|node| self.shares[*node as usize] += measure / nodes.len() as f64);
    }

    /// The response of a row whose gradients have these squares.
    fn response<const N: usize>(&self, nodes: [u32; N], squares: [f64; N]) -> f64 {
        nodes.into_iter().zip(squares).map(|(node, square)| square / self.shares[node as usize]).sum()
    }

    fn add_threads(&mut self) {
        let shape = self.shape;
        let length_from = |point: u32| shape.edge(point, point + 1).length();
        shape.segments().for_each(|point| self.share_out(&[point, point + 1], length_from(point)));
        for point in shape.segments() {
            let length = length_from(point);
            self.stretching.add(length, 0.5 * self.response([point, point + 1], [1.0; 2]) / length);
            if shape.kind == SoftType::Rope {
                self.add(ElementType::Segment, [point, point + 1, point + 1, point + 1], 1.0 / length, &[length]);
            } else {
                self.add_rod(point, length);
            }
        }
        for point in shape.segments().filter(|point| shape.kind == SoftType::Rope && *point > 0) {
            let [before, after] = [point - 1, point].map(length_from);
            let size = 2.0 / (before + after);
            let slopes = [1.0 / before, 1.0 / before + 1.0 / after, 1.0 / after];
            let response = self.response([point - 1, point, point + 1], slopes.map(|slope| slope * slope));
            self.bending.add(1.0 / size, 0.5 * size * response);
            self.add(ElementType::Bend, [point - 1, point, point + 1, point + 1], size, &[slopes[0], slopes[2]]);
        }
    }

    /// Each frame is the one before, turned by the least that lays it along its segment.
    fn add_rod(&mut self, point: u32, length: f64) {
        let is_root = point.is_multiple_of(self.shape.thread_points);
        let before = self.frames.last().copied().filter(|_| !is_root).unwrap_or(DQuat::IDENTITY);
        let (from, to) = (before * DVec3::Z, self.shape.edge(point, point + 1) / length);
        let halfway =
            (from + to).try_normalize().filter(|_| from.dot(to) > -0.999_999_999).unwrap_or(before * DVec3::X);
        let frame = (DQuat::from_vec4(from.cross(halfway).extend(from.dot(halfway))) * before).normalize();
        self.frames.push(frame);
        let [x, y, z, w] = if is_root { DQuat::IDENTITY } else { before.conjugate() * frame }.to_array();
        let own = self.shape.frame_of(point);
        let nodes = [point, point + 1, own, own - u32::from(!is_root)];
        self.add(ElementType::Rod, nodes, 1.0 / length, &[length, x, y, z, w, if is_root { 0.0 } else { 1.0 }]);
        self.bending.add(length, 1.0 / (f64::from(MOST_FRAME_INERTIA) * (length * length) * (length * length)));
    }

    /// The warp runs along the first triangle's shortest edge, as nearly as each triangle's plane allows.
    fn add_cloth(&mut self, surface: &Surface) {
        let shape = self.shape;
        let facing = |a, b, c| shape.edge(a, b).cross(shape.edge(a, c));
        surface.faces.iter().for_each(|&[a, b, c]| self.share_out(&[a, b, c], 0.5 * facing(a, b, c).length()));
        let [a, b, c] = surface.faces[0];
        let edges = [shape.edge(a, b), shape.edge(b, c), shape.edge(c, a)];
        let grain = edges.into_iter().min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(edges[0]).normalize();
        for &[a, b, c] in &surface.faces {
            let normal = facing(a, b, c).normalize();
            let warp = grain.reject_from_normalized(normal);
            let warp = if warp.length() > 0.1 { warp } else { shape.edge(a, b) }.normalize();
            let [first, second] = [b, c]
                .map(|node| shape.edge(a, node))
                .map(|edge| DVec2::new(edge.dot(warp), edge.dot(normal.cross(warp))));
            let twice_area = first.perp_dot(second);
            let blends = [second.y, -first.y, -second.x, first.x].map(|each| each / twice_area);
            let [at_b, at_c] = [DVec2::new(blends[0], blends[2]), DVec2::new(blends[1], blends[3])];
            let response = self.response([a, b, c], [at_b + at_c, at_b, at_c].map(DVec2::length_squared)) / 2.0;
            self.stretching.add(twice_area, 0.25 * twice_area * response);
            self.add(ElementType::Triangle, [a, b, c, c], 0.5 * twice_area, &blends);
        }
        for &nodes @ [a, b, c, d] in &surface.hinges {
            let edge = shape.edge(a, b);
            let [first, second] = [facing(a, b, c), facing(a, d, b)];
            let area = 0.5 * (first.length() + second.length());
            let size = edge.length_squared() / area;
            let sine = first.normalize().dot(shape.edge(a, d)) * edge.length() / second.length();
            let [at_c, at_d] = [first, second].map(|normal| normal * (edge.length() / normal.length_squared()));
            let at_b = -(at_c * shape.edge(a, c).dot(edge) + at_d * shape.edge(a, d).dot(edge)) / edge.length_squared();
            let response = self.response(nodes, [at_b + at_c + at_d, at_b, at_c, at_d].map(DVec3::length_squared));
            self.bending.add(size * area, 0.5 * size * response);
            self.add(ElementType::Hinge, nodes, size, &[first.normalize().dot(second.normalize()), sine]);
        }
    }

    /// A skinned solid is as heavy and as stiff as its skin's volume makes it. Returns that over its tetrahedra's.
    fn add_solid(&mut self) -> f64 {
        let shape = self.shape;
        let six_volumes = |cell: &[u32; 4]| shape.edges_of(*cell).determinant().abs();
        let scale = if shape.is_skinned {
            skin_volume(shape) / (shape.cells.iter().map(six_volumes).sum::<f64>() / 6.0)
        } else {
            1.0
        };
        let scale = scale.clamp(1e-3, 1e3);
        shape.cells.iter().for_each(|cell| self.share_out(cell, scale * six_volumes(cell) / 6.0));
        for &nodes in &shape.cells {
            let edges = shape.edges_of(nodes);
            let [x, y, z] = [0, 1, 2].map(|row| edges.inverse().row(row));
            let longest = [0, 1, 2].map(|column| edges.col(column).length()).into_iter().fold(0.0, f64::max);
            let volume = scale * six_volumes(&nodes) / 6.0;
            self.stretching.add(volume, volume * self.response(nodes, [x + y + z, x, y, z].map(DVec3::length_squared)));
            let rest = [x.dot(x), y.dot(y), z.dot(z), y.dot(z), z.dot(x), x.dot(y), 1.0 / edges.determinant(), longest];
            self.add(ElementType::Tetrahedron, nodes, volume, &rest);
        }
        scale
    }
}

fn skin_volume(shape: &Shape) -> f64 {
    let mut seen = std::collections::HashSet::new();
    let corners = shape.triangles.iter().map(|corners| corners.map(|vertex| shape.vertex_place(vertex)));
    let is_new = |corners: &[glam::Vec3; 3]| {
        let mut key = corners.map(|corner| corner.to_array().map(f32::to_bits));
        key.sort_unstable();
        seen.insert(key)
    };
    corners.filter(is_new).map(|[a, b, c]| a.as_dvec3().dot(b.as_dvec3().cross(c.as_dvec3()))).sum::<f64>().abs() / 6.0
}
