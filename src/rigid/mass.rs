//! The mass properties that are set outright, in place of what a body's colliders give.

use glam::{Quat, Vec3};

use crate::common::limits;
use crate::geometry::MassProperties;
use crate::physics::{self, Properties, TINY};
use crate::simd::Scalar;
use crate::{BodyKind, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GivenSpread {
    pub center: Option<Vec3>,
    /// The principal moments, and their frame.
    pub inertia: Option<(Vec3, Quat)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GivenMass {
    pub mass: Option<f32>,
    pub spread: GivenSpread,
}

impl GivenSpread {
    pub fn checked(self) -> Result<Self> {
        let inertia = |(principal, frame): (Vec3, Quat)| -> Result<_> {
            // A small body's moments lie below what other values are flushed at.
            limits::components("moment of inertia", principal, limits::INERTIA)?;
            Ok((principal, limits::rotation("the length of the inertia's rotation", frame)?))
        };
        Ok(Self {
            center: self.center.map(|center| limits::vector("centre of mass", center, limits::OFFSET)).transpose()?,
            inertia: self.inertia.map(inertia).transpose()?,
        })
    }
}

impl GivenMass {
    pub fn checked(self) -> Result<Self> {
        let mass = self.mass.map(|mass| limits::within("mass", mass, limits::MASS)).transpose()?;
        Ok(Self { mass, spread: self.spread.checked()? })
    }
}

/// `properties`, with what was `given`, and for the rest what `weigh` makes of any mass that was.
pub fn weighed(
    properties: Properties,
    kind: BodyKind,
    given: GivenMass,
    weigh: impl FnOnce(Option<f64>) -> MassProperties,
) -> Result<Properties> {
    let MassProperties { mass, center, inertia, frame } = weigh(given.mass.map(f64::from));
    kind.allow_mass(mass as f32)?;
    let center = given.spread.center.unwrap_or(center.as_vec3());
    let (inertia, frame) = given.spread.inertia.unwrap_or((inertia.as_vec3(), frame.as_quat()));
    Ok(Properties {
        local_center: physics::flush_to_zero3::<Scalar>(center.to_array(), TINY),
        mass: mass as f32,
        inertia: physics::flush_to_zero3::<Scalar>(inertia.to_array(), physics::LEAST_DIVISOR),
        inertia_frame: physics::flush_to_zero4::<Scalar>(frame.to_array(), TINY),
        ..properties
    })
}
