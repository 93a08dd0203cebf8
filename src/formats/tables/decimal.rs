//! Reads the common form of a number while finding its end, which is most of the work of reading a table.

/// Ten to the power of anything higher is not exactly a double.
const MAX_SCALE: usize = 22;

/// Five, and ten, to the power of the index.
static POWERS: [(u64, f64); MAX_SCALE + 1] = {
    let mut powers = [(1, 1.0); MAX_SCALE + 1];
    let mut i = 1;
    while i <= MAX_SCALE {
        powers[i] = (powers[i - 1].0 * 5, powers[i - 1].1 * 10.0);
        i += 1;
    }
    powers
};

/// A number is looked for in this many bytes, which spares checks of each index.
pub const LOOKAHEAD: usize = 48;

/// How many of the eight bytes from `at` are digits before anything else, and their value.
#[inline(always)]
fn eight_digits(bytes: &[u8; LOOKAHEAD], at: usize) -> (usize, u64) {
    const EACH: u64 = u64::MAX / 255;
    let word = bytes[at..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word)) ^ (0x30 * EACH);
    let count = ((word.wrapping_add(0x76 * EACH) | word) & (0x80 * EACH)).trailing_zeros() / 8;
    // In two halves, since the whole may be a shift by 64.
    let digits = word << (32 - 4 * count) << (32 - 4 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (count as usize, fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

#[inline(always)]
fn ten_to(power: usize) -> u64 {
    POWERS[power].0 << power
}

/// The double nearest to `digits / 10^scale`.
#[inline(always)]
fn divide(digits: u64, scale: usize) -> Option<f64> {
    let &(five, ten) = POWERS.get(scale)?;
    let near = digits as i64 as f64 / ten;
    if digits < 1 << 50 {
        // Both operands are exact, so the division rounds correctly.
        return Some(near);
    }
    // `digits` was rounded too, so `near` is less than 1.5 units in the last place off. That error is
    // `excess / five` units, and `excess` is small enough to come out right in wrapping arithmetic.
    let bits = near.to_bits();
    let fraction = bits & ((1 << 52) - 1);
    let shift = 1075 - (bits >> 52) as i32 - scale as i32;
    if !(0..64).contains(&shift) || fraction < 2 {
        // Around a power of two the unit changes.
        return (digits <= 1 << 53).then_some(near);
    }
    let excess = (digits << shift).wrapping_sub((fraction | 1 << 52).wrapping_mul(five)) as i64;
    let up = 2 * excess > five as i64;
    let down = 2 * excess < -(five as i64);
    Some(f64::from_bits(bits + u64::from(up) - u64::from(down)))
}

/// The number that `bytes` start with, correctly rounded, and its length. `None` for any but the usual forms: up to
/// 18 digits, with the decimal `mark` and a negative exponent. The caller checks that a cell ends there.
#[inline(always)]
pub fn scan(bytes: &[u8; LOOKAHEAD], mark: u8) -> Option<(f64, usize)> {
    let start = usize::from(bytes[0] == b'-');
    let mut at = start;
    let mut digits = 0;
    let mut scale = 0;
    while bytes[at].wrapping_sub(b'0') < 10 && at < 10 {
        digits = digits * 10 + u64::from(bytes[at] - b'0');
        at += 1;
    }
    if at == start {
        return None;
    }
    if bytes[at] == mark {
        let (count, value) = eight_digits(bytes, at + 1);
        digits = digits * ten_to(count) + value;
        scale = count;
        if count == 8 {
            // Whether there are 15 or 17 decimals cannot be predicted, so no branch depends on it.
            let (second, value) = eight_digits(bytes, at + 9);
            let (third, rest) = eight_digits(bytes, at + 17);
            let reached = second / 8;
            let third = third * reached;
            let rest = rest * reached as u64;
            if digits >= ten_to(18 - second - third) {
                return None;
            }
            digits = (digits * ten_to(second) + value) * ten_to(third) + rest;
            scale += second + third;
        }
        at += 1 + scale;
    }
    if bytes[at] == b'e' {
        let [b'-', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] = bytes[at + 1..at + 4] else { return None };
        scale += usize::from(10 * (tens - b'0') + (ones - b'0'));
        at += 4;
    }
    let size = divide(digits, scale)?;
    Some((f64::from_bits(size.to_bits() | (start as u64) << 63), at))
}
