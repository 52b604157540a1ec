//! Gathering what a step has to tell.

use rayon::prelude::*;

use super::broad_phase::Colliders;
use super::least_per_task;
use super::pages::{Page, Pages, Stored};
use crate::physics::{self, CONTACT_BEGUN, NONE, Notice, PatchContact, PointContact, SENSED, STIRRING, Step, UNSENSED};
use crate::simd::Scalar;
use crate::state::Scene;

/// Call it before colouring forgets the contacts that have ended.
pub fn report_ends(pages: &mut Pages, step: &Step, notices: &mut Vec<Notice>) {
    pages.pages.iter_mut().for_each(|page| notices.append(&mut page.notices));
    let ended = pages.pages.iter().flat_map(|page| page.points.ended.iter().chain(&page.patches.ended));
    let begun = ended.filter(|contact| contact.traits & CONTACT_BEGUN != 0);
    notices.extend(begun.map(|contact| physics::parting(step, contact.collider_a, contact.collider_b)));
}

/// Call it once the bodies have their new poses.
pub fn report_touches(pages: &mut Pages, scene: &Scene, colliders: &Colliders, step: &Step, notices: &mut Vec<Notice>) {
    let reporter = Reporter { scene, colliders, step };
    pages.pages.par_iter_mut().with_min_len(least_per_task(pages.threaded)).for_each(|page| {
        reporter.sense(page);
        let points = page.points.contacts.iter_mut().filter_map(|point| {
            reporter.report(point, |PointContact { contact, manifold }| {
                (
                    physics::sphere_contact_offset(&colliders.placed[contact.collider_a as usize], manifold),
                    manifold.normal,
                    NONE,
                )
            })
        });
        let patches = page.patches.contacts.iter_mut().filter_map(|patch| {
            reporter.report(patch, |patch @ PatchContact { contact, manifold }| {
                let triangle = physics::triangle_number(
                    colliders.geometry,
                    colliders.placed[contact.collider_b as usize].shape,
                    patch.triangle(),
                );
                (
                    physics::patch_offset(manifold),
                    physics::rotate::<Scalar>(manifold.origin.frame, manifold.origin.normal),
                    triangle,
                )
            })
        });
        page.notices.extend(points.chain(patches));
    });
    pages.pages.iter_mut().for_each(|page| notices.append(&mut page.notices));
}

struct Reporter<'a> {
    scene: &'a Scene,
    colliders: &'a Colliders<'a>,
    step: &'a Step,
}

impl Reporter<'_> {
    /// `describe` gives a contact's offset, normal and triangle.
    fn report<T: Stored>(&self, stored: &mut T, describe: impl Fn(&T) -> ([f32; 3], [f32; 3], u32)) -> Option<Notice> {
        let (contact, Self { scene, colliders, step }) = (*stored.contact(), self);
        let (a, b) = (contact.collider_a, contact.collider_b);
        let is_reported = || physics::is_reported(&scene.traits[a as usize], &scene.traits[b as usize]);
        (physics::changes_touch(&contact, stored.separation()) && is_reported()).then_some(())?;
        stored.contact_mut().traits ^= CONTACT_BEGUN;
        if contact.traits & CONTACT_BEGUN != 0 {
            return Some(physics::parting(step, a, b));
        }
        let (offset, normal, triangle) = describe(stored);
        let (placed, course) = (&colliders.placed[a as usize], &colliders.courses[a as usize]);
        Some(physics::touching(
            step,
            &contact,
            &scene.party(a),
            &scene.party(b),
            placed,
            course,
            offset,
            normal,
            triangle,
        ))
    }

    fn sense(&self, page: &mut Page) {
        let Self { scene, colliders, step } = self;
        for pair in page.sensors.iter_mut().filter(|pair| colliders.either_is(STIRRING, pair.a, pair.b)) {
            let (a, b, was_sensed) = (pair.a, pair.b, pair.contact == SENSED);
            let [start_a, start_b] = [a, b].map(|slot| &colliders.placed[slot as usize]);
            let core = scene.traits[a as usize].core;
            let sensed = physics::is_sensed(
                colliders.geometry,
                step,
                was_sensed,
                start_a,
                &scene.placed(a),
                core,
                start_b,
                &scene.placed(b),
                pair.axis,
            );
            pair.contact = if sensed { SENSED } else { UNSENSED };
            page.notices.extend(match (was_sensed, sensed) {
                (false, true) => {
                    Some(physics::entering(step, &scene.party(a), &scene.party(b), &scene.traits[b as usize]))
                }
                (true, false) => Some(physics::parting(step, a, b)),
                _ => None,
            });
        }
    }
}

/// Call it before the step consumes the bodies' marks.
pub fn report_runaways(scene: &Scene, step: &Step, notices: &mut Vec<Notice>) {
    let runaways = super::sleep::each_set(&scene.lively_bodies)
        .filter(|slot| scene.poses[*slot].status & physics::STATUS_RAN_AWAY != 0);
    notices.extend(runaways.map(|slot| {
        physics::notice_of(step, physics::NOTICE_RAN_AWAY, slot as u32, scene.identities[slot].generation)
    }));
}
