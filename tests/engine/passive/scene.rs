//! Random scenes with nothing in them that supplies energy: no motor, no overlap and no spring under tension.

use scenes::Random;
use testkit::harness::Sim;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::{Body, BodyId, Collider, Joint};

/// Metres from the middle of the room to its walls.
pub const REACH: f32 = 3.0;
const MAX_ASPECT_RATIO: f32 = 200.0;

pub struct Builder<'a> {
    pub sim: &'a mut Sim,
    pub random: &'a mut Random,
    /// Whether a chain may hang from a fixed body.
    pub has_anchors: bool,
}

/// What all the bodies of a scene share, so that some scenes lose no energy at all.
struct Style {
    restitution: [f32; 2],
    friction: [f32; 2],
    speed: f32,
    spin: f32,
}

/// A ball that holds a body.
#[derive(Clone, Copy)]
struct Space {
    center: Vec3,
    radius: f32,
}

pub fn pick<T: Clone>(random: &mut Random, choices: &[T]) -> T {
    choices[random.word() as usize % choices.len()].clone()
}

/// A number whose logarithm is uniform.
pub fn spread(random: &mut Random, low: f32, high: f32) -> f32 {
    low * (high / low).powf(random.between(0.0, 1.0))
}

impl Builder<'_> {
    /// Adds loose bodies and chains.
    pub fn build(&mut self) {
        let style = Style {
            restitution: pick(self.random, &[[0.0, 0.0], [0.0, 1.0], [1.0, 1.0]]),
            friction: pick(self.random, &[[0.0, 0.0], [0.0, 1.0], [0.5, 0.5]]),
            speed: pick(self.random, &[0.5, 3.0, 20.0]),
            spin: pick(self.random, &[0.5, 3.0, 15.0]),
        };
        let mut taken = Vec::new();
        for _ in 0..pick(self.random, &[1, 2, 4, 10]) {
            let links = pick(self.random, &[1, 1, 2, 3, 6]);
            self.add_chain(links, &style, &mut taken);
        }
    }

    /// Adds bodies end to end, for as long as there is room.
    fn add_chain(&mut self, links: u32, style: &Style, taken: &mut Vec<Space>) {
        let mut end = self.random.vector(if self.has_anchors { 2.0 } else { 1.0 });
        let heading = self.random.rotation() * Vec3::X;
        let hangs = self.has_anchors && self.random.word().is_multiple_of(3);
        let mut last = hangs.then(|| self.sim.add(Body::fixed()));
        let velocity = if hangs { Vec3::ZERO } else { self.random.vector(style.speed) };
        // Without a room, they must be thrown at each other to meet.
        let velocity = if self.has_anchors { velocity } else { 0.2 * velocity - end * style.speed };
        let mut previous = None;
        for _ in 0..links {
            let length = spread(self.random, 0.15, 1.2);
            let along = (heading + self.random.vector(0.6)).normalize();
            let space = Space { center: end + along * (0.5 * length + 0.02), radius: 0.87 * length };
            let meets = |other: &Space| other.center.distance(space.center) < other.radius + space.radius;
            if space.center.abs().max_element() + space.radius > REACH || taken.iter().any(meets) {
                break;
            }
            let rotation =
                Quat::from_rotation_arc(Vec3::Y, along) * Quat::from_rotation_y(self.random.between(0.0, 6.0));
            let body = Body::dynamic().position(space.center).rotation(rotation).linear_velocity(velocity);
            let body = body.angular_velocity(self.random.vector(style.spin));
            let body = self.shaped(body, length, style);
            let id = self.sim.add(body);
            if let Some(last) = last.replace(id) {
                let joint = self.joint(last, id, end, end + along * 0.02);
                self.sim.add_joint(joint).unwrap();
            }
            end += along * (length + 0.02);
            taken.extend(previous.replace(space));
        }
        taken.extend(previous);
    }

    /// Gives a body a shape that fits in a cube of this side.
    fn shaped(&mut self, body: Body, side: f32, style: &Style) -> Body {
        let random = &mut *self.random;
        let long = side / 2.0;
        let [thin, middling] = [(); 2].map(|()| long / spread(random, 1.0, MAX_ASPECT_RATIO));
        let extents =
            pick(random, &[Vec3::new(thin, long, thin), Vec3::new(thin, long, long), Vec3::new(thin, long, middling)]);
        let colliders = match random.word() % 7 {
            0 => vec![Collider::sphere(long)],
            1 => vec![Collider::cuboid(extents)],
            2 => vec![Collider::capsule(long - 0.9 * thin, 0.9 * thin)],
            3 => vec![Collider::cylinder(long, thin)],
            4 => vec![Collider::cylinder(thin, long).rotation(lying())],
            5 => {
                let tips = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
                let points: Vec<Vec3> = tips.chain((0..6).map(|_| random.vector(1.0))).map(|at| at * extents).collect();
                vec![Collider::convex_hull(&points)]
            }
            _ => {
                let head = Collider::cuboid(Vec3::new(middling, 0.1 * long, thin));
                vec![Collider::cylinder(0.9 * long, thin), head.offset(Vec3::Y * 0.9 * long)]
            }
        };
        let restitution = random.between(style.restitution[0], style.restitution[1]);
        let friction = random.between(style.friction[0], style.friction[1]);
        let finished = colliders.into_iter().map(|collider| collider.restitution(restitution).friction(friction));
        finished.fold(body.mass(spread(random, 0.3, 10.0)), Body::collider)
    }

    fn joint(&mut self, a: BodyId, b: BodyId, on_a: Vec3, on_b: Vec3) -> Joint {
        let random = &mut *self.random;
        let axis = random.rotation() * Vec3::X;
        let [lower, upper] = [random.between(-3.1, 0.0), random.between(0.0, 3.1)];
        let (hertz, damping_ratio) = (spread(random, 0.5, 1e4), pick(random, &[0.0, 0.1, 1.0]));
        let choices = [
            Joint::ball(a, b, on_a),
            Joint::ball(a, b, on_a).cone_limit(0.5 * upper).twist_limits(0.5 * lower, 0.5 * upper),
            Joint::hinge(a, b, on_a, axis),
            Joint::hinge(a, b, on_a, axis).limits(lower, upper),
            Joint::hinge(a, b, on_a, axis).spring(hertz, damping_ratio),
            Joint::slider(a, b, on_a, axis).limits(0.1 * lower, 0.1 * upper),
            Joint::slider(a, b, on_a, axis).limits(-0.3, 0.3).spring(hertz, damping_ratio),
            Joint::fixed(a, b),
            Joint::distance(a, b, on_a, on_b),
            Joint::distance(a, b, on_a, on_b).limits(0.0, 0.3),
            Joint::distance(a, b, on_a, on_b).spring(hertz, damping_ratio),
        ];
        pick(random, &choices)
    }
}
