//! Graph colouring of new contacts and joints, by the same rounds of bidding as on the GPU. A constraint bids for a
//! colour that is free on its dynamic bodies, and wins it unless another bids for it on one of them.

use crate::cpu::pages::{ContactList, Page, Pages};
use crate::cpu::stored::Stored;
use crate::physics::{
    self, BodyType, COLOUR_IDLE, COLOURING_ROUNDS, COLOURS, ConstraintType, Contact, ContactCache, OVERFLOW_COLOUR,
    Pose, Scene,
};
use crate::simd::Scalar;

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
    /// Each joint's colour, or `UNSOLVED` if this step skips it.
    pub joint_colours: Vec<u8>,
}

/// The colour of a joint that is not solved: the highest that `Blocks::arrange` can count.
const UNSOLVED: u8 = 31;

fn is_dormant(joint: &Contact, poses: &[Pose], dirty: &[bool]) -> bool {
    ![joint.body_a, joint.body_b]
        .iter()
        .any(|body| dirty[*body as usize] && physics::is_awake_dynamic(&poses[*body as usize]))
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
            joint_colours: Vec::new(),
        }
    }

    /// Returns whether any constraint was added, was removed or changed colour.
    pub fn update(&mut self, pages: &mut Pages, scene: &mut Scene, step_number: u32) -> bool {
        let poses = &scene.poses;
        self.bodies.resize(poses.len(), BodyColours::default());
        std::mem::take(&mut self.inherited).iter().for_each(|contact| self.take_colour(contact, poses));
        self.bidders.clear();
        let mut changed = self.collect(pages, |page| &mut page.points, poses, ConstraintType::Point)
            | self.collect(pages, |page| &mut page.manifolds, poses, ConstraintType::Manifold);
        changed |= self.collect_joints(scene);
        for round in 0..COLOURING_ROUNDS {
            self.bid(step_number, round);
            changed |= self.award(pages);
        }
        for ((joint, state), sorted) in self.joints.iter().zip(&mut scene.joint_states).zip(&mut self.joint_colours) {
            let is_solved = joint.colour != COLOUR_IDLE && !is_dormant(joint, &scene.poses, &scene.dirty_bodies);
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

    /// Frees the colours that joints have lost, then takes the colours that they enter with. Lists uncoloured joints.
    fn collect_joints(&mut self, scene: &mut Scene) -> bool {
        let poses = &scene.poses;
        let mut entering = Vec::new();
        self.joints.resize(scene.joint_states.len(), Contact { colour: COLOUR_IDLE, ..bytemuck::Zeroable::zeroed() });
        self.joint_colours.resize(scene.joint_states.len(), UNSOLVED);
        for (slot, (old, state)) in self.joints.iter_mut().zip(&mut scene.joint_states).enumerate() {
            let (frames, settings) = (&scene.joint_frames[slot], &scene.joint_settings[slot]);
            let [a, b] = [frames.body_a, frames.body_b].map(|body| &poses[body as usize]);
            let colour = physics::entry_colour::<Scalar>(settings, state, a, b);
            let joint = physics::joint_as_contact::<Scalar>(slot as u32, frames, colour);
            if (old.body_a, old.body_b, old.colour) != (joint.body_a, joint.body_b, colour) {
                self.bodies[old.body_a as usize].taken &= !bit(old.colour);
                self.bodies[old.body_b as usize].taken &= !bit(old.colour);
                entering.push(joint);
            }
            *old = joint;
            match colour {
                COLOUR_IDLE => *state = physics::idle_joint(state),
                OVERFLOW_COLOUR if !is_dormant(&joint, poses, &scene.dirty_bodies) => self.bidders.push(Bidder::new(
                    Address { page: 0, index: slot as u32 },
                    joint,
                    0,
                    ConstraintType::Joint,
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

    /// Frees the colours of contacts that ended, and lists the uncoloured contacts as bidders.
    fn collect<T: Stored>(
        &mut self,
        pages: &mut Pages,
        list_of: fn(&mut Page) -> &mut ContactList<T>,
        poses: &[Pose],
        constraint: ConstraintType,
    ) -> bool {
        let mut changed = false;
        for (page, list) in (0..).zip(pages.pages.iter_mut().map(list_of)) {
            changed |= std::mem::take(&mut list.changed);
            for contact in list.ended.drain(..) {
                self.bodies[contact.body_a as usize].taken &= !bit(contact.colour);
                self.bodies[contact.body_b as usize].taken &= !bit(contact.colour);
            }
            let mut next = 0;
            while let Some(index) = first_overflow(&list.colours, next) {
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
                ConstraintType::Point => set_colour(&mut pages.pages[page as usize].points, index, colour),
                ConstraintType::Manifold => set_colour(&mut pages.pages[page as usize].manifolds, index, colour),
                ConstraintType::Joint => self.joints[index as usize].colour = colour,
            }
            colour == OVERFLOW_COLOUR
        });
        self.bidders.len() != before
    }
}

fn first_overflow(colours: &[u8], from: usize) -> Option<usize> {
    const STRIDE: usize = 32;
    let has_one = |run: &[u8]| run.iter().fold(0, |all, colour| all | colour) & OVERFLOW_COLOUR as u8 != 0;
    let run = from + STRIDE * colours[from..].chunks(STRIDE).position(has_one)?;
    Some(run + colours[run..].iter().position(|colour| u32::from(*colour) == OVERFLOW_COLOUR)?)
}

/// A colour's bit in a mask; zero for `OVERFLOW_COLOUR` or `COLOUR_IDLE`.
fn bit(colour: u32) -> u32 {
    if colour < COLOURS { 1 << colour } else { 0 }
}

fn set_colour<T: Stored>(list: &mut ContactList<T>, index: u32, colour: u32) {
    list.contacts[index as usize].contact_mut().colour = colour;
    list.colours[index as usize] = colour as u8;
}
