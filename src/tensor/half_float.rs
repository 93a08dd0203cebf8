//! Rounding to the two 16-bit float formats.

use half::{bf16, f16};

/// The bits of the nearest float16, ties to even.
pub fn float16_bits(value: f64) -> u16 {
    f16::from_f64_const(with_sticky_bit(value)).to_bits()
}

/// The bits of the nearest bfloat16, ties to even.
pub fn bfloat16_bits(value: f64) -> u16 {
    bf16::from_f64_const(with_sticky_bit(value)).to_bits()
}

/// `half` ignores the low 32 bits of a float64, so it would take a value just above a tie for the tie itself.
fn with_sticky_bit(value: f64) -> f64 {
    let bits = value.to_bits();
    f64::from_bits(bits | u64::from(bits as u32 != 0) << 32)
}
