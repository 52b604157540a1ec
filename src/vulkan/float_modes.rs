//! The SPIR-V execution modes that pin down floats further, where a device has them.

use ash::vk;

/// What a device lets a kernel ask of its floats.
#[derive(Clone, Copy, Debug)]
pub struct FloatControls {
    /// Whether 32-bit floats can keep signed zeros, infinities and NaN.
    pub preserves_specials: bool,
    /// Whether floats of 16, 32 and 64 bits can be told to round to nearest even.
    pub rounds_to_even: [bool; 3],
    /// Whether the 32-bit rounding mode may differ from the others.
    pub rounds_independently: bool,
}

impl From<&vk::PhysicalDeviceFloatControlsProperties<'_>> for FloatControls {
    fn from(floats: &vk::PhysicalDeviceFloatControlsProperties) -> Self {
        let rounds_to_even = [
            floats.shader_rounding_mode_rte_float16,
            floats.shader_rounding_mode_rte_float32,
            floats.shader_rounding_mode_rte_float64,
        ];
        Self {
            preserves_specials: floats.shader_signed_zero_inf_nan_preserve_float32 != 0,
            rounds_to_even: rounds_to_even.map(|offered| offered != 0),
            rounds_independently: floats.rounding_mode_independence != vk::ShaderFloatControlsIndependence::NONE,
        }
    }
}

/// An execution mode, and the widths of float that it is declared for.
struct Mode {
    capability: u32,
    mode: u32,
    widths: Vec<u32>,
}

impl FloatControls {
    fn modes(&self) -> Vec<Mode> {
        let mut modes = Vec::new();
        if self.preserves_specials {
            // SignedZeroInfNanPreserve
            modes.push(Mode { capability: 4466, mode: 4461, widths: vec![32] });
        }
        if self.rounds_to_even[1] {
            // RoundingModeRTE. A device with one rounding mode for all widths wants it declared for all.
            let offered = [16, 32, 64].into_iter().zip(self.rounds_to_even).filter(|(_, is_offered)| *is_offered);
            let widths = offered.map(|(width, _)| width).filter(|width| *width == 32 || !self.rounds_independently);
            modes.push(Mode { capability: 4467, mode: 4462, widths: widths.collect() });
        }
        modes
    }

    /// A SPIR-V module with every mode that the device offers.
    pub fn declared_in(&self, spirv: &[u8]) -> Vec<u32> {
        const HEADER_WORDS: usize = 5;
        const ENTRY_POINT: u32 = 15;
        const EXECUTION_MODE: u32 = 16;
        const CAPABILITY: u32 = 17;
        let mut words: Vec<u32> = spirv.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect();
        let mut at = HEADER_WORDS;
        while words[at] & 0xFFFF != ENTRY_POINT {
            at += words[at] as usize >> 16;
        }
        let main = words[at + 2];
        let after = at + (words[at] as usize >> 16);
        let modes = self.modes();
        let declarations = modes.iter().flat_map(|Mode { mode, widths, .. }| {
            widths.iter().flat_map(move |width| [4 << 16 | EXECUTION_MODE, main, *mode, *width])
        });
        words.splice(after..after, declarations);
        words.splice(HEADER_WORDS..HEADER_WORDS, modes.iter().flat_map(|mode| [2 << 16 | CAPABILITY, mode.capability]));
        words
    }
}
