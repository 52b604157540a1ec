//! The hulls and meshes in use, each kept once however many colliders share it.

use std::collections::HashMap;
use std::sync::Arc;

use super::limits;
use super::ranges::Ranges;
use crate::geometry::Prepared;
use crate::state::{Journal, mix};
use crate::{Result, physics};

#[derive(Clone, Default)]
pub struct Geometries {
    rows: Ranges,
    places: HashMap<u64, u32>,
    /// By place, with the number of colliders that use each.
    stored: HashMap<u32, (Arc<Prepared>, u32)>,
    /// The most triangles that any mesh has had.
    pub largest_mesh: u32,
}

impl Geometries {
    /// Those of a saved scene, unless they overlap or are not just the ones that its colliders use.
    pub fn of_scene(placed: Vec<(u32, Prepared)>, end: u32, colliders: &[physics::Collider]) -> Option<Self> {
        let runs = placed.iter().map(|(place, prepared)| (*place, prepared.rows.len() as u32));
        let mut all = Self { rows: Ranges::around(runs, end)?, ..Self::default() };
        for (place, prepared) in placed {
            all.largest_mesh = all.largest_mesh.max(prepared.triangle_count());
            all.places.insert(prepared.hash, place).is_none().then_some(())?;
            all.stored.insert(place, (Arc::new(prepared), 0));
        }
        for collider in colliders.iter().filter(|collider| collider.shape >= physics::SHAPE_HULL) {
            let (prepared, users) = all.stored.get_mut(&(collider.shape >> physics::SHAPE_BITS))?;
            (prepared.shape == physics::shape_of::<crate::simd::Scalar>(collider.shape)).then(|| *users += 1)?;
        }
        all.stored.values().all(|(_, users)| *users > 0).then_some(all)
    }

    /// In the order of their places.
    pub fn placed(&self) -> Vec<(u32, &Prepared)> {
        let mut placed: Vec<_> = self.stored.iter().map(|(place, (prepared, _))| (*place, &**prepared)).collect();
        placed.sort_unstable_by_key(|(place, _)| *place);
        placed
    }

    pub fn rows(&self) -> u32 {
        self.rows.end()
    }

    pub fn allow<'a>(&self, wanted: impl Iterator<Item = &'a Arc<Prepared>>) -> Result<()> {
        let new: HashMap<u64, usize> = wanted
            .filter(|each| !self.places.contains_key(&each.hash))
            .map(|each| (each.hash, each.rows.len()))
            .collect();
        let bytes = 16 * (u64::from(self.rows()) + new.values().sum::<usize>() as u64);
        limits::count("the size in bytes of all hulls and meshes", bytes, 0..=limits::GEOMETRY_BYTES).map(drop)
    }

    /// Returns the `shape` for a collider that uses it.
    pub fn take(&mut self, prepared: &Arc<Prepared>, journal: &mut Journal) -> u32 {
        let place = *self.places.entry(prepared.hash).or_insert_with(|| {
            let place = self.rows.take(prepared.rows.len() as u32);
            journal.push_geometry(place, prepared.clone());
            place
        });
        self.stored.entry(place).or_insert_with(|| (prepared.clone(), 0)).1 += 1;
        self.largest_mesh = self.largest_mesh.max(prepared.triangle_count());
        place << physics::SHAPE_BITS | prepared.shape
    }

    pub fn of(&self, collider: &physics::Collider) -> Option<&Prepared> {
        self.shared(collider).map(|prepared| &**prepared)
    }

    pub fn shared(&self, collider: &physics::Collider) -> Option<&Arc<Prepared>> {
        let stored =
            self.stored.get(&(collider.shape >> physics::SHAPE_BITS)).filter(|_| collider.shape >= physics::SHAPE_HULL);
        stored.map(|(prepared, _)| prepared)
    }

    pub fn release(&mut self, collider: &physics::Collider) {
        let place = collider.shape >> physics::SHAPE_BITS;
        let Some((prepared, users)) = self.stored.get_mut(&place).filter(|_| collider.shape >= physics::SHAPE_HULL)
        else {
            return;
        };
        *users -= 1;
        if *users == 0 {
            self.rows.release(place..place + prepared.rows.len() as u32);
            self.places.remove(&prepared.hash);
            self.stored.remove(&place);
        }
    }

    pub fn hash(&self) -> u64 {
        self.places.iter().fold(0, |sum, (hash, place)| sum.wrapping_add(mix(*hash, (*place).into())))
    }
}
