//! Putting colliders on bodies, changing them and taking them off.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::World;
use super::at_step::Mode;
use super::weighing::MassChange;
use crate::common::limits;
use crate::geometry::{self, Prepared};
use crate::physics::{self, ColliderFilter, ColliderMaterial, table};
use crate::rigid::{CheckedCollider, Collider, ColliderSetting, Count};
use crate::{BodyKind, ColliderId, Result};

/// The words that decide a collider's mass.
fn bulk_of(CheckedCollider { record, filter, density, geometry, .. }: &CheckedCollider) -> impl PartialEq + use<> {
    let is_sensor = filter.flags().contains(physics::ColliderFlags::SENSOR);
    // A scaled copy's own hash depends on where its original lies.
    let geometry = geometry.as_ref().map(|each| (each.original().hash, each.source.as_ref().map(|(_, scale)| *scale)));
    let size = (record.shape_type(), record.half_extents, record.radius);
    (size, geometry, record.offset, record.rotation, *density, is_sensor)
}

/// The same for all else that a step reads of it.
fn surface_of(CheckedCollider { record, filter, material, .. }: &CheckedCollider) -> impl PartialEq + use<> {
    let material = ColliderMaterial { draw_key: 0, scale: [0.0; 3], source: 0, ..*material };
    let material: [u32; size_of::<ColliderMaterial>() / 4] = bytemuck::must_cast(material);
    (record.friction, record.restitution, filter.memberships, filter.partners, filter.flags, material)
}

impl World {
    pub(super) fn allow_colliders<'a>(&self, added: impl Iterator<Item = &'a CheckedCollider> + Clone) -> Result<()> {
        let colliders = u64::from(self.registry.colliders.live()) + added.clone().count() as u64;
        limits::count("the number of colliders", colliders, 0..=limits::SLOTS)?;
        self.allow_geometry(added)
    }

    fn allow_geometry<'a>(&self, added: impl Iterator<Item = &'a CheckedCollider>) -> Result<()> {
        let with_original = |own: &'a Arc<Prepared>| own.source.iter().map(|(original, _)| original).chain([own]);
        self.geometries.allow(added.filter_map(|collider| collider.geometry.as_ref()).flat_map(with_original))
    }

    pub(super) fn add_collider(&mut self, body: u32, collider: &Collider) -> Result<ColliderId> {
        self.refuse_on_character(body, "a second collider")?;
        let collider = collider.checked()?;
        self.kind_of(body).allow_shape(&collider.record)?;
        self.allow_colliders(std::iter::once(&collider))?;
        let properties = self.weighed(body, MassChange::Add(collider.solid()))?;
        let id = self.attach(body, collider);
        self.refresh(body);
        self.describe(body, properties);
        Ok(id)
    }

    pub(super) fn take_collider_off(&mut self, slot: u32, mode: Mode) -> Result<()> {
        let body = self.engine.scene().colliders[slot as usize].body;
        self.refuse_on_character(body, "that collider's removal")?;
        let properties = self.weighed(body, MassChange::Replace(slot, None))?;
        if mode == Mode::Apply {
            self.detach(slot);
            self.describe(body, properties);
        }
        Ok(())
    }

    pub(super) fn set_on_collider(&mut self, slot: u32, setting: ColliderSetting, mode: Mode) -> Result<()> {
        use ColliderSetting::*;
        let change = |mut collider: Collider| {
            let material = &mut collider.material;
            match setting {
                Friction(friction) => return collider.friction(friction),
                Restitution(restitution) => return collider.restitution(restitution),
                Density(density) => return collider.density(density),
                Groups(memberships, filter) => return collider.groups(memberships, filter),
                Events(events) => return collider.events(events),
                Sensor(sensor) => return collider.sensor(sensor),
                Offset(offset) => return collider.offset(offset),
                Rotation(rotation) => return collider.rotation(rotation),
                Scale(scale) => return collider.scale(scale),
                TwoSided(two_sided) => return collider.two_sided(two_sided),
                Water(density, drag) => return collider.water(density, drag),
                ClearWater => material.water = None,
                FrictionCombine(rule) => material.friction_combine = rule,
                RestitutionCombine(rule) => material.restitution_combine = rule,
                RollingResistance(metres) => material.rolling_resistance = metres,
                SurfaceVelocity(velocity) => material.surface_velocity = velocity,
                OneWay(normal) => material.one_way = normal,
                ImpactEvents(least_impulse) => material.impact_events = least_impulse,
                DrawKey(key) => material.draw_key = key,
            }
            collider
        };
        self.redescribe_collider(slot, change, mode)
    }

    fn stored_collider(&self, slot: usize) -> CheckedCollider {
        let scene = self.engine.scene();
        CheckedCollider {
            record: scene.colliders[slot],
            filter: scene.collider_filters[slot],
            material: scene.collider_materials[slot],
            density: self.registry.densities[slot],
            geometry: self.geometries.shared(&scene.colliders[slot]).cloned(),
            placement: self.registry.placements.get_or_default(slot),
        }
    }

    /// Replaces a collider with what `change` makes of its description, and disturbs its body only as far as that needs.
    pub(super) fn redescribe_collider(
        &mut self,
        slot: u32,
        change: impl FnOnce(Collider) -> Collider,
        mode: Mode,
    ) -> Result<()> {
        let old = self.stored_collider(slot as usize);
        let new = change(Collider::of_checked(self.stored_collider(slot as usize))).checked()?;
        let physics::Collider { body, generation, .. } = old.record;
        let kind = self.kind_of(body);
        kind.allow_shape(&new.record)?;
        let is_same_bulk = bulk_of(&old) == bulk_of(&new);
        if !is_same_bulk
            || (old.record.friction, old.record.restitution) != (new.record.friction, new.record.restitution)
        {
            self.refuse_on_character(
                body,
                "another shape, offset, rotation, density, friction or restitution, or sensing",
            )?;
        }
        let mut properties = None;
        if !is_same_bulk {
            self.allow_geometry(std::iter::once(&new))?;
            properties = Some(self.weighed(body, MassChange::Replace(slot, new.solid()))?);
        }
        let disturbs = !is_same_bulk || surface_of(&old) != surface_of(&new);
        if mode == Mode::Check {
            return Ok(());
        }
        if !disturbs || old.density != new.density {
            // These alone keep the body's contacts.
            let material = ColliderMaterial { draw_key: new.material.draw_key, ..old.material };
            if self.engine.write_if_changed(table::COLLIDER_MATERIALS, slot, material) {
                self.rendering.note_changed_colliders();
            }
            if old.density != new.density {
                self.registry.densities[slot as usize] = new.density;
                self.note_solid(body, slot);
            }
        } else {
            self.registry.count_collider(kind, &old.record, &old.filter, Count::Out);
            self.store_collider(ColliderId { slot, generation }, body, new);
            self.release_geometry(&old.record, &old.material);
            self.refresh(body);
        }
        properties.into_iter().for_each(|properties| self.describe(body, properties));
        Ok(())
    }

    /// Adds a user to a geometry, and returns that's `shape`.
    fn take_geometry(&mut self, prepared: &Arc<Prepared>) -> u32 {
        Arc::make_mut(&mut self.geometries).take(prepared, |start| self.engine.write_geometry(start, prepared.clone()))
    }

    fn release_geometry(&mut self, record: &physics::Collider, material: &ColliderMaterial) {
        let shapes = [record.geometry_start().map(|_| record.shape), Some(material.source).filter(|shape| *shape != 0)];
        shapes.into_iter().flatten().for_each(|shape| Arc::make_mut(&mut self.geometries).release(shape));
    }

    fn write_collider(
        &mut self,
        slot: u32,
        record: physics::Collider,
        filter: ColliderFilter,
        material: ColliderMaterial,
        touches_fixed: bool,
    ) {
        // A character's height is the step's to write, and the mirror's may be old.
        if record.shape_type() == physics::ShapeType::None || !self.is_character(record.body) {
            self.engine.write(table::COLLIDERS, slot, record, touches_fixed);
        }
        self.engine.write(table::COLLIDER_FILTERS, slot, filter, touches_fixed);
        self.engine.write_if_changed(table::COLLIDER_MATERIALS, slot, material);
        self.rendering.note_changed_colliders();
    }

    fn store_collider(&mut self, id: ColliderId, body: u32, collider: CheckedCollider) {
        let CheckedCollider { record, filter, mut material, density, geometry, placement } = collider;
        let shape = match geometry.as_ref().map(|prepared| (prepared, &prepared.source)) {
            None => record.shape,
            Some((prepared, None)) => self.take_geometry(prepared),
            Some((_, Some((original, scale)))) => {
                material.source = self.take_geometry(original);
                material.scale = scale.to_array();
                self.take_geometry(&Arc::new(geometry::scaled(original, material.source, *scale)))
            }
        };
        let record = physics::Collider { body, shape, generation: id.generation, ..record };
        let kind = self.kind_of(body);
        self.write_collider(id.slot, record, filter, material, kind == BodyKind::Fixed);
        self.registry.densities.put(id.slot as usize, density);
        self.registry.placements.set_sparse(id.slot as usize, placement);
        self.registry.count_collider(kind, &record, &filter, Count::In);
        self.note_solid(body, id.slot);
    }

    pub(super) fn attach(&mut self, body: u32, collider: CheckedCollider) -> ColliderId {
        let id = self.registry.link(body);
        self.store_collider(id, body, collider);
        id
    }

    pub(super) fn detach(&mut self, slot: u32) {
        let CheckedCollider { record, filter, material, .. } = self.stored_collider(slot as usize);
        let kind = self.kind_of(record.body);
        self.registry.count_collider(kind, &record, &filter, Count::Out);
        self.registry.unlink(record.body, slot);
        self.registry.placements.set_sparse(slot as usize, None);
        self.release_geometry(&record, &material);
        self.write_collider(slot, Zeroable::zeroed(), Zeroable::zeroed(), Zeroable::zeroed(), kind == BodyKind::Fixed);
        self.note_solid(record.body, slot);
    }
}
