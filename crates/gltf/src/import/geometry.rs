//! The meshes, hulls and convex parts that a scene's colliders need. They are all listed before any is made, so that each
//! is made once, and a file that asks for too much is refused at once.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use rayon::prelude::*;
use vulkan_physics::Collider;
use vulkan_physics::glam::{DAffine3, DMat3, Vec3};

use super::shapes::LEAST_THICKNESS;
use crate::convex::{self, Convex, Hull};
use crate::error::{Error, ErrorKind, Result};
use crate::file::Mesh;
use crate::options::{Detail, Options, Progress};

/// The most work that a scene's geometry may take, in triangles. It is about what a world can hold.
const MAX_WORK: usize = 1 << 25;
/// What it counts for to visit a node, to stretch a hull, and to decompose a mesh besides its triangles.
pub const NODE_WORK: usize = 4;
const HULL_WORK: usize = 128;
const DECOMPOSITION_WORK: usize = 4096;

/// Which sides of a mesh stop bodies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sides {
    Front,
    Both,
    /// Both, unless it is a closed solid, whose back nothing can reach.
    BothIfOpen,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Triangles(Sides),
    Hull,
    Parts,
}

/// Meshes, each with its transform into a collider's space.
#[derive(Clone, Default)]
pub struct Assembly(pub Vec<(Mesh, DAffine3)>);

/// A mesh's id, and the bits of its transform.
type AssemblyKey = Vec<(usize, [u64; 12])>;

impl Assembly {
    fn key(&self) -> AssemblyKey {
        self.0.iter().map(|(mesh, transform)| (mesh.id, transform.to_cols_array().map(f64::to_bits))).collect()
    }

    pub fn transformed(mut self, by: DAffine3) -> Self {
        self.0.iter_mut().for_each(|(_, transform)| *transform = by * *transform);
        self
    }

    fn flattened(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for (mesh, transform) in &self.0 {
            let is_mirrored = transform.matrix3.determinant() < 0.0;
            for primitive in mesh.primitives.iter() {
                let first = vertices.len() as u32;
                let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
                triangles.extend(primitive.triangles.iter().map(|corners| wound(corners).map(|corner| first + corner)));
                vertices.extend(
                    primitive.positions.iter().map(|each| transform.transform_point3(each.as_dvec3()).as_vec3()),
                );
            }
        }
        (vertices, triangles)
    }
}

/// Whether a surface has each edge as often one way as the other, and its front outside.
fn is_closed_solid(vertices: &[Vec3], triangles: &[[u32; 3]]) -> bool {
    let hash_of = |vertex: &Vec3| {
        let mut hasher = DefaultHasher::new();
        // Adding zero makes the two zeros one.
        (*vertex + 0.0).to_array().map(f32::to_bits).hash(&mut hasher);
        hasher.finish()
    };
    let hashes: Vec<u64> = vertices.iter().map(hash_of).collect();
    let directed = |from: u32, to: u32| hashes[from as usize].wrapping_mul(hashes[to as usize].rotate_left(32) | 1);
    let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let balance = edges.fold(0u64, |sum, (a, b)| sum.wrapping_add(directed(a, b)).wrapping_sub(directed(b, a)));
    let volume = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| vertices[corner as usize].as_dvec3());
        a.dot(b.cross(c))
    };
    balance == 0 && triangles.iter().map(volume).sum::<f64>() > 0.0
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GeometryId(usize);

pub enum Geometry {
    Triangles(Collider),
    /// If they are parts that missed their tolerance, with the error that they have.
    Convex(Vec<Convex>, Option<f32>),
    /// With the reason.
    Unusable(String),
}

impl Geometry {
    fn triangles(assembly: &Assembly, sides: Sides) -> Self {
        let (vertices, triangles) = assembly.flattened();
        if triangles.is_empty() {
            return Self::Unusable("it has no triangles".into());
        }
        let is_two_sided =
            sides == Sides::Both || (sides == Sides::BothIfOpen && !is_closed_solid(&vertices, &triangles));
        let collider = Collider::mesh(&vertices, &triangles).two_sided(is_two_sided);
        match collider.triangles() {
            Err(vulkan_physics::Error::BadGeometry(cause)) => Self::Unusable(cause),
            // A value out of range is an error when the scene is placed.
            _ => Self::Triangles(collider),
        }
    }

    fn hull(points: &[Vec3]) -> Self {
        let unusable = || Self::Unusable("it has no two distinct points".into());
        Hull::of(points)
            .map_or_else(unusable, |hull| Self::Convex(vec![Convex { points: hull.points, fill: 1.0 }], None))
    }

    fn parts(assembly: &Assembly, detail: Detail, report: &dyn Fn(f32) -> Result<()>) -> Result<Self> {
        let (vertices, triangles) = assembly.flattened();
        let corners: Vec<_> = triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize])).collect();
        let convex::Decomposition { parts, error } = convex::decompose(&corners, detail, report)?;
        if parts.is_empty() {
            return Ok(Self::Unusable("none of its triangles has any area".into()));
        }
        Ok(Self::Convex(parts, Some(error).filter(|error| *error > detail.tolerance)))
    }
}

enum Request {
    Meshes(Assembly, Form),
    Points(Vec<Vec3>),
}

#[derive(Default)]
pub struct Geometries {
    requests: Vec<Request>,
    of_meshes: HashMap<(AssemblyKey, Form), GeometryId>,
    made: Vec<Geometry>,
    /// Convex geometries at each stretch.
    stretched: HashMap<(GeometryId, [u64; 9]), Vec<Collider>>,
    work: usize,
}

impl Geometries {
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK {
            let cause = format_args!("the scene's colliders come to over {MAX_WORK} triangles, or as much work");
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        Ok(())
    }

    fn request(&mut self, request: Request) -> GeometryId {
        self.requests.push(request);
        GeometryId(self.requests.len() - 1)
    }

    pub fn of_meshes(&mut self, assembly: Assembly, form: Form) -> Result<GeometryId> {
        let key = (assembly.key(), form);
        if let Some(id) = self.of_meshes.get(&key) {
            return Ok(*id);
        }
        let size = |(mesh, _): &(Mesh, _)| mesh.triangles.max(mesh.vertices / 3) + mesh.primitives.len();
        self.spend(
            assembly.0.iter().map(size).sum::<usize>() + if form == Form::Parts { DECOMPOSITION_WORK } else { 0 },
        )?;
        let id = self.request(Request::Meshes(assembly, form));
        self.of_meshes.insert(key, id);
        Ok(id)
    }

    pub fn of_points(&mut self, points: Vec<Vec3>) -> Result<GeometryId> {
        self.spend(points.len() / 3).map(|()| self.request(Request::Points(points)))
    }

    /// Makes all that have been asked for.
    pub fn make(&mut self, detail: Detail, options: &Options) -> Result<()> {
        let quick = |request: &Request| match request {
            Request::Meshes(assembly, Form::Triangles(sides)) => Some(Geometry::triangles(assembly, *sides)),
            Request::Meshes(assembly, Form::Hull) => Some(Geometry::hull(&assembly.flattened().0)),
            Request::Meshes(_, Form::Parts) => None,
            Request::Points(points) => Some(Geometry::hull(points)),
        };
        let made: Vec<Option<Geometry>> = self.requests.par_iter().map(quick).collect();
        let meshes = made.iter().filter(|made| made.is_none()).count();
        let mut mesh = 0;
        for (request, made) in self.requests.iter().zip(made) {
            if let Request::Meshes(assembly, Form::Parts) = request {
                let report =
                    |share| options.report(Progress { done: (mesh as f32 + share) / meshes as f32, mesh, meshes });
                self.made.push(Geometry::parts(assembly, detail, &report)?);
                report(1.0)?;
                mesh += 1;
            }
            self.made.extend(made);
        }
        Ok(())
    }

    pub fn get(&self, id: GeometryId) -> &Geometry {
        &self.made[id.0]
    }

    /// A geometry's colliders. A mesh's stretch must be a scale, and the density must be the same each time.
    pub fn colliders(&mut self, id: GeometryId, stretch: DMat3, density: f32) -> Result<Vec<Collider>> {
        let key = (id, stretch.to_cols_array().map(f64::to_bits));
        let hulls = match &self.made[id.0] {
            Geometry::Triangles(mesh) => {
                return Ok(vec![mesh.clone().scale((stretch * Vec3::ONE.as_dvec3()).as_vec3())]);
            }
            Geometry::Unusable(_) => return Ok(Vec::new()),
            Geometry::Convex(hulls, _) => hulls,
        };
        let mut work = NODE_WORK * hulls.len();
        let colliders = self.stretched.entry(key).or_insert_with(|| {
            work += HULL_WORK * hulls.len();
            let collider = |Convex { points, fill }: &Convex| {
                let stretched = points.iter().map(|point| (stretch * point.as_dvec3()).as_vec3()).collect();
                Hull::collider(stretched, LEAST_THICKNESS).density(density * fill)
            };
            hulls.iter().map(collider).collect()
        });
        let colliders = colliders.clone();
        self.spend(work).map(|()| colliders)
    }
}
