//! The meshes, hulls and convex parts that a scene's colliders need. They are all listed before any is made, so that
//! each is made once, and a file that asks for too many triangles is refused at once.

use std::collections::HashMap;

use rayon::prelude::*;
use vulkan_physics::Collider;
use vulkan_physics::glam::{DMat3, Vec3};

use super::assembly::{Assembly, AssemblyKey, is_closed_solid};
use super::shapes::{LEAST_THICKNESS, Purpose};
use crate::convex::{self, Convex, Hull};
use crate::error::{Error, ErrorKind, Result};
use crate::file::Mesh;
use crate::options::{Detail, Options, Progress};

/// The most work that a scene's geometry may take, in triangles. It is about what a world can hold.
const MAX_WORK: usize = 1 << 25;
/// What each of these counts for: a collider or a node that is visited for one; a mesh's place in one, or the
/// stretching of a hull; and a decomposition, besides its triangles.
pub const NODE_WORK: usize = 4;
const PART_WORK: usize = 128;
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GeometryId(usize);

pub enum Geometry {
    Triangles(Collider),
    /// One hull or several parts, and their error if that is above their tolerance.
    Convex(Vec<Convex>, Option<f32>),
    /// Why the meshes make no collider.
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
        match collider.check() {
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

    fn parts(assembly: &Assembly, up: Vec3, detail: Detail, report: &dyn Fn(f32) -> Result<()>) -> Result<Self> {
        let (vertices, triangles) = assembly.flattened();
        let corners: Vec<_> = triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize])).collect();
        let convex::Decomposition { parts, error } = convex::decompose(&corners, up, detail, report)?;
        if parts.is_empty() {
            return Ok(Self::Unusable("none of its triangles has any area".into()));
        }
        Ok(Self::Convex(parts, Some(error).filter(|error| *error > detail.tolerance)))
    }
}

enum Request {
    /// With the direction that is up in the scene, for the first node that asks.
    Meshes(Assembly, Form, Vec3),
    Points(Vec<Vec3>),
}

#[derive(Default)]
pub struct Geometries {
    requests: Vec<Request>,
    of_meshes: HashMap<(AssemblyKey, Form), GeometryId>,
    made: Vec<Geometry>,
    /// Convex geometries at each stretch, and by whether they may become meshes.
    stretched: HashMap<(GeometryId, [u64; 9], bool), Vec<Collider>>,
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

    pub fn of_meshes(&mut self, assembly: Assembly, form: Form, up: Vec3) -> Result<GeometryId> {
        let key = (assembly.key(), form);
        if let Some(id) = self.of_meshes.get(&key) {
            return Ok(*id);
        }
        let size = |(mesh, _): &(Mesh, _)| mesh.triangles.max(mesh.vertices / 3) + mesh.primitives.len() + PART_WORK;
        self.spend(
            assembly.0.iter().map(size).sum::<usize>() + if form == Form::Parts { DECOMPOSITION_WORK } else { 0 },
        )?;
        let id = self.request(Request::Meshes(assembly, form, up));
        self.of_meshes.insert(key, id);
        Ok(id)
    }

    pub fn of_points(&mut self, points: Vec<Vec3>) -> Result<GeometryId> {
        self.spend(points.len() / 3).map(|()| self.request(Request::Points(points)))
    }

    /// Makes all that have been asked for.
    pub fn make(&mut self, detail: Detail, options: &Options) -> Result<()> {
        let quick = |request: &Request| match request {
            Request::Meshes(assembly, Form::Triangles(sides), _) => Some(Geometry::triangles(assembly, *sides)),
            Request::Meshes(assembly, Form::Hull, _) => Some(Geometry::hull(&assembly.flattened().0)),
            Request::Meshes(_, Form::Parts, _) => None,
            Request::Points(points) => Some(Geometry::hull(points)),
        };
        let made: Vec<Option<Geometry>> = self.requests.par_iter().map(quick).collect();
        let meshes = made.iter().filter(|made| made.is_none()).count();
        let mut mesh = 0;
        for (request, made) in self.requests.iter().zip(made) {
            if let Request::Meshes(assembly, Form::Parts, up) = request {
                let report =
                    |share| options.report(Progress { done: (mesh as f32 + share) / meshes as f32, mesh, meshes });
                self.made.push(Geometry::parts(assembly, *up, detail, &report)?);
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
    pub fn colliders(
        &mut self,
        id: GeometryId,
        stretch: DMat3,
        density: f32,
        purpose: Purpose,
    ) -> Result<Vec<Collider>> {
        let may_be_mesh = purpose == Purpose::Obstacle;
        let key = (id, stretch.to_cols_array().map(f64::to_bits), may_be_mesh);
        let hulls = match &self.made[id.0] {
            Geometry::Triangles(mesh) => {
                return Ok(vec![mesh.clone().scale((stretch * Vec3::ONE.as_dvec3()).as_vec3())]);
            }
            Geometry::Unusable(_) => return Ok(Vec::new()),
            Geometry::Convex(hulls, _) => hulls,
        };
        let mut work = NODE_WORK * hulls.len();
        let colliders = self.stretched.entry(key).or_insert_with(|| {
            work += PART_WORK * hulls.len();
            let collider = |Convex { points, fill }: &Convex| {
                let stretched: Vec<_> = points.iter().map(|point| (stretch * point.as_dvec3()).as_vec3()).collect();
                let sheet = may_be_mesh.then(|| Hull::sheet(&stretched, LEAST_THICKNESS)).flatten();
                sheet.unwrap_or_else(|| Hull::collider(stretched, LEAST_THICKNESS).density(density * fill))
            };
            hulls.iter().map(collider).collect()
        });
        let colliders = colliders.clone();
        self.spend(work).map(|()| colliders)
    }
}
