//! The key by which the solver sorts constraints into lanes.

use crate::physics::{COLOURS, OVERFLOW_COLOUR};

/// What a constraint needs of the solver. Those of one form fill lanes together, and have passes of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A manifold of one point, or a ball joint with no limit, motor or spring.
    Simple,
    /// Any other ball joint.
    Swivel,
    Hinge,
    /// Its passes serve every form, with the same bits.
    General,
}

/// A form that is known when compiling.
pub trait KnownForm {
    const FORM: Form;
}

pub mod forms {
    macro_rules! known_forms {
        ($($name:ident),*) => {$(
            pub struct $name;

            impl super::KnownForm for $name {
                const FORM: super::Form = super::Form::$name;
            }
        )*};
    }
    known_forms!(Simple, Swivel, Hinge, General);
}

/// A constraint's colour and form, in a byte. The order of bytes is that of colours first.
#[derive(Clone, Copy, PartialEq)]
pub struct Bin(u8);

impl Bin {
    const FORM_BITS: u32 = 2;
    const UNSOLVED_COLOUR: u32 = OVERFLOW_COLOUR + 1;
    /// That of a constraint which this step skips.
    pub const UNSOLVED: Self = Self::new(Self::UNSOLVED_COLOUR, Form::Simple);
    pub const COUNT: usize = Self::UNSOLVED.index() + 1;

    pub const fn new(colour: u32, form: Form) -> Self {
        Self((colour << Self::FORM_BITS) as u8 | form as u8)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub fn colour(self) -> u32 {
        u32::from(self.0) >> Self::FORM_BITS
    }

    /// The first bin from this place on that has the overflow colour.
    pub fn first_overflow(bins: &[Self], from: usize) -> Option<usize> {
        const STRIDE: usize = 32;
        let may_have_one = |run: &[Self]| Self(run.iter().fold(0, |all, bin| all | bin.0)).colour() >= COLOURS;
        let run = from + STRIDE * bins[from..].chunks(STRIDE).position(may_have_one)?;
        Some(run + bins[run..].iter().position(|bin| bin.colour() == OVERFLOW_COLOUR)?)
    }
}
