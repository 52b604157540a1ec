//! A file's JSON, read one item at a time. A tree of the whole would take ten times the text's memory.

use std::collections::HashMap;
use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Result, malformed};

/// The text of each top-level property.
pub struct Root<'a>(HashMap<String, &'a RawValue>);

impl<'a> Root<'a> {
    pub fn of(text: &'a str) -> Result<Self> {
        if text.starts_with("version https://git-lfs") {
            return Err(malformed("it is a Git LFS pointer, and not the file itself; run `git lfs pull`"));
        }
        if !text.trim_start().starts_with('{') {
            return Err(malformed(if text.is_empty() {
                "it is empty"
            } else {
                "it is neither a .glb nor glTF's JSON"
            }));
        }
        // Some exporters pad a chunk of JSON with zeros, and not with spaces.
        serde_json::from_str(text.trim_end_matches('\0')).map(Self).map_err(|error| match error.is_eof() {
            true => malformed(format_args!("it is cut short: {error}")),
            false => malformed(format_args!("its JSON is broken: {error}")),
        })
    }

    pub fn item<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        self.0.get(name).map_or_else(|| Ok(T::default()), |text| parse(text, name))
    }

    pub fn list<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        let Some(text) = self.0.get(name) else { return Ok(Vec::new()) };
        let texts: Vec<&RawValue> =
            serde_json::from_str(text.get()).map_err(|_| malformed(format_args!("{name}: it is not a list")))?;
        texts.iter().enumerate().map(|(index, text)| parse(text, format_args!("{name}[{index}]"))).collect()
    }
}

fn parse<T: DeserializeOwned>(text: &RawValue, path: impl Display) -> Result<T> {
    let mut tree = serde_json::from_str(text.get()).map_err(|error| malformed(error).within(&path))?;
    tidy(&mut tree);
    // Following the path takes time, so only an error pays for it.
    T::deserialize(&tree).or_else(|_| serde_path_to_error::deserialize(&tree)).map_err(|error| {
        let dot = if error.path().iter().next().is_some() { "." } else { ": " };
        malformed(format_args!("{path}{dot}{error}"))
    })
}

/// Takes away what the format allows and the `gltf` crate does not: `extras` of any type, and an integer that is
/// written as `3.0` or `1e3`. The parser has bounded the depth.
fn tidy(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(fields) => {
            fields.remove("extras");
            fields.values_mut().for_each(tidy);
        }
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|float| number.is_f64() && *float == f64::from(*float as u32)) {
                *number = (whole as u32).into();
            }
        }
        _ => {}
    }
}
