//! Rust's spelling of GLSL types, and of their parts.

use anyhow::{Result, bail, ensure};

use crate::spirv::{Type, leaves};

pub fn rust_type(kind: &Type) -> String {
    match kind {
        Type::Void => "()".into(),
        Type::Bool => "<L as Lanes>::M".into(),
        Type::Int => "i32".into(),
        Type::Uint => "<L as Lanes>::U".into(),
        Type::Float => "<L as Lanes>::F".into(),
        Type::Sequence(element, length) => format!("[{}; {length}]", rust_type(element)),
        Type::Struct(name, _) => format!("{name}<L>"),
    }
}

pub fn zero(kind: &Type) -> String {
    match kind {
        Type::Bool => "L::splat_mask(false)".into(),
        Type::Sequence(element, length) => format!("[{}; {length}]", zero(element)),
        _ => "Zeroable::zeroed()".into(),
    }
}

/// A struct whose every scalar is one lane word, so that its wide form is the transpose of many.
pub fn definition(kind: &Type) -> Result<String> {
    let Type::Struct(name, fields) = kind else { bail!("{kind:?} is not a struct") };
    let mut words = String::new();
    for (path, leaf) in leaves(kind) {
        ensure!(matches!(leaf, Type::Float | Type::Uint), "{name}{path} must be a float or a uint");
        words += &format!("({:?}, WordKind::{leaf:?}), ", &path[1..]);
    }
    let fields: String =
        fields.iter().map(|(name, field)| format!("    pub {name}: {},\n", rust_type(field))).collect();
    Ok(format!(
        "#[repr(C)]\n#[derive(Clone, Copy)]\npub struct {name}<L: Lanes = Scalar> {{\n{fields}}}\nrecord!({name}, [{words}]);\n"
    ))
}
