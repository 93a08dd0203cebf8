#![no_main]

use std::hint::black_box;
use tensorpane::base::text;
use tensorpane::base::zip::TAIL_BYTES;
use tensorpane::base::zip::ranged::{Directory, Excerpt, HEADER_BYTES, directory_start};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let size = bytes.len() as u64;
    let from = |start: u64| Excerpt { start, bytes: bytes[start as usize..].to_vec() };
    let tail_start = size.saturating_sub(TAIL_BYTES);
    let Ok(start) = directory_start(from(tail_start), size) else { return };
    let Ok(mut directory) = Directory::read(from(start.min(tail_start)), size) else { return };
    for file in 0..directory.files().len() {
        let mut header = from(directory.files()[file].header_offset).bytes;
        header.truncate(HEADER_BYTES as usize);
        if let Ok(range) = directory.locate(file, header) {
            black_box(text::decode(&bytes[range.start as usize..range.end as usize]));
        }
    }
});
