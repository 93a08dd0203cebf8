//! What every other module may use.

pub mod crc;
pub mod crc32c;
pub mod error;
pub mod f32x4;
pub mod float;
pub mod gzip;
pub mod limits;
pub mod names;
pub mod natural;
pub mod order;
pub mod simd;
pub mod text;
pub mod zip;
