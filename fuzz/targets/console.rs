//! Console logs, whose lines may be anything.
#![no_main]

use tensorpane::formats::file_format::{FileOptions, Head, ReadOptions};
use tensorpane::formats::trackers::console::FORMAT;
use tensorpane_fuzz::{encoded, feed, interrogate, store_of};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions::whole(FileOptions::default());
    (FORMAT.recognise)(&Head { bytes, whole: true, file: &options.file }).expect("any text gets a verdict");
    let read = |piece: usize| encoded(&mut feed(FORMAT.reader(&options).expect("a log has a reader"), bytes, piece));
    let whole = read(usize::MAX);
    assert!(read(1 + bytes.len() % 61) == whole, "it reads differently in pieces");
    interrogate(&store_of(&[whole]));
});
