//! Writes a Rust enum or a `bitflags` type for each that the GLSL declares.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result};
use heck::ToUpperCamelCase;

use crate::declarations::{Declarations, Sort, TypedField};

/// `values` has every `uint` constant.
pub fn to_rust(declarations: &Declarations, values: &HashMap<String, u32>) -> Result<String> {
    let mut rust = String::new();
    for (name, declared) in &declarations.word_types {
        let prefix = common_prefix(&declared.members).with_context(|| format!("{name}'s members share no prefix"))?;
        let members: Vec<(&str, u32)> =
            declared.members.iter().map(|member| (&member[prefix.len()..], values[member])).collect();
        rust += &match declared.sort {
            Sort::Enum => enumeration(name, &members),
            Sort::Flags => flags(name, &members),
        };
    }
    for TypedField { owner, name, word_type } in &declarations.typed_fields {
        let getter = format!("pub fn {name}(&self) -> {word_type} {{ {word_type}::from_word(self.{name}) }}");
        writeln!(rust, "impl {owner} {{ #[inline] {getter} }}")?;
    }
    Ok(rust)
}

/// The first member's first word, and any further words that all members share.
fn common_prefix(members: &[String]) -> Option<&str> {
    let first = members.first()?;
    let prefixes = first.match_indices('_').map(|(end, _)| &first[..=end]);
    let mut shared = prefixes.filter(|prefix| members.iter().all(|member| member.starts_with(prefix)));
    if members.len() == 1 { shared.next() } else { shared.next_back() }
}

fn enumeration(name: &str, members: &[(&str, u32)]) -> String {
    let each = |format: fn(String, u32) -> String| -> String {
        members.iter().map(|(member, value)| format(member.to_upper_camel_case(), *value)).collect()
    };
    let variants = each(|member, value| format!("{member} = {value}, "));
    let all = each(|member, _| format!("Self::{member}, "));
    let arms = each(|member, value| format!("{value} => Some(Self::{member}), "));
    let count = members.len();
    format!(
        "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum {name} {{ #[default] {variants}}}
impl {name} {{
    pub const ALL: [Self; {count}] = [{all}];
    #[inline] pub const fn word(self) -> u32 {{ self as u32 }}
    #[inline] pub fn try_from_word(word: u32) -> Option<Self> {{ match word {{ {arms}_ => None }} }}
    /// A word that is no member gives the first.
    #[inline] pub fn from_word(word: u32) -> Self {{ Self::try_from_word(word).unwrap_or_default() }}
}}
"
    )
}

/// They take the narrowest integer that holds them, so that the CPU's tables of them are dense.
fn flags(name: &str, members: &[(&str, u32)]) -> String {
    let all = members.iter().fold(0, |all, (_, value)| all | value);
    let bits = (u32::BITS - all.leading_zeros()).next_power_of_two().max(8);
    let set = members.iter().filter(|(_, value)| *value != 0);
    let constants: String = set.map(|(member, value)| format!("const {member} = {value}; ")).collect();
    format!(
        "bitflags::bitflags! {{
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct {name}: u{bits} {{ {constants}}}
}}
impl {name} {{
    #[inline] pub const fn word(self) -> u32 {{ self.bits() as u32 }}
    #[inline] pub fn try_from_word(word: u32) -> Option<Self> {{ (word & !{all} == 0).then(|| Self::from_word(word)) }}
    #[inline] pub const fn from_word(word: u32) -> Self {{ Self::from_bits_retain(word as u{bits}) }}
    /// These flags if `condition` holds, and else none.
    #[inline] pub const fn when(self, condition: bool) -> Self {{ if condition {{ self }} else {{ Self::empty() }} }}
}}
"
    )
}
