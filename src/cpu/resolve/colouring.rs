//! Gives colours to new contacts, by the rounds of bidding that the GPU runs.

use crate::cpu::pages::{Pages, Stored};
use crate::physics::{
    self, COLOURING_ROUNDS, COLOURS, CROWDED, Contact, IDLE, KIND_BITS, KIND_DYNAMIC, PatchContact, PointContact, Pose,
};
use crate::simd::Scalar;
use crate::state::{Caches, Scene};

/// Where a contact lies among the pages.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub page: u32,
    pub index: u32,
}

#[derive(Clone, Copy, Default)]
struct BodyColours {
    /// Kept from step to step, and left empty for a body that is not dynamic.
    taken: u32,
    /// The colours bid for in this round, and sixteen bits up, those bid for twice.
    bids: u32,
}

#[derive(Clone, Copy)]
enum Kind {
    Point,
    Patch,
    Joint,
}

struct Bidder {
    address: Address,
    contact: Contact,
    triangle: u32,
    kind: Kind,
    /// Its bodies, or the dynamic one twice.
    bodies: [usize; 2],
}

impl Bidder {
    fn new(address: Address, contact: Contact, triangle: u32, kind: Kind, poses: &[Pose]) -> Self {
        let (a, b) = (contact.body_a, contact.body_b);
        let bodies = [if is_dynamic(poses, a) { a } else { b }, if is_dynamic(poses, b) { b } else { a }];
        Self { address, contact, triangle, kind, bodies: bodies.map(|body| body as usize) }
    }
}

pub struct Colouring {
    bodies: Vec<BodyColours>,
    bidders: Vec<Bidder>,
    /// Contacts handed over with their colours, which no step has entered in `bodies` yet.
    inherited: Vec<Contact>,
    /// Each joint as `bodies` has it, and its colour again, or `UNSOLVED`.
    pub joints: Vec<Contact>,
    pub joint_colours: Vec<u8>,
}

/// The highest colour that is sorted.
const UNSOLVED: u8 = 31;

fn is_dormant(joint: &Contact, poses: &[Pose], lively: &[bool]) -> bool {
    ![joint.body_a, joint.body_b].iter().any(|body| lively[*body as usize] && physics::is_free(&poses[*body as usize]))
}

pub fn is_dynamic(poses: &[Pose], body: u32) -> bool {
    poses[body as usize].status & KIND_BITS == KIND_DYNAMIC
}

impl Colouring {
    pub fn new(caches: &Caches) -> Self {
        let inherited =
            caches.points.iter().map(|point| point.contact).chain(caches.patches.iter().map(|patch| patch.contact));
        Self {
            bodies: Vec::new(),
            bidders: Vec::new(),
            inherited: inherited.collect(),
            joints: Vec::new(),
            joint_colours: Vec::new(),
        }
    }

    /// Returns whether any contact came, went or changed colour.
    pub fn update(&mut self, pages: &mut Pages, scene: &mut Scene, step_number: u32) -> bool {
        let poses = &scene.poses;
        self.bodies.resize(poses.len(), BodyColours::default());
        std::mem::take(&mut self.inherited).iter().for_each(|contact| self.take_colour(contact, poses));
        self.bidders.clear();
        let mut changed = self.collect::<PointContact>(pages, poses, Kind::Point)
            | self.collect::<PatchContact>(pages, poses, Kind::Patch);
        changed |= self.collect_joints(scene);
        for round in 0..COLOURING_ROUNDS {
            self.bid(step_number, round);
            changed |= self.settle(pages);
        }
        for ((joint, state), sorted) in self.joints.iter().zip(&mut scene.joint_states).zip(&mut self.joint_colours) {
            let is_solved = joint.colour != IDLE && !is_dormant(joint, &scene.poses, &scene.lively_bodies);
            let colour = if is_solved { joint.colour as u8 } else { UNSOLVED };
            changed |= std::mem::replace(sorted, colour) != colour;
            if is_solved {
                state.colour = joint.colour;
            }
        }
        changed
    }

    pub fn has_colours(&self, body: usize) -> bool {
        self.bodies[body].taken != 0
    }

    /// Frees the colours that joints have lost before it takes those that they come with.
    fn collect_joints(&mut self, scene: &mut Scene) -> bool {
        let (poses, mut entering) = (&scene.poses, Vec::new());
        self.joints.resize(scene.joint_states.len(), Contact { colour: IDLE, ..bytemuck::Zeroable::zeroed() });
        self.joint_colours.resize(scene.joint_states.len(), UNSOLVED);
        for (slot, (old, state)) in self.joints.iter_mut().zip(&mut scene.joint_states).enumerate() {
            let frames = &scene.joint_frames[slot];
            let colour = physics::entry_colour::<Scalar>(
                &scene.joint_settings[slot],
                state,
                &poses[frames.body_a as usize],
                &poses[frames.body_b as usize],
            );
            let joint = physics::joint_as_contact::<Scalar>(slot as u32, frames, colour);
            if (old.body_a, old.body_b, old.colour) != (joint.body_a, joint.body_b, colour) {
                self.bodies[old.body_a as usize].taken &= !bit(old.colour);
                self.bodies[old.body_b as usize].taken &= !bit(old.colour);
                entering.push(joint);
            }
            *old = joint;
            match colour {
                IDLE => *state = physics::idle_joint(state),
                CROWDED if !is_dormant(&joint, poses, &scene.lively_bodies) => self.bidders.push(Bidder::new(
                    Address { page: 0, index: slot as u32 },
                    joint,
                    0,
                    Kind::Joint,
                    poses,
                )),
                _ => {}
            }
        }
        entering.iter().for_each(|joint| self.take_colour(joint, poses));
        !entering.is_empty()
    }

    fn take_colour(&mut self, contact: &Contact, poses: &[Pose]) {
        for body in [contact.body_a, contact.body_b].into_iter().filter(|body| is_dynamic(poses, *body)) {
            self.bodies[body as usize].taken |= bit(contact.colour);
        }
    }

    /// Frees the colours of contacts that ended, and lists those that have none.
    fn collect<T: Stored>(&mut self, pages: &mut Pages, poses: &[Pose], kind: Kind) -> bool {
        let mut changed = false;
        for (page, shelf) in (0..).zip(pages.pages.iter_mut().map(T::shelf)) {
            changed |= std::mem::take(&mut shelf.changed);
            for contact in shelf.ended.drain(..) {
                self.bodies[contact.body_a as usize].taken &= !bit(contact.colour);
                self.bodies[contact.body_b as usize].taken &= !bit(contact.colour);
            }
            let mut next = 0;
            while let Some(index) = first_crowded(&shelf.colours, next) {
                let stored = &shelf.contacts[index];
                self.bidders.push(Bidder::new(
                    Address { page, index: index as u32 },
                    *stored.contact(),
                    stored.triangle(),
                    kind,
                    poses,
                ));
                next = index + 1;
            }
        }
        changed
    }

    fn bid(&mut self, step_number: u32, round: u32) {
        for Bidder { contact, triangle, bodies: [a, b], .. } in &mut self.bidders {
            let taken = self.bodies[*a].taken | self.bodies[*b].taken;
            contact.colour = physics::proposed_colour(contact, *triangle, taken, a != b, step_number, round);
            for &body in &[*a, *b][..1 + usize::from(a != b)] {
                let bids = &mut self.bodies[body].bids;
                *bids |= bit(contact.colour) | (*bids & bit(contact.colour)) << COLOURS;
            }
        }
    }

    /// Returns whether any contact won its colour.
    fn settle(&mut self, pages: &mut Pages) -> bool {
        let before = self.bidders.len();
        for Bidder { contact, bodies: [a, b], .. } in &mut self.bidders {
            if (self.bodies[*a].bids | self.bodies[*b].bids) >> COLOURS & bit(contact.colour) != 0 {
                contact.colour = CROWDED;
            }
        }
        self.bidders.retain(|bidder| {
            let colour = bidder.contact.colour;
            for body in bidder.bodies {
                self.bodies[body] = BodyColours { taken: self.bodies[body].taken | bit(colour), bids: 0 };
            }
            match bidder.kind {
                _ if colour == CROWDED => {}
                Kind::Point => paint::<PointContact>(pages, bidder.address, colour),
                Kind::Patch => paint::<PatchContact>(pages, bidder.address, colour),
                Kind::Joint => self.joints[bidder.address.index as usize].colour = colour,
            }
            colour == CROWDED
        });
        self.bidders.len() != before
    }
}

fn first_crowded(colours: &[u8], from: usize) -> Option<usize> {
    const STRIDE: usize = 32;
    let has_one = |run: &[u8]| run.iter().fold(0, |all, colour| all | colour) & CROWDED as u8 != 0;
    let run = from + STRIDE * colours[from..].chunks(STRIDE).position(has_one)?;
    Some(run + colours[run..].iter().position(|colour| u32::from(*colour) == CROWDED)?)
}

/// No bit for `CROWDED` or `IDLE`.
fn bit(colour: u32) -> u32 {
    if colour < COLOURS { 1 << colour } else { 0 }
}

fn paint<T: Stored>(pages: &mut Pages, address: Address, colour: u32) {
    let shelf = T::shelf(&mut pages.pages[address.page as usize]);
    shelf.contacts[address.index as usize].contact_mut().colour = colour;
    shelf.colours[address.index as usize] = colour as u8;
}
