//! A camera that orbits a point.

use vulkan_physics::glam::{EulerRot, Mat4, Quat, Vec2, Vec3, Vec4};

/// The screen's distance from the eye, in half heights.
const ZOOM: f32 = 2.6;

#[derive(Clone, Copy)]
pub struct Camera {
    pub focus: Vec3,
    pub distance: f32,
    yaw: f32,
    pitch: f32,
}

/// The corners of a box.
pub fn corners(low: Vec3, high: Vec3) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |bits| Vec3::select([1, 2, 4].map(|bit| bits & bit == 0).into(), low, high))
}

impl Camera {
    /// A camera that takes in these points, and the ground below them.
    pub fn around(points: impl Iterator<Item = Vec3>) -> Self {
        let (low, high) = points.fold((-Vec3::ONE, Vec3::ONE), |(low, high), point| (low.min(point), high.max(point)));
        let middle = (low + high) / 2.0;
        Self { focus: middle.with_y(0.7 * middle.y), distance: 1.15 * low.distance(high) + 5.0, yaw: 0.45, pitch: -0.3 }
    }

    /// A camera that fills the view with this box, of any size.
    pub fn framing(low: Vec3, high: Vec3) -> Self {
        const ASPECT: f32 = 4.0 / 3.0;
        let aimed = Self { focus: low.midpoint(high), distance: 0.0, yaw: 0.45, pitch: -0.4 };
        let distance_for = |corner: Vec3| {
            let seen = aimed.rotation().inverse() * (corner - aimed.focus);
            seen.z + 1.1 * ZOOM * (seen.x.abs() / ASPECT).max(seen.y.abs())
        };
        Self { distance: corners(low, high).map(distance_for).fold(0.0, f32::max), ..aimed }
    }

    /// The same camera, looking along -Z from a little above.
    pub fn head_on(self) -> Self {
        Self { yaw: 0.0, pitch: -0.12, distance: 0.7 * self.distance, ..self }
    }

    /// The same camera, with less room about its points.
    pub fn close_up(self) -> Self {
        Self { distance: 0.75 * (self.distance - 4.5), ..self }
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn eye(&self) -> Vec3 {
        self.focus + self.rotation() * Vec3::Z * self.distance
    }

    /// The matrix from world space to clip space, with reversed depth and no far plane.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        let near = (0.02 * self.distance).min(0.1);
        let lens = Mat4::from_cols(Vec4::X * ZOOM / aspect, Vec4::Y * ZOOM, Vec4::NEG_W, Vec4::Z * near);
        lens * Mat4::from_rotation_translation(self.rotation(), self.eye()).inverse()
    }

    /// The direction through a pixel, counted from the top left of a picture of this size.
    pub fn aim(&self, pixel: Vec2, size: Vec2) -> Vec3 {
        let across = (2.0 * pixel - size) / size.y;
        self.rotation() * Vec3::new(across.x, -across.y, -ZOOM).normalize()
    }

    /// Turns about the focus, for a drag of this many pixels.
    pub fn orbit(&mut self, drag: Vec2) {
        self.yaw -= 0.005 * drag.x;
        self.pitch = (self.pitch - 0.005 * drag.y).clamp(-1.5, 0.0);
    }

    pub fn pan(&mut self, drag: Vec2) {
        self.focus -= Quat::from_rotation_y(self.yaw) * Vec3::new(drag.x, 0.0, drag.y) * 0.001 * self.distance;
    }

    pub fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * 0.9f32.powf(notches)).clamp(0.05, 5000.0);
    }
}
