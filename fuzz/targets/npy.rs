#![no_main]

use std::hint::black_box;
use tensorpane::tensor::{npy, npz};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Refusing the bytes is as good an outcome as reading them: only a panic is a finding.
    black_box(&npy::parse(bytes));
    let Ok(members) = npz::members(&bytes) else { return };
    for member in members {
        let stored = &bytes[member.offset..member.offset + member.stored_size];
        black_box(npz::crc32(&stored));
        black_box(&npy::parse(stored));
    }
});
