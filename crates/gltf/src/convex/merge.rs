//! Merges the pieces of a solid, those first whose union adds the least.

use rayon::prelude::*;

use super::hull::{Hull, bounds};
use super::solid::Solid;
use crate::error::Result;
use crate::options::Detail;

/// While there are too many parts, the depth that is allowed grows by this factor.
const LOOSENING: f32 = 1.3;
/// A part is tried with at most this many of the earlier ones, the nearest.
const PARTNERS: usize = 12;

/// Two parts that may become one.
struct Pair {
    parts: [usize; 2],
    added_volume: f32,
    /// Their union has a concavity at least this deep.
    known_depth: f32,
}

/// The hull of some pieces. It may overlap others, as the pieces did not.
pub struct Part {
    pub hull: Hull,
    /// That of the pieces.
    pub own_volume: f32,
}

struct Merger {
    /// None once it has been merged.
    parts: Vec<Option<Part>>,
    pairs: Vec<Pair>,
}

impl Merger {
    fn union(&self, parts: [usize; 2]) -> Option<Hull> {
        let [a, b] = parts.map(|part| self.parts[part].as_ref());
        Hull::of(&[&a?.hull.points[..], &b?.hull.points].concat())
    }

    fn add(&mut self, part: Part) {
        let ([low, high], own, volume) = (bounds(&part.hull.points), self.parts.len(), part.hull.volume);
        let remoteness = |other: &Hull| {
            let [other_low, other_high] = bounds(&other.points);
            let gap = (low - other_high).max(other_low - high).max_element().max(0.0);
            gap + 0.1 * (low + high).distance(other_low + other_high)
        };
        let others = self.parts.iter().enumerate().filter_map(|(index, other)| Some((index, &other.as_ref()?.hull)));
        let mut nearest: Vec<_> = others.map(|(index, other)| (remoteness(other), index, other.volume)).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        nearest.truncate(PARTNERS);
        self.parts.push(Some(part));
        let pair = |(_, other, other_volume): (f32, usize, f32)| {
            let added_volume = self.union([other, own])?.volume - volume - other_volume;
            Some(Pair { parts: [other, own], added_volume, known_depth: 0.0 })
        };
        let pairs: Vec<Pair> = nearest.into_par_iter().filter_map(pair).collect();
        self.pairs.extend(pairs);
    }

    fn count(&self) -> usize {
        self.parts.iter().flatten().count()
    }

    /// Tries the best pair that is not known to be too hollow. False if there is none.
    fn try_best_pair(&mut self, solid: &Solid, allowed: f32) -> bool {
        let open = (0..self.pairs.len()).filter(|pair| self.pairs[*pair].known_depth <= allowed);
        let best = open.min_by(|a, b| self.pairs[*a].added_volume.total_cmp(&self.pairs[*b].added_volume));
        let Some(best) = best else { return false };
        let parts = self.pairs[best].parts;
        let union = self.union(parts);
        let depth = union.as_ref().map_or(f32::MAX, |union| solid.concavity_of(union, allowed, allowed).depth);
        self.pairs[best].known_depth = depth;
        if let Some(union) = union.filter(|_| depth <= allowed) {
            let own_volume = parts.iter().filter_map(|part| self.parts[*part].take()).map(|part| part.own_volume).sum();
            self.pairs.retain(|pair| !pair.parts.iter().any(|part| parts.contains(part)));
            self.add(Part { hull: union, own_volume });
        }
        true
    }
}

/// The parts that are left of these pieces, which come with their depths, and how far any stands out from the solid.
pub fn merge(
    solid: &Solid,
    pieces: Vec<(Hull, f32)>,
    detail: Detail,
    report: &dyn Fn(f32) -> Result<()>,
) -> Result<(Vec<Part>, f32)> {
    let (total, wanted) = (pieces.len(), detail.max_parts as usize);
    let worst_piece = pieces.iter().map(|(_, depth)| *depth).fold(0.0, f32::max);
    let mut merger = Merger { parts: Vec::new(), pairs: Vec::new() };
    for (nth, (hull, _)) in pieces.into_iter().enumerate() {
        report(0.3 * nth as f32 / total as f32)?;
        merger.add(Part { own_volume: hull.volume, hull });
    }
    let mut allowed = detail.tolerance;
    // No concavity is deeper than the solid is long.
    while allowed < 4.0 {
        report(1.0 - 0.7 * merger.count() as f32 / total as f32)?;
        if allowed > detail.tolerance && merger.count() <= wanted {
            break;
        }
        if !merger.try_best_pair(solid, allowed) {
            if merger.count() <= wanted {
                break;
            }
            allowed *= LOOSENING;
        }
    }
    Ok((merger.parts.into_iter().flatten().collect(), allowed.max(worst_piece)))
}
