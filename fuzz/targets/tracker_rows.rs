//! The lines of MLflow's and DVCLive's metrics, and the JSON in Trackio's rows.
#![no_main]

use prost::Message;
use tensorpane::batch::Output;
use tensorpane::formats::file_format::{FileOptions, ReadOptions};
use tensorpane::formats::trackers::rows::{Shape, add_rows, by_run};
use tensorpane::formats::trackers::{dvclive, mlflow};
use tensorpane_fuzz::{encoded, feed, interrogate, store_of};

fn text(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [mlflow::FORMAT, dvclive::FORMAT] {
        let reader = format.reader(&ReadOptions::whole(FileOptions::default())).expect("a log has a reader");
        interrogate(&store_of(&[encoded(&mut feed(reader, bytes, 1 + bytes.len() % 61))]));
    }
    let row = |(step, json): (usize, &[u8])| {
        [text(b"run"), (step as f64).to_le_bytes().to_vec(), text(&json[..json.len().min(32)]), text(json)].concat()
    };
    let rows: Vec<u8> = bytes.split(|&byte| byte == b'\n').enumerate().flat_map(row).collect();
    let mut out = Output::default();
    add_rows(Shape::Object, &rows, &mut out).expect("rows that are whole are taken");
    let batches = by_run(out.builder.take()).into_iter().map(|(_, batch)| batch.encode_to_vec()).collect();
    interrogate(&store_of(&[batches]));
});
