//! Where the CPU keeps pairs and contacts: in pages by their first collider, each of which one task
//! can update in place.

use super::attic::Attic;
use crate::physics::{self, Bounds, Contact, Counts, Notice, Pair, PatchContact, PointContact};
use crate::simd::{Record, Scalar};
use crate::state::Caches;

pub const COLLIDERS_PER_PAGE: usize = 128;

/// A contact of either form.
pub trait Stored: Record {
    fn contact(&self) -> &Contact;
    fn contact_mut(&mut self) -> &mut Contact;
    /// Counted from one, or zero.
    fn triangle(&self) -> u32;
    /// At the end of the last step that solved it.
    fn separation(&self) -> f32;
    fn shelf(page: &mut Page) -> &mut Shelf<Self>;
}

macro_rules! stored {
    ($form:ty, $shelf:ident, $triangle:expr, $($separation:ident).+) => {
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

            fn separation(&self) -> f32 {
                self.manifold.$($separation).+
            }

            fn shelf(page: &mut Page) -> &mut Shelf<Self> {
                &mut page.$shelf
            }
        }
    };
}
stored!(PointContact, points, |_| 0, separation);
stored!(
    PatchContact,
    patches,
    |patch: &PatchContact| physics::patch_triangle::<Scalar>(&patch.manifold.origin),
    origin.separation
);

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
    pub attic: Attic<T>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self {
            apart: Vec::new(),
            contacts: Vec::new(),
            colours: Vec::new(),
            ended: Vec::new(),
            changed: false,
            attic: Attic::default(),
        }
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
    pub fn take(&mut self, index: usize) -> T {
        self.colours.swap_remove(index);
        self.changed = true;
        self.contacts.swap_remove(index)
    }

    pub fn end(&mut self, index: usize) {
        let ended = self.take(index);
        self.ended.push(*ended.contact());
    }

    pub fn is_bare(&self) -> bool {
        self.apart.is_empty() && self.contacts.is_empty()
    }

    fn all_contacts(&self) -> impl Iterator<Item = &T> {
        self.contacts.iter().chain(self.attic.contacts())
    }

    fn contact_count(&self) -> usize {
        self.contacts.len() + self.attic.contacts().len()
    }
}

pub fn pair_of(stored: &impl Stored) -> Pair {
    apart(stored.contact().collider_a, stored.contact().collider_b, stored.triangle())
}

#[derive(Default)]
pub struct Page {
    pub points: Shelf<PointContact>,
    pub patches: Shelf<PatchContact>,
    /// Pairs that have not been put on a shelf yet.
    pub arrivals: Vec<Pair>,
    pub sensors: Vec<Pair>,
    /// Whether any contact may have a time of arrival.
    pub swept: bool,
    pub notices: Vec<Notice>,
}

impl Page {
    fn lists_of_apart(&self) -> [&[Pair]; 6] {
        let Self { points, patches, arrivals, sensors, .. } = self;
        [&points.apart, &patches.apart, points.attic.apart(), patches.attic.apart(), arrivals, sensors]
    }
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
        pages.pages.iter_mut().for_each(|page| page.swept = true);
        for pair in &caches.apart {
            let page = pages.of(pair.a);
            if physics::is_sensing::<Scalar>(pair) { &mut page.sensors } else { &mut page.arrivals }.push(*pair);
        }
        caches.points.iter().for_each(|point| pages.of(point.contact.collider_a).points.begin(*point));
        caches.patches.iter().for_each(|patch| pages.of(patch.contact.collider_a).patches.begin(*patch));
        pages
    }

    pub fn to_caches(&self, bounds: Vec<Bounds>) -> Caches {
        let mut caches = Caches { bounds, ..Caches::default() };
        for page in &self.pages {
            caches.apart.extend(page.lists_of_apart().into_iter().flatten());
            caches.points.extend(page.points.all_contacts());
            caches.patches.extend(page.patches.all_contacts());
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
        let mut counts = Counts { pairs: 0, points: 0, patches: 0 };
        for page in &self.pages {
            counts.points += page.points.contact_count() as u32;
            counts.patches += page.patches.contact_count() as u32;
            counts.pairs += page.lists_of_apart().iter().map(|pairs| pairs.len() as u32).sum::<u32>();
        }
        Counts { pairs: counts.pairs + counts.points + counts.patches, ..counts }
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.pages.iter().flat_map(|page| {
            let contacts = page.points.all_contacts().map(pair_of).chain(page.patches.all_contacts().map(pair_of));
            contacts.chain(page.lists_of_apart().into_iter().flatten().copied())
        })
    }
}
