//! Definitions: structs that start with their own size, so that a later release can add fields at the end.

use crate::args::{check_array, give, if_set};
use crate::error::{Failure, Result, VphResult};

/// Its first field is a `usize`, its size.
pub trait Def: Copy {
    const NAME: &str;

    fn initial() -> Self;
}

/// Once a definition has grown, this must accept its earlier sizes, and `read` take the rest from `initial`. A new
/// field must start past the old size, and not in its padding.
fn check_size<D: Def>(size: usize) -> Result {
    let (name, expected) = (D::NAME, size_of::<D>());
    if size == expected {
        return Ok(());
    }
    let text =
        format!("a {name} has the size {size}, and not {expected}; start from its default, with this library's header");
    Err(Failure::new(VphResult::StructSize, text))
}

pub unsafe fn initialise<D: Def>(def: *mut D, size: usize) -> VphResult {
    give(def, || check_size::<D>(size).map(|()| D::initial()))
}

/// Nothing beyond the size is read unless that is right.
pub unsafe fn read<D: Def>(def: *const D) -> Result<D> {
    if def.is_null() {
        return Err(Failure::new(VphResult::NullPointer, format!("the pointer to a {} is null", D::NAME)));
    }
    check_size::<D>(def.cast::<usize>().read())?;
    Ok(def.read())
}

/// What each of an array of definitions describes. An error names the element.
pub unsafe fn read_each<D: Def, T>(
    defs: *const D,
    count: usize,
    name: &str,
    describe: unsafe fn(&D) -> Result<T>,
) -> Result<Vec<T>> {
    check_array(defs, count, name)?;
    let describe = |index| read(defs.add(index)).and_then(|def| describe(&def));
    (0..count).map(|index| describe(index).map_err(|failure| failure.at(name, index))).collect()
}

/// Refuses fields that have been changed from their defaults, unless what they depend on holds.
macro_rules! only_with {
    ($def:ident, $needed:literal if $holds:expr => $($field:ident),*) => {$(
        if !$holds && $def.$field != <Self as $crate::def::Def>::initial().$field {
            let text = concat!("`", stringify!($field), "` does nothing without ", $needed);
            return Err($crate::error::Failure::new($crate::error::VphResult::BadArgument, text));
        }
    )*};
}
pub(crate) use only_with;

/// For the engine's builders, whose settings a definition may leave unset.
pub trait Builder: Sized {
    fn with<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }

    fn with_set(self, value: f32, set: impl FnOnce(Self, f32) -> Self) -> Self {
        self.with(if_set(value), set)
    }
}

impl<T> Builder for T {}
