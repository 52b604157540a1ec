//! A body's mass, centre of mass and principal moments, from its colliders.

use std::ops::Add;

use glam::{DMat3, DQuat, DVec3};

/// One collider's mass distribution. `inertia` is its principal moments for unit mass, about the centroid `offset`
/// and along the axes of `rotation`.
#[derive(Clone, Copy)]
pub struct Solid {
    pub volume: f64,
    pub inertia: DVec3,
    pub density: f64,
    pub offset: DVec3,
    pub rotation: DQuat,
}

impl Solid {
    fn centered(volume: f64, inertia: DVec3) -> Self {
        Self { volume, inertia, density: 1.0, offset: DVec3::ZERO, rotation: DQuat::IDENTITY }
    }

    pub fn sphere(radius: f64) -> Self {
        Self::centered(4.0 / 3.0 * std::f64::consts::PI * radius * radius * radius, DVec3::splat(0.4 * radius * radius))
    }

    pub fn cuboid(half_extents: DVec3) -> Self {
        let DVec3 { x, y, z } = half_extents * half_extents;
        Self::centered(8.0 * half_extents.element_product(), DVec3::new(y + z, z + x, x + y) / 3.0)
    }

    pub fn cylinder(half_height: f64, radius: f64) -> Self {
        let squared = radius * radius;
        let axial_variance = half_height * half_height / 3.0;
        Self::centered(
            std::f64::consts::TAU * half_height * squared,
            DVec3::splat(squared / 4.0 + axial_variance).with_y(squared / 2.0),
        )
    }

    /// A cylinder and two hemispheres. A hemisphere's centroid lies 3r/8 from its flat side, so by the parallel
    /// axis theorem its transverse moment gains (h + 3r/8)² - (3r/8)² = h (h + 3r/4) over a sphere's.
    pub fn capsule(half_height: f64, radius: f64) -> Self {
        let (shaft, ball) = (Self::cylinder(half_height, radius), Self::sphere(radius));
        let caps = ball.inertia + DVec3::splat(half_height * (half_height + 0.75 * radius)).with_y(0.0);
        let volume = shaft.volume + ball.volume;
        Self::centered(volume, (shaft.inertia * shaft.volume + caps * ball.volume) / volume)
    }

    /// The solid inside a closed surface, as a sum of signed tetrahedra from the origin to each triangle.
    ///
    /// With s = a + b + c, a tetrahedron has volume V = a · (b × c) / 6, first moment V s / 4, and second moment
    /// V (aaᵀ + bbᵀ + ccᵀ + ssᵀ) / 20. The total second moment, per volume and about the centroid, is the
    /// covariance C. The inertia tensor for unit mass is trace(C) I - C.
    pub fn polyhedron(surface: &[[DVec3; 3]]) -> Self {
        let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
        let mut volume = 0.0;
        let mut moment = DVec3::ZERO;
        let mut second_moment = DMat3::ZERO;
        for &[a, b, c] in surface {
            let part = a.dot(b.cross(c)) / 6.0;
            volume += part;
            moment += (a + b + c) * (part / 4.0);
            second_moment += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (part / 20.0);
        }
        let offset = moment / volume;
        let covariance = second_moment / volume - outer(offset);
        let (inertia, rotation) = principal_axes(
            DMat3::IDENTITY * (covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z) - covariance,
        );
        Self { volume, inertia, density: 1.0, offset, rotation }
    }
}

pub struct MassProperties {
    pub mass: f64,
    pub center: DVec3,
    pub inertia: DVec3,
    pub frame: DQuat,
}

impl MassProperties {
    /// `mass`, if given, replaces the total and scales the inertia. With no solids, a body is taken
    /// for a ball of 1 kg and 1 m across.
    pub fn of(solids: &[Solid], mass: Option<f64>) -> Self {
        let [only] = solids else {
            return Self::of_lump(solids.iter().fold(Lump::default(), |sum, solid| sum + Lump::from(*solid)), mass);
        };
        let mass = mass.unwrap_or(only.volume * only.density);
        Self { mass, center: only.offset, inertia: only.inertia * mass, frame: only.rotation }
    }

    pub fn of_lump(lump: Lump, mass: Option<f64>) -> Self {
        if lump.is_empty() {
            return Self::of(&[Solid::sphere(0.5)], mass.or(Some(1.0)));
        }
        let Spread { center, tensor, .. } = if lump.by_mass.weight > 0.0 { lump.by_mass } else { lump.by_volume };
        let mass = mass.unwrap_or(lump.by_mass.weight);
        let (inertia, frame) = principal_axes(tensor);
        Self { mass, center, inertia: inertia * mass, frame }
    }
}

/// How some weight is spread: its centre, and its inertia tensor about that for unit weight.
#[derive(Clone, Copy, Default)]
struct Spread {
    weight: f64,
    center: DVec3,
    tensor: DMat3,
}

impl Add for Spread {
    type Output = Self;

    /// By the parallel axis theorem, shares s and 1 - s that are d apart add s (1 - s) (d² I - d dᵀ).
    fn add(self, other: Self) -> Self {
        if self.weight == 0.0 || other.weight == 0.0 {
            return if self.weight == 0.0 { other } else { self };
        }
        let weight = self.weight + other.weight;
        let (own, others) = (self.weight / weight, other.weight / weight);
        let arm = other.center - self.center;
        let apart = DMat3::IDENTITY * arm.length_squared() - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        Self {
            weight,
            center: self.center * own + other.center * others,
            tensor: self.tensor * own + other.tensor * others + apart * (own * others),
        }
    }
}

/// Any number of solids as one. If none has any density, a mass that is set outright is spread by volume.
#[derive(Clone, Copy, Default)]
pub struct Lump {
    by_mass: Spread,
    by_volume: Spread,
}

impl Lump {
    pub fn is_empty(&self) -> bool {
        self.by_volume.weight == 0.0
    }
}

impl From<Solid> for Lump {
    fn from(solid: Solid) -> Self {
        let axes = DMat3::from_quat(solid.rotation);
        let tensor = axes * DMat3::from_diagonal(solid.inertia) * axes.transpose();
        let by_volume = Spread { weight: solid.volume, center: solid.offset, tensor };
        Self { by_mass: Spread { weight: solid.volume * solid.density, ..by_volume }, by_volume }
    }
}

impl Add for Lump {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { by_mass: self.by_mass + other.by_mass, by_volume: self.by_volume + other.by_volume }
    }
}

/// The principal moments and axes, by Jacobi's eigenvalue method, whose sweeps converge quadratically.
///
/// Each rotation zeroes one off-diagonal element `T_pq`. Its angle θ has `cot 2θ = (T_qq - T_pp) / (2 T_pq)`,
/// and tan θ is the smaller root of t² + 2 t cot 2θ = 1.
fn principal_axes(mut tensor: DMat3) -> (DVec3, DQuat) {
    const SWEEPS: usize = 8;
    let trace = tensor.x_axis.x + tensor.y_axis.y + tensor.z_axis.z;
    let mut axes = DMat3::IDENTITY;
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(3 * SWEEPS) {
        if tensor.col(p)[q].abs() <= 1e-15 * trace {
            continue;
        }
        let cotangent = (tensor.col(q)[q] - tensor.col(p)[p]) / (2.0 * tensor.col(p)[q]);
        let tangent = 1f64.copysign(cotangent) / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
        let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
        let mut turn = DMat3::IDENTITY;
        (turn.col_mut(p)[p], turn.col_mut(q)[q]) = (cosine, cosine);
        (turn.col_mut(q)[p], turn.col_mut(p)[q]) = (tangent * cosine, -tangent * cosine);
        tensor = turn.transpose() * tensor * turn;
        axes *= turn;
    }
    // Rounding can take a needle's least moment to zero or below.
    let moments = DVec3::new(tensor.x_axis.x, tensor.y_axis.y, tensor.z_axis.z).max(DVec3::splat(1e-12 * trace));
    (moments, DQuat::from_mat3(&axes).normalize())
}
