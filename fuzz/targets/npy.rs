#![no_main]

use std::hint::black_box;
use tensorpane::tensor::{npy, npz};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    black_box(npy::parse(bytes).ok());
    for member in npz::members(&bytes).unwrap_or_default() {
        black_box(npy::parse(&bytes[member.offset..member.offset + member.stored_size]).ok());
    }
});
