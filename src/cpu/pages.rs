//! Where the CPU keeps pairs and contacts: in pages by their first collider, each of which one task
//! can update in place.

use crate::physics::{self, Bounds, Contact, Counts, Pair, PatchContact, PointContact};
use crate::simd::{Record, Scalar};
use crate::state::Caches;

pub const COLLIDERS_PER_PAGE: usize = 128;

/// A contact of either form.
pub trait Stored: Record {
    fn contact(&self) -> &Contact;
    fn contact_mut(&mut self) -> &mut Contact;
    /// Counted from one, or zero.
    fn triangle(&self) -> u32;
    fn shelf(page: &mut Page) -> &mut Shelf<Self>;
}

macro_rules! stored {
    ($form:ty, $shelf:ident, $triangle:expr) => {
        impl Stored for $form {
            #[inline(always)]
            fn contact(&self) -> &Contact {
                &self.contact
            }

            fn contact_mut(&mut self) -> &mut Contact {
                &mut self.contact
            }

            fn triangle(&self) -> u32 {
                $triangle(self)
            }

            fn shelf(page: &mut Page) -> &mut Shelf<Self> {
                &mut page.$shelf
            }
        }
    };
}
stored!(PointContact, points, |_| 0);
stored!(PatchContact, patches, |patch: &PatchContact| physics::patch_triangle::<Scalar>(&patch.manifold.origin));

/// A page's pairs of one form, in no order. Each is either apart or a contact.
pub struct Shelf<T> {
    pub apart: Vec<Pair>,
    pub contacts: Vec<T>,
    /// Each contact's colour, so that sorting by colour need not touch the contacts.
    pub colours: Vec<u8>,
    /// The contacts that ended in this step, whose colours are free again.
    pub ended: Vec<Contact>,
    /// Whether contacts came or went in this step.
    pub changed: bool,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { apart: Vec::new(), contacts: Vec::new(), colours: Vec::new(), ended: Vec::new(), changed: false }
    }
}

impl<T: Stored> Shelf<T> {
    pub fn begin(&mut self, contact: T) {
        // Doubling would leave a third of the largest arrays unused.
        if self.contacts.len() == self.contacts.capacity() {
            self.contacts.reserve_exact(self.contacts.len() / 4 + 16);
        }
        self.colours.push(contact.contact().colour as u8);
        self.contacts.push(contact);
        self.changed = true;
    }

    /// Moves the last contact into this one's place.
    pub fn end(&mut self, index: usize) {
        self.ended.push(*self.contacts.swap_remove(index).contact());
        self.colours.swap_remove(index);
        self.changed = true;
    }

    pub fn keys(&self) -> impl Iterator<Item = [u32; 3]> {
        let contacts =
            self.contacts.iter().map(|each| [each.contact().collider_a, each.contact().collider_b, each.triangle()]);
        contacts.chain(self.apart.iter().map(|pair| [pair.a, pair.b, pair.axis]))
    }
}

#[derive(Default)]
pub struct Page {
    pub points: Shelf<PointContact>,
    pub patches: Shelf<PatchContact>,
    /// Pairs that have not been put on a shelf yet.
    pub arrivals: Vec<Pair>,
}

#[derive(Default)]
pub struct Pages {
    pub pages: Vec<Page>,
    /// Whether this step is large enough to use threads.
    pub threaded: bool,
}

/// As a pair's `contact`: it was found in this step, and so outlives a reset of its colliders.
pub const NEW_PAIR: u32 = 0;

pub fn new_pair(a: u32, b: u32) -> Pair {
    Pair { a, b, contact: NEW_PAIR, axis: 0 }
}

pub fn apart(a: u32, b: u32, axis: u32) -> Pair {
    Pair { a, b, contact: physics::NONE, axis }
}

impl Pages {
    pub fn from_caches(caches: &Caches) -> Self {
        let mut pages = Self::default();
        pages.cover(caches.bounds.len());
        caches.apart.iter().for_each(|pair| pages.of(pair.a).arrivals.push(*pair));
        caches.points.iter().for_each(|point| pages.of(point.contact.collider_a).points.begin(*point));
        caches.patches.iter().for_each(|patch| pages.of(patch.contact.collider_a).patches.begin(*patch));
        pages
    }

    pub fn to_caches(&self, bounds: Vec<Bounds>) -> Caches {
        let mut caches = Caches { bounds, ..Caches::default() };
        for page in &self.pages {
            caches.apart.extend(page.points.apart.iter().chain(&page.patches.apart).chain(&page.arrivals));
            caches.points.extend(&page.points.contacts);
            caches.patches.extend(&page.patches.contacts);
        }
        caches
    }

    pub fn cover(&mut self, colliders: usize) {
        self.pages.resize_with(colliders.div_ceil(COLLIDERS_PER_PAGE), Page::default);
    }

    pub fn of(&mut self, collider: u32) -> &mut Page {
        &mut self.pages[collider as usize / COLLIDERS_PER_PAGE]
    }

    pub fn counts(&self) -> Counts {
        let sum = |length: fn(&Page) -> usize| self.pages.iter().map(length).sum::<usize>() as u32;
        let (points, patches) = (sum(|page| page.points.contacts.len()), sum(|page| page.patches.contacts.len()));
        let apart = sum(|page| page.points.apart.len() + page.patches.apart.len() + page.arrivals.len());
        Counts { pairs: apart + points + patches, points, patches }
    }

    pub fn keys(&self) -> impl Iterator<Item = [u32; 3]> {
        self.pages.iter().flat_map(|page| {
            page.points
                .keys()
                .chain(page.patches.keys())
                .chain(page.arrivals.iter().map(|pair| [pair.a, pair.b, pair.axis]))
        })
    }
}
