//! A soft body's settings: their defaults, and their checks.

use bytemuck::Zeroable;
use glam::Vec3;

use super::model::Model;
use crate::common::limits;
use crate::physics::{MAX_SPEED, SoftMaterial, SoftOptions, SoftType};
use crate::{Error, Result};

/// One change to a material, in the units of `SoftBody`.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    Density(f32),
    Stretch(f32),
    Shear(f32),
    Bend(f32),
    YoungModulus(f32),
    PoissonRatio(f32),
    Pressure(f32),
    Thickness(f32),
    Friction(f32),
    Damping(f32),
    Groups(u32, u32),
    SelfCollision(bool),
    Wind(Option<Vec3>),
}

fn name_of(kind: SoftType) -> &'static str {
    match kind {
        SoftType::Cloth => "cloth",
        SoftType::Rope => "a rope",
        SoftType::Strands => "strands",
        SoftType::Solid | SoftType::None => "a solid",
    }
}

impl SoftMaterial {
    pub fn default_for(kind: SoftType) -> Self {
        let common =
            Self { thickness: 0.01, friction: 0.5, memberships: u32::MAX, partners: u32::MAX, ..Zeroable::zeroed() };
        match kind {
            SoftType::Cloth => Self { density: 0.3, stretch: 1e5, shear: 1e5, bend: 1e-5, ..common },
            SoftType::Rope => Self { density: 0.1, stretch: 1e6, ..common },
            SoftType::Strands => Self { density: 0.01, stretch: 1e4, bend: 1e-3, ..common },
            SoftType::Solid | SoftType::None => {
                Self { density: 1000.0, young_modulus: 1e5, poisson_ratio: 0.4, ..common }
            }
        }
    }

    pub fn with(mut self, setting: Setting, model: &Model) -> Result<Self> {
        let kind = model.shape.kind;
        let only_if = |has: bool, field: &'static str, value: f32, range| match has {
            true => limits::within(field, value, range),
            false => Err(Error::WrongSoftBody { field, kind: name_of(kind) }),
        };
        let [is_cloth, is_solid] = [kind == SoftType::Cloth, kind == SoftType::Solid];
        let with_option = |option: SoftOptions, is_on| (self.options().difference(option) | option.when(is_on)).word();
        match setting {
            Setting::Density(density) => {
                self.density = limits::within("density", density, limits::SOFT_DENSITY)?;
                for share in model.shares {
                    limits::within("the mass at a vertex", share * density, limits::NODE_MASS)?;
                }
            }
            Setting::Stretch(value) => self.stretch = only_if(!is_solid, "stretch", value, stiff())?,
            Setting::Shear(value) => self.shear = only_if(is_cloth, "shear", value, limits::STIFFNESS)?,
            Setting::Bend(value) => self.bend = only_if(!is_solid, "bend", value, limits::STIFFNESS)?,
            Setting::YoungModulus(value) => self.young_modulus = only_if(is_solid, "young_modulus", value, stiff())?,
            Setting::PoissonRatio(value) => {
                self.poisson_ratio = only_if(is_solid, "poisson_ratio", value, limits::POISSON_RATIO)?;
            }
            Setting::Pressure(value) => {
                self.pressure = only_if(is_cloth, "pressure", value, limits::STIFFNESS)?;
                if let Some(leak) = model.leak.as_ref().filter(|_| self.pressure > 0.0) {
                    return Err(Error::BadGeometry(format!("the cloth cannot hold a pressure, since {leak}")));
                }
            }
            Setting::Thickness(value) => self.thickness = limits::within("thickness", value, limits::THICKNESS)?,
            Setting::Friction(value) => self.friction = limits::within("friction", value, limits::FRICTION)?,
            Setting::Damping(value) => self.damping = limits::within("damping", value, limits::DAMPING)?,
            Setting::Groups(memberships, partners) => (self.memberships, self.partners) = (memberships, partners),
            Setting::SelfCollision(is_on) => self.options = with_option(SoftOptions::SELF_COLLISION, is_on),
            Setting::Wind(wind) => {
                self.options = with_option(SoftOptions::IN_AIR, wind.is_some());
                self.wind = limits::magnitude("wind", wind.unwrap_or_default(), MAX_SPEED)?.into();
            }
        }
        Ok(self)
    }

    /// Whether settings could have made it.
    pub fn suits(&self, model: &Model) -> bool {
        let has = |option| self.options().contains(option);
        let of_all = [
            Setting::Density(self.density),
            Setting::Thickness(self.thickness),
            Setting::Friction(self.friction),
            Setting::Damping(self.damping),
            Setting::Groups(self.memberships, self.partners),
            Setting::SelfCollision(has(SoftOptions::SELF_COLLISION)),
            Setting::Wind(has(SoftOptions::IN_AIR).then_some(self.wind.into())),
            Setting::Stretch(self.stretch),
            Setting::Shear(self.shear),
            Setting::Bend(self.bend),
            Setting::YoungModulus(self.young_modulus),
            Setting::PoissonRatio(self.poisson_ratio),
            Setting::Pressure(self.pressure),
        ];
        let start = Self::default_for(model.shape.kind);
        let made = of_all.into_iter().fold(start, |made, setting| made.with(setting, model).unwrap_or(made));
        bytemuck::bytes_of(&made) == bytemuck::bytes_of(self) && made.with(of_all[0], model).is_ok()
    }
}

/// The range of a stiffness without which a body would fall apart.
fn stiff() -> std::ops::RangeInclusive<f32> {
    1e-6..=*limits::STIFFNESS.end()
}
