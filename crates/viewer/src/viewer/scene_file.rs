//! A glTF file as something to watch: with a ground and balls if it has no physics, and a camera that takes it in.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use scenes::Random;
use vulkan_physics::glam::{Affine3A, Quat, Vec3};
use vulkan_physics::{Body, BodyKind, Collider, World};
use vulkan_physics_gltf::{Fit, Options, Placed, Progress, Scene};

use super::camera::{Camera, corners};
use crate::renderer::HAS_MODEL;

const USUAL_BALLS: u32 = 12;
/// The view leaves out a fixed mesh that is this many times as large as all that moves, or as far from it.
const BACKDROP_RATIO: f32 = 4.0;

#[derive(Clone, Copy, ValueEnum)]
pub enum Props {
    /// One convex hull for each top-level node
    Hull,
    /// Convex parts, which keep its hollows
    Parts,
}

/// What is made of a file without physics.
#[derive(Clone, Copy, Default)]
pub struct Import {
    pub props: Option<Props>,
    /// How many fall on a level.
    pub balls: Option<u32>,
}

pub struct SceneFile {
    pub path: PathBuf,
    scene: Scene,
    import: Import,
}

/// A file in a world.
pub struct Staged {
    pub placed: Placed,
    pub camera: Camera,
}

#[derive(Clone, Copy)]
struct Bounds {
    low: Vec3,
    high: Vec3,
}

impl Bounds {
    fn of(points: impl Iterator<Item = Vec3>) -> Option<Self> {
        points.map(|point| Self { low: point, high: point }).reduce(Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn size(self) -> f32 {
        self.low.distance(self.high)
    }
}

/// The bounds of each mesh, and of the place of each body whose colliders are drawn, with whether it moves.
fn extents(world: &World, placed: &Placed) -> Result<Vec<(Bounds, bool)>> {
    let mut of_meshes = HashMap::new();
    let mut extents = Vec::new();
    for node in placed.nodes() {
        let primitives = node.primitives();
        // A skinned mesh is about where its first bone has it.
        let bone = node.bones().first().and_then(|bone| Some((placed.node(bone.node)?, bone.inverse_bind)));
        let (node, inner) = bone.unwrap_or((node, Affine3A::IDENTITY));
        let own = || Bounds::of(primitives.iter().flat_map(|primitive| primitive.positions.iter().copied()));
        let Some((own, body)) = of_meshes.entry(primitives.as_ptr()).or_insert_with(own).zip(node.body()) else {
            continue;
        };
        let body = world.body(body)?;
        let transform =
            Affine3A::from_rotation_translation(body.rotation(), body.position()) * node.transform() * inner;
        let bounds = Bounds::of(corners(own.low, own.high).map(|corner| transform.transform_point3(corner)));
        extents.extend(bounds.map(|bounds| (bounds, body.kind() != BodyKind::Fixed)));
    }
    let margin = if extents.is_empty() { 1.0 } else { 0.0 };
    let about = |at: Vec3| Bounds { low: at - margin, high: at + margin };
    let drawn = world.bodies().filter(|body| body.user_data() != HAS_MODEL);
    extents.extend(drawn.map(|body| (about(body.position()), body.kind() != BodyKind::Fixed)));
    Ok(extents)
}

/// What moves, as far down as it may fall, and the fixed things about it that are of a like size.
fn of_interest(extents: &[(Bounds, bool)]) -> Bounds {
    let moving = extents.iter().filter(|(_, moves)| *moves).map(|(bounds, _)| *bounds).reduce(Bounds::union);
    let lowest_top = extents.iter().map(|(bounds, _)| bounds.high.y).fold(f32::MAX, f32::min);
    let moving = moving.map(|Bounds { low, high }| Bounds { low: low.with_y(low.y.min(lowest_top)), high });
    let is_near =
        |bounds: &Bounds| moving.is_none_or(|moving| moving.union(*bounds).size() <= BACKDROP_RATIO * moving.size());
    let all = extents.iter().map(|(bounds, _)| *bounds).filter(is_near).chain(moving).reduce(Bounds::union);
    all.filter(|all| all.size() > 0.0).unwrap_or(Bounds { low: -Vec3::ONE, high: Vec3::ONE })
}

impl SceneFile {
    /// Reads a file, and prints its warnings.
    pub fn open(
        path: &Path,
        import: Import,
        on_progress: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<Self> {
        let options = Options::default().keep_meshes(true).on_progress(on_progress);
        let options = match import.props {
            Some(Props::Hull) => options.props(Fit::Hull),
            Some(Props::Parts) => options.props(Fit::Parts),
            None => options,
        };
        let scene = Scene::open(path, &options)?;
        scene.warnings().iter().for_each(|warning| eprintln!("warning: {}: {warning}", path.display()));
        Ok(Self { path: path.into(), scene, import })
    }

    /// Puts it into an empty world.
    pub fn stage(&self, world: &mut World) -> Result<Staged> {
        let placed = self.scene.place(world, Vec3::ZERO, Quat::IDENTITY)?;
        hide_colliders(world, &placed)?;
        let mut bounds = of_interest(&extents(world, &placed)?);
        if !self.scene.has_physics() {
            let size = bounds.size().clamp(0.01, 1000.0);
            let drop = if self.import.props.is_some() { 0.2 * size } else { 1e-3 * size };
            bounds.low.y -= drop;
            let half = Vec3::new(10.0 * size, (0.5 * size).min(4.0), 10.0 * size);
            let center = bounds.low.midpoint(bounds.high).with_y(bounds.low.y - half.y);
            world.add_body(Body::fixed().position(center).collider(Collider::cuboid(half)))?;
            if self.import.props.is_none() {
                drop_balls(world, bounds, self.import.balls.unwrap_or(USUAL_BALLS))?;
            }
        }
        Ok(Staged { placed, camera: Camera::framing(bounds.low, bounds.high) })
    }
}

/// Colliders are drawn only for bodies without a mesh, and for fixed ones only if none of those has any.
fn hide_colliders(world: &mut World, placed: &Placed) -> Result<()> {
    let bones = placed.nodes().flat_map(|node| node.bones()).filter_map(|bone| placed.node(bone.node));
    let drawn = placed.nodes().filter(|node| !node.primitives().is_empty()).chain(bones);
    let mut hidden: Vec<_> = drawn.filter_map(|node| node.body()).collect();
    if hidden.iter().any(|body| world.body(*body).is_ok_and(|body| body.kind() == BodyKind::Fixed)) {
        hidden.extend(world.bodies().filter(|body| body.kind() == BodyKind::Fixed).map(|body| body.id()));
    }
    hidden.into_iter().try_for_each(|body| Ok(world.body_mut(body)?.set_user_data(HAS_MODEL)?))
}

/// Layers of four by four, over the middle of a level.
fn drop_balls(world: &mut World, level: Bounds, count: u32) -> Result<()> {
    let radius = (0.025 * level.size()).clamp(0.002, 2.0);
    let spacing = (0.15 * (level.high - level.low)).with_y(0.0).max(Vec3::splat(2.5 * radius));
    let middle = level.low.midpoint(level.high).with_y(level.high.y + 3.0 * radius);
    let mut random = Random(1);
    let ball = |nth: u32| {
        let cell = Vec3::new((nth % 4) as f32 - 1.5, (nth / 16) as f32, (nth / 4 % 4) as f32 - 1.5);
        let body = Body::dynamic().position(middle + cell * spacing + random.vector(0.2 * radius));
        body.user_data(u64::from(nth % 16) << 12).collider(Collider::sphere(radius).rolling_resistance(0.05 * radius))
    };
    world.add_bodies(&Vec::from_iter((0..count).map(ball)))?;
    Ok(())
}
