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
