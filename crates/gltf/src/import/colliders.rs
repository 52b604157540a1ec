//! Nodes' colliders and triggers, on their bodies.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use vulkan_physics::glam::{DAffine3, DMat3, DVec3};
use vulkan_physics::{Body, Collider};

use super::assembly::Assembly;
use super::blueprint::Blueprint;
use super::filters::{Filters, Groups};
use super::frame::{Frame, Pose};
use super::geometry::{Form, Geometries, Geometry, GeometryId, NODE_WORK, Sides};
use super::materials::Surface;
use super::shapes::{Implicit, Piece, Purpose};
use super::source::{Role, Source};
use super::triggers;
use crate::error::{Result, malformed, pick};
use crate::file::{Meshes, physics};
use crate::options::{Detail, Fit};

/// At these scales a mesh is shared. At others, as for quantised positions, it is made anew at its true size.
const SHARED_SCALES: RangeInclusive<f64> = 1e-3..=1e3;

/// What a collider is made of, besides its shape.
#[derive(Clone, Copy)]
struct Settings {
    purpose: Purpose,
    /// None for the engine's default material.
    surface: Option<Surface>,
    groups: Groups,
}

enum PendingShape {
    Ready(Collider),
    Geometry(GeometryId, DMat3),
}

struct Pending {
    node: usize,
    shape: PendingShape,
    /// The collider's pose on its body.
    pose: Pose,
    settings: Settings,
}

struct Planner<'a, 'b> {
    source: &'a Source<'a>,
    meshes: &'a mut Meshes<'b>,
    filters: Filters,
    geometries: Geometries,
    /// By the index of an implicit shape, and whether it has balls beside its hull.
    shape_hulls: HashMap<(usize, bool), GeometryId>,
    pending: Vec<Pending>,
}

/// Where a node's shape goes.
#[derive(Clone, Copy)]
struct Mount {
    node: usize,
    /// The node's frame, in that of its body.
    frame: Frame,
    settings: Settings,
}

pub fn plan(source: &Source, meshes: &mut Meshes, blueprint: &mut Blueprint) -> Result<()> {
    let filters = Filters::new(source);
    let mut planner = Planner {
        source,
        meshes,
        filters,
        geometries: Default::default(),
        shape_hulls: HashMap::new(),
        pending: Vec::new(),
    };
    let trigger_filters = triggers::join_compounds(source, blueprint)?;
    source.for_each_node(|node| planner.plan_node(node, trigger_filters[node], blueprint))?;
    let Planner { filters, mut geometries, mut pending, .. } = planner;
    let usual = if source.has_physics { Detail::OF_COLLIDERS } else { Detail::OF_PROPS };
    geometries.make(source.options.detail.unwrap_or(usual), source.options)?;
    pending.sort_by_key(|each| blueprint.nodes[each.node].body);
    for each in pending {
        let node = each.node;
        attach(source, each, &mut geometries, blueprint).map_err(|error| source.hierarchy.at(node, error))?;
    }
    blueprint.systems = filters.systems;
    Ok(())
}

impl Planner<'_, '_> {
    fn plan_node(&mut self, node: usize, trigger_filter: Option<usize>, blueprint: &Blueprint) -> Result<()> {
        let source = self.source;
        let (physics, role) = (&source.physics[node], source.roles[node]);
        let Some(body) = blueprint.nodes[node].body.map(|body| &blueprint.bodies[body]) else { return Ok(()) };
        let frame = Frame::of(&(body.pose.inverse().affine() * source.hierarchy.nodes[node].global));
        if frame.is_collapsed() {
            return Ok(());
        }
        let purpose = if body.is_dynamic { Purpose::Dynamic } else { Purpose::Obstacle };
        let mount = |purpose, surface, groups| Mount { node, frame, settings: Settings { purpose, surface, groups } };
        if let Some(role) = role {
            self.plan_role(mount(purpose, None, Groups::ALL), role)?;
        }
        if let Some(collider) = physics.collider {
            let surface = Surface::of(source, node, collider.physics_material)?;
            let groups = self.filters.groups(source, node, collider.collision_filter)?;
            self.plan_geometry(mount(purpose, Some(surface), groups), collider.geometry)?;
        }
        if let Some(geometry) = physics.trigger.as_ref().and_then(|trigger| trigger.geometry) {
            let groups = self.filters.groups(source, node, trigger_filter)?;
            self.plan_geometry(mount(Purpose::Trigger, None, groups), geometry)?;
        }
        Ok(())
    }

    fn plan_role(&mut self, mount: Mount, role: Role) -> Result<()> {
        let Role::Prop(fit) = role else {
            let assembly = Assembly::of_node(self.meshes, &self.source.hierarchy, mount.node)?;
            let is_double_sided = assembly.0.iter().any(|(mesh, _)| mesh.is_double_sided);
            let sides = self.sides(if is_double_sided { Sides::BothIfOpen } else { Sides::Front });
            return self.plan_meshes(mount, assembly, Form::Triangles(sides));
        };
        let assembly = Assembly::under(self.meshes, &self.source.hierarchy, mount.node)?;
        self.plan_meshes(mount, assembly, if fit == Fit::Hull { Form::Hull } else { Form::Parts })
    }

    fn sides(&self, usual: Sides) -> Sides {
        self.source.options.two_sided.map_or(usual, |both| if both { Sides::Both } else { Sides::Front })
    }

    fn plan_geometry(&mut self, mount: Mount, geometry: physics::Geometry) -> Result<()> {
        let assembly = match (geometry.shape, geometry.node, geometry.mesh) {
            (Some(shape), None, None) => return self.plan_shape(mount, shape),
            (None, Some(other), None) => {
                let hierarchy = &self.source.hierarchy;
                let [own, others] = [&hierarchy.nodes[mount.node], pick(&hierarchy.nodes, other, "node")?];
                // The path to a descendant is no longer than the nodes that come before it.
                let path = if hierarchy.is_under(other, mount.node) { others.span.start - own.span.start } else { 0 };
                self.geometries.spend(NODE_WORK * others.span.len() + path)?;
                Assembly::lent(self.meshes, hierarchy, mount.node, other)?
            }
            (None, None, Some(mesh)) => Assembly(vec![(self.meshes.get(mesh, None)?, DAffine3::IDENTITY)]),
            (None, None, None) => {
                self.source.warn(mount.node, "its geometry has no shape, node or mesh, and is left out");
                return Ok(());
            }
            _ => return Err(malformed("its geometry has more than one of a shape, a node and a mesh")),
        };
        let form = match mount.settings.purpose {
            _ if geometry.convex_hull => Form::Hull,
            Purpose::Obstacle => Form::Triangles(self.sides(Sides::BothIfOpen)),
            Purpose::Dynamic | Purpose::Trigger => Form::Parts,
        };
        self.plan_meshes(mount, assembly, form)
    }

    fn add(&mut self, mount: Mount, shape: PendingShape, offset: DVec3) {
        let pose = mount.frame.pose * Pose { position: offset, ..Pose::default() };
        self.pending.push(Pending { node: mount.node, shape, pose, settings: mount.settings });
    }

    fn plan_shape(&mut self, mount: Mount, index: usize) -> Result<()> {
        let source = self.source;
        let warn = |what: &str| source.warn(mount.node, what);
        let described = &pick(&source.library.shapes, index, "shape")?.value;
        let Some(shape) = Implicit::of(described).map_err(|error| error.within(format_args!("shape {index}")))? else {
            warn(&format!("its shape is of the unknown type {:.100}, and is left out", described.kind));
            return Ok(());
        };
        source.shared(mount.node, &source.library.shapes, index, "shape")?;
        let pieces =
            shape.pieces(&mount.frame, mount.settings.purpose, warn).inspect_err(|why| warn(why)).unwrap_or_default();
        let key = (index, pieces.len() > 1);
        for piece in pieces {
            match piece {
                Piece::Ready(collider, offset) => {
                    self.add(mount, PendingShape::Ready(collider.density(source.density())), offset)
                }
                Piece::Ball(collider, offset) => self.add(mount, PendingShape::Ready(collider.density(0.0)), offset),
                Piece::Hull => {
                    if !self.shape_hulls.contains_key(&key) {
                        self.shape_hulls.insert(key, self.geometries.of_points(shape.points(key.1))?);
                    }
                    self.add(mount, PendingShape::Geometry(self.shape_hulls[&key], mount.frame.stretch), DVec3::ZERO);
                }
            }
        }
        Ok(())
    }

    fn plan_meshes(&mut self, mut mount: Mount, mut assembly: Assembly, form: Form) -> Result<()> {
        let mut global = self.source.hierarchy.nodes[mount.node].global;
        // A lone mesh is shared, wherever under its node it lies.
        if let [(_, transform)] = &mut assembly.0[..] {
            let transform = std::mem::replace(transform, DAffine3::IDENTITY);
            mount.frame = Frame::of(&(mount.frame.affine() * transform));
            global *= transform;
        }
        let mut stretch = mount.frame.stretch;
        let is_shared = |scale: DVec3| scale.abs().to_array().iter().all(|each| SHARED_SCALES.contains(each));
        if matches!(form, Form::Triangles(_)) && !mount.frame.scale().is_some_and(is_shared) {
            assembly = assembly.transformed(DAffine3::from_mat3(std::mem::replace(&mut stretch, DMat3::IDENTITY)));
        }
        let up = global.matrix3.row(1).normalize_or(DVec3::Y).as_vec3();
        let id = self.geometries.of_meshes(assembly, form, up)?;
        self.add(mount, PendingShape::Geometry(id, stretch), DVec3::ZERO);
        Ok(())
    }
}

/// Gives a body the colliders of one of its nodes' shapes.
fn attach(source: &Source, pending: Pending, geometries: &mut Geometries, blueprint: &mut Blueprint) -> Result<()> {
    let Pending { node, shape, pose, settings } = pending;
    let colliders = match shape {
        PendingShape::Ready(collider) => vec![collider],
        PendingShape::Geometry(id, stretch) => {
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
            geometries.colliders(id, stretch, source.density(), settings.purpose)?
        }
    };
    let Some(body) = blueprint.nodes[node].body.map(|body| &mut blueprint.bodies[body].body) else { return Ok(()) };
    let is_trigger = settings.purpose == Purpose::Trigger;
    let compound = blueprint.nodes[node].compound_trigger.filter(|_| is_trigger);
    for collider in colliders {
        let collider = collider.offset(pose.position.as_vec3()).rotation(pose.rotation.as_quat()).sensor(is_trigger);
        let collider = collider.groups(settings.groups.memberships, settings.groups.filter);
        let collider = settings.surface.iter().fold(collider, |collider, surface| surface.apply(collider));
        *body = std::mem::replace(body, Body::fixed()).collider(collider);
        for owner in [node].into_iter().chain(compound) {
            blueprint.nodes[owner].colliders.push(blueprint.collider_nodes.len());
        }
        blueprint.collider_nodes.push(node);
    }
    Ok(())
}
