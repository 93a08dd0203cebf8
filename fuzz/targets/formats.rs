//! Every format in the list, so that a new one is fuzzed from the start. The other targets go deeper into one each.
#![no_main]

use tensorpane::formats::FORMATS;
use tensorpane::formats::file_format::{FileOptions, Head, ReadOptions, Role};
use tensorpane_fuzz::{encoded, feed, interrogate, store_of};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions::whole(FileOptions { direct: bytes.len().is_multiple_of(2), ..FileOptions::default() });
    for format in FORMATS {
        let verdict = (format.recognise)(&Head { bytes, whole: true, file: &options.file });
        if verdict == Ok(true) && matches!(format.role, Role::Log(_)) {
            let reader = format.reader(&options).expect("a log has a reader");
            interrogate(&store_of(&[encoded(&mut feed(reader, bytes, 1 + bytes.len() % 61))]));
        }
    }
});
