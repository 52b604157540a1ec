//! What the GLSL declares beyond the language: enums, flags, tables and masked functions. SPIR-V keeps no trace of these, so they
//! are read from the text, in the forms that `shaders/shared/declare.glsl` describes.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use crate::Sources;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Enum,
    Flags,
}

/// An enum or a set of flags.
pub struct WordType {
    pub sort: Sort,
    /// The names of its constants, in order.
    pub members: Vec<String>,
}

/// A struct's field whose type is a `WordType`.
pub struct TypedField {
    pub owner: String,
    pub name: String,
    pub word_type: String,
}

pub struct Table {
    pub name: String,
    /// A GLSL type; for a paged table, the constant that gives a page's floats, 16 to a cache line; for a host table, a Rust type.
    pub record: String,
    /// What it has a record for, less `PER_`.
    pub per: String,
    pub lifetime: String,
    pub is_paged: bool,
    /// The Rust struct that holds it on the host, if any does.
    pub host_struct: Option<String>,
}

#[derive(Default)]
pub struct Declarations {
    pub word_types: BTreeMap<String, WordType>,
    pub typed_fields: Vec<TypedField>,
    pub tables: Vec<Table>,
    pub host_tables: Vec<Table>,
    /// The functions that Rust calls in their masked translation.
    pub in_lanes: Vec<String>,
}

impl Declarations {
    pub fn of(sources: &Sources) -> Result<Self> {
        let mut all = Self::default();
        let shared = || sources.files.iter().filter(|(path, _)| path.starts_with("shared"));
        for line in shared().flat_map(|(_, text)| text.lines()) {
            let (name, sort) = match words(line)[..] {
                ["#define", name, "ENUM"] => (name, Sort::Enum),
                ["#define", name, "FLAGS"] => (name, Sort::Flags),
                ["IN_LANES", function] => {
                    all.in_lanes.push(function.into());
                    continue;
                }
                _ => continue,
            };
            all.word_types.insert(name.into(), WordType { sort, members: Vec::new() });
        }
        for (path, text) in shared() {
            all.read_typed_words(text);
            all.read_tables(text).with_context(|| format!("in {path}"))?;
        }
        Ok(all)
    }

    fn read_typed_words(&mut self, text: &str) {
        let mut owner = None;
        for line in text.lines() {
            match (&words(line)[..], owner) {
                (["struct", name, "{"], _) => owner = Some(*name),
                (["}"], _) => owner = None,
                (["const", word_type, name, "=", ..], _) => {
                    if let Some(declared) = self.word_types.get_mut(*word_type) {
                        declared.members.push((*name).into());
                    }
                }
                ([word_type, name], Some(owner)) if self.word_types.contains_key(*word_type) => {
                    let (owner, name, word_type) = (owner.into(), (*name).into(), (*word_type).into());
                    self.typed_fields.push(TypedField { owner, name, word_type });
                }
                _ => {}
            }
        }
    }

    fn read_tables(&mut self, text: &str) -> Result<()> {
        let mut host_struct = None;
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let words = words(line);
            // A memory qualifier may come first.
            let Some(start) = words.iter().position(|word| MACROS.contains(word)) else { continue };
            let (record, name, per, lifetime) = match words[start..] {
                ["HOST_STRUCT", name] => {
                    host_struct = Some(name.to_owned());
                    continue;
                }
                ["TABLE" | "PAGED_TABLE", record, name, per, lifetime] => (record, name, per, lifetime),
                ["SINGLE", record, name, lifetime] => (record, name, "PER_WORLD", lifetime),
                ["EXTERNAL", record, name] => (record, name, "PER_WORLD", "EXTERNAL"),
                ["HOST_TABLE", record, name, per] => (record, name, per, "HOST"),
                _ => bail!("`{line}` is not a table's declaration"),
            };
            let is_on_host = matches!(lifetime, "SAVED" | "CACHED" | "HOST");
            ensure!(host_struct.is_some() || !is_on_host, "{name} needs a HOST_STRUCT before it");
            let list = if lifetime == "HOST" { &mut self.host_tables } else { &mut self.tables };
            list.push(Table {
                name: name.into(),
                record: record.into(),
                per: per.strip_prefix("PER_").with_context(|| format!("{per} must start with PER_"))?.into(),
                lifetime: lifetime.into(),
                is_paged: words[start] == "PAGED_TABLE",
                host_struct: host_struct.clone().filter(|_| is_on_host),
            });
        }
        Ok(())
    }

    pub fn table(&self, name: &str) -> Result<&Table> {
        self.tables.iter().find(|table| table.name == name).with_context(|| format!("{name} is no declared table"))
    }

    pub fn is_member(&self, constant: &str) -> bool {
        self.word_types.values().flat_map(|declared| &declared.members).any(|member| member == constant)
    }
}

impl Table {
    /// The type of one record in Rust.
    pub fn rust_record(&self) -> String {
        if self.is_paged {
            format!("Page<{{ ({} as usize).div_ceil(16) }}>", self.record)
        } else {
            rust_name(&self.record).into()
        }
    }
}

const MACROS: [&str; 6] = ["TABLE", "PAGED_TABLE", "SINGLE", "EXTERNAL", "HOST_STRUCT", "HOST_TABLE"];

/// The Rust type for a GLSL one.
pub fn rust_name(glsl: &str) -> &str {
    match glsl {
        "uint" => "u32",
        "float" => "f32",
        "uvec2" => "[u32; 2]",
        "uvec4" => "[u32; 4]",
        "vec4" => "[f32; 4]",
        other => other,
    }
}

/// A line's words, without its comment, brackets, commas and semicolons.
pub fn words(line: &str) -> Vec<&str> {
    let code = line.split("//").next().unwrap_or_default();
    code.split([' ', '(', ')', ',', ';']).filter(|word| !word.is_empty()).collect()
}
