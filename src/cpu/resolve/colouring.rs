//! Graph colouring of new contacts and joints, by the same rounds of bidding as on the GPU. A constraint bids for a
//! colour that is free on its dynamic bodies, and wins it unless another bids for it on one of them.

use rayon::prelude::*;

use crate::cpu::bins::{Bin, Form};
use crate::cpu::contact_list::ContactList;
use crate::cpu::dependents::Dependents;
use crate::cpu::least_per_task;
use crate::cpu::pages::{Page, Pages};
use crate::cpu::stored::Stored;
use crate::physics::{
    self, Aabb, BodyType, COLOUR_IDLE, COLOURING_ROUNDS, COLOURS, ConstraintType, Contact, ContactCache, DirtySet,
    JointFlags, JointSettings, JointType, OVERFLOW_COLOUR, Pose, Scene,
};
use crate::simd::{LaneRefs, Lanes, Scalar, lane_words, vectorized, words_from};
use crate::state::slots_of_run;

/// Where a contact lies among the pages.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub page: u32,
    pub index: u32,
}

#[derive(Clone, Copy, Default)]
struct BodyColours {
    /// A bit for each colour in use. Kept from step to step, and empty for a body that is not dynamic.
    taken: u32,
    /// The colours bid for in this round, and sixteen bits up, those bid for twice.
    bids: u32,
}

struct Bidder {
    address: Address,
    contact: Contact,
    triangle: u32,
    constraint: ConstraintType,
    /// The constraint's bodies, or the dynamic one twice.
    bodies: [usize; 2],
}

impl Bidder {
    fn new(address: Address, contact: Contact, triangle: u32, constraint: ConstraintType, poses: &[Pose]) -> Self {
        let (a, b) = (contact.body_a, contact.body_b);
        let bodies = [if is_dynamic(poses, a) { a } else { b }, if is_dynamic(poses, b) { b } else { a }];
        Self { address, contact, triangle, constraint, bodies: bodies.map(|body| body as usize) }
    }
}

pub struct Colouring {
    bodies: Vec<BodyColours>,
    bidders: Vec<Bidder>,
    /// Contacts handed over with their colours, which no step has entered in `bodies` yet.
    inherited: Vec<Contact>,
    /// Each joint's bodies and colour, as entered in `bodies`.
    pub joints: Vec<Contact>,
    pub joint_bins: Vec<Bin>,
    /// The joints that bid in this step, whose bins and stored colours are yet to be set.
    unsettled_joints: Vec<usize>,
    dependents: Dependents,
    /// The runs of joints that this step must look at. None in the others is solved.
    joint_runs: Vec<usize>,
}

fn slots_of(runs: &[usize], length: usize) -> impl Iterator<Item = usize> {
    runs.iter().flat_map(move |run| slots_of_run(*run, length))
}

fn form_of(settings: &JointSettings) -> Form {
    match settings.kind() {
        JointType::Ball if physics::has_no_extra_rows::<Scalar>(settings) => Form::Simple,
        JointType::Ball => Form::Swivel,
        JointType::Hinge if !settings.flags().contains(JointFlags::CONED) => Form::Hinge,
        _ => Form::General,
    }
}

fn is_dormant(joint: &Contact, poses: &[Pose], dirty: &DirtySet) -> bool {
    ![joint.body_a, joint.body_b]
        .iter()
        .any(|body| dirty.contains(*body as usize) && physics::is_awake_dynamic(&poses[*body as usize]))
}

pub fn is_dynamic(poses: &[Pose], body: u32) -> bool {
    poses[body as usize].body_type() == BodyType::Dynamic
}

impl Colouring {
    pub fn new(cache: &ContactCache) -> Self {
        Self {
            bodies: Vec::new(),
            bidders: Vec::new(),
            inherited: cache.contacts().collect(),
            joints: Vec::new(),
            joint_bins: Vec::new(),
            unsettled_joints: Vec::new(),
            dependents: Dependents::default(),
            joint_runs: Vec::new(),
        }
    }

    /// Returns whether any constraint was added, was removed or changed its bin.
    pub fn update<L: Lanes>(&mut self, pages: &mut Pages, scene: &mut Scene, step_number: u32) -> bool {
        self.list_joints(scene);
        let poses = &scene.poses;
        std::mem::take(&mut self.inherited).iter().for_each(|contact| self.take_colour(contact, poses));
        self.bidders.clear();
        let mut changed = self.collect(pages, |page| &mut page.points, poses, ConstraintType::Point)
            | self.collect(pages, |page| &mut page.manifolds, poses, ConstraintType::Manifold);
        changed |= self.collect_joints(scene, pages.threaded);
        for round in 0..COLOURING_ROUNDS {
            self.bid::<L>(step_number, round);
            changed |= self.award(pages);
        }
        for contact in pages.busy.iter_mut().flat_map(|page| page.manifolds.idled.drain(..)) {
            self.bodies[contact.body_a as usize].taken &= !bit(contact.colour);
        }
        for slot in self.unsettled_joints.drain(..) {
            let colour = self.joints[slot].colour;
            let bin = Bin::new(colour, form_of(&scene.joint_settings[slot]));
            changed |= std::mem::replace(&mut self.joint_bins[slot], bin) != bin;
            scene.joint_states[slot].colour = colour;
        }
        changed
    }

    /// Makes room for every body and joint of a scene.
    fn cover(&mut self, scene: &Scene) {
        self.bodies.resize(scene.poses.len(), BodyColours::default());
        self.joints.resize(scene.joint_states.len(), Contact { colour: COLOUR_IDLE, ..bytemuck::Zeroable::zeroed() });
        self.joint_bins.resize(scene.joint_states.len(), Bin::UNSOLVED);
    }

    pub fn free(&mut self, contact: &Contact) {
        contact.bodies().into_iter().for_each(|body| self.bodies[body as usize].taken &= !bit(contact.colour));
    }

    /// Frees the colours of the joints that the next step will list, and so enter again.
    pub fn withdraw_joints(&mut self, scene: &Scene) {
        self.list_joints(scene);
        for slot in self.listed_joints().collect::<Vec<_>>() {
            let joint = self.joints[slot];
            self.free(&joint);
            self.joints[slot].colour = COLOUR_IDLE;
        }
    }

    /// Takes a contact's colour on the bodies that were dynamic in the last step, whatever edits have made of them.
    pub fn take_as_paired(&mut self, contact: &Contact, fat_aabbs: &[Aabb]) {
        let aabbs = [contact.collider_a, contact.collider_b].map(|slot| &fat_aabbs[slot as usize]);
        for aabb in aabbs.into_iter().filter(|aabb| aabb.body_type() == BodyType::Dynamic) {
            self.bodies[aabb.body as usize].taken |= bit(contact.colour);
        }
    }

    pub fn joint_runs(&self) -> &[usize] {
        &self.joint_runs
    }

    /// Finds the runs of joints that have been edited, or that have a dirty body.
    pub fn list_joints(&mut self, scene: &Scene) {
        self.cover(scene);
        self.joint_runs.clear();
        self.joint_runs.extend(scene.dirty_joints.runs());
        self.dependents.add_runs(&scene.dirty_bodies, &mut self.joint_runs);
    }

    pub fn listed_joints(&self) -> impl Iterator<Item = usize> {
        slots_of(&self.joint_runs, self.joints.len())
    }

    /// The listed joints' bins, in runs that each have their first address.
    pub fn joint_bins(&self) -> impl Iterator<Item = (Address, &[Bin])> + Clone {
        self.joint_runs.iter().map(|run| {
            let slots = slots_of_run(*run, self.joint_bins.len());
            (Address { page: 0, index: slots.start as u32 }, &self.joint_bins[slots])
        })
    }

    pub fn has_colours(&self, body: usize) -> bool {
        self.bodies[body].taken != 0
    }

    /// A joint as it enters this step, and its bin; or none if it must bid.
    fn entering(scene: &Scene, slot: usize) -> (Contact, Option<Bin>) {
        let (frames, settings) = (&scene.joint_frames[slot], &scene.joint_settings[slot]);
        let [a, b] = [frames.body_a, frames.body_b].map(|body| &scene.poses[body as usize]);
        let colour = physics::entry_colour::<Scalar>(settings, &scene.joint_states[slot], a, b);
        let joint = physics::joint_as_contact::<Scalar>(slot as u32, frames, colour);
        if colour == COLOUR_IDLE || is_dormant(&joint, &scene.poses, &scene.dirty_bodies) {
            return (joint, Some(Bin::UNSOLVED));
        }
        (joint, (colour != OVERFLOW_COLOUR).then(|| Bin::new(colour, form_of(settings))))
    }

    /// Frees the colours that joints have lost, then takes the colours that they enter with. Lists uncoloured joints.
    fn collect_joints(&mut self, scene: &mut Scene, threaded: bool) -> bool {
        for slot in scene.dirty_joints.iter().filter(|slot| scene.joint_settings[*slot].kind() != JointType::None) {
            self.dependents.note(slot, scene.joint_frames[slot].body_a);
            self.dependents.note(slot, scene.joint_frames[slot].body_b);
        }
        scene.dirty_joints.clear();
        let key = |joint: &Contact| (joint.body_a, joint.body_b, joint.colour);
        let has_news = |slot: &usize| {
            let (joint, bin) = Self::entering(scene, *slot);
            key(&joint) != key(&self.joints[*slot])
                || bin != Some(self.joint_bins[*slot])
                || joint.colour == COLOUR_IDLE
        };
        let runs = self.joint_runs.par_iter().with_min_len(least_per_task(threaded));
        let news: Vec<usize> =
            runs.flat_map_iter(|run| slots_of_run(*run, self.joints.len()).filter(has_news)).collect();

        let mut entering = Vec::new();
        let mut any_moved = false;
        for slot in news {
            let (joint, bin) = Self::entering(scene, slot);
            let old = std::mem::replace(&mut self.joints[slot], joint);
            if key(&old) != key(&joint) {
                self.free(&old);
                entering.push(joint);
            }
            if joint.colour == COLOUR_IDLE {
                scene.joint_states[slot] = physics::idle_joint(&scene.joint_states[slot]);
            }
            if let Some(bin) = bin {
                any_moved |= std::mem::replace(&mut self.joint_bins[slot], bin) != bin;
            } else {
                let address = Address { page: 0, index: slot as u32 };
                self.bidders.push(Bidder::new(address, joint, 0, ConstraintType::Joint, &scene.poses));
                self.unsettled_joints.push(slot);
            }
        }
        entering.iter().for_each(|joint| self.take_colour(joint, &scene.poses));
        any_moved || !entering.is_empty()
    }

    fn take_colour(&mut self, contact: &Contact, poses: &[Pose]) {
        for body in [contact.body_a, contact.body_b].into_iter().filter(|body| is_dynamic(poses, *body)) {
            self.bodies[body as usize].taken |= bit(contact.colour);
        }
    }

    /// Frees the colours of contacts that ended, and lists the uncoloured contacts as bidders.
    fn collect<T: Stored>(
        &mut self,
        pages: &mut Pages,
        list_of: fn(&mut Page) -> &mut ContactList<T>,
        poses: &[Pose],
        constraint: ConstraintType,
    ) -> bool {
        let mut changed = false;
        for (page, list) in (0..).zip(pages.busy.iter_mut().map(list_of)) {
            changed |= std::mem::take(&mut list.changed);
            list.ended.drain(..).for_each(|contact| self.free(&contact));
            let mut next = 0;
            while let Some(index) = Bin::first_overflow(&list.bins, next) {
                let stored = &list.contacts[index];
                self.bidders.push(Bidder::new(
                    Address { page, index: index as u32 },
                    *stored.contact(),
                    stored.pair().axis,
                    constraint,
                    poses,
                ));
                next = index + 1;
            }
        }
        changed
    }

    fn bid<L: Lanes>(&mut self, step_number: u32, round: u32) {
        self.bidders.retain(|Bidder { bodies: [a, b], .. }| {
            physics::free_colours::<Scalar>(self.bodies[*a].taken | self.bodies[*b].taken, a != b) != 0
        });
        vectorized!(L, {
            for chunk in self.bidders.chunks_mut(L::WIDTH) {
                let bidder = |lane: usize| &chunk[lane.min(chunk.len() - 1)];
                let taken = |body: usize| self.bodies[body].taken;
                let [a, b] = [0, 1].map(|side| move |lane: usize| bidder(lane).bodies[side]);
                let colours = physics::proposed_colour::<L>(
                    &LaneRefs::<L, Contact, _>::new(|lane| &bidder(lane).contact).load(),
                    words_from::<L>(|lane| bidder(lane).triangle),
                    words_from::<L>(|lane| taken(a(lane)) | taken(b(lane))),
                    L::equal_words(words_from::<L>(|lane| (a(lane) == b(lane)).into()), L::splat_word(0)),
                    L::splat_word(step_number),
                    L::splat_word(round),
                );
                chunk
                    .iter_mut()
                    .zip(lane_words::<L>(&colours))
                    .for_each(|(each, colour)| each.contact.colour = *colour);
            }
        });
        for Bidder { contact, bodies: [a, b], .. } in &self.bidders {
            for &body in &[*a, *b][..1 + usize::from(a != b)] {
                let bids = &mut self.bodies[body].bids;
                *bids |= bit(contact.colour) | (*bids & bit(contact.colour)) << COLOURS;
            }
        }
    }

    /// Returns whether any constraint won its colour.
    fn award(&mut self, pages: &mut Pages) -> bool {
        let before = self.bidders.len();
        for Bidder { contact, bodies: [a, b], .. } in &mut self.bidders {
            if (self.bodies[*a].bids | self.bodies[*b].bids) >> COLOURS & bit(contact.colour) != 0 {
                contact.colour = OVERFLOW_COLOUR;
            }
        }
        self.bidders.retain(|bidder| {
            let colour = bidder.contact.colour;
            for body in bidder.bodies {
                self.bodies[body] = BodyColours { taken: self.bodies[body].taken | bit(colour), bids: 0 };
            }
            let Address { page, index } = bidder.address;
            match bidder.constraint {
                _ if colour == OVERFLOW_COLOUR => {}
                ConstraintType::Point => set_colour(&mut pages.busy[page as usize].points, index, colour),
                ConstraintType::Manifold => set_colour(&mut pages.busy[page as usize].manifolds, index, colour),
                ConstraintType::Joint => self.joints[index as usize].colour = colour,
            }
            colour == OVERFLOW_COLOUR
        });
        self.bidders.len() != before
    }
}

/// A colour's bit in a mask; zero for `OVERFLOW_COLOUR` or `COLOUR_IDLE`.
fn bit(colour: u32) -> u32 {
    if colour < COLOURS { 1 << colour } else { 0 }
}

fn set_colour<T: Stored>(list: &mut ContactList<T>, index: u32, colour: u32) {
    list.contacts[index as usize].contact_mut().colour = colour;
    list.bins[index as usize] = list.contacts[index as usize].bin();
}
