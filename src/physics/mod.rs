//! The Rust side of the shared GLSL: its records, enums, flags, tables and functions. See `shaders/shared.glsl`.

mod records;
mod tables;

pub use generated::*;
pub use records::Quadword;
pub use tables::*;

// This module holds everything that the shaders declare, in the shape of their SPIR-V.
#[allow(clippy::all, unused, unreachable_code)]
mod generated {
    use bytemuck::Zeroable;

    use crate::simd::{Lanes, Scalar, WordKind, record};

    include!(concat!(env!("OUT_DIR"), "/physics.rs"));
}
