//! What the targets for logs share: reading bytes into a store, and asking the store everything.

use prost::Message;
use std::hint::black_box;
use tensorpane::batch::{Batch, Kind};
use tensorpane::formats::events::decode_bare_tensors;
use tensorpane::formats::pack::{Pack, Packer};
use tensorpane::formats::reader::Reader;
use tensorpane::query::{self, Axis, Band, Center, CurveQuery, Member, Selection, Smoothing};
use tensorpane::store::{Scope, SeriesRef, Store};

/// Feeds all of `bytes`, `piece` at a time, and then the end of the file.
pub fn feed(mut reader: Reader, bytes: &[u8], piece: usize) -> Reader {
    for chunk in bytes.chunks(piece) {
        reader.feed(chunk);
    }
    reader.advance(true);
    reader
}

/// The batches as they cross between workers.
pub fn encoded(reader: &mut Reader) -> Vec<Vec<u8>> {
    reader.take_batches().iter().map(Message::encode_to_vec).collect()
}

/// One run, with a file for each list of batches.
pub fn store_of(files: &[Vec<Vec<u8>>]) -> Store {
    let mut store = Store::new(256 << 20).with_tensor_decoder(decode_bare_tensors);
    for (id, batches) in files.iter().enumerate() {
        store.open_file(id, &id.to_string(), "run", "", true);
        for batch in batches {
            if let Err(error) = store.ingest(id, Batch::decode(batch.as_slice()).expect("a batch decodes")) {
                assert!(matches!(error.code, "LIMIT" | "OUT_OF_MEMORY"), "the store refused a batch: {error}");
            }
        }
    }
    store
}

/// Runs every query on the first few series.
pub fn interrogate(store: &Store) {
    let catalog = store.catalog();
    let mut members = Vec::new();
    for (run, &tag) in catalog.runs.iter().flat_map(|run| run.tags.iter().map(move |tag| (run, tag))).take(8) {
        let entry = &catalog.tags[tag as usize];
        let kind = Kind::named(entry.kind).expect("a listed kind has a name");
        let series = store.series(run.name, entry.tag, kind).expect("a listed series exists");
        check_report(series, kind);
        let scope = [Scope::Repeat(run.repeats - 1), Scope::Whole, Scope::Joined][tag as usize % 3];
        let member = Member { run: run.name.into(), tag: entry.tag.into(), scope };
        match kind {
            Kind::Histogram => {
                black_box(query::distribution(store, &member, 8, false).expect("a small histogram has a distribution"));
            }
            Kind::Scalar => members.push(member),
            _ => {}
        }
    }
    if !members.is_empty() {
        draw(store, members);
    }
}

fn draw(store: &Store, members: Vec<Member>) {
    let metric = Axis::Metric(members[members.len() - 1].tag.clone());
    let lines = || vec![Selection::One(members[0].clone()), Selection::Group(members.clone())];
    black_box(query::summarize(store, &lines(), Center::Mean).expect("small series can be summarised"));
    let views = [
        (Axis::Step, Center::Mean, Band::Deviation, false),
        (Axis::Relative, Center::Median, Band::Quartiles, true),
        (metric, Center::Mean, Band::MinMax, false),
    ];
    for (x, center, band, log) in views {
        let view = CurveQuery {
            lines: lines(),
            x,
            smoothing: Smoothing::Weight(0.6),
            range: None,
            pixels: Some(3),
            log_x: log,
            log_y: log,
            clip_outliers: true,
            superseded: true,
            every_point: log,
            ragged_ends: false,
            center,
            band,
        };
        for curve in query::curves(store, &view).expect("small series can be drawn").curves {
            assert!(curve.line.x.is_sorted(), "a line runs backwards: {:?}", curve.line.x);
        }
    }
}

/// Whatever a store holds must come back from a report unchanged.
fn check_report(series: SeriesRef, kind: Kind) {
    let mut packer = Packer::opening();
    packer.series("run", "tag", kind, &series.records(Scope::Whole), &|_| None);
    packer.end();
    let mut reader = feed(Reader::new(Box::new(Pack::default()), 0), &packer.take(), usize::MAX);
    assert_eq!(reader.out.problems, [], "a report that was just written is refused");
    if kind == Kind::Scalar {
        let points = |series: SeriesRef| {
            let columns = [series.steps(), series.times(), series.values()];
            (
                series.records(Scope::Whole).superseded,
                columns.concat().into_iter().map(f64::to_bits).collect::<Vec<_>>(),
            )
        };
        let copy = store_of(&[encoded(&mut reader)]);
        assert_eq!(points(copy.series("run", "tag", kind).expect("the report has the series")), points(series));
    }
}
