//! Enums and flags that come from C, where they may have any value.

use std::mem::MaybeUninit;

use crate::error::{Failure, Result, VphResult};

/// An enum that is a `u32`. It arrives in a `MaybeUninit`, which cbindgen leaves out of the header.
pub trait Choice: Copy + 'static {
    const NAME: &str;
    const ALL: &[(u32, Self)];
}

pub unsafe fn known<C: Choice>(value: MaybeUninit<C>) -> Result<C> {
    let number = value.as_ptr().cast::<u32>().read();
    let found = C::ALL.iter().find(|(each, _)| *each == number).map(|(_, choice)| *choice);
    found.ok_or_else(|| Failure::new(VphResult::BadArgument, format!("{number} is no {}", C::NAME)))
}

/// Those of `flags` whose bits are set, counting from the lowest.
pub fn flags_of<F: Copy>(bits: u32, flags: &[F], name: &str) -> Result<impl Iterator<Item = F>> {
    if bits >> flags.len() != 0 {
        return Err(Failure::new(VphResult::BadArgument, format!("{bits:#x} has bits that are no {name}")));
    }
    Ok(flags.iter().enumerate().filter(move |(place, _)| bits >> place & 1 != 0).map(|(_, flag)| *flag))
}

macro_rules! choice {
    ($c:ident: $($variant:ident),*) => {
        impl $crate::choice::Choice for $c {
            const NAME: &str = stringify!($c);
            const ALL: &[(u32, Self)] = &[$((Self::$variant as u32, Self::$variant)),*];
        }
    };
}
pub(crate) use choice;

/// Converts between a C enum and the engine's, whose variants have the same names.
macro_rules! mirror {
    ($c:ident = Option<$rust:ident>: $($variant:ident),*) => {
        $crate::choice::choice!($c: None, $($variant),*);
        $crate::choice::mirror!($c, Option<$rust>, $c::None => None, $($c::$variant => Some($rust::$variant)),*);
    };
    ($c:ident = $rust:ident: $($variant:ident),*) => {
        $crate::choice::choice!($c: $($variant),*);
        $crate::choice::mirror!($c, $rust, $($c::$variant => $rust::$variant),*);
    };
    ($c:ident, $rust:ty, $($from:path => $to:expr),*) => {
        impl From<$c> for $rust {
            fn from(value: $c) -> Self {
                match value {
                    $($from => $to),*
                }
            }
        }

        impl From<$rust> for $c {
            fn from(value: $rust) -> Self {
                let mut all = [$($from),*].into_iter();
                all.find(|&each| <$rust>::from(each) == value).expect("the C enum has every variant")
            }
        }
    };
}
pub(crate) use mirror;
