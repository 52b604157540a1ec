//! The seam through which benchmarks time each dispatch. A timestamp before each costs a little time itself.

use std::cell::RefCell;
use std::time::Duration;

use super::kernel::Variant;

thread_local! {
    /// The dispatches of this thread that have completed, in order, if it times them.
    pub static LAPS: RefCell<Option<Vec<(Variant, Duration)>>> = Default::default();
}

pub fn is_running() -> bool {
    cfg!(feature = "testing") && LAPS.with_borrow(Option::is_some)
}

pub fn note_lap(variant: Variant, time: Duration) {
    LAPS.with_borrow_mut(|laps| laps.iter_mut().for_each(|laps| laps.push((variant, time))));
}
