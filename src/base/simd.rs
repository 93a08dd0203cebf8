//! The few 128-bit operations that the hot loops need. The portable twin gives the same bits, and runs in native tests.

pub use lanes::{F64x2, add_masked};

impl F64x2 {
    /// A finite value becomes zero, with no bit set.
    #[inline(always)]
    pub fn nan_unless_finite(self) -> Self {
        self.minus(self)
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod lanes {
    use core::arch::wasm32::*;

    #[derive(Clone, Copy)]
    pub struct F64x2(v128);

    impl F64x2 {
        #[inline(always)]
        pub fn new([a, b]: [f64; 2]) -> Self {
            Self(f64x2(a, b))
        }

        /// Not `new([value; 2])`: optimised for size, that array goes through memory and stalls the loop it is in.
        #[inline(always)]
        pub fn splat(value: f64) -> Self {
            Self(f64x2(value, value))
        }

        #[inline(always)]
        pub fn load(values: &[f64; 2]) -> Self {
            // SAFETY: the reference covers the 16 bytes, and `v128_load` needs no alignment.
            Self(unsafe { v128_load(values.as_ptr().cast()) })
        }

        /// Widens two little-endian float32 values.
        #[inline(always)]
        pub fn promote(bytes: &[u8; 8]) -> Self {
            // SAFETY: the reference covers the 8 bytes, and `v128_load64_zero` needs no alignment.
            Self(f64x2_promote_low_f32x4(unsafe { v128_load64_zero(bytes.as_ptr().cast()) }))
        }

        /// Rounds to two little-endian float32 values.
        #[inline(always)]
        pub fn demote(self, out: &mut [u8; 8]) {
            *out = u64x2_extract_lane::<0>(f32x4_demote_f64x2_zero(self.0)).to_le_bytes();
        }

        /// Each byte of `order` says which of these goes in its place. One over 15 gives zero.
        #[inline(always)]
        pub fn pick_bytes(self, order: Self) -> Self {
            Self(u8x16_swizzle(self.0, order.0))
        }

        /// Adds the bit patterns, as integers that wrap.
        #[inline(always)]
        pub fn plus_bits(self, other: Self) -> Self {
            Self(u64x2_add(self.0, other.0))
        }

        #[inline(always)]
        pub fn store(self, out: &mut [f64; 2]) {
            // SAFETY: the reference covers the 16 bytes, and `v128_store` needs no alignment.
            unsafe { v128_store(out.as_mut_ptr().cast(), self.0) }
        }

        #[inline(always)]
        pub fn to_array(self) -> [f64; 2] {
            [f64x2_extract_lane::<0>(self.0), f64x2_extract_lane::<1>(self.0)]
        }

        #[inline(always)]
        pub fn plus(self, other: Self) -> Self {
            Self(f64x2_add(self.0, other.0))
        }

        #[inline(always)]
        pub fn minus(self, other: Self) -> Self {
            Self(f64x2_sub(self.0, other.0))
        }

        #[inline(always)]
        pub fn times(self, other: Self) -> Self {
            Self(f64x2_mul(self.0, other.0))
        }

        #[inline(always)]
        pub fn abs(self) -> Self {
            Self(f64x2_abs(self.0))
        }

        /// NaN wherever either side is.
        #[inline(always)]
        pub fn max(self, other: Self) -> Self {
            Self(f64x2_max(self.0, other.0))
        }

        #[inline(always)]
        pub fn from_bytes(bytes: &[u8; 16]) -> Self {
            // SAFETY: the reference covers the 16 bytes, and `v128_load` needs no alignment.
            Self(unsafe { v128_load(bytes.as_ptr().cast()) })
        }

        #[inline(always)]
        pub fn over(self, other: Self) -> Self {
            Self(f64x2_div(self.0, other.0))
        }

        #[inline(always)]
        pub fn sqrt(self) -> Self {
            Self(f64x2_sqrt(self.0))
        }

        /// `other` where it is less, so that a NaN in it is passed over.
        #[inline(always)]
        pub fn lesser(self, other: Self) -> Self {
            Self(f64x2_pmin(self.0, other.0))
        }

        #[inline(always)]
        pub fn greater(self, other: Self) -> Self {
            Self(f64x2_pmax(self.0, other.0))
        }

        /// All ones where it holds, and zero elsewhere.
        #[inline(always)]
        pub fn is_below(self, other: Self) -> Self {
            Self(f64x2_lt(self.0, other.0))
        }

        #[inline(always)]
        pub fn and(self, other: Self) -> Self {
            Self(v128_and(self.0, other.0))
        }

        #[inline(always)]
        pub fn or(self, other: Self) -> Self {
            Self(v128_or(self.0, other.0))
        }

        #[inline(always)]
        pub fn xor(self, other: Self) -> Self {
            Self(v128_xor(self.0, other.0))
        }

        #[inline(always)]
        pub fn any_bit(self) -> bool {
            v128_any_true(self.0)
        }
    }

    /// Adds `value` to each sum whose mask is all ones, and +0 to each whose mask is zero.
    #[inline(always)]
    pub fn add_masked(sums: &mut [f32; 4], masks: &[u32; 4], value: f32) {
        // SAFETY: both references cover 16 bytes, and these loads and stores need no alignment.
        unsafe {
            let addends = v128_and(f32x4_splat(value), v128_load(masks.as_ptr().cast()));
            v128_store(sums.as_mut_ptr().cast(), f32x4_add(v128_load(sums.as_ptr().cast()), addends));
        }
    }
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod lanes {
    #[derive(Clone, Copy)]
    pub struct F64x2([f64; 2]);

    impl F64x2 {
        pub fn new(values: [f64; 2]) -> Self {
            Self(values)
        }

        pub fn splat(value: f64) -> Self {
            Self([value; 2])
        }

        pub fn load(values: &[f64; 2]) -> Self {
            Self(*values)
        }

        /// Widens two little-endian float32 values.
        pub fn promote(bytes: &[u8; 8]) -> Self {
            let (values, _) = bytes.as_chunks();
            Self([0, 1].map(|lane| f32::from_le_bytes(values[lane]).into()))
        }

        pub fn demote(self, out: &mut [u8; 8]) {
            out.copy_from_slice(self.0.map(|value| (value as f32).to_le_bytes()).as_flattened());
        }

        pub fn pick_bytes(self, order: Self) -> Self {
            let bytes = self.0.map(f64::to_le_bytes);
            let pick = |index: u8| bytes.as_flattened().get(usize::from(index)).copied().unwrap_or(0);
            Self(order.0.map(|lane| f64::from_le_bytes(lane.to_le_bytes().map(pick))))
        }

        pub fn plus_bits(self, other: Self) -> Self {
            self.zip(other, |a, b| f64::from_bits(a.to_bits().wrapping_add(b.to_bits())))
        }

        pub fn store(self, out: &mut [f64; 2]) {
            *out = self.0;
        }

        pub fn to_array(self) -> [f64; 2] {
            self.0
        }

        pub fn plus(self, other: Self) -> Self {
            self.zip(other, |a, b| a + b)
        }

        pub fn minus(self, other: Self) -> Self {
            self.zip(other, |a, b| a - b)
        }

        pub fn times(self, other: Self) -> Self {
            self.zip(other, |a, b| a * b)
        }

        pub fn abs(self) -> Self {
            Self(self.0.map(f64::abs))
        }

        /// NaN wherever either side is.
        pub fn max(self, other: Self) -> Self {
            self.zip(other, |a, b| if a.is_nan() || a > b { a } else { b })
        }

        pub fn from_bytes(bytes: &[u8; 16]) -> Self {
            Self([0, 1].map(|lane| f64::from_le_bytes(bytes.as_chunks().0[lane])))
        }

        pub fn over(self, other: Self) -> Self {
            self.zip(other, |a, b| a / b)
        }

        pub fn sqrt(self) -> Self {
            Self(self.0.map(f64::sqrt))
        }

        pub fn lesser(self, other: Self) -> Self {
            self.zip(other, |a, b| if b < a { b } else { a })
        }

        pub fn greater(self, other: Self) -> Self {
            self.zip(other, |a, b| if a < b { b } else { a })
        }

        pub fn is_below(self, other: Self) -> Self {
            self.zip(other, |a, b| f64::from_bits(if a < b { u64::MAX } else { 0 }))
        }

        pub fn and(self, other: Self) -> Self {
            self.zip(other, |a, b| f64::from_bits(a.to_bits() & b.to_bits()))
        }

        pub fn or(self, other: Self) -> Self {
            self.zip(other, |a, b| f64::from_bits(a.to_bits() | b.to_bits()))
        }

        pub fn xor(self, other: Self) -> Self {
            self.zip(other, |a, b| f64::from_bits(a.to_bits() ^ b.to_bits()))
        }

        pub fn any_bit(self) -> bool {
            self.0.iter().any(|lane| lane.to_bits() != 0)
        }

        fn zip(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
            Self([0, 1].map(|lane| combine(self.0[lane], other.0[lane])))
        }
    }

    /// Adds `value` to each sum whose mask is all ones, and +0 to each whose mask is zero.
    pub fn add_masked(sums: &mut [f32; 4], masks: &[u32; 4], value: f32) {
        for (sum, mask) in sums.iter_mut().zip(masks) {
            *sum += f32::from_bits(value.to_bits() & mask);
        }
    }
}
