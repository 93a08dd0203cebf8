//! Zip's CRC-32. It is in the logs module, since the workers that read an archive's members have no other.

use crate::base::crc;
use wasm_bindgen::prelude::*;
use zlib_rs::crc32::crc32_combine;

/// The checksum of the bytes that gave `before`, followed by these. That of no bytes is zero.
#[wasm_bindgen(js_name = extendCrc32)]
pub fn extend_crc32(before: u32, bytes: &[u8]) -> u32 {
    crc::extend_crc32(before, bytes)
}

/// The checksum of two parts together, from those of each.
#[wasm_bindgen(js_name = joinCrc32)]
pub fn join_crc32(first: u32, second: u32, second_length: f64) -> u32 {
    crc32_combine(first, second, second_length as u64)
}
