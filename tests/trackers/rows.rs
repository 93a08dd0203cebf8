use crate::assert_points;
use crate::support::{Read, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use tensorpane::batch::Output;
use tensorpane::formats::trackers::rows::{Shape, add_rows, by_run};

fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

fn object_row(run: &str, step: f64, json: &str) -> Vec<u8> {
    [text(run), step.to_le_bytes().into(), text("2026-01-02T03:04:05.250000+00:00"), text(json)].concat()
}

fn read(shape: Shape, rows: &[Vec<u8>]) -> Read {
    let mut out = Output::default();
    add_rows(shape, &rows.concat(), &mut out).unwrap();
    Read { batches: vec![out.builder.take()], problems: out.problems, notes: out.notes }
}

#[test]
fn mlflow_s_stand_ins_are_nan_and_infinity() {
    let row = |step: f64, value: f64, is_nan: f64| {
        let numbers = |pair: [f64; 2]| pair.map(f64::to_le_bytes).concat();
        [text("run"), numbers([step, 1500.0]), text("loss"), numbers([value, is_nan])].concat()
    };
    let rows = [row(0.0, 0.0, 1.0), row(1.0, f64::MAX, 0.0), row(2.0, f64::MIN, 0.0), row(f64::NAN, 1.0, 0.0)];
    let read = read(Shape::Scalar, &rows);
    assert_points(&read, &[("loss", "0=NaN 1=inf 2=-inf")]);
    assert_eq!(read.problems[0].message, "a row has no step; skipped it");
}

#[test]
fn each_run_gets_its_own_batch() {
    let rows =
        [object_row("a", 0.0, "{\"x\":1}"), object_row("b", 0.0, "{\"x\":2}"), object_row("a", 1.0, "{\"x\":3}")];
    let mut read = read(Shape::System, &rows);
    // `date -ud 2026-01-02T03:04:05 +%s`
    assert_eq!(f64::from_bits(read.rows()[0].1[1]), 1_767_323_045.25);
    let runs = by_run(read.batches.remove(0));
    assert_eq!(runs.iter().map(|(run, _)| run.as_str()).collect::<Vec<_>>(), ["a", "b"]);
    read.batches = vec![runs[0].1.clone()];
    assert_points(&read, &[("system/x", "0=1 1=3")]);
}

proptest! {
    #![proptest_config(seeded(200))]

    /// A space after each brace keeps a row off the fast path.
    #[test]
    fn rows_that_match_earlier_ones_read_as_any_other(
        rows in vec(vec(("[ab]{1,2}|\\\\u0061", "-?[1-9](\\.[0-9]{1,17})?(e-[1-9])?|\"NaN\"|null|\\{\"c\":1\\}"), 0..4), 1..30)
    ) {
        let written = |opening: &str| -> Vec<Vec<u8>> {
            let json = |row: &Vec<(String, String)>| {
                let members: Vec<_> = row.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
                format!("{opening}{}}}", members.join(","))
            };
            rows.iter().zip(0..).map(|(row, step)| object_row("run", step.into(), &json(row))).collect()
        };
        prop_assert_eq!(read(Shape::Object, &written("{")).rows(), read(Shape::Object, &written("{ ")).rows());
    }
}
