//! How a translated function is given the tables that it reads: one as a slice, and several as a struct of
//! slices with just those. A caller that forgets one does not compile.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;

use crate::declarations::Table;

pub struct TablesRead {
    struct_name: String,
    /// Each table's name, and the Rust type of its records.
    records: BTreeMap<String, String>,
}

impl TablesRead {
    pub fn new<'a>(
        function: &str,
        own: impl Iterator<Item = &'a Table>,
        callees: impl Iterator<Item = &'a Self>,
    ) -> Self {
        let own = own.map(|table| (table.name.clone(), table.rust_record()));
        let records = own.chain(callees.flat_map(|callee| callee.records.clone())).collect();
        Self { struct_name: format!("{}Tables", function.to_upper_camel_case()), records }
    }

    pub fn needs_struct(&self) -> bool {
        self.records.len() > 1
    }

    pub fn definition(&self) -> String {
        if !self.needs_struct() {
            return String::new();
        }
        let fields: String =
            self.records.iter().map(|(name, record)| format!("pub {name}: &'a [{record}], ")).collect();
        format!("#[derive(Clone, Copy)]\npub struct {}<'a> {{ {fields}}}\n", self.struct_name)
    }

    /// The function's first parameter. It binds each table to its own name.
    pub fn parameter(&self) -> Option<String> {
        let (name, record) = self.records.first_key_value()?;
        Some(if self.needs_struct() {
            format!("&{}: &{}", self.literal(), self.struct_name)
        } else {
            format!("{name}: &[{record}]")
        })
    }

    /// What a translated caller passes for that parameter.
    pub fn argument(&self) -> Option<String> {
        let (name, _) = self.records.first_key_value()?;
        Some(if self.needs_struct() { format!("&{}", self.literal()) } else { name.clone() })
    }

    fn literal(&self) -> String {
        let names: Vec<&str> = self.records.keys().map(String::as_str).collect();
        format!("{} {{ {} }}", self.struct_name, names.join(", "))
    }
}
