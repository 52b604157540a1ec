//! What wakes soft bodies, and what they wake. See `shaders/shared/soft/totals.glsl`.

use std::convert::identity;

use bytemuck::Zeroable;

use super::face_tree::{BoxQuery, overlap};
use super::faces::{Enclosure, face_probes, feature_aabbs, paths_of};
use crate::cpu::tree::Tree;
use crate::cpu::{Near, StepContext};
use crate::physics::{self, Aabb, KindTables, NONE, SoftLayout, SoftSurroundings, SoftTraits, Step, StepFlags};
use crate::simd::{Lanes, Scalar, first_lanes, splat, vectorized};

/// The slots of the rigid bodies that a soft body is attached to, once for each node.
fn attached_bodies(tables: &KindTables, layout: &SoftLayout) -> impl Iterator<Item = u32> {
    let holds =
        if layout.traits().contains(SoftTraits::ATTACHED) { &tables.soft_holds[layout.nodes.range()] } else { &[] };
    holds.iter().filter(|hold| physics::is_attached::<Scalar>(hold)).map(|hold| hold.body)
}

/// Lists the sleeping rigid bodies that are to wake, and returns the slots whose footprints have been vacated.
pub fn wake_bodies<L: Lanes>(tables: &KindTables, context: &mut StepContext) -> Vec<usize> {
    let KindTables { soft_footprints, soft_layouts, soft_materials, soft_states, .. } = tables;
    let is_vacated =
        |slot: &usize| physics::is_vacated(&soft_footprints[*slot], &soft_layouts[*slot], &soft_states[*slot]);
    let sleeps = context.step.flags().contains(StepFlags::SLEEPING);
    let vacated: Vec<usize> = (0..soft_layouts.len()).filter(|slot| sleeps && is_vacated(slot)).collect();
    let Some(woken) = context.bodies_to_wake.as_deref_mut().filter(|_| sleeps) else { return vacated };
    let (scene, trees) = (context.scene, &*context.colliders);
    let mut wake = |body: u32| {
        if physics::is_sleeping_dynamic(&scene.poses[body as usize]) && woken.last() != Some(&body) {
            woken.push(body);
        }
    };
    let body_of = |collider: u32| trees.world_colliders()[collider as usize].body;
    for slot in &vacated {
        trees.search_along(&physics::footprint_aabb(&soft_footprints[*slot]), &mut |collider| wake(body_of(collider)));
    }
    let mut near = Near::default();
    for (slot, layout) in tables.live_soft_bodies().filter(|(slot, _)| physics::is_restless(&soft_states[*slot])) {
        attached_bodies(tables, layout).for_each(&mut wake);
        let material = &soft_materials[slot];
        for faces in
            tables.soft_faces[layout.faces.range()].chunks(L::WIDTH).filter(|_| physics::has_partners(material))
        {
            vectorized!(L, {
                let origin = splat::<L, _>(&soft_states[slot]).origin;
                let paths = paths_of(&face_probes::<L>(tables, slot, faces, context.step.dt), origin);
                near.search(trees, &paths, first_lanes::<L>(faces.len()));
            });
            let is_met = |&(collider, lanes): &(u32, u32)| {
                lanes != 0 && physics::meets_collider(material, &scene.collider_filters[collider as usize])
            };
            near.colliders().filter(is_met).for_each(|(collider, _)| wake(body_of(collider)));
        }
    }
    vacated
}

/// By slot, whether a body that may sleep is near a face of one that is restless.
fn near_restless_faces<L: Lanes>(tables: &KindTables, step: &Step) -> Vec<bool> {
    let KindTables { soft_footprints, soft_materials, soft_states, .. } = tables;
    let mut is_near = vec![false; soft_states.len()];
    let may_sleep = |slot: &usize| {
        physics::watches_surroundings(&soft_states[*slot], step) && physics::has_partners(&soft_materials[*slot])
    };
    let is_restless =
        |slot: usize| physics::is_restless(&soft_states[slot]) && physics::can_pair(&soft_materials[slot]);
    let calm: Vec<usize> = tables.live_soft_bodies().map(|(slot, _)| slot).filter(may_sleep).collect();
    let mut restless = tables.live_soft_bodies().filter(|(slot, _)| is_restless(*slot)).peekable();
    if calm.is_empty() || restless.peek().is_none() {
        return is_near;
    }
    let aabb_of =
        |slot: &usize| Aabb { low: soft_footprints[*slot].low, high: soft_footprints[*slot].high, body: 0, kind: 0 };
    let aabbs: Vec<Aabb> = calm.iter().map(aabb_of).collect();
    let mut tree = Tree::<L, Aabb<L>>::new(&aabbs[..]);
    tree.update(&aabbs[..], std::iter::empty(), false);
    for (slot, layout) in restless {
        let body = physics::pair_body_of(layout, &soft_materials[slot], &soft_states[slot], step.dt);
        vectorized!(L, {
            for faces in tables.soft_faces[layout.faces.range()].chunks(L::WIDTH) {
                let (_, own) = feature_aabbs::<L>(tables, faces, &body);
                let whole = Enclosure::<L>([own.low, own.high]).whole();
                tree.search(
                    &BoxQuery { aabb: splat::<L, _>(&whole), skipped: L::splat_word(NONE) },
                    &mut identity(
                        #[inline(always)]
                        |item| {
                            is_near[calm[item as usize]] |=
                                L::any(overlap(&own, &splat::<L, _>(&aabbs[item as usize])));
                        },
                    ),
                );
            }
        });
    }
    is_near
}

/// Decides which soft bodies sleep, and returns the slots of the others, with how far each one's origin has moved.
/// `is_by_matter` is by slot, or empty.
pub fn decide<L: Lanes>(
    tables: &mut KindTables,
    context: &StepContext,
    vacated: &[usize],
    is_by_matter: &[bool],
) -> Vec<(usize, [f32; 3])> {
    let is_near = near_restless_faces::<L>(tables, context.step);
    let physics::Scene { colliders, collider_filters, poses, .. } = context.scene;
    let world_colliders = context.colliders.world_colliders();
    let shared = physics::NoteSurroundingTables { collider_filters, colliders, poses, world_colliders };
    let mut awake = Vec::new();
    for slot in tables.live_soft_bodies().map(|(slot, _)| slot).collect::<Vec<_>>() {
        let mut around = SoftSurroundings::zeroed();
        let mut is_stirred =
            vacated.len() > physics::MAX_VACANCIES as usize || is_near[slot] || is_by_matter.get(slot) == Some(&true);
        if physics::watches_surroundings(&tables.soft_states[slot], context.step) {
            context.colliders.search_along(&physics::footprint_aabb(&tables.soft_footprints[slot]), &mut |collider| {
                physics::note_surrounding(&shared, &mut around, &tables.soft_materials[slot], collider);
            });
            let is_beside = |other: &usize| {
                physics::footprints_overlap(&tables.soft_footprints[slot], &tables.soft_footprints[*other])
            };
            is_stirred = is_stirred || vacated.iter().any(is_beside);
            let mut attached = attached_bodies(tables, &tables.soft_layouts[slot]);
            is_stirred = is_stirred || attached.any(|body| physics::is_awake_or_edited(&poses[body as usize]));
        }
        let state = &mut tables.soft_states[slot];
        let shift = physics::begin_soft_step(state, &around, is_stirred, context.step);
        if !physics::is_soft_asleep(state) {
            awake.push((slot, shift));
        }
    }
    awake
}
