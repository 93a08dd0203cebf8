#![no_main]

use tensorpane::formats::reader::Reader;
use tensorpane::formats::sniff::sniff;
use tensorpane::formats::tables::{Options, SAMPLE_ROWS, Table};
use tensorpane_fuzz::{encoded, feed, interrogate, store_of};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let flag = |bit: usize| bytes.len() >> bit & 1 == 0;
    let options = Options { step_column: flag(0).then(|| "epoch".into()), direct: flag(1), named_lines: flag(2) };
    // The first three lines, the last of them so often that a read can go on from there.
    let lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').take(3).collect();
    let filler = lines.last().filter(|line| line.len() < 64).map(|line| line.repeat(SAMPLE_ROWS));
    let sample = [lines.concat(), filler.unwrap_or_default()].concat();
    let file = [&sample, bytes].concat();
    let read = |state: &[u8], from: usize, to: usize, piece: usize| {
        feed(Reader::new(Box::new(Table::new(options.clone(), state)), from as u64), &file[from..to], piece)
    };
    std::hint::black_box(sniff(bytes, flag(3), &options).ok());
    let whole = encoded(&mut feed(Reader::new(Box::new(Table::new(options.clone(), &[])), 0), bytes, usize::MAX));

    // A short file is held until its end, so only a resumed read is parsed as it arrives.
    let mut start = read(&[], 0, sample.len(), usize::MAX);
    let (position, mut grown) = (start.position(), encoded(&mut start));
    if let Some(next) = position.next {
        let [mut at_once, mut in_pieces] =
            [usize::MAX, 1 + bytes.len() % 13].map(|piece| read(&position.state, next as usize, file.len(), piece));
        let rest = encoded(&mut at_once);
        assert!(rest == encoded(&mut in_pieces), "the points depend on where the bytes are split");
        assert_eq!(at_once.out.problems, in_pieces.out.problems);
        grown.extend(rest);
    }
    interrogate(&store_of(&[whole, grown]));
});
