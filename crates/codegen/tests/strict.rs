//! The build refuses GLSL that could give different bits on different drivers.

fn translated(body: &str) -> Result<String, String> {
    vulkan_physics_codegen::translate(&format!("float f(vec3 v, uint n) {{\n{body}\n}}\n"))
        .map_err(|error| format!("{error:#}"))
}

#[test]
fn inexact_operations_are_refused_with_their_line() {
    assert!(translated("return abs(v.x * v.y - v.z);").unwrap().contains("pub fn f"));
    for value in ["v.x / v.y", "sqrt(v.x)", "dot(v, v)", "min(v.x, v.y)", "fma(v.x, v.y, v.z)", "(mat3(v, v, v) * v).x"]
    {
        let message = translated(&format!("return {value};")).unwrap_err();
        assert!(message.starts_with("shared.glsl:2: ") && message.contains("not exact"), "{value}: {message}");
    }
}

#[test]
fn what_the_translator_does_not_know_is_refused() {
    for body in ["switch (n) { case 1u: return v.x; }\nreturn v.y;", "return float(bitCount(n));"] {
        assert!(translated(body).unwrap_err().contains("cannot be translated"), "{body}");
    }
}

#[test]
fn shared_code_may_read_a_table_and_not_write_it() {
    let table =
        include_str!("../../../shaders/shared/declare.glsl").to_owned() + "TABLE(float, masses, PER_BODY, SCRATCH)\n";
    let with = |body: &str| vulkan_physics_codegen::translate(&format!("{table}float f(uint n) {{ {body} }}\n"));
    assert!(with("return masses[n];").unwrap().contains("pub fn f(masses: &[f32], "));
    assert!(with("masses[n] = 1.0; return 0.0;").unwrap_err().to_string().contains("may only read"));
}

#[test]
fn each_shared_file_includes_what_it_uses() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shaders");
    vulkan_physics_codegen::check_includes(&vulkan_physics_codegen::Sources::engine(folder.as_ref()).unwrap()).unwrap();
}
