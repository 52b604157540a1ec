//! A node's transform as a rigid pose, and the stretch that is left over.

use std::ops::Mul;

use vulkan_physics::glam::{DAffine3, DMat3, DQuat, DVec3};

/// A matrix in a file has been rounded by about this share. So small a shear counts as none, and such a scale as one.
const ROUNDING: f64 = 2e-6;

#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Pose {
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { position: rotation * -self.position, rotation }
    }

    pub fn affine(self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.position)
    }
}

impl Mul for Pose {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self { position: self.position + self.rotation * inner.position, rotation: self.rotation * inner.rotation }
    }
}

/// Unit axes that are square to each other, and that may be left-handed.
#[derive(Clone, Copy)]
pub struct Basis(DMat3);

impl Basis {
    /// By Gram and Schmidt's method. An axis that the transform flattens is square to the others.
    pub fn of(transform: &DAffine3) -> Self {
        let mut axes = [None; 3];
        for nth in 0..3 {
            let column = transform.matrix3.col(nth);
            let rest = axes.iter().flatten().fold(column, |rest, axis| rest.reject_from_normalized(*axis));
            axes[nth] = rest.try_normalize().filter(|_| rest.length() > ROUNDING * column.length());
        }
        for nth in 0..3 {
            axes[nth] = axes[nth].or(Some(match [axes[(nth + 1) % 3], axes[(nth + 2) % 3]] {
                [Some(next), Some(last)] => next.cross(last),
                [Some(only), None] | [None, Some(only)] => only.any_orthonormal_vector(),
                [None, None] => DVec3::AXES[nth],
            }));
        }
        let [x, y, z] = axes.map(Option::unwrap_or_default);
        Self(DMat3::from_cols(x, y, z))
    }

    pub fn is_mirrored(self) -> bool {
        self.0.determinant() < 0.0
    }

    pub fn direction(self, local: DVec3) -> DVec3 {
        self.0 * local
    }

    /// A spin turns the other way in a mirror.
    pub fn spin(self, local: DVec3) -> DVec3 {
        self.0 * if self.is_mirrored() { -local } else { local }
    }

    /// The axis whose reversal would leave it most like another.
    pub fn axis_most_against(self, other: Self) -> usize {
        DVec3::from(std::array::from_fn(|nth| self.0.col(nth).dot(other.0.col(nth)))).min_position()
    }

    /// With this axis reversed, if it is mirrored.
    pub fn rotation(mut self, reversed: usize) -> DQuat {
        if self.is_mirrored() {
            *self.0.col_mut(reversed) *= -1.0;
        }
        DQuat::from_mat3(&self.0).normalize()
    }
}

/// A transform is its stretch, and then its pose.
#[derive(Clone, Copy)]
pub struct Frame {
    pub pose: Pose,
    /// A scale along the axes, unless a stretched parent has sheared a turned child.
    pub stretch: DMat3,
}

impl Frame {
    pub fn of(transform: &DAffine3) -> Self {
        let basis = Basis::of(transform);
        let rotation = basis.rotation(basis.axis_most_against(Basis(DMat3::IDENTITY)));
        let mut stretch = DMat3::from_quat(rotation.conjugate()) * transform.matrix3;
        for nth in 0..3 {
            let column = stretch.col_mut(nth);
            let least = ROUNDING * column.length();
            let tidy = |entry: f64| match entry.abs() {
                size if size <= least => 0.0,
                size if (size - 1.0).abs() < ROUNDING => entry.signum(),
                // Equal scales then have equal bits, however their nodes are turned.
                _ => f64::from(entry as f32),
            };
            *column = column.map(tidy);
        }
        Self { pose: Pose { position: transform.translation, rotation }, stretch }
    }

    pub fn affine(&self) -> DAffine3 {
        self.pose.affine() * DAffine3::from_mat3(self.stretch)
    }

    /// The stretch as a scale along the axes, unless it is sheared.
    pub fn scale(&self) -> Option<DVec3> {
        self.scale_within(0.0)
    }

    /// The same, if no axis leans by more than this many radians.
    pub fn scale_within(&self, shear: f64) -> Option<DVec3> {
        let scale = DVec3::from(std::array::from_fn(|nth| self.stretch.col(nth)[nth]));
        let lean = self.stretch - DMat3::from_diagonal(scale);
        (0..3).all(|nth| lean.col(nth).length() <= shear * scale[nth].abs()).then_some(scale)
    }

    /// The format turns a node off with a scale of zero.
    pub fn is_collapsed(&self) -> bool {
        self.stretch == DMat3::ZERO
    }
}
