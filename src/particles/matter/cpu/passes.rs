//! The two passes of a fine step.

use std::cell::Cell;

use super::group::{Group, Points, WallRow};
use crate::physics::{self, BodyProxy, FinePace, MatterPoint, Quadword, Substance};
use crate::simd::{Lanes, added, each_lane, gather, gather_quadwords, insert, lane_of, splat, vectorized};

pub struct FineStep<'a> {
    pub pace: FinePace,
    pub substances: &'a [Substance],
    /// That of all particles, if they are of one system.
    pub sole: Option<Substance>,
    pub proxies: &'a [BodyProxy],
    /// For the second pass, each particle's surface tension, or nothing if no liquid has any.
    pub tensions: &'a [Quadword],
    pub is_last: bool,
}

#[inline(always)]
fn added_units<L: Lanes>(a: [L::U; 3], b: [L::U; 3]) -> [L::U; 3] {
    [L::add_words(a[0], b[0]), L::add_words(a[1], b[1]), L::add_words(a[2], b[2])]
}

/// Takes each row through three stages. One turn of the loop has each stage at another row, since a processor does not look
/// far enough ahead to overlap such long chains. Meanwhile it brings in the rest of the group, and the `next` one's rows.
#[inline(always)]
fn pipeline<L: Lanes, A, B>(
    group: &Group<L>,
    next: &Points<L>,
    gather: impl Fn(usize) -> A,
    relate: impl Fn(&A) -> B,
    mut add: impl FnMut(&B),
) {
    let rows = &group.neighbours;
    if rows.len() > 0 {
        let mut related = relate(&gather(0));
        if rows.len() > 1 {
            let mut gathered = gather(1);
            for row in 2..rows.len() {
                next.prefetch(row - 2);
                group.prefetch_part(row - 2);
                add(&related);
                related = relate(&gathered);
                gathered = gather(row);
            }
            add(&related);
            related = relate(&gathered);
        }
        add(&related);
    }
    (rows.len().saturating_sub(2)..next.len()).for_each(|row| next.prefetch(row));
}

/// One of a task's groups, and the next one's neighbours or else `none`.
#[inline(always)]
fn group_at<'a, L: Lanes>(
    groups: &'a mut [Group<L>],
    index: usize,
    none: &'a Points<L>,
) -> (&'a mut Group<L>, &'a Points<L>) {
    let (so_far, later) = groups.split_at_mut(index + 1);
    (&mut so_far[index], later.first().map_or(none, |next| &next.neighbours))
}

/// Both passes read any of the points `from`, and write the groups' own `to`.
impl FineStep<'_> {
    /// Finds the pressures.
    pub fn press<L: Lanes>(&self, groups: &mut [Group<L>], from: &[MatterPoint], to: &[Cell<MatterPoint>]) {
        let none = Points::new();
        for index in 0..groups.len() {
            let (group, next) = group_at(groups, index, &none);
            for moving in &group.moving_walls {
                let motion = physics::wall_motion_of(self.proxies, &moving.wall, &self.pace);
                insert::<L, _>(&mut group.walls[moving.row].motion, moving.lane, &motion);
            }
            match self.sole {
                _ if group.grains == group.members.lanes() => each_lane(group.grains)
                    .map(|lane| group.members.place(lane))
                    .for_each(|place| to[place].set(from[place])),
                Some(_) => self.press_group::<L, false>(group, next, from, to),
                None => self.press_group::<L, true>(group, next, from, to),
            }
        }
    }

    /// Moves the particles, and lists what they do to bodies.
    pub fn push<L: Lanes>(&self, groups: &mut [Group<L>], from: &[MatterPoint], to: &[Cell<MatterPoint>]) {
        let none = Points::new();
        for index in 0..groups.len() {
            let (group, next) = group_at(groups, index, &none);
            match self.sole {
                Some(_) => self.push_group::<L, false>(group, next, from, to),
                None => self.push_group::<L, true>(group, next, from, to),
            }
            for moving in &group.moving_walls {
                for changes in &group.walls[moving.row].changes {
                    let change = lane_of::<L, _, _>(changes, moving.lane);
                    if physics::pushes_body(&moving.wall, change) {
                        let reaction = physics::wall_reaction(self.proxies, &moving.wall, moving.mass, change);
                        group.reactions.push((moving.wall.body, reaction));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn substance_of<L: Lanes, const IS_MIXED: bool>(&self, other: &MatterPoint<L>, own: &Substance<L>) -> Substance<L> {
        if IS_MIXED { gather::<L, Substance>(self.substances, &physics::system_slot_of(other)) } else { *own }
    }

    fn press_group<L: Lanes, const IS_MIXED: bool>(
        &self,
        group: &mut Group<L>,
        next: &Points<L>,
        from: &[MatterPoint],
        to: &[Cell<MatterPoint>],
    ) {
        vectorized!(L, {
            let (mut point, own) = (group.members.load::<MatterPoint>(from), &{ group.own });
            let mut filling = physics::filling_by(own, own, L::splat(0.0));
            pipeline(
                group,
                next,
                #[inline(always)]
                |row| group.neighbours.gather_first_quadwords(from, row),
                #[inline(always)]
                |&[u, v, w, tag]| {
                    let other =
                        &MatterPoint { position: [L::from_bits(u), L::from_bits(v), L::from_bits(w)], tag, ..point };
                    let ([x, y, z], [u, v, w]) = (point.position, other.position);
                    let offset = [L::sub(x, u), L::sub(y, v), L::sub(z, w)];
                    let substance = self.substance_of::<L, IS_MIXED>(other, own);
                    (physics::spacings_in(offset, own, &substance), substance)
                },
                #[inline(always)]
                |(spacings, substance)| filling = L::add_words(filling, physics::filling_by(own, substance, *spacings)),
            );
            let (mut opening, still) = (L::splat(1.0), group.still());
            let mut swelling = L::splat(0.0);
            for row in &group.walls {
                let motion = still.unwrap_or(&row.motion);
                opening = L::mul(opening, physics::wall_opening(&point, own, &row.wall, motion));
                swelling = L::exact_max(swelling, motion.swelling);
            }
            physics::press(&mut point, &mut group.record, own, filling, opening, swelling, &splat::<L, _>(&self.pace));
            group.tension = [L::splat(0.0); 3];
            if L::any(physics::has_tension(own)) {
                self.find_tension(group, &point, from);
            }
            group.members.store(to, &point);
        });
    }

    #[inline(never)]
    fn find_tension<L: Lanes>(&self, group: &mut Group<L>, point: &MatterPoint<L>, from: &[MatterPoint]) {
        vectorized!(L, {
            let (own, pace) = (&{ group.own }, &splat::<L, _>(&self.pace));
            let mut sum = [L::splat_word(0); 3];
            for row in 0..group.neighbours.len() {
                sum =
                    added_units::<L>(sum, physics::gradient_by(point, own, &group.neighbours.gather(from, row), pace));
            }
            for row in &group.walls {
                sum = added_units::<L>(sum, physics::gradient_by_wall(point, own, &row.wall, &row.motion));
            }
            group.tension = physics::tension_of(sum, own, pace);
        });
    }

    #[inline(never)]
    fn sum_tension<L: Lanes>(&self, group: &Group<L>, point: &MatterPoint<L>, from: &[MatterPoint]) -> [L::U; 3] {
        vectorized!(L, {
            let pace = &splat::<L, _>(&self.pace);
            let mut sum = [L::splat_word(0); 3];
            for row in 0..group.neighbours.len() {
                let other = group.neighbours.gather(from, row);
                let [x, y, z, _] =
                    gather_quadwords::<L>(self.tensions, L::splat_mask(true), group.neighbours.indices(row));
                let tension = [L::from_bits(x), L::from_bits(y), L::from_bits(z)];
                sum = added_units::<L>(
                    sum,
                    physics::tension_impulse(point, group.tension, &group.own, &other, tension, pace),
                );
            }
            sum
        })
    }

    fn push_group<L: Lanes, const IS_MIXED: bool>(
        &self,
        group: &mut Group<L>,
        next: &Points<L>,
        from: &[MatterPoint],
        to: &[Cell<MatterPoint>],
    ) {
        vectorized!(L, {
            let (mut point, own) = (group.members.load::<MatterPoint>(from), &{ group.own });
            let pace = &splat::<L, _>(&self.pace);
            let mut sum = [L::splat_word(0); 3];
            if !self.tensions.is_empty() && L::any(physics::has_tension(own)) {
                sum = self.sum_tension(group, &{ point }, from);
            }
            pipeline(
                group,
                next,
                #[inline(always)]
                |row| group.neighbours.gather(from, row),
                #[inline(always)]
                |other| {
                    // With one system, the neighbour's tag need not be loaded.
                    let other = &MatterPoint { tag: if IS_MIXED { other.tag } else { point.tag }, ..*other };
                    let substance = self.substance_of::<L, IS_MIXED>(other, own);
                    (physics::liquid_pair(&point, own, other, &substance, pace), substance)
                },
                #[inline(always)]
                |(pair, substance)| sum = added_units::<L>(sum, physics::liquid_impulse(pair, own, substance, pace)),
            );
            for (row, stretch) in group.stretches.iter_mut().enumerate() {
                let other = group.contacts.gather(from, row);
                let substance = self.substance_of::<L, IS_MIXED>(&other, own);
                sum = added_units::<L>(sum, physics::grain_impulse(stretch, &point, own, &other, &substance, pace));
            }
            let (mut by_walls, still) = ([L::splat(0.0); 3], group.still());
            for WallRow { wall, motion, stretch, changes } in &mut group.walls {
                let change =
                    physics::wall_push(stretch, &point, &group.record, own, wall, still.unwrap_or(motion), pace);
                by_walls = added::<L>(by_walls, change);
                if still.is_none() {
                    changes[0] = change;
                }
            }
            physics::correct_matter(&mut point, added::<L>(physics::change_by_units(sum, own, pace), by_walls), pace);
            for WallRow { wall, motion, changes, .. } in &mut group.walls {
                let change = physics::hold_off(&mut point, own, wall, still.unwrap_or(motion), pace);
                if still.is_none() {
                    changes[1] = change;
                }
            }
            for row in &group.walls {
                physics::hold_off_again(&mut point, own, &row.wall, still.unwrap_or(&row.motion));
            }
            physics::end_fine_step(&mut point);
            if !self.is_last {
                physics::predict_matter(&mut point, &group.record, pace);
            }
            group.members.store(to, &point);
        });
    }
}
