//! The Rust side of the shared GLSL: its records, enums, flags, tables and functions. See `shaders/shared.glsl`.

mod dirty;
mod records;
mod tables;

pub use dirty::{DirtySet, RUN, RunBits, each_bit};
pub use generated::*;
pub use records::Quadword;
pub use tables::*;

// This module holds everything that the shaders declare, in the shape of their SPIR-V.
#[allow(clippy::all, unused, unreachable_code)]
mod generated {
    use bytemuck::Zeroable;

    use crate::simd::{
        Lanes, Scalar, WordKind, each_lane, gather_quadwords, gather_quadwords_after, lane_of, mask_of, record,
        set_lane, vectorized,
    };

    include!(concat!(env!("OUT_DIR"), "/physics.rs"));
}
