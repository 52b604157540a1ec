//! What the two types of contact have in common.

use crate::physics::{Contact, ManifoldContact, Pair, PointContact};
use crate::simd::Record;

pub trait Stored: Record {
    fn contact(&self) -> &Contact;
    fn contact_mut(&mut self) -> &mut Contact;
    /// The contact's pair, in the state of having no contact.
    fn pair(&self) -> Pair;
    /// The separation at the end of the last step that solved the contact.
    fn separation(&self) -> f32;
}

impl Stored for PointContact {
    #[inline(always)]
    fn contact(&self) -> &Contact {
        &self.contact
    }

    fn contact_mut(&mut self) -> &mut Contact {
        &mut self.contact
    }

    fn pair(&self) -> Pair {
        self.pair()
    }

    fn separation(&self) -> f32 {
        self.manifold.separation
    }
}

impl Stored for ManifoldContact {
    #[inline(always)]
    fn contact(&self) -> &Contact {
        &self.contact
    }

    fn contact_mut(&mut self) -> &mut Contact {
        &mut self.contact
    }

    fn pair(&self) -> Pair {
        self.pair()
    }

    fn separation(&self) -> f32 {
        self.manifold.origin.separation
    }
}
