//! The shared GLSL, translated by the build. See `shaders/physics/all.glsl`.

// Generated code: it holds everything that the shaders declare, in the shape of their SPIR-V.
#![allow(clippy::all, unused, unreachable_code)]

use bytemuck::Zeroable;

use crate::simd::{Lanes, Scalar, WordKind, record};

include!(concat!(env!("OUT_DIR"), "/physics.rs"));
