//! Reading SPIR-V.

mod index;
pub mod lending;
#[cfg(feature = "compile-shaders")]
pub mod strict;

use anyhow::{Result, anyhow};
use rspirv::dr::{Module, Operand};

pub use index::*;

/// `FAbs` in the GLSL.std.450 instruction set.
pub const ABS: Operand = Operand::LiteralExtInstInteger(4);
/// In the shared module's `main`, a local with this prefix holds the constant that the rest names.
pub const CONSTANT_PREFIX: &str = "constant_";

pub fn parse(words: &[u32]) -> Result<Module> {
    rspirv::dr::load_words(words).map_err(|error| anyhow!("the SPIR-V cannot be read: {error}"))
}
