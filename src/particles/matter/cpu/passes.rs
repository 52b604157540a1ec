//! The two passes of a fine step.

use super::group::Group;
use crate::physics::{self, BodyProxy, FinePace, MatterPoint, Quadword, Substance};
use crate::simd::{
    Lanes, added, cells, gather, gather_listed, gather_quadwords, insert, lane_of, load_run, prefetch, splat,
    store_run, vectorized,
};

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

/// Gives `each` the points of each row. It takes two rows at a time, so that the processor overlaps their long chains.
/// Meanwhile it brings in the `next` group's rows, which lie elsewhere.
#[inline(always)]
fn for_each_gathered<L: Lanes>(
    points: &[MatterPoint],
    rows: &[L::U],
    next: &[L::U],
    mut each: impl FnMut(&MatterPoint<L>),
) {
    let (pairs, rest) = rows.as_chunks();
    let mut next = next.iter();
    for [first, second] in pairs {
        next.by_ref().take(2).for_each(|row| prefetch(row));
        let both = [gather_listed::<L, MatterPoint>(points, first), gather_listed::<L, MatterPoint>(points, second)];
        each(&both[0]);
        each(&both[1]);
    }
    next.for_each(|row| prefetch(row));
    if let [last] = rest {
        each(&gather_listed::<L, MatterPoint>(points, last));
    }
}

/// One of a task's groups, and the next one's neighbours.
#[inline(always)]
fn group_at<L: Lanes>(groups: &mut [Group<L>], index: usize) -> (&mut Group<L>, &[L::U]) {
    let (so_far, later) = groups.split_at_mut(index + 1);
    (&mut so_far[index], later.first().map_or(&[], |next| &next.neighbours))
}

/// Both passes read the points `from`, in which the groups' own start at `first`, and write their own `to`.
impl FineStep<'_> {
    /// Finds the pressures.
    pub fn press<L: Lanes>(&self, groups: &mut [Group<L>], from: &[MatterPoint], first: usize, to: &mut [MatterPoint]) {
        for (index, to) in to.chunks_mut(L::WIDTH).take(groups.len()).enumerate() {
            let (group, next) = group_at(groups, index);
            for moving in &group.moving_walls {
                let motion = physics::wall_motion_of(self.proxies, &moving.wall, &self.pace);
                insert::<L, _>(&mut group.walls[moving.row].motion, moving.lane, &motion);
            }
            let own = &from[first + index * L::WIDTH..][..L::WIDTH];
            match self.sole {
                _ if group.grains.count_ones() as usize == L::WIDTH => to.copy_from_slice(own),
                Some(_) => self.press_group::<L, false>(group, next, own, from, to),
                None => self.press_group::<L, true>(group, next, own, from, to),
            }
        }
    }

    /// Moves the particles, and lists what they do to bodies.
    pub fn push<L: Lanes>(&self, groups: &mut [Group<L>], from: &[MatterPoint], first: usize, to: &mut [MatterPoint]) {
        for (index, to) in to.chunks_mut(L::WIDTH).take(groups.len()).enumerate() {
            let (group, next) = group_at(groups, index);
            let own = &from[first + index * L::WIDTH..][..L::WIDTH];
            match self.sole {
                Some(_) => self.push_group::<L, false>(group, next, own, from, to),
                None => self.push_group::<L, true>(group, next, own, from, to),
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
        next: &[L::U],
        own_points: &[MatterPoint],
        from: &[MatterPoint],
        to: &mut [MatterPoint],
    ) {
        vectorized!(L, {
            let (mut point, own) = (load_run::<L, MatterPoint>(own_points), &{ group.own });
            let mut filling = physics::filling_by(own, own, [L::splat(0.0); 3]);
            for_each_gathered::<L>(
                from,
                &group.neighbours,
                next,
                #[inline(always)]
                |other| {
                    let ([x, y, z], [u, v, w]) = (point.position, other.position);
                    let offset = [L::sub(x, u), L::sub(y, v), L::sub(z, w)];
                    let substance = self.substance_of::<L, IS_MIXED>(other, own);
                    filling = L::add_words(filling, physics::filling_by(own, &substance, offset));
                },
            );
            let mut opening = L::splat(1.0);
            for row in &group.walls {
                opening = L::mul(opening, physics::wall_opening(&point, own, &row.wall, &row.motion));
            }
            physics::press(&mut point, &mut group.record, filling, opening, &splat::<L, _>(&self.pace));
            group.tension = [L::splat(0.0); 3];
            if L::any(physics::has_tension(own)) {
                self.find_tension(group, &point, from);
            }
            store_run::<L, _>(cells(to), &point);
        });
    }

    #[inline(never)]
    fn find_tension<L: Lanes>(&self, group: &mut Group<L>, point: &MatterPoint<L>, from: &[MatterPoint]) {
        vectorized!(L, {
            let (own, pace) = (&{ group.own }, &splat::<L, _>(&self.pace));
            let mut sum = [L::splat_word(0); 3];
            for indices in &group.neighbours {
                sum = added_units::<L>(
                    sum,
                    physics::gradient_by(point, own, &gather_listed::<L, MatterPoint>(from, indices), pace),
                );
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
            for indices in &group.neighbours {
                let other = gather_listed::<L, MatterPoint>(from, indices);
                let [x, y, z, _] = gather_quadwords::<L>(self.tensions, L::splat_mask(true), *indices);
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
        next: &[L::U],
        own_points: &[MatterPoint],
        from: &[MatterPoint],
        to: &mut [MatterPoint],
    ) {
        vectorized!(L, {
            let (mut point, own) = (load_run::<L, MatterPoint>(own_points), &{ group.own });
            let pace = &splat::<L, _>(&self.pace);
            let mut sum = [L::splat_word(0); 3];
            if !self.tensions.is_empty() && L::any(physics::has_tension(own)) {
                sum = self.sum_tension(group, &{ point }, from);
            }
            for_each_gathered::<L>(
                from,
                &group.neighbours,
                next,
                #[inline(always)]
                |other| {
                    // With one system, the neighbour's tag need not be loaded.
                    let other = &MatterPoint { tag: if IS_MIXED { other.tag } else { point.tag }, ..*other };
                    let substance = self.substance_of::<L, IS_MIXED>(other, own);
                    sum = added_units::<L>(sum, physics::liquid_impulse(&point, own, other, &substance, pace));
                },
            );
            for (partners, stretch) in group.contacts.iter().zip(&mut group.stretches) {
                let other = gather_listed::<L, MatterPoint>(from, partners);
                let substance = self.substance_of::<L, IS_MIXED>(&other, own);
                sum = added_units::<L>(sum, physics::grain_impulse(stretch, &point, own, &other, &substance, pace));
            }
            let mut by_walls = [L::splat(0.0); 3];
            for row in &mut group.walls {
                row.changes[0] =
                    physics::wall_push(&mut row.stretch, &point, &group.record, own, &row.wall, &row.motion, pace);
                by_walls = added::<L>(by_walls, row.changes[0]);
            }
            physics::correct_matter(&mut point, added::<L>(physics::change_by_units(sum, own, pace), by_walls), pace);
            for row in &mut group.walls {
                row.changes[1] = physics::hold_off(&mut point, own, &row.wall, &row.motion, pace);
            }
            for row in &group.walls {
                physics::hold_off_again(&mut point, own, &row.wall, &row.motion);
            }
            physics::end_fine_step(&mut point);
            if !self.is_last {
                physics::predict_matter(&mut point, &group.record, pace);
            }
            store_run::<L, _>(cells(to), &point);
        });
    }
}
