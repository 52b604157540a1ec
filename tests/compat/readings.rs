//! What the public API reads from an opened snapshot, as lines of text.
//!
//! The `*.expected` files are fixed, so the calls made here and the text of each line are fixed too. Every field is
//! written out by name, which keeps the text the same when a type gains a field or changes its `Debug` output.

use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{
    Axes, Body, BodyId, BodyKind, Collider, ColliderId, Emitter, Event, ForceField, Joint, JointId, JointKind,
    Particle, ParticleSystem, ParticleSystemId, QueryFilter, Ray, World,
};

const DT: f32 = 1.0 / 60.0;

/// A pair of files in `data/`, and how its world is stepped.
#[derive(Clone, Copy)]
pub struct Fixture {
    pub name: &'static str,
    /// The steps between two readings.
    steps: u32,
    /// How far a stepped reading may be off, in its SI unit.
    tolerance: f64,
}

/// In free flight no cache plays a part, so the tolerance need only cover rounding.
const FREE_FLIGHT: f64 = 1e-4;
/// A release that skips the caches solves its first step without warm starting, which moves constrained bodies a
/// little. The saved settings are large enough that losing one moves them far more.
const CONSTRAINED: f64 = 1e-2;

pub const FIXTURES: [Fixture; 6] = [
    Fixture { name: "empty", steps: 1, tolerance: FREE_FLIGHT },
    Fixture { name: "bodies", steps: 3, tolerance: FREE_FLIGHT },
    Fixture { name: "joints", steps: 20, tolerance: CONSTRAINED },
    Fixture { name: "particles", steps: 6, tolerance: FREE_FLIGHT },
    Fixture { name: "touches_from_gpu", steps: 20, tolerance: CONSTRAINED },
    Fixture { name: "unstepped", steps: 2, tolerance: CONSTRAINED },
];

/// A part of a `*.expected` file. Each is read from a world that has just been restored.
#[derive(Clone, Copy, Debug)]
pub enum Section {
    /// Saved values that have a getter, and the ids that the next additions get.
    Stored,
    /// Saved values that show without a step: shapes through queries, inertia through impulses, and joint frames.
    Measured,
    /// Saved values that show only in motion: waiting forces and targets, joint settings, emitters and fields.
    Stepped,
    /// The events that follow when all bodies are moved apart, which reveal the open touches.
    Separated,
    /// What depends on the solver's caches: sleep, contacts and the forces in joints.
    Cached,
}

impl Section {
    pub fn heading(self) -> String {
        format!("[{self:?}]").to_lowercase()
    }

    pub fn tolerance(self, fixture: Fixture) -> f64 {
        match self {
            Self::Stored | Self::Separated | Self::Cached => 0.0,
            // Rounding, in formulas that a release is free to rearrange.
            Self::Measured => 1e-4,
            Self::Stepped => fixture.tolerance,
        }
    }

    pub fn read(self, world: &mut World, fixture: Fixture) -> Vec<String> {
        let mut lines = Vec::new();
        match self {
            Self::Stored => read_stored(world, &mut lines),
            Self::Measured => read_measured(world, &mut lines),
            Self::Stepped => read_stepped(world, fixture.steps, &mut lines),
            Self::Separated => read_separated(world, &mut lines),
            Self::Cached => read_cached(world, fixture.steps, &mut lines),
        }
        lines
    }
}

/// A value as words with single spaces between them.
trait Words {
    fn words(&self) -> String;
}

macro_rules! impl_words {
    ($($type:ty),+ => |$value:ident| $words:expr) => {
        $(impl Words for $type {
            fn words(&self) -> String {
                let $value = self;
                $words
            }
        })+
    };
}

impl_words!(bool, u32, u64, usize, &str, String => |value| value.to_string());
// `{:?}` keeps every bit. Adding zero drops the sign of a zero, which is no part of a result.
impl_words!(f32, f64 => |value| format!("{:?}", value + 0.0));
impl_words!(Vec3, Quat => |value| value.to_array().map(|part| part.words()).join(" "));
impl_words!(BodyId, ColliderId, JointId, ParticleSystemId => |id| format!("{}v{}", id.slot(), id.to_bits() >> 32));
impl_words!(BodyKind, JointKind, vulkan_physics::Shape => |value| format!("{value:?}"));

impl<T: Words> Words for Option<T> {
    fn words(&self) -> String {
        self.as_ref().map_or("none".into(), T::words)
    }
}

/// Adds a line made of these values.
macro_rules! note {
    ($lines:expr, $($value:expr),+) => {
        $lines.push([$($value.words()),+].join(" "))
    };
}

fn body_ids(world: &World) -> Vec<BodyId> {
    world.bodies().map(|body| body.id()).collect()
}

fn read_stored(world: &mut World, lines: &mut Vec<String>) {
    note!(lines, "gravity", world.gravity(), "substeps", world.substeps(), "max_pairs", world.max_pairs());
    note!(lines, "sleeping", world.sleeping(), "continuous", world.continuous());
    note!(lines, "steps", world.profile().steps, "bodies", world.stats().bodies);
    read_events(world, lines);
    read_motion(world, lines);
    read_bodies(world, lines);
    read_colliders(world, lines);
    for joint in world.joints() {
        let (a, b) = joint.bodies();
        note!(lines, "joint", joint.id(), joint.kind(), "between", a, b, "broken", joint.is_broken());
    }
    read_particles(world, lines);
    add_more(world, lines);
    // The limit follows the number of colliders unless it was set outright.
    note!(lines, "max_pairs", world.max_pairs());
}

fn read_motion(world: &World, lines: &mut Vec<String>) {
    for body in world.bodies() {
        note!(lines, "body", body.id(), "pose", body.position(), body.rotation(), "aside", body.is_set_aside());
        note!(lines, "body", body.id(), "velocity", body.linear_velocity(), "spin", body.angular_velocity());
    }
}

fn read_bodies(world: &World, lines: &mut Vec<String>) {
    let axes = [
        Axes::TRANSLATION_X,
        Axes::TRANSLATION_Y,
        Axes::TRANSLATION_Z,
        Axes::ROTATION_X,
        Axes::ROTATION_Y,
        Axes::ROTATION_Z,
    ];
    for body in world.bodies() {
        let id = body.id();
        let locks = String::from_iter(axes.map(|axis| if body.locked_axes().contains(axis) { '1' } else { '0' }));
        note!(lines, "body", id, body.kind(), "mass", body.mass(), "locks", locks, "user_data", body.user_data());
        note!(lines, "body", id, "damping", body.linear_damping(), body.angular_damping());
        note!(lines, "body", id, "gravity_scale", body.gravity_scale(), "step", body.step());
    }
}

fn read_colliders(world: &World, lines: &mut Vec<String>) {
    let colliders: Vec<_> =
        world.bodies().flat_map(|body| body.colliders()).map(|id| world.collider(id).unwrap()).collect();
    for collider in &colliders {
        let id = collider.id();
        let (memberships, filter) = collider.groups();
        note!(lines, "collider", id, "of", collider.body(), collider.shape(), "density", collider.density());
        note!(lines, "collider", id, "friction", collider.friction(), "restitution", collider.restitution());
        note!(lines, "collider", id, "groups", memberships, filter);
        note!(lines, "collider", id, "sensor", collider.is_sensor(), "events", collider.events());

        // A geometry's id is the release's own choice. What is saved is which colliders share it.
        let Some(geometry) = collider.geometry_id() else { continue };
        let first_user = colliders.iter().find(|other| other.geometry_id() == Some(geometry)).unwrap().id();
        note!(lines, "collider", id, "geometry_of", first_user);
        if first_user == id {
            for [a, b, c] in collider.triangles() {
                note!(lines, "triangle", a, b, c);
            }
        }
    }
}

fn read_particles(world: &mut World, lines: &mut Vec<String>) {
    for id in world.particle_systems().collect::<Vec<_>>() {
        let stats = world.particle_stats(id).unwrap();
        note!(lines, "system", id, "alive", stats.alive, "waits", stats.emitter_waits, "dropped", stats.dropped_spawns);
        note!(lines, "system", id, "max_speed", stats.max_speed, "energy", stats.kinetic_energy);
        for particle in world.read_particles(id).unwrap() {
            let slot = particle.slot;
            note!(lines, "particle", slot, "at", particle.position, "velocity", particle.velocity);
            note!(lines, "particle", slot, "mass", particle.mass, "radius", particle.radius, particle.life_left);
            if particle.rotation != Quat::IDENTITY || particle.angular_velocity != Vec3::ZERO {
                note!(lines, "particle", slot, "rotation", particle.rotation, "spin", particle.angular_velocity);
            }
        }
    }
}

fn read_events(world: &mut World, lines: &mut Vec<String>) {
    for event in world.drain_events() {
        match event {
            Event::ContactBegan { step, a, b, collider_a, collider_b, .. } => {
                note!(lines, "step", step, "contact_began", a, b, collider_a, collider_b)
            }
            Event::ContactEnded { step, a, b, collider_a, collider_b, .. } => {
                note!(lines, "step", step, "contact_ended", a, b, collider_a, collider_b)
            }
            Event::SensorEntered { step, sensor, other, sensor_collider, other_collider, .. } => {
                note!(lines, "step", step, "sensor_entered", sensor, other, sensor_collider, other_collider)
            }
            Event::SensorExited { step, sensor, other, sensor_collider, other_collider, .. } => {
                note!(lines, "step", step, "sensor_exited", sensor, other, sensor_collider, other_collider)
            }
            Event::JointBroke { step, joint, .. } => note!(lines, "step", step, "joint_broke", joint),
            Event::BodySetAside { step, body, .. } => note!(lines, "step", step, "set_aside", body),
            // No version 1 world asked for a kind of event that came later.
            _ => {}
        }
    }
}

/// Adds enough to use up every freed slot and range, far from what was saved, and notes the new ids.
fn add_more(world: &mut World, lines: &mut Vec<String>) {
    let mut previous = None;
    for index in 1..=5 {
        let position = Vec3::new(0.0, 0.0, -100.0 * index as f32);
        let hull = Collider::convex_hull(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z * index as f32]);
        let body = world.add_body(Body::fixed().position(position).collider(hull)).unwrap();
        note!(lines, "new body", body, "collider", world.body(body).unwrap().colliders().next());
        if let Some(other) = previous.replace(body) {
            note!(lines, "new joint", world.add_joint(Joint::fixed(other, body)).unwrap());
        }
        let system = ParticleSystem::new(8)
            .emitter(Emitter::new(Particle::new(position), 0.0))
            .field(ForceField::wind(Vec3::X * 50.0, 10.0));
        note!(lines, "new system", world.add_particle_system(system).unwrap());
    }
}

fn read_measured(world: &mut World, lines: &mut Vec<String>) {
    let stats = world.stats();
    note!(lines, "energy", stats.kinetic_energy, "max_speed", stats.max_speed);
    read_joint_positions(world, lines);

    let saved_bodies = body_ids(world);
    // New geometry must not take the place of any that was saved.
    add_more(world, lines);
    for &id in &saved_bodies {
        probe_shapes(world, id, lines);
    }
    for &id in &saved_bodies {
        probe_mass(world, id, lines);
        // A new density makes the body weigh itself again, from its shapes' volumes and any mass set outright.
        let first_collider = world.body(id).unwrap().colliders().next();
        if let Some(collider) = first_collider {
            world.collider_mut(collider).unwrap().set_density(345.0).unwrap();
            probe_mass(world, id, lines);
        }
    }
}

fn read_joint_positions(world: &World, lines: &mut Vec<String>) {
    for joint in world.joints() {
        note!(lines, "joint", joint.id(), "angle", joint.angle(), "travel", joint.travel(), joint.is_broken());
    }
}

/// Finds a body's surface from four sides, which shows its colliders' sizes and local poses.
fn probe_shapes(world: &World, id: BodyId, lines: &mut Vec<String>) {
    let body = world.body(id).unwrap();
    if body.colliders().next().is_none() || body.position().length() > 1000.0 {
        return;
    }
    let filter = QueryFilter::default().sensors(true);
    for offset in [[2.1, 0.3, 0.7], [-1.3, 1.7, 0.9], [0.2, -1.9, 1.1], [-0.6, 0.4, -2.3]].map(Vec3::from) {
        let origin = body.position() + offset;
        let nearest = world.nearest(origin, 4.0, filter).unwrap();
        note!(lines, "near", id, nearest.map(|hit| hit.collider), nearest.map(|hit| hit.distance));
        let ray = Ray::new(origin, Vec3::new(0.03, 0.05, 0.02) - offset).max_distance(4.0).filter(filter);
        if let Some(hit) = world.cast_ray(ray).unwrap() {
            note!(lines, "ray", id, hit.collider, "triangle", hit.triangle, "at", hit.distance, "normal", hit.normal);
        }
    }
}

/// Reads a body's mass and its centre, and its inertia from how it answers an angular impulse.
fn probe_mass(world: &mut World, id: BodyId, lines: &mut Vec<String>) {
    let mass = world.body(id).unwrap().mass();
    let mut body = world.body_mut(id).unwrap();
    body.set_angular_velocity(Vec3::ZERO).unwrap();
    body.apply_angular_impulse(Vec3::new(0.3, -0.2, 0.1) * mass).unwrap();
    let body = world.body(id).unwrap();
    note!(lines, "body", id, "mass", mass, "center", body.center_of_mass(), "spin", body.angular_velocity());
}

fn read_stepped(world: &mut World, steps: u32, lines: &mut Vec<String>) {
    step_and_read(world, steps, lines);

    // A new rest changes a rod's length, but not that of a distance joint that was given limits or a spring of zero
    // hertz. Only such an edit shows which of those were given.
    let distance_joints: Vec<JointId> =
        world.joints().filter(|joint| joint.kind() == JointKind::Distance).map(|joint| joint.id()).collect();
    for id in distance_joints {
        world.joint_mut(id).unwrap().set_rest(1.25).unwrap();
    }
    // New systems must not take the fields, emitters or particles of any that were saved.
    add_more(world, lines);
    step_and_read(world, steps, lines);
}

fn step_and_read(world: &mut World, steps: u32, lines: &mut Vec<String>) {
    world.step_many(DT, steps).unwrap();
    note!(lines, "after step", world.profile().steps);
    read_events(world, lines);
    read_motion(world, lines);
    read_joint_positions(world, lines);
    read_particles(world, lines);
}

fn read_separated(world: &mut World, lines: &mut Vec<String>) {
    for id in world.joints().map(|joint| joint.id()).collect::<Vec<_>>() {
        world.remove_joint(id).unwrap();
    }
    for id in body_ids(world) {
        let position = Vec3::new(0.0, 500.0, 200.0 * id.slot() as f32);
        let mut body = world.body_mut(id).unwrap();
        body.set_kind(BodyKind::Fixed).unwrap();
        body.set_position(position).unwrap();
    }
    world.step_many(DT, 2).unwrap();
    read_events(world, lines);
}

fn read_cached(world: &mut World, steps: u32, lines: &mut Vec<String>) {
    let stats = world.stats();
    note!(lines, "awake", stats.awake_bodies, "contacts", stats.contacts);
    for contact in world.contacts().unwrap() {
        note!(lines, "contact", contact.a, contact.b, contact.collider_a, contact.collider_b, contact.triangle);
        note!(lines, "at", contact.point, "normal", contact.normal, "depth", contact.depth, "impulse", contact.impulse);
    }
    for joint in world.joints() {
        note!(lines, "joint", joint.id(), "force", joint.force(), "torque", joint.torque());
    }
    // The second reading shows the saved sleep timers: bodies that had nearly fallen asleep have done so by then.
    read_sleepers(world, lines);
    world.step_many(DT, steps).unwrap();
    read_sleepers(world, lines);
}

fn read_sleepers(world: &World, lines: &mut Vec<String>) {
    for body in world.bodies().filter(|body| body.is_sleeping()) {
        note!(lines, "step", world.profile().steps, "asleep", body.id());
    }
}
