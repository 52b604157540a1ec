//! Joining the vertices that an exporter has split.

use std::collections::HashMap;

use glam::{I64Vec3, Vec3};

use crate::geometry::bounds;
use crate::physics::NONE;

/// Share of a mesh's size within which two vertices are one. It allows for a seam whose sides were rounded differently.
const TOLERANCE: f32 = 2e-6;
/// In tolerances. Most vertices then look in one cell alone.
const CELL: f32 = 16.0;

/// For each vertex that is `used`, the first of those that lie at its place. For any other, `NONE`.
pub fn weld(vertices: &[Vec3], used: &[u32]) -> Vec<u32> {
    let mut firsts = vec![NONE; vertices.len()];
    used.iter().for_each(|vertex| firsts[*vertex as usize] = *vertex);
    let [low, high] = bounds(used.iter().map(|vertex| vertices[*vertex as usize]));
    let tolerance = TOLERANCE * (high - low).max_element().max(1e-6);
    let cell_of = |offset: Vec3| (offset / (CELL * tolerance) + 0.37).floor().as_i64vec3();
    let mut cells: HashMap<I64Vec3, Vec<u32>> = HashMap::new();
    for (first, place) in firsts.iter_mut().zip(vertices).filter(|(first, _)| **first != NONE) {
        let offset = *place - low;
        let [from, to] = [offset - tolerance, offset + tolerance].map(cell_of);
        let rows = (from.x..=to.x).flat_map(|x| (from.y..=to.y).map(move |y| (x, y)));
        let near = rows.flat_map(|(x, y)| (from.z..=to.z).map(move |z| I64Vec3::new(x, y, z)));
        let mut others = near.filter_map(|cell| cells.get(&cell)).flatten().copied();
        match others.find(|other| (vertices[*other as usize] - *place).abs().max_element() <= tolerance) {
            Some(other) => *first = other,
            None => cells.entry(cell_of(offset)).or_default().push(*first),
        }
    }
    firsts
}
