//! W&B's run files. Changed bytes seldom pass a checksum, so each is also read with its checksums put right.
#![no_main]

use tensorpane::formats::file_format::{FileOptions, ReadOptions};
use tensorpane::formats::trackers::wandb::FORMAT;
use tensorpane_fuzz::{encoded, feed, interrogate, store_of};

fn with_checksums(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    let mut at = 7;
    while let Some(&[_, _, _, _, low, high, _]) = file.get(at..).and_then(<[u8]>::first_chunk) {
        let end = at + 7 + usize::from(u16::from_le_bytes([low, high]));
        let Some(checked) = file.get(at + 6..end) else { break };
        let checksum = crc32fast::hash(checked);
        file[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
        at = end;
    }
    file
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = |file: &[u8], piece: usize| {
        let reader = FORMAT.reader(&ReadOptions::whole(FileOptions::default())).expect("a log has a reader");
        let mut reader = feed(reader, file, piece);
        (encoded(&mut reader), reader.out.notes)
    };
    for file in [bytes, &with_checksums(bytes)] {
        let whole = read(file, usize::MAX);
        assert!(read(file, 1 + bytes.len() % 61) == whole, "it reads differently in pieces");
        interrogate(&store_of(&[whole.0]));
    }
});
