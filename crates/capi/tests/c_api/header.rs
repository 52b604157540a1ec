//! Makes the header, and reads its functions.

use std::{env, fs};

use crate::programs::in_crate;

const HEADER: &str = "include/vulkan_physics.h";

pub struct Function {
    pub name: String,
    pub comment: String,
    /// Each one's type and name. An array has the type of a pointer.
    pub parameters: Vec<(String, String)>,
}

/// Those that return a `VphResult`.
fn functions_in(header: &str) -> Vec<Function> {
    let parameter = |text: &str| {
        let text = text.trim();
        let (declared, pointer) = text.split_once('[').map_or((text, ""), |(declared, _)| (declared, "*"));
        let (kind, name) = declared.split_at(declared.rfind([' ', '*']).unwrap() + 1);
        (format!("{kind}{pointer}").replace("struct ", "").trim().to_owned(), name.to_owned())
    };
    let function = |paragraph: &str| {
        let (comment, prototype) = paragraph.split_once("\nVphResult ")?;
        let (name, parameters) = prototype.trim_end().strip_suffix(");")?.split_once('(')?;
        let parameters = parameters.split(',').map(parameter).collect();
        Some(Function { name: name.into(), comment: comment.replace("\n//", ""), parameters })
    };
    header.split("\n\n").filter_map(function).collect()
}

pub fn functions() -> Vec<Function> {
    functions_in(&fs::read_to_string(in_crate(HEADER)).unwrap())
}

/// Turns each `Float3 name` into `const float name[3]`.
fn with_arrays(text: &str, length: usize) -> String {
    let marker = format!("Float{length} ");
    let mut parts = text.split(&marker);
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| {
        let (name, rest) = part.split_at(part.find([',', ')']).unwrap());
        format!("{text}const float {name}[{length}]{rest}")
    })
}

/// Replaces the conditions that cbindgen puts around each enum with the preamble's macro.
fn plain_enums(text: &str) -> String {
    let plain = |paragraph: &str| {
        let (comment, rest) = paragraph.split_once("\nenum ")?;
        let (name, rest) = rest.split_once('\n')?;
        let variants = rest.split_once(" {\n")?.1.split_once("};")?.0;
        Some(format!("{comment}\nVPH_ENUM({name}) {{\n{variants}}};"))
    };
    let paragraphs = text.split("\n\n").map(|paragraph| plain(paragraph).unwrap_or_else(|| paragraph.into()));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

/// These are inline, so that a program keeps the sizes of the header that it was built with.
fn default_functions(header: &str) -> String {
    let default = |function: Function| {
        let name = function.name.strip_prefix("vph_init_")?;
        let kind = function.parameters[0].0.trim_end_matches(" *");
        Some(format!(
            "\n// A `{kind}` with its defaults.\nstatic inline {kind} vph_default_{name}(void) {{\n    \
             {kind} def;\n    def.size = 0;\n    vph_init_{name}(&def, sizeof def);\n    return def;\n}}\n"
        ))
    };
    functions_in(header).into_iter().filter_map(default).collect()
}

fn generated() -> String {
    let config = cbindgen::Config::from_file(in_crate("cbindgen.toml")).unwrap();
    let mut bytes = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(in_crate("src/lib.rs")).generate().unwrap().write(&mut bytes);
    let text =
        String::from_utf8(bytes).unwrap().replace("VPH_RESULT_OK", "VPH_OK").replace("VPH_RESULT_", "VPH_ERROR_");
    let text = with_arrays(&with_arrays(&text, 3), 4)
        .replace("(struct Vph", "(Vph")
        .replace(" struct Vph", " Vph")
        .replace("typedef Vph", "typedef struct Vph");
    let text = plain_enums(&text);
    let preamble = fs::read_to_string(in_crate("preamble.h")).unwrap();
    let numbers = ["MAJOR", "MINOR", "PATCH"].into_iter().zip(env!("CARGO_PKG_VERSION").split('.'));
    let version = Vec::from_iter(numbers.map(|(part, number)| format!("#define VPH_VERSION_{part} {number}")));
    let preamble = preamble.replace("@VERSION@", &version.join("\n"));
    format!("{preamble}\n{}\n{}\n#endif\n", text.trim(), default_functions(&text))
}

#[test]
fn header_is_fresh() {
    let fresh = generated();
    if env::var_os("RENEW_HEADER").is_some() {
        fs::write(in_crate(HEADER), &fresh).unwrap();
    }
    assert!(fs::read_to_string(in_crate(HEADER)).unwrap() == fresh, "the header is stale; run scripts/renew-header");
}

#[test]
fn every_function_is_documented_and_has_a_test_of_its_use() {
    let sources =
        ["tests/c", "../../examples/c"].into_iter().flat_map(|folder| fs::read_dir(in_crate(folder)).unwrap());
    let sources: String = sources.filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok()).collect();
    let functions = functions();
    let declared = fs::read_to_string(in_crate(HEADER)).unwrap().matches("\nVphResult vph_").count();
    assert_eq!(functions.len(), declared);
    let is_lacking = |function: &&Function| {
        !function.comment.starts_with("// ")
            || !sources.contains(&format!("{}(", function.name.replace("_init_", "_default_")))
    };
    let lacking: Vec<_> = functions.iter().filter(is_lacking).map(|function| &function.name).collect();
    assert!(lacking.is_empty(), "{lacking:?}");
}
