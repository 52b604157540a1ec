//! The settings that few colliders have, and their record.

use bytemuck::Zeroable;
use glam::Vec3;

use crate::common::limits;
use crate::physics::{self, ColliderFlags, ColliderMaterial};
use crate::simd::Scalar;
use crate::{Combine, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Material {
    pub rolling_resistance: f32,
    pub friction_combine: Option<Combine>,
    pub restitution_combine: Option<Combine>,
    pub surface_velocity: Vec3,
    pub one_way: Option<Vec3>,
    /// Its density and its drag.
    pub water: Option<(f32, f32)>,
    pub impact_events: Option<f32>,
    pub draw_key: Option<u16>,
}

impl Material {
    pub fn of_record(record: &ColliderMaterial, flags: ColliderFlags) -> Self {
        Self {
            rolling_resistance: record.rolling_resistance,
            friction_combine: Combine::from_word(physics::tag_of::<Scalar>(record.combine_rules)),
            restitution_combine: Combine::from_word(physics::index_of::<Scalar>(record.combine_rules)),
            surface_velocity: record.surface_velocity.into(),
            one_way: flags.contains(ColliderFlags::ONE_WAY).then_some(record.one_way_normal.into()),
            water: flags.contains(ColliderFlags::WATER).then_some((record.water_density, record.water_drag)),
            impact_events: flags.contains(ColliderFlags::REPORTS_IMPACTS).then_some(record.least_impact),
            draw_key: record.draw_key.checked_sub(1).map(|key| key as u16),
        }
    }

    /// The record, without any scale, and the flags that say which parts of it count.
    pub fn checked(&self) -> Result<(ColliderMaterial, ColliderFlags)> {
        if *self == Self::default() {
            return Ok((Zeroable::zeroed(), ColliderFlags::empty()));
        }
        let (density, drag) = self.water.unwrap_or_default();
        let [friction, restitution] =
            [self.friction_combine, self.restitution_combine].map(|rule| rule.map_or(0, |rule| rule as u32));
        let one_way_normal = match self.one_way {
            // What has been normalised once must stay as it is.
            Some(normal) if (normal.length_squared() - 1.0).abs() < 1e-6 => {
                limits::vector("one-way normal", normal, 2.0)?
            }
            Some(normal) => limits::direction("the length of the one-way normal", normal)?,
            None => Vec3::ZERO,
        };
        let record = ColliderMaterial {
            surface_velocity: limits::magnitude("surface velocity", self.surface_velocity, physics::MAX_SPEED)?.into(),
            rolling_resistance: limits::within(
                "rolling resistance",
                self.rolling_resistance,
                0.0..=*limits::SIZE.end(),
            )?,
            one_way_normal: one_way_normal.into(),
            least_impact: limits::within("least impulse", self.impact_events.unwrap_or(0.0), 0.0..=physics::MAX_LOAD)?,
            water_density: limits::within("water density", density, limits::DENSITY)?,
            water_drag: limits::within("water drag", drag, limits::DAMPING)?,
            combine_rules: physics::tagged::<Scalar>(friction, restitution),
            draw_key: self.draw_key.map_or(0, |key| u32::from(key) + 1),
            ..Zeroable::zeroed()
        };
        let has_surface = record.rolling_resistance > 0.0 || record.surface_velocity != [0.0; 3];
        let flags = ColliderFlags::ONE_WAY.when(self.one_way.is_some())
            | ColliderFlags::WATER.when(self.water.is_some())
            | ColliderFlags::REPORTS_IMPACTS.when(self.impact_events.is_some())
            | ColliderFlags::SURFACE.when(has_surface && self.water.is_none())
            | ColliderFlags::COMBINES.when(record.combine_rules != 0);
        Ok((record, flags))
    }
}
