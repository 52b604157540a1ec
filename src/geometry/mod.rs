//! Host-side preparation of shapes. It feeds the state, so it uses only arithmetic that is the same
//! on every platform: scalar `f64` operations and square roots.

mod mass;

pub use mass::{MassProperties, Solid};
