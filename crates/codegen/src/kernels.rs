//! Writes a Rust struct for each kernel, whose fields are its arguments and its specialization constants.

use std::fmt::Write;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use rspirv::dr::Operand;
use rspirv::spirv::Decoration;

use crate::declarations::{Declarations, Sort, WordType, rust_name, words};
use crate::spirv::{self, Index, id};
use crate::{Modules, Sources, sources};

/// What is left of 128 bytes of push constants after the step's.
const MAX_ARGUMENTS: usize = 8;
/// The ids of a kernel's own specialization constants. The device sets the others; see `shaders/kernels/kernel.glsl`.
const OWN_CONSTANTS: RangeInclusive<u32> = 1..=4;

struct Field<'a> {
    name: String,
    glsl_type: &'a str,
}

impl Field<'_> {
    fn as_word(&self) -> String {
        let name = &self.name;
        match self.glsl_type {
            "uint" => format!("kernel.{name}"),
            "bool" => format!("kernel.{name}.into()"),
            "float" => format!("kernel.{name}.to_bits()"),
            _ => format!("kernel.{name}.word()"),
        }
    }

    /// Describes a specialization constant with all its values, so that every variant can be compiled in advance.
    fn as_constant(&self, id: u32, declarations: &Declarations) -> Result<String> {
        let values = match declarations.word_types.get(self.glsl_type) {
            Some(WordType { sort: Sort::Enum, members }) => {
                (0..members.len()).map(|index| format!("{}::ALL[{index}].word(), ", self.glsl_type)).collect::<String>()
            }
            _ if self.glsl_type == "bool" => "0, 1".into(),
            _ => bail!("the specialization constant {} must be a bool or an enum", self.name),
        };
        Ok(format!("Constant {{ id: {id}, name: {:?}, values: &[{values}] }}, ", self.name))
    }
}

pub fn to_rust(modules: &Modules, sources: &Sources, declarations: &Declarations) -> Result<String> {
    let (mut rust, mut all) = (String::new(), String::new());
    for (path, spirv) in modules {
        rust += &kernel(path, &Index::new(&spirv::parse(spirv)?), sources, declarations)
            .with_context(|| format!("in {path}"))?;
        write!(all, "&{}, ", name_of(path).to_shouty_snake_case())?;
    }
    Ok(format!("{rust}pub static KERNELS: &[&KernelCode] = &[{all}];\n"))
}

/// Whether a kernel is only a speed-up, which a device with too few bindings for it goes without.
pub fn is_optional(text: &str) -> bool {
    defines(text, "OPTIONAL_KERNEL")
}

pub fn defines(text: &str, name: &str) -> bool {
    text.lines().any(|line| line.strip_prefix("#define ") == Some(name))
}

fn name_of(path: &str) -> &str {
    sources::file_name(path).trim_end_matches(".comp")
}

fn kernel(path: &str, index: &Index, sources: &Sources, declarations: &Declarations) -> Result<String> {
    let arguments = arguments(&sources.files[path])?;
    let constants = constants(index, &sources.files[path], sources)?;
    let fields = arguments.iter().chain(constants.iter().map(|(_, field)| field));
    let fields: String = fields.map(|field| format!("pub {}: {}, ", field.name, rust_name(field.glsl_type))).collect();
    let body = if fields.is_empty() { ";".into() } else { format!(" {{ {fields}}}") };
    let arguments: Vec<String> = arguments.iter().map(Field::as_word).collect();
    let ranges: String =
        constants.iter().map(|(id, field)| field.as_constant(*id, declarations)).collect::<Result<_>>()?;
    let constants: Vec<String> = constants.iter().map(|(id, field)| format!("({id}, {})", field.as_word())).collect();

    let written = index.stored_roots();
    let mut writes_dispatches = false;
    let mut bindings = String::new();
    for buffer in index.buffers() {
        writes_dispatches |= written.contains(&buffer) && index.table_name(buffer)?.ends_with("dispatches");
        match index.table_name(buffer)?.as_str() {
            "sizes" => bindings += "SIZES, ",
            name => write!(bindings, "storage(Table::{}), ", declarations.table(name)?.name.to_upper_camel_case())?,
        }
    }
    let is_optional = is_optional(&sources.files[path]);
    let name = name_of(path);
    let (code, call) = (name.to_shouty_snake_case(), name.to_upper_camel_case());
    Ok(format!(
        "pub static {code}: KernelCode = KernelCode {{
    name: {name:?},
    bindings: &[{bindings}],
    constants: &[{ranges}],
    writes_dispatches: {writes_dispatches},
    is_optional: {is_optional},
    spirv: include_bytes!(concat!(env!(\"OUT_DIR\"), \"/{name}.comp.spv\")),
}};
#[derive(Clone, Copy)]
pub struct {call}{body}
impl From<{call}> for KernelCall {{
    fn from(kernel: {call}) -> Self {{ Self::new(&{code}, &[{}], &[{}]) }}
}}
",
        arguments.join(", "),
        constants.join(", ")
    ))
}

fn arguments(text: &str) -> Result<Vec<Field<'_>>> {
    let lines = text.split_once("#define ARGUMENTS ").unwrap_or_default().1.lines();
    let mut declared = Vec::new();
    for line in lines {
        declared.extend(line.trim_end_matches([' ', '\\']).split_terminator(';'));
        if !line.ends_with('\\') {
            break;
        }
    }
    let field = |declaration| match words(declaration)[..] {
        [glsl_type, name] => Ok(Field { name: name.into(), glsl_type }),
        _ => bail!("`{declaration}` must be a type and a name"),
    };
    let fields: Vec<Field> = declared.into_iter().map(field).collect::<Result<_>>()?;
    ensure!(fields.len() <= MAX_ARGUMENTS, "it has {} arguments; the limit is {MAX_ARGUMENTS}", fields.len());
    Ok(fields)
}

/// The kernel's own specialization constants, with their ids.
fn constants<'a>(index: &Index, text: &'a str, sources: &'a Sources) -> Result<Vec<(u32, Field<'a>)>> {
    let headers = sources.files.iter().filter(|(path, _)| path.ends_with(".glsl")).map(|(_, text)| text.as_str());
    let lines = [text].into_iter().chain(headers).flat_map(str::lines);
    let lines = lines.filter(|line| line.starts_with("layout(constant_id"));
    let mut constants = Vec::new();
    for each in &index.module.annotations {
        let [_, Operand::Decoration(Decoration::SpecId), Operand::LiteralBit32(constant_id)] = each.operands[..] else {
            continue;
        };
        if !OWN_CONSTANTS.contains(&constant_id) {
            continue;
        }
        let name = index.name(id(each, 0));
        let type_in = |line| match words(line)[..] {
            [.., "const", glsl_type, declared, "=", _] if declared == name => Some(glsl_type),
            _ => None,
        };
        let glsl_type =
            lines.clone().find_map(type_in).with_context(|| format!("{name} is not declared on one line"))?;
        constants.push((constant_id, Field { name: name.to_snake_case(), glsl_type }));
    }
    Ok(constants)
}
