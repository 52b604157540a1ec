//! What the two types of contact have in common.

use super::bins::{Bin, Form};
use crate::physics::{self, Contact, ManifoldContact, Pair, PointContact};
use crate::simd::{Record, Scalar};

pub trait Stored: Record {
    fn contact(&self) -> &Contact;
    fn contact_mut(&mut self) -> &mut Contact;
    /// The contact's pair, in the state of having no contact.
    fn pair(&self) -> Pair;
    /// The separation at the end of the last step that solved the contact.
    fn separation(&self) -> f32;
    fn form(&self) -> Form;

    fn touches(&self) -> bool {
        physics::is_touching::<Scalar>(self.contact(), self.separation())
    }

    #[inline(always)]
    fn bin(&self) -> Bin {
        Bin::new(self.contact().colour, self.form())
    }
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

    #[inline(always)]
    fn form(&self) -> Form {
        Form::General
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

    #[inline(always)]
    fn form(&self) -> Form {
        if physics::point_count::<Scalar>(&self.manifold.origin) == 1 { Form::Simple } else { Form::General }
    }
}
