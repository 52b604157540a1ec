//! The hulls and meshes in use, each kept once however many colliders share it.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::prepared::Prepared;
use super::scaling::{check_scale, scaled};
use crate::Result;
use crate::common::{Ranges, limits, mix};
use crate::physics::{self, Scene};
use crate::simd::Scalar;

#[derive(Clone, Default)]
pub struct Geometries {
    quadwords: Ranges,
    /// Each geometry's first quadword, by its hash.
    places: HashMap<u64, u32>,
    /// Each geometry by its first quadword, with the number of colliders that use it.
    stored: HashMap<u32, (Arc<Prepared>, u32)>,
    /// The most triangles that any mesh has had.
    pub largest_mesh: u32,
}

impl Geometries {
    /// The geometries of a saved scene, or `None` if they overlap or are not exactly the ones that its colliders use.
    /// Scaled copies are made from the colliders' materials.
    pub fn of_scene(placed: Vec<(u32, Prepared)>, end: u32, scene: &Scene) -> Option<Self> {
        let mut all = Self::default();
        for (place, prepared) in placed {
            if all.stored.insert(place, (Arc::new(prepared), 0)).is_some() {
                return None;
            }
        }
        for (collider, material) in scene.colliders.iter().zip(&scene.collider_materials) {
            let Some(place) = collider.geometry_start() else { continue };
            let scale = Vec3::from(material.scale);
            let original = if material.source == 0 { None } else { Some(all.add_user(material.source)?) };
            if let Some(original) = &original {
                check_scale(original, scale).ok()?;
                all.stored.entry(place).or_insert_with(|| (Arc::new(scaled(original, material.source, scale)), 0));
            }
            let is_sound = match (&all.add_user(collider.shape)?.source, original) {
                (Some((own, own_scale)), Some(original)) => {
                    Arc::ptr_eq(own, &original) && *own_scale == scale && original.source.is_none()
                }
                (source, original) => source.is_none() && original.is_none(),
            };
            if !is_sound {
                return None;
            }
        }
        let placed = all.placed();
        let quadwords = Ranges::around(placed.iter().map(|(place, each)| (*place, each.quadwords.len() as u32)), end)?;
        let places: HashMap<u64, u32> = placed.iter().map(|(place, each)| (each.hash, *place)).collect();
        let largest_mesh = placed.iter().map(|(_, each)| each.triangle_count()).max().unwrap_or(0);
        let is_sound = places.len() == placed.len() && all.stored.values().all(|(_, users)| *users > 0);
        is_sound.then_some(Self { quadwords, places, largest_mesh, ..all })
    }

    /// Counts a user of the geometry that has this `shape`, if there is one.
    fn add_user(&mut self, shape: u32) -> Option<Arc<Prepared>> {
        let place = physics::geometry_of::<Scalar>(shape);
        let (prepared, users) = self.stored.get_mut(&place).filter(|(each, _)| each.shape_at(place) == shape)?;
        *users += 1;
        Some(prepared.clone())
    }

    /// Each geometry with its first quadword, sorted by that quadword.
    pub fn placed(&self) -> Vec<(u32, &Prepared)> {
        let mut placed: Vec<_> = self.stored.iter().map(|(place, (prepared, _))| (*place, &**prepared)).collect();
        placed.sort_unstable_by_key(|(place, _)| *place);
        placed
    }

    /// Each geometry that `other` lacks at the same place, with that place.
    pub fn missing_from(&self, other: &Self) -> impl Iterator<Item = (u32, &Prepared)> {
        let own = self.stored.iter().map(|(place, (prepared, _))| (*place, &**prepared));
        own.filter(|(place, prepared)| other.places.get(&prepared.hash) != Some(place))
    }

    /// Whether the two have different geometries at any one place.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.missing_from(other).any(|(place, _)| other.stored.contains_key(&place))
    }

    pub fn quadwords(&self) -> u32 {
        self.quadwords.end()
    }

    /// Fails if adding these geometries would exceed the size limit.
    pub fn allow<'a>(&self, wanted: impl Iterator<Item = &'a Arc<Prepared>>) -> Result<()> {
        let new: HashMap<u64, usize> = wanted
            .filter(|each| !self.places.contains_key(&each.hash))
            .map(|each| (each.hash, each.quadwords.len()))
            .collect();
        let bytes = 16 * (u64::from(self.quadwords()) + new.values().sum::<usize>() as u64);
        limits::count("the size in bytes of all hulls and meshes", bytes, 0..=limits::GEOMETRY_BYTES).map(drop)
    }

    /// Adds a user of a geometry, and returns that collider's `shape`. If the geometry is new, `upload` is called
    /// with its first quadword.
    pub fn take(&mut self, prepared: &Arc<Prepared>, upload: impl FnOnce(u32)) -> u32 {
        let place = *self.places.entry(prepared.hash).or_insert_with(|| {
            let place = self.quadwords.take(prepared.quadwords.len() as u32);
            upload(place);
            place
        });
        self.stored.entry(place).or_insert_with(|| (prepared.clone(), 0)).1 += 1;
        self.largest_mesh = self.largest_mesh.max(prepared.triangle_count());
        prepared.shape_at(place)
    }

    pub fn of(&self, collider: &physics::Collider) -> Option<&Prepared> {
        self.shared(collider).map(|prepared| &**prepared)
    }

    pub fn shared(&self, collider: &physics::Collider) -> Option<&Arc<Prepared>> {
        self.stored.get(&collider.geometry_start()?).map(|(prepared, _)| prepared)
    }

    /// Takes a user from the geometry that has this `shape`.
    pub fn release(&mut self, shape: u32) {
        let place = physics::geometry_of::<Scalar>(shape);
        let Some((prepared, users)) = self.stored.get_mut(&place) else { return };
        *users -= 1;
        if *users == 0 {
            self.quadwords.release(place..place + prepared.quadwords.len() as u32);
            self.places.remove(&prepared.hash);
            self.stored.remove(&place);
        }
    }

    pub fn release_memory(&mut self) {
        self.places.shrink_to_fit();
        self.stored.shrink_to_fit();
    }

    pub fn hash(&self) -> u64 {
        self.places.iter().fold(0, |sum, (hash, place)| sum.wrapping_add(mix(*hash, (*place).into())))
    }
}
