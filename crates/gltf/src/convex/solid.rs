//! A mesh as a solid: what lies inside it, and how far a hull stands out from it.

use std::collections::VecDeque;

use vulkan_physics::glam::Vec3;

use super::hull::{Hull, bounds, twice_area};

const LEAF_TRIANGLES: usize = 4;
/// Up, and to the four sides. They are skewed so as to miss the edges of meshes that follow the axes.
const RAYS: [Vec3; 5] = [
    Vec3::new(0.0131, 1.0, 0.0077),
    Vec3::new(1.0, 0.0101, 0.0067),
    Vec3::new(-1.0, 0.0083, -0.0127),
    Vec3::new(0.0071, 0.0109, 1.0),
    Vec3::new(-0.0097, 0.0061, -1.0),
];
/// A depth is found to within this factor.
const DEPTH_SLACK: f32 = 1.25;

/// A node of a BVH, which is followed by those under it.
struct Node {
    low: Vec3,
    high: Vec3,
    /// Those of a leaf; none for a branch.
    triangles: std::ops::Range<usize>,
    /// The first node that is not under this one.
    escape: usize,
}

impl Node {
    fn distance_squared(&self, point: Vec3) -> f32 {
        point.distance_squared(point.max(self.low).min(self.high))
    }
}

/// A mesh whose longest side is one.
pub struct Solid {
    pub triangles: Vec<[Vec3; 3]>,
    nodes: Vec<Node>,
    /// A ray along what is up in the scene, unless that is the mesh's own Y.
    upward: Option<Vec3>,
}

/// The point of a hull's surface that is farthest outside a solid.
#[derive(Clone, Copy, Default)]
pub struct Concavity {
    pub depth: f32,
    pub point: Vec3,
}

fn distance_squared_to(triangle @ &[a, b, c]: &[Vec3; 3], point: Vec3) -> f32 {
    let normal = twice_area(triangle);
    let is_within = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(normal) > 0.0;
    if is_within(a, b) && is_within(b, c) && is_within(c, a) {
        let height = normal.dot(point - a);
        return height * height / normal.length_squared();
    }
    let to_edge = |from: Vec3, to: Vec3| {
        let share = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance_squared(from + (to - from) * share.clamp(0.0, 1.0))
    };
    to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a))
}

/// 1 if a ray leaves through a triangle's front, -1 if it enters there, and 0 if it misses.
fn crossing(triangle: &[Vec3; 3], origin: Vec3, direction: Vec3) -> i32 {
    let (a, b, c) = (triangle[0] - origin, triangle[1] - origin, triangle[2] - origin);
    let sides = Vec3::new(a.cross(b).dot(direction), b.cross(c).dot(direction), c.cross(a).dot(direction));
    let ahead = twice_area(triangle).dot(a);
    i32::from(sides.min_element().min(ahead) > 0.0) - i32::from(sides.max_element().max(ahead) < 0.0)
}

impl Solid {
    /// None unless a triangle has an area. A mesh that is inside out is turned round.
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>, up: Vec3) -> Option<Self> {
        let mut triangles: Vec<_> = triangles.filter(|each| twice_area(each).length_squared() > 1e-24).collect();
        if triangles.iter().map(|[a, b, c]| f64::from(a.dot(b.cross(*c)))).sum::<f64>() < 0.0 {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        let upward = (up.y < 0.9).then(|| up + RAYS[0].with_y(0.0097));
        let mut solid = Self { triangles, nodes: Vec::new(), upward };
        solid.add_nodes(0..solid.triangles.len());
        (!solid.triangles.is_empty()).then_some(solid)
    }

    fn add_nodes(&mut self, range: std::ops::Range<usize>) {
        let own = &mut self.triangles[range.clone()];
        let [low, high] = bounds(own.as_flattened());
        let index = self.nodes.len();
        self.nodes.push(Node { low, high, triangles: range.clone(), escape: 0 });
        if own.len() > LEAF_TRIANGLES {
            let axis = (high - low).max_position();
            let place = |[a, b, c]: &[Vec3; 3]| a[axis] + b[axis] + c[axis];
            // A stable sort leaves the same order with every release of the standard library.
            own.sort_by(|a, b| place(a).total_cmp(&place(b)));
            let middle = range.start + own.len() / 2;
            self.nodes[index].triangles = 0..0;
            self.add_nodes(range.start..middle);
            self.add_nodes(middle..range.end);
        }
        self.nodes[index].escape = self.nodes.len();
    }

    /// Lowers `nearest`, a squared distance and a triangle, to that of the nearest one under a node.
    fn find_nearest(&self, node: usize, point: Vec3, nearest: &mut (f32, usize)) {
        for triangle in self.nodes[node].triangles.clone() {
            let distance = distance_squared_to(&self.triangles[triangle], point);
            if distance < nearest.0 {
                *nearest = (distance, triangle);
            }
        }
        if self.nodes[node].triangles.is_empty() {
            let child = |child: usize| (self.nodes[child].distance_squared(point), child);
            let (first, second) = (child(node + 1), child(self.nodes[node + 1].escape));
            for (distance, child) in if first.0 <= second.0 { [first, second] } else { [second, first] } {
                if distance < nearest.0 {
                    self.find_nearest(child, point, nearest);
                }
            }
        }
    }

    /// How many more times a ray leaves the surface than it enters it.
    fn winding(&self, origin: Vec3, direction: Vec3) -> i32 {
        let inverse = direction.recip();
        let (mut index, mut winding) = (0, 0);
        while let Some(node) = self.nodes.get(index) {
            let (to_low, to_high) = ((node.low - origin) * inverse, (node.high - origin) * inverse);
            let is_hit = to_low.min(to_high).max_element().max(0.0) <= to_low.max(to_high).min_element() + 1e-5;
            let triangles = if is_hit { &self.triangles[node.triangles.clone()] } else { &[] };
            winding += triangles.iter().map(|triangle| crossing(triangle, origin, direction)).sum::<i32>();
            index = if is_hit { index + 1 } else { node.escape };
        }
        winding
    }

    /// Artists leave out faces that are never seen, such as the underside and the back of a stair. So what is open
    /// below and to one side is still solid, though not what is open above, as a cup is. That is above in the mesh, or
    /// in the scene: a file may turn a mesh whose Z is up.
    pub fn contains(&self, point: Vec3) -> bool {
        let is_open = |ray: &&Vec3| self.winding(point, **ray) <= 0;
        ![RAYS[0]].iter().chain(&self.upward).any(|ray| is_open(&ray))
            && RAYS[1..].iter().filter(is_open).nth(1).is_none()
    }

    /// Where a hull stands out farthest, if by more than `tolerance`. The search ends at any depth above `enough`.
    ///
    /// Distance changes no faster than position, so a patch whose centre's depth and radius sum to less than the best
    /// so far has no deeper point. The others are halved.
    pub fn concavity_of(&self, hull: &Hull, tolerance: f32, enough: f32) -> Concavity {
        let mut deepest = Concavity::default();
        let mut patches: VecDeque<[Vec3; 3]> = hull.triangles.iter().copied().collect();
        while let Some(mut patch) = patches.pop_front().filter(|_| deepest.depth <= enough) {
            let point = patch.iter().sum::<Vec3>() / 3.0;
            let radius = patch.iter().map(|corner| corner.distance(point)).fold(0.0, f32::max);
            let mut nearest = (f32::MAX, 0);
            self.find_nearest(0, point, &mut nearest);
            let distance = nearest.0.sqrt();
            let depth = if distance > tolerance && self.contains(point) { -distance } else { distance };
            if depth > deepest.depth.max(tolerance) {
                deepest = Concavity { depth, point };
            }
            let bound = DEPTH_SLACK * deepest.depth.max(tolerance);
            // The distance to one triangle is convex, and so is greatest at a corner.
            let hugs = |corner: &Vec3| distance_squared_to(&self.triangles[nearest.1], *corner) <= bound * bound;
            if depth + radius > bound && radius > 0.5 * bound && !patch.iter().all(hugs) {
                let length = |edge: &usize| patch[*edge].distance_squared(patch[(edge + 1) % 3]);
                let longest = (0..3).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
                patch.rotate_left(longest);
                let middle = patch[0].midpoint(patch[1]);
                patches.extend([[patch[0], middle, patch[2]], [middle, patch[1], patch[2]]]);
            }
        }
        deepest
    }
}
