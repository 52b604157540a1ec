//! Calls every function of the header with each of its arguments wrong in turn.

use std::fmt::Write;
use std::fs;

use crate::header::{Function, functions};
use crate::programs::{Program, scratch};

/// `VphSoftBodyId` gives `SOFT_BODY`, which `fixture.h` has a good value for.
fn words_of(kind: &str) -> String {
    let name =
        kind.trim_start_matches("const ").trim_start_matches("Vph").trim_end_matches(" *").trim_end_matches("Id");
    let parted = name.chars().flat_map(|letter| [letter.is_uppercase().then_some('_'), Some(letter)]).flatten();
    parted.skip(1).collect::<String>().to_uppercase()
}

const OBJECTS: [&str; 6] = ["WORLD", "GPU", "GEOMETRY", "SNAPSHOT", "SOFT_MESH", "TIMESTEP"];

struct Argument {
    good: String,
    /// Each with the code that it must get.
    bad: Vec<(String, String)>,
}

fn argument(function: &Function, kind: &str, name: &str, defs: &[String]) -> Argument {
    let words = words_of(kind);
    let known = format!("fixture.{}", words.to_lowercase());
    let mut bad = Vec::new();
    let mut refuse = |value: &str, code: &str| bad.push((value.to_owned(), format!("VPH_ERROR_{code}")));
    let is_optional =
        function.comment.contains("may be null") && ["filter", "normal", "velocity", "chosen", "user"].contains(&name);
    if (kind.ends_with('*') || kind == "VkCommandBuffer") && !is_optional {
        refuse("NULL", "NULL_POINTER");
    }
    let good = match kind {
        _ if name == "other" => "fixture.other".into(),
        _ if function.name.starts_with("vph_init_") && name == "size" => {
            refuse("sizeof(size_t)", "STRUCT_SIZE");
            format!("sizeof({})", function.parameters[0].0.trim_end_matches(" *"))
        }
        _ if kind.starts_with("const Vph") && defs.contains(&words) => {
            // Nothing but the size is there to be read.
            refuse("(const void *)&short_size", "STRUCT_SIZE");
            refuse("(const void *)&long_size", "STRUCT_SIZE");
            format!("&{known}")
        }
        _ if kind.ends_with(" *") && OBJECTS.contains(&words.as_str()) => known,
        _ if kind.ends_with('*') && kind.starts_with("const") => "(const void *)ones".into(),
        _ if kind.ends_with('*') => "(void *)output".into(),
        _ if kind.ends_with("Id") => {
            let code = if words == "FRAME" { "UNKNOWN_FRAME".into() } else { format!("STALE_{words}") };
            refuse(&format!("({kind}){{0}}"), &code);
            refuse(&format!("({kind}){{{known}.bits + (7ull << 32)}}"), &code);
            refuse(&format!("({kind}){{UINT64_MAX}}"), &code);
            known
        }
        // It is never used, since another argument is refused first.
        "VkCommandBuffer" => "(VkCommandBuffer)output".into(),
        "VphLogCallback" => "NULL".into(),
        _ if kind.starts_with("Vph") => {
            refuse("0x4000", "BAD_ARGUMENT");
            "1".into()
        }
        _ => {
            if name.ends_with("count") || name == "capacity" {
                refuse("(size_t)-1", "COUNT_OUT_OF_RANGE");
            }
            "1".into()
        }
    };
    Argument { good, bad }
}

#[test]
fn null_pointers_stale_ids_and_short_structs_get_their_codes_and_change_nothing() {
    let functions = functions();
    let defs: Vec<String> =
        functions.iter().filter_map(|function| Some(function.name.strip_prefix("vph_init_")?.to_uppercase())).collect();
    let mut calls = String::new();
    for function in &functions {
        let arguments: Vec<_> =
            function.parameters.iter().map(|(kind, name)| argument(function, kind, name, &defs)).collect();
        for (place, wrong) in arguments.iter().enumerate() {
            for (value, code) in &wrong.bad {
                let mut values: Vec<&str> = arguments.iter().map(|argument| argument.good.as_str()).collect();
                values[place] = value;
                writeln!(calls, "    REFUSED({code}, {}({}));", function.name, values.join(", ")).unwrap();
            }
        }
    }
    assert!(calls.lines().count() > 4 * functions.len());
    let source = scratch("misuse.c");
    fs::write(&source, format!("#include \"fixture.h\"\n\nstatic void misuse(void) {{\n{calls}}}\n")).unwrap();
    assert!(Program::build(&source).run().ends_with("passed\n"));
}
