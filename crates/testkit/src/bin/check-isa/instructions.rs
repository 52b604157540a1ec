//! Which of AMD's instructions give the bits that the source asks for.

/// The lines of a listing whose result could differ from the source's by a bit.
pub fn inexact(assembly: &str) -> impl Iterator<Item = &str> {
    // An integer division estimates a reciprocal, scales it by this constant, and then corrects it exactly.
    let divides_integers = assembly.contains("0x4f7ffffe");
    let lines = assembly.lines().map(|line| line.split(';').next().unwrap_or_default());
    // RDNA3 issues two instructions on one line.
    let mut powers = Vec::new();
    lines.flat_map(|line| line.split("::")).map(str::trim).filter(move |line| {
        track_powers(&mut powers, line);
        !is_exact(line, divides_integers, &powers)
    })
}

/// Keeps the scalar registers that surely hold a power of two. A label forgets all of them, and an instruction that
/// is not a float's arithmetic forgets those that it names.
fn track_powers<'a>(powers: &mut Vec<&'a str>, line: &'a str) {
    let (name, operands) = line.split_once(' ').unwrap_or((line, ""));
    let operands: Vec<&str> = operands.split([',', ' ']).filter(|operand| !operand.is_empty()).collect();
    let names = |operand: &str, register: &str| {
        let range = operand.strip_prefix("s[").and_then(|rest| rest.trim_end_matches(']').split_once(':'));
        let number = |digits: &str| digits.parse::<u32>().ok();
        operand == register
            || range.is_some_and(|(first, last)| (number(first)..=number(last)).contains(&number(&register[1..])))
    };
    if name.ends_with(':') {
        powers.clear();
    } else if !["v_fma", "v_mul_f32", "v_add_f32"].iter().any(|start| name.starts_with(start)) {
        powers.retain(|register| !operands.iter().any(|operand| names(operand, register)));
    }
    if let ("s_mov_b32", &[register, value]) = (name, &operands[..])
        && register.starts_with('s')
        && is_power_of_two(value)
    {
        powers.push(register);
    }
}

fn is_exact(line: &str, divides_integers: bool, powers: &[&str]) -> bool {
    let (name, operands) = line.split_once(' ').unwrap_or((line, ""));
    let words: Vec<&str> = name.split('_').filter(|word| *word != "dual").collect();
    if !words.iter().any(|word| ["f16", "f32", "f64"].contains(word)) {
        return !["s_denorm_mode", "s_round_mode"].contains(&name);
    }
    let has_modifier = ["clamp", "mul:2", "mul:4", "div:2"].iter().any(|modifier| operands.contains(modifier));
    let is_exact = match words[1] {
        "add" | "sub" | "subrev" | "mul" | "cmp" | "cmpx" | "cvt" => true,
        // These choose an operand. The compiler makes one of two comparisons with the same value.
        "min" | "max" | "min3" | "max3" => true,
        // These round the product, and then the sum.
        "mad" | "mac" | "madak" | "madmk" => true,
        // A product with a power of two needs no rounding.
        "fma" | "fmac" | "fmaak" | "fmamk" => {
            operands.split(',').skip(1).take(2).any(|factor| is_power_of_two(factor) || powers.contains(&factor.trim()))
        }
        "rcp" => divides_integers,
        _ => false,
    };
    is_exact && !has_modifier && words.contains(&"f32") && !words.contains(&"f16") && !words.contains(&"legacy")
}

fn is_power_of_two(operand: &str) -> bool {
    let operand = operand.trim();
    let bits = match operand.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => operand.parse().ok().filter(|_| operand.contains('.')).map(f32::to_bits),
    };
    bits.is_some_and(|bits| bits << 9 == 0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_instructions_that_round_as_the_source_does_pass() {
        let exact = [
            "v_mul_f32_e32 v0, v1, v2 ; 1000",
            "v_fma_f32 v0, -2.0, v1, v2",
            "v_fma_f32 v2, 0x47800000, v2, 0.5",
            "v_add_nc_u32 v0, v1, v2 clamp",
            "s_mov_b32 s18, 0x43800000",
            "v_fmac_f32_e32 v17, s18, v38",
            "s_load_dwordx4 s[16:19], s[0:1], 0x0",
        ];
        let inexact = [
            "v_fma_f32 v0, v1, v2, 2.0",
            "v_rcp_f32_e32 v0, v1",
            "v_add_f32_e64 v0, v1, v2 clamp",
            "v_fma_f32 v0, 0x40400000, v1, v2",
            "v_mul_legacy_f32 v0, v1, v2",
            "s_denorm_mode 15",
            "v_fmac_f32_e32 v17, s18, v38",
        ];
        let listing = [&exact[..], &inexact].concat().join("\n");
        assert_eq!(super::inexact(&listing).collect::<Vec<_>>(), inexact);
        assert_eq!(super::inexact("s_mov_b32 s3, 2.0\nBB1:\nv_fmac_f32 v1, s3, v2").count(), 1);
    }
}
