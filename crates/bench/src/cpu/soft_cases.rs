//! The soft bodies that are raced, as plain meshes, and how their errors are measured.

use clap::ValueEnum;
use scenes::soft;
use vulkan_physics::glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Case {
    Drape,
    DrapeWithSelfCollision,
    Fold,
    Jellies,
    Ropes,
}

/// A body's vertices, and its edges or its tetrahedra.
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub edges: Vec<[u32; 2]>,
    pub tetrahedra: Vec<[u32; 4]>,
}

impl Case {
    pub fn vertices(self) -> u32 {
        match self {
            Self::Drape | Self::DrapeWithSelfCollision => 65 * 65,
            Self::Fold => 21 * 61,
            Self::Jellies => 27 * 216,
            Self::Ropes => 1000 * soft::ROPE_POINTS,
        }
    }

    /// A cloth's corner and sides, and its cells along those.
    pub fn grid(self, count: u32) -> Option<([Vec3; 3], [u32; 2])> {
        match self {
            Self::Drape | Self::DrapeWithSelfCollision => {
                Some(soft::drape_grid(count)).map(|(sides, cells)| (sides, [cells; 2]))
            }
            Self::Fold => Some(soft::fold_grid(count)).map(|(sides, cells)| (sides, [cells, 3 * cells])),
            Self::Jellies | Self::Ropes => None,
        }
    }

    pub fn meshes(self, count: u32) -> Vec<Mesh> {
        if let Some(([corner, across, down], [columns, rows])) = self.grid(count) {
            let (row, all) = (columns + 1, (columns + 1) * (rows + 1));
            let vertex = |at: u32| {
                corner + across * ((at % row) as f32 / columns as f32) + down * ((at / row) as f32 / rows as f32)
            };
            let edges = (0..all)
                .filter(|at| at % row < columns)
                .map(|at| [at, at + 1])
                .chain((row..all).map(|at| [at - row, at]));
            return vec![Mesh {
                vertices: (0..all).map(vertex).collect(),
                edges: edges.collect(),
                tetrahedra: Vec::new(),
            }];
        }
        if self == Self::Ropes {
            let edges = || (1..soft::ROPE_POINTS).map(|at| [at - 1, at]).collect();
            return soft::rope_points(count)
                .map(|vertices| Mesh { vertices, edges: edges(), tetrahedra: Vec::new() })
                .collect();
        }
        let ((vertices, tetrahedra), places) = soft::jelly_places(count);
        let moved = |place: Vec3| vertices.iter().map(|vertex| *vertex + place).collect();
        places
            .into_iter()
            .map(|place| Mesh { vertices: moved(place), edges: Vec::new(), tetrahedra: tetrahedra.clone() })
            .collect()
    }
}

impl Mesh {
    /// The mean strain of its edges, either way; or the share of its volume that it has lost or gained.
    pub fn error(&self, now: &[Vec3]) -> f64 {
        let length =
            |vertices: &[Vec3], [a, b]: [u32; 2]| f64::from(vertices[a as usize].distance(vertices[b as usize]));
        let strain = |edge: &[u32; 2]| (length(now, *edge) / length(&self.vertices, *edge) - 1.0).abs();
        let volume = |vertices: &[Vec3]| {
            let corners =
                self.tetrahedra.iter().map(|corners| corners.map(|vertex| vertices[vertex as usize].as_dvec3()));
            corners.map(|[a, b, c, d]| (b - a).cross(c - a).dot(d - a).abs()).sum::<f64>()
        };
        match self.edges.len() {
            0 => (volume(now) / volume(&self.vertices) - 1.0).abs(),
            count => self.edges.iter().map(strain).sum::<f64>() / count as f64,
        }
    }
}
