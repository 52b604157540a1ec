//! The JSON of `KHR_physics_rigid_bodies` and `KHR_implicit_shapes`, under the names that they give it.

use gltf::json;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::document::Document;
use crate::error::{Result, malformed};

pub const RIGID_BODIES: &str = "KHR_physics_rigid_bodies";
pub const IMPLICIT_SHAPES: &str = "KHR_implicit_shapes";
/// Words in the names of other extensions that describe physics, such as `OMI_physics_body`.
const WORDS_OF_PHYSICS: [&str; 4] = ["physics", "rigid_bod", "collider", "collision"];

/// An object, with the paths of its properties that have no meaning here.
#[derive(Default)]
pub struct Parsed<T> {
    pub value: T,
    pub unknown: Vec<String>,
}

impl<T: DeserializeOwned> Parsed<T> {
    fn new(json: &Value) -> Result<Self> {
        let mut unknown = Vec::new();
        let note = |path: serde_ignored::Path| {
            if !matches!(&path, serde_ignored::Path::Map { key, .. } if key == "name") {
                unknown.push(path.to_string().replace(".?", ""));
            }
        };
        let value = serde_ignored::deserialize(json, note).or_else(|_| serde_path_to_error::deserialize(json));
        Ok(Self { value: value.map_err(malformed)?, unknown })
    }
}

/// What the whole file shares.
pub struct Library {
    pub shapes: Vec<Parsed<Shape>>,
    pub materials: Vec<Parsed<Material>>,
    pub filters: Vec<Parsed<Filter>>,
    pub joints: Vec<Parsed<JointDescription>>,
}

impl Library {
    pub fn of(document: &Document) -> Result<Self> {
        fn list<T: DeserializeOwned>(document: &Document, extension: &str, name: &str) -> Result<Vec<Parsed<T>>> {
            let items = document.extensions.get(extension).and_then(|json| json[name].as_array());
            let parse =
                |(index, item)| Parsed::new(item).map_err(|error| error.within(format_args!("{name}[{index}]")));
            items.into_iter().flatten().enumerate().map(parse).collect()
        }
        Ok(Self {
            shapes: list(document, IMPLICIT_SHAPES, "shapes")?,
            materials: list(document, RIGID_BODIES, "physicsMaterials")?,
            filters: list(document, RIGID_BODIES, "collisionFilters")?,
            joints: list(document, RIGID_BODIES, "physicsJoints")?,
        })
    }
}

#[derive(Deserialize)]
pub struct Shape {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub plane: Plane,
    #[serde(default)]
    pub sphere: Sphere,
    #[serde(default, rename = "box")]
    pub cuboid: Cuboid,
    #[serde(default)]
    pub capsule: Tapered,
    #[serde(default)]
    pub cylinder: Tapered,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Plane {
    pub size_x: Option<f64>,
    pub size_z: Option<f64>,
    pub double_sided: bool,
}

#[derive(Default, Deserialize)]
pub struct Sphere {
    pub radius: Option<f64>,
}

#[derive(Default, Deserialize)]
pub struct Cuboid {
    pub size: Option<[f64; 3]>,
}

/// A capsule or a cylinder.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tapered {
    pub height: Option<f64>,
    pub radius_bottom: Option<f64>,
    pub radius_top: Option<f64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Material {
    pub static_friction: Option<f32>,
    pub dynamic_friction: Option<f32>,
    pub restitution: Option<f32>,
    pub friction_combine: Option<CombineMode>,
    pub restitution_combine: Option<CombineMode>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CombineMode {
    Average,
    Minimum,
    Maximum,
    Multiply,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Filter {
    pub collision_systems: Option<Vec<String>>,
    pub collide_with_systems: Option<Vec<String>>,
    pub not_collide_with_systems: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct JointDescription {
    pub limits: Vec<Limit>,
    pub drives: Vec<Drive>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Limit {
    pub linear_axes: Vec<usize>,
    pub angular_axes: Vec<usize>,
    pub min: Option<f32>,
    pub max: Option<f32>,
    pub stiffness: Option<f32>,
    pub damping: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Drive {
    #[serde(rename = "type")]
    pub kind: Movement,
    pub mode: DriveMode,
    pub axis: usize,
    pub max_force: Option<f32>,
    pub position_target: Option<f32>,
    pub velocity_target: Option<f32>,
    pub stiffness: Option<f32>,
    pub damping: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Movement {
    Linear,
    Angular,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DriveMode {
    Force,
    Acceleration,
}

#[derive(Default, Deserialize)]
pub struct NodePhysics {
    pub motion: Option<Box<Motion>>,
    pub collider: Option<Collider>,
    pub trigger: Option<Box<Trigger>>,
    pub joint: Option<NodeJoint>,
}

impl NodePhysics {
    /// A node's physics. Its extensions for other engines count as unknown properties.
    pub fn of(node: &json::Node) -> Result<Parsed<Self>> {
        let Some(extensions) = node.extensions.as_ref().map(|each| &each.others) else { return Ok(Parsed::default()) };
        let parsed = extensions.get(RIGID_BODIES).map(Parsed::new).transpose();
        let mut parsed = parsed.map_err(|error| error.within(RIGID_BODIES))?.unwrap_or_default();
        let is_foreign =
            |name: &&String| *name != RIGID_BODIES && WORDS_OF_PHYSICS.iter().any(|word| name.contains(word));
        parsed.unknown.extend(extensions.keys().filter(is_foreign).cloned());
        Ok(parsed)
    }

    pub fn is_empty(&self) -> bool {
        self.motion.is_none() && self.collider.is_none() && self.trigger.is_none() && self.joint.is_none()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Motion {
    pub is_kinematic: bool,
    pub mass: Option<f32>,
    pub center_of_mass: Option<[f64; 3]>,
    pub inertia_diagonal: Option<[f32; 3]>,
    pub inertia_orientation: Option<[f64; 4]>,
    pub linear_velocity: [f64; 3],
    pub angular_velocity: [f64; 3],
    pub gravity_factor: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Collider {
    pub geometry: Geometry,
    pub physics_material: Option<usize>,
    pub collision_filter: Option<usize>,
}

/// The specification has `node`, and Blender's exporter has since come to write `mesh`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Geometry {
    pub shape: Option<usize>,
    pub node: Option<usize>,
    pub mesh: Option<usize>,
    pub convex_hull: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Trigger {
    pub geometry: Option<Geometry>,
    pub nodes: Vec<usize>,
    pub collision_filter: Option<usize>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NodeJoint {
    pub connected_node: usize,
    pub joint: usize,
    #[serde(default)]
    pub enable_collision: bool,
}
