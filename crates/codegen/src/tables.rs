//! Writes the Rust side of the declared tables: their names, their descriptions and the host's structs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::Result;
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use crate::declarations::{Declarations, Table};

pub fn to_rust(declarations: &Declarations) -> Result<String> {
    let tables = &declarations.tables;
    let domains: BTreeSet<String> = tables.iter().map(|table| table.per.to_upper_camel_case()).collect();
    let mut rust = listed_enum("Per", domains);
    rust += &listed_enum("Table", tables.iter().map(|table| table.name.to_upper_camel_case()));

    rust += "const TABLES: &[TableInfo] = &[\n";
    for table in tables {
        writeln!(rust, "    {},", description(table, declarations))?;
    }
    rust += "];\n";

    let mut structs: BTreeMap<&str, Vec<&Table>> = BTreeMap::new();
    for table in tables.iter().chain(&declarations.host_tables) {
        if let Some(name) = &table.host_struct {
            structs.entry(name).or_default().push(table);
        }
    }
    for (name, fields) in structs {
        rust += &host_struct(name, &fields)?;
    }

    rust += "/// Each table with the type of its records.\npub mod table {\n    use super::*;\n";
    for table in tables {
        let (name, record) = (table.name.to_shouty_snake_case(), table.rust_record());
        writeln!(rust, "    pub const {name}: TableOf<{record}> = TableOf::new({});", variant(table))?;
    }
    Ok(rust + "}\n")
}

fn variant(table: &Table) -> String {
    format!("Table::{}", table.name.to_upper_camel_case())
}

fn listed_enum(name: &str, variants: impl IntoIterator<Item = String>) -> String {
    let variants: Vec<String> = variants.into_iter().collect();
    format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\npub enum {name} {{ {} }}\n\
         impl {name} {{ pub const ALL: [Self; {}] = [Self::{}]; }}\n",
        variants.join(", "),
        variants.len(),
        variants.join(", Self::")
    )
}

fn description(table: &Table, declarations: &Declarations) -> String {
    let record = table.rust_record();
    let is_word_type = declarations.word_types.contains_key(&record);
    let is_struct = !is_word_type && !table.is_paged && record.starts_with(char::is_uppercase);
    let words = if is_struct { format!("<{record} as Record>::WORDS") } else { "&[]".into() };
    let record_name = if is_struct { record.to_snake_case() } else { table.name.clone() };
    // On a device, an enum or a set of flags takes a whole word.
    let bytes = if is_word_type { "4".into() } else { format!("size_of::<{record}>()") };
    format!(
        "TableInfo {{ name: {:?}, record_name: {record_name:?}, per: Per::{}, lifetime: Lifetime::{}, record_bytes: {bytes}, is_paged: {}, words: {words} }}",
        table.name,
        table.per.to_upper_camel_case(),
        table.lifetime.to_upper_camel_case(),
        table.is_paged
    )
}

fn host_struct(name: &str, tables: &[&Table]) -> Result<String> {
    let [mut fields, mut list, mut shared, mut unique, mut resize, mut reserve, mut shrink] =
        [const { String::new() }; 7];
    for table in tables {
        let (field, per) = (&table.name, table.per.to_upper_camel_case());
        if table.lifetime == "HOST" {
            writeln!(fields, "    pub {field}: {},", table.record)?;
            writeln!(reserve, "if per == Per::{per} {{ self.{field}.try_reserve(length)?; }}")?;
            writeln!(shrink, "self.{field}.shrink(lengths[Per::{per}] as usize);")?;
            continue;
        }
        writeln!(fields, "    pub {field}: Vec<{}>,", table.rust_record())?;
        writeln!(resize, "if per == Per::{per} {{ self.{field}.resize(length, Zeroable::zeroed()); }}")?;
        writeln!(
            reserve,
            "if per == Per::{per} {{ self.{field}.try_reserve(length.saturating_sub(self.{field}.len()))?; }}"
        )?;
        writeln!(shrink, "self.{field}.truncate(lengths[Per::{per}] as usize); self.{field}.shrink_to_fit();")?;
        write!(list, "{}, ", variant(table))?;
        writeln!(shared, "{} => Some(&self.{field}),", variant(table))?;
        writeln!(unique, "{} => Some(&mut self.{field}),", variant(table))?;
    }
    Ok(format!(
        "#[derive(Clone, Default)]
pub struct {name} {{\n{fields}}}
impl HostTables for {name} {{
    const TABLES: &[Table] = &[{list}];
    #[inline] fn column(&self, table: Table) -> Option<&dyn Column> {{ match table {{\n{shared}_ => None }} }}
    #[inline] fn column_mut(&mut self, table: Table) -> Option<&mut dyn Column> {{ match table {{\n{unique}_ => None }} }}
    fn resize(&mut self, per: Per, length: usize) {{\n{resize}}}
    fn try_reserve(&mut self, per: Per, length: usize) -> Result<(), TryReserveError> {{\n{reserve}Ok(()) }}
    fn shrink(&mut self, lengths: &Lengths) {{\n{shrink}}}
}}
"
    ))
}
