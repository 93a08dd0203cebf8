#![no_main]

use tensorpane::formats::pack::Pack;
use tensorpane::formats::reader::Reader;
use tensorpane_fuzz::{encoded, feed, interrogate, store_of};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut reader = feed(Reader::new(Box::new(Pack::default()), 0), bytes, 1 + bytes.len() % 97);
    interrogate(&store_of(&[encoded(&mut reader)]));
});
