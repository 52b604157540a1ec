//! Gives colours to new contacts, by the rounds of bidding that the GPU runs.

use crate::cpu::pages::{Pages, Stored};
use crate::physics::{
    self, COLOURING_ROUNDS, COLOURS, CROWDED, Contact, KIND_BITS, KIND_DYNAMIC, PatchContact, PointContact, Pose,
};
use crate::state::Caches;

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

struct Bidder {
    address: Address,
    contact: Contact,
    is_patch: bool,
    /// Its bodies, or the dynamic one twice.
    bodies: [usize; 2],
}

pub struct Colouring {
    bodies: Vec<BodyColours>,
    bidders: Vec<Bidder>,
    /// Contacts handed over with their colours, which no step has entered in `bodies` yet.
    inherited: Vec<Contact>,
}

pub fn is_dynamic(poses: &[Pose], body: u32) -> bool {
    poses[body as usize].status & KIND_BITS == KIND_DYNAMIC
}

impl Colouring {
    pub fn new(caches: &Caches) -> Self {
        let inherited =
            caches.points.iter().map(|point| point.contact).chain(caches.patches.iter().map(|patch| patch.contact));
        Self { bodies: Vec::new(), bidders: Vec::new(), inherited: inherited.collect() }
    }

    /// Returns whether any contact came, went or changed colour.
    pub fn update(&mut self, pages: &mut Pages, poses: &[Pose], step_number: u32) -> bool {
        self.bodies.resize(poses.len(), BodyColours::default());
        for contact in std::mem::take(&mut self.inherited) {
            for body in [contact.body_a, contact.body_b].into_iter().filter(|body| is_dynamic(poses, *body)) {
                self.bodies[body as usize].taken |= bit(contact.colour);
            }
        }
        self.bidders.clear();
        let mut changed =
            self.collect::<PointContact>(pages, poses, false) | self.collect::<PatchContact>(pages, poses, true);
        for round in 0..COLOURING_ROUNDS {
            self.bid(step_number, round);
            changed |= self.settle(pages);
        }
        changed
    }

    /// Frees the colours of contacts that ended, and lists those that have none.
    fn collect<T: Stored>(&mut self, pages: &mut Pages, poses: &[Pose], is_patch: bool) -> bool {
        let mut changed = false;
        for (page, shelf) in (0..).zip(pages.pages.iter_mut().map(T::shelf)) {
            changed |= std::mem::take(&mut shelf.changed);
            for contact in shelf.ended.drain(..) {
                self.bodies[contact.body_a as usize].taken &= !bit(contact.colour);
                self.bodies[contact.body_b as usize].taken &= !bit(contact.colour);
            }
            let mut next = 0;
            while let Some(index) = first_crowded(&shelf.colours, next) {
                let contact = *shelf.contacts[index].contact();
                let (a, b) = (contact.body_a, contact.body_b);
                let bodies = [if is_dynamic(poses, a) { a } else { b }, if is_dynamic(poses, b) { b } else { a }];
                let address = Address { page, index: index as u32 };
                self.bidders.push(Bidder { address, contact, is_patch, bodies: bodies.map(|body| body as usize) });
                next = index + 1;
            }
        }
        changed
    }

    fn bid(&mut self, step_number: u32, round: u32) {
        for Bidder { contact, bodies: [a, b], .. } in &mut self.bidders {
            let taken = self.bodies[*a].taken | self.bodies[*b].taken;
            contact.colour = physics::proposed_colour(contact, taken, a != b, step_number, round);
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
            match colour {
                CROWDED => {}
                _ if bidder.is_patch => paint::<PatchContact>(pages, bidder.address, colour),
                _ => paint::<PointContact>(pages, bidder.address, colour),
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

/// No bit for `CROWDED`.
fn bit(colour: u32) -> u32 {
    1 << colour & ((1 << COLOURS) - 1)
}

fn paint<T: Stored>(pages: &mut Pages, address: Address, colour: u32) {
    let shelf = T::shelf(&mut pages.pages[address.page as usize]);
    shelf.contacts[address.index as usize].contact_mut().colour = colour;
    shelf.colours[address.index as usize] = colour as u8;
}
