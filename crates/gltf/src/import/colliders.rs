//! Nodes' colliders and triggers, on their bodies.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use vulkan_physics::glam::{DAffine3, DMat3, DVec3};
use vulkan_physics::{Body, Collider};

use super::blueprint::Blueprint;
use super::filters::{Filters, Groups};
use super::frame::{Frame, Pose};
use super::geometry::{Assembly, Form, Geometries, Geometry, GeometryId, NODE_WORK, Sides};
use super::materials::Surface;
use super::shapes::{Implicit, Piece, Purpose};
use super::source::{Role, Source};
use crate::error::{Result, malformed, pick};
use crate::file::{Meshes, physics};
use crate::options::{Detail, Fit};

/// At these scales a mesh is shared. At others, as for quantised positions, it is made anew at its true size.
const SHARED_SCALES: RangeInclusive<f64> = 1e-3..=1e3;
/// kg/m³.
const USUAL_DENSITY: f32 = 1000.0;

/// What a collider is made of, besides its shape.
#[derive(Clone, Copy)]
struct Finish {
    purpose: Purpose,
    /// Without it, the engine's default.
    surface: Option<Surface>,
    groups: Groups,
}

enum Shape {
    Ready(Collider),
    /// It adds no mass.
    Weightless(Collider),
    Geometry(GeometryId, DMat3),
}

struct Wanted {
    node: usize,
    shape: Shape,
    /// On its body.
    pose: Pose,
    finish: Finish,
}

struct Planner<'a, 'b> {
    source: &'a Source<'a>,
    meshes: &'a mut Meshes<'b>,
    filters: Filters,
    geometries: Geometries,
    /// By the index of an implicit shape, and whether it has balls beside its hull.
    shape_hulls: HashMap<(usize, bool), GeometryId>,
    wanted: Vec<Wanted>,
}

/// Where a node's shape goes.
#[derive(Clone, Copy)]
struct Site {
    node: usize,
    /// The node's, in its body's.
    frame: Frame,
    finish: Finish,
}

pub fn plan(source: &Source, meshes: &mut Meshes, blueprint: &mut Blueprint) -> Result<()> {
    let filters = Filters::new(source);
    let mut planner = Planner {
        source,
        meshes,
        filters,
        geometries: Default::default(),
        shape_hulls: HashMap::new(),
        wanted: Vec::new(),
    };
    source.for_each_node(|node| {
        join_compound_trigger(source, node, blueprint)?;
        planner.plan_node(node, blueprint)
    })?;
    let Planner { filters, mut geometries, mut wanted, .. } = planner;
    let usual = if source.has_physics { Detail::OF_COLLIDERS } else { Detail::OF_PROPS };
    geometries.make(source.options.detail.unwrap_or(usual), source.options)?;
    wanted.sort_by_key(|each| blueprint.nodes[each.node].body);
    for each in wanted {
        let node = each.node;
        attach(source, each, &mut geometries, blueprint).map_err(|error| source.hierarchy.at(node, error))?;
    }
    blueprint.systems = filters.systems;
    Ok(())
}

/// Makes the triggers that a node lists parts of it, or of the one that it is a part of.
fn join_compound_trigger(source: &Source, node: usize, blueprint: &mut Blueprint) -> Result<()> {
    let Some(trigger) = &source.physics[node].trigger else { return Ok(()) };
    if trigger.geometry.is_none() && trigger.nodes.is_empty() {
        source.warn(node, "its trigger has neither a geometry nor nodes");
    }
    let whole = blueprint.nodes[node].compound_trigger.unwrap_or(node);
    for &member in &trigger.nodes {
        if pick(&source.physics, member, "node")?.trigger.is_some() && source.hierarchy.is_under(member, node) {
            blueprint.nodes[member].compound_trigger.get_or_insert(whole);
        } else {
            source.warn(node, "its trigger lists a node that is not a trigger under it, which is left out");
        }
    }
    Ok(())
}

impl Planner<'_, '_> {
    fn plan_node(&mut self, node: usize, blueprint: &Blueprint) -> Result<()> {
        let source = self.source;
        let (physics, role) = (&source.physics[node], source.roles[node]);
        let Some(body) = blueprint.nodes[node].body.map(|body| &blueprint.bodies[body]) else { return Ok(()) };
        let frame = Frame::of(&(body.pose.inverse().affine() * source.hierarchy.nodes[node].global));
        if frame.is_collapsed() {
            return Ok(());
        }
        let purpose = if body.is_dynamic { Purpose::Dynamic } else { Purpose::Obstacle };
        let site = |purpose, surface, groups| Site { node, frame, finish: Finish { purpose, surface, groups } };
        if let Some(role) = role {
            self.plan_role(site(purpose, None, Groups::ALL), role)?;
        }
        if let Some(collider) = physics.collider {
            let surface = Surface::of(source, node, collider.physics_material)?;
            let groups = self.filters.groups(source, node, collider.collision_filter)?;
            self.plan_geometry(site(purpose, Some(surface), groups), collider.geometry)?;
        }
        if let Some((trigger, geometry)) = physics.trigger.as_ref().and_then(|each| Some((each, each.geometry?))) {
            let of_compound =
                || source.physics[blueprint.nodes[node].compound_trigger?].trigger.as_ref()?.collision_filter;
            let groups = self.filters.groups(source, node, trigger.collision_filter.or_else(of_compound))?;
            self.plan_geometry(site(Purpose::Trigger, None, groups), geometry)?;
        }
        Ok(())
    }

    fn plan_role(&mut self, site: Site, role: Role) -> Result<()> {
        let Role::Prop(fit) = role else {
            let mut assembly = Assembly::default();
            self.add_mesh(&mut assembly, site.node, DAffine3::IDENTITY)?;
            let is_double_sided = assembly.0.iter().any(|(mesh, _)| mesh.is_double_sided);
            let sides = self.sides(if is_double_sided { Sides::BothIfOpen } else { Sides::Front });
            return self.plan_meshes(site, assembly, Form::Triangles(sides));
        };
        let assembly = self.meshes_under(site.node)?;
        self.plan_meshes(site, assembly, if fit == Fit::Hull { Form::Hull } else { Form::Parts })
    }

    fn sides(&self, usual: Sides) -> Sides {
        self.source.options.two_sided.map_or(usual, |both| if both { Sides::Both } else { Sides::Front })
    }

    fn plan_geometry(&mut self, site: Site, geometry: physics::Geometry) -> Result<()> {
        let assembly = match (geometry.shape, geometry.node, geometry.mesh) {
            (Some(shape), None, None) => return self.plan_shape(site, shape),
            (None, Some(other), None) => self.meshes_of_node(site.node, other)?,
            (None, None, Some(mesh)) => Assembly(vec![(self.meshes.get(mesh, None)?, DAffine3::IDENTITY)]),
            (None, None, None) => {
                self.source.warn(site.node, "its geometry has no shape, node or mesh, and is left out");
                return Ok(());
            }
            _ => return Err(malformed("its geometry has more than one of a shape, a node and a mesh")),
        };
        let form = match site.finish.purpose {
            _ if geometry.convex_hull => Form::Hull,
            Purpose::Obstacle => Form::Triangles(self.sides(Sides::BothIfOpen)),
            Purpose::Dynamic | Purpose::Trigger => Form::Parts,
        };
        self.plan_meshes(site, assembly, form)
    }

    fn want(&mut self, site: Site, shape: Shape, offset: DVec3) {
        let pose = site.frame.pose * Pose { position: offset, ..Pose::default() };
        self.wanted.push(Wanted { node: site.node, shape, pose, finish: site.finish });
    }

    fn plan_shape(&mut self, site: Site, index: usize) -> Result<()> {
        let source = self.source;
        let warn = |what: &str| source.warn(site.node, what);
        let described = &pick(&source.library.shapes, index, "shape")?.value;
        let Some(shape) = Implicit::of(described).map_err(|error| error.within(format_args!("shape {index}")))? else {
            warn(&format!("its shape is of the unknown type {:.100}, and is left out", described.kind));
            return Ok(());
        };
        source.shared(site.node, &source.library.shapes, index, "shape")?;
        let pieces =
            shape.pieces(&site.frame, site.finish.purpose, warn).inspect_err(|why| warn(why)).unwrap_or_default();
        let key = (index, pieces.len() > 1);
        for piece in pieces {
            match piece {
                Piece::Ready(collider, offset) => self.want(site, Shape::Ready(collider), offset),
                Piece::Ball(collider, offset) => self.want(site, Shape::Weightless(collider), offset),
                Piece::Hull => {
                    if !self.shape_hulls.contains_key(&key) {
                        self.shape_hulls.insert(key, self.geometries.of_points(shape.points(key.1))?);
                    }
                    self.want(site, Shape::Geometry(self.shape_hulls[&key], site.frame.stretch), DVec3::ZERO);
                }
            }
        }
        Ok(())
    }

    fn plan_meshes(&mut self, site: Site, mut assembly: Assembly, form: Form) -> Result<()> {
        let mut stretch = site.frame.stretch;
        let is_shared = |scale: DVec3| scale.abs().to_array().iter().all(|each| SHARED_SCALES.contains(each));
        if matches!(form, Form::Triangles(_)) && !site.frame.scale().is_some_and(is_shared) {
            assembly = assembly.transformed(DAffine3::from_mat3(std::mem::replace(&mut stretch, DMat3::IDENTITY)));
        }
        let id = self.geometries.of_meshes(assembly, form)?;
        self.want(site, Shape::Geometry(id, stretch), DVec3::ZERO);
        Ok(())
    }

    /// Adds a node's own mesh, which `transform` takes from the node's space into the assembly's.
    fn add_mesh(&mut self, assembly: &mut Assembly, node: usize, transform: DAffine3) -> Result<()> {
        let hierarchy = &self.source.hierarchy;
        let Some(mesh) = self.meshes.of_node(hierarchy, node)? else { return Ok(()) };
        let placed = match self.meshes.posed(hierarchy, node, &mesh)? {
            Some(posed) => (posed, transform * hierarchy.nodes[node].global.inverse()),
            None => (mesh, transform),
        };
        assembly
            .0
            .extend(Some(placed).filter(|(_, transform)| transform.is_finite() && transform.matrix3 != DMat3::ZERO));
        Ok(())
    }

    /// The meshes of a node and its descendants, in its own space.
    fn meshes_under(&mut self, top: usize) -> Result<Assembly> {
        let hierarchy = &self.source.hierarchy;
        let (subtree, first) = (hierarchy.subtree(top), hierarchy.nodes[top].span.start);
        self.geometries.spend(NODE_WORK * subtree.len())?;
        let (mut assembly, mut transforms) = (Assembly::default(), Vec::<DAffine3>::new());
        for &node in subtree {
            let parent = hierarchy.nodes[node].parent.filter(|_| node != top);
            let above = parent.map(|parent| transforms[hierarchy.nodes[parent].span.start - first]);
            let transform = above.map_or(DAffine3::IDENTITY, |above| above * hierarchy.nodes[node].local);
            self.add_mesh(&mut assembly, node, transform)?;
            transforms.push(transform);
        }
        Ok(assembly)
    }

    /// The meshes that a geometry takes from `other`, in the space of `owner`. A descendant's stay where they are. The
    /// transform of a node outside the scene counts from the owner, and that of any other is only its own place.
    fn meshes_of_node(&mut self, owner: usize, other: usize) -> Result<Assembly> {
        let hierarchy = &self.source.hierarchy;
        let node = pick(&hierarchy.nodes, other, "node")?;
        let mut transform = if node.is_in_scene { DAffine3::IDENTITY } else { node.local };
        if hierarchy.is_under(other, owner) {
            let path = std::iter::successors(Some(other), |node| hierarchy.nodes[*node].parent);
            for step in path.take_while(|step| *step != owner) {
                self.geometries.spend(NODE_WORK)?;
                transform = hierarchy.nodes[step].local * transform;
            }
        }
        Ok(self.meshes_under(other)?.transformed(transform))
    }
}

/// Gives a body what one of its nodes wants.
fn attach(source: &Source, wanted: Wanted, geometries: &mut Geometries, blueprint: &mut Blueprint) -> Result<()> {
    let Wanted { node, shape, pose, finish } = wanted;
    let density = source.options.density.unwrap_or(USUAL_DENSITY);
    let colliders = match shape {
        Shape::Ready(collider) => vec![collider.density(density)],
        Shape::Weightless(collider) => vec![collider.density(0.0)],
        Shape::Geometry(id, stretch) => {
            match geometries.get(id) {
                Geometry::Unusable(cause) => source.warn(node, format_args!("its geometry is left out: {cause}")),
                Geometry::Convex(parts, Some(error)) => source.warn(
                    node,
                    format_args!(
                        "its {} convex parts follow its mesh only to {:.1}% of its size",
                        parts.len(),
                        100.0 * error
                    ),
                ),
                _ => {}
            }
            geometries.colliders(id, stretch, density)?
        }
    };
    let Some(body) = blueprint.nodes[node].body.map(|body| &mut blueprint.bodies[body].body) else { return Ok(()) };
    let is_trigger = finish.purpose == Purpose::Trigger;
    let compound = blueprint.nodes[node].compound_trigger.filter(|_| is_trigger);
    for collider in colliders {
        let collider = collider.offset(pose.position.as_vec3()).rotation(pose.rotation.as_quat()).sensor(is_trigger);
        let collider = collider.groups(finish.groups.memberships, finish.groups.filter);
        let collider = finish.surface.iter().fold(collider, |collider, surface| surface.apply(collider));
        *body = std::mem::replace(body, Body::fixed()).collider(collider);
        for owner in [node].into_iter().chain(compound) {
            blueprint.nodes[owner].colliders.push(blueprint.collider_nodes.len());
        }
        blueprint.collider_nodes.push(node);
    }
    Ok(())
}
