//! Embeddings, against scikit-learn's `PCA` and `NearestNeighbors`, and against what their writers were given.

use proptest::prelude::*;
use serde_json::Value;
use std::fs;
use tensorpane::projector::config::{Listed, listed_in};
use tensorpane::projector::metadata::{self, Column};
use tensorpane::projector::neighbours::{self, Metric};
use tensorpane::projector::pca::components;
use tensorpane::projector::{Matrix, vectors};

mod support;

const TOKENS: [&str; 6] = ["", "\"", "<img src=x onerror=alert(1)>", "naïve", " ", "1e3"];

fn fixture(path: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/fixtures/projector/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Each matrix, with what scikit-learn makes of it.
fn cases() -> Vec<(String, Matrix, Value)> {
    let expected: Value = serde_json::from_slice(&fixture("expected.json")).unwrap();
    let logged = [
        ("logs/torch/00000/encoder%2ffeatures/tensors.tsv", "step0"),
        ("logs/torch/00020/encoder%2ffeatures/tensors.tsv", "step20"),
        ("logs/tensorflow/raw.bytes", "step20"),
        ("logs/arrays/points.npy", "step20"),
    ];
    let hard = expected.as_object().unwrap().keys().filter(|name| !name.starts_with("step"));
    let all = logged.map(|(path, name)| (path.into(), name)).into_iter();
    all.chain(hard.map(|name| (format!("hard/{name}.npy"), name.as_str())))
        .map(|(path, name)| (path.clone(), vectors::read(&fixture(&path), &[60, 13]).unwrap(), expected[name].clone()))
        .collect()
}

fn nearest(matrix: &Matrix, point: u32, metric: Metric, count: usize) -> Vec<(u32, f64)> {
    neighbours::nearest(matrix, &[0, point], metric, count, &matrix.finite).remove(1)
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

fn from_text(text: &str) -> Matrix {
    vectors::read(text.as_bytes(), &[]).unwrap()
}

fn refusal(file: &[u8], shape: &[u32]) -> String {
    vectors::read(file, shape).err().expect("it is refused").message
}

fn cells(column: &Column) -> Vec<&str> {
    column.codes.iter().map(|&code| column.values[code as usize].as_str()).collect()
}

#[test]
fn components_are_those_of_scikit_learn() {
    for (path, matrix, expected) in cases() {
        for count in 1..=4 {
            let found = components(&matrix, count);
            assert!(found.has_converged, "{path}");
            for k in 0..count {
                let share = numbers(&expected["shares"])[k];
                assert!((found.shares[k] / share - 1.0).abs() < 1e-4, "{path}, {k} of {count}: {}", found.shares[k]);
                let scores = numbers(&expected["scores"][k]);
                let reach = scores.iter().fold(0.0, |most: f64, score| most.max(score.abs()));
                let errors = scores.iter().zip(&found.scores[k]).map(|(&a, &b)| (a - f64::from(b)).abs() / reach);
                let worst = errors.max_by(f64::total_cmp).unwrap();
                assert!(worst < 1e-3, "{path}, {k} of {count}: off by {worst}");
            }
        }
    }
}

#[test]
fn neighbours_are_those_of_scikit_learn() {
    for (path, matrix, expected) in cases() {
        for (name, metric) in [("cosine", Metric::Cosine), ("euclidean", Metric::Euclidean)] {
            let wanted: Vec<(u32, f64)> = serde_json::from_value(expected[name].clone()).unwrap();
            let found = nearest(&matrix, 7, metric, 10);
            assert_eq!(found.len(), 10);
            for ((point, distance), (wanted, apart)) in found.into_iter().zip(wanted) {
                assert_eq!(point, wanted, "{path}, {name}");
                assert!((distance / apart - 1.0).abs() < 1e-3, "{path}, {name}: {distance} for {apart}");
            }
        }
    }
}

#[test]
fn equal_components_are_all_found() {
    // The corners of a simplex vary alike in each of nine directions.
    let corners: String = (0..10).map(|i| format!("{}1{}\n", "0 ".repeat(i), " 0".repeat(9 - i))).collect();
    for share in components(&from_text(&corners), 8).shares {
        assert!((share - 1.0 / 9.0).abs() < 1e-6, "{share}");
    }
}

#[test]
fn points_with_no_spread_or_one_dimension_have_an_answer() {
    for text in ["0.1 0.7 3\n".repeat(50), "0 0\n0 0\n".into(), "1 2 3\n".into()] {
        let found = components(&from_text(&text), 2);
        assert_eq!(found.shares, [0.0, 0.0]);
        assert!(found.scores.concat().iter().all(|&score| score == 0.0));
    }
    assert_eq!(components(&from_text("1\n2\n6\n"), 2).scores, [[-2.0, -1.0, 3.0]]);
}

#[test]
fn a_point_that_is_not_finite_takes_part_in_nothing() {
    let matrix = from_text("1 0\nnan 0\n3 0\n-inf 1\n0 0\n8 0\n");
    assert_eq!((matrix.points(), &matrix.finite[..]), (6, &[0, 2, 4, 5][..]));
    assert_eq!(format!("{:?}", components(&matrix, 1).scores[0]), "[-2.0, NaN, 0.0, NaN, -3.0, 5.0]");
    assert_eq!(nearest(&matrix, 1, Metric::Euclidean, 3), []);
    assert_eq!(nearest(&matrix, 0, Metric::Euclidean, 9), [(4, 1.0), (2, 2.0), (5, 7.0)]);
    assert_eq!(nearest(&matrix, 4, Metric::Cosine, 2), []);
    assert_eq!(nearest(&matrix, 0, Metric::Cosine, 3)[2], (4, 1.0));
    assert_eq!(matrix.sample(9, 1), matrix.finite);
}

#[test]
fn a_sample_follows_its_seed() {
    let matrix = from_text(&"1\n".repeat(1000));
    let sample = matrix.sample(100, 1);
    assert!(sample.len() == 100 && sample.is_sorted_by(|a, b| a < b) && sample[99] > 900);
    assert_eq!(sample, matrix.sample(100, 1));
    assert_ne!(sample, matrix.sample(100, 2));
}

#[test]
fn text_is_read_however_it_was_saved() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 6] = [
        b"0\t0\r3\t4\r".into(),
        b"0\t0\n3\t4".into(),
        b"\xef\xbb\xbf0\t0\t\r\n3\t4\t\r\n\r\n".into(),
        b"0.000000000000000000e+00 0.0\n\n+3.000000000000000000e+00 4.\n".into(),
        utf16("\u{feff}0\t0\r\n3\t4\r\n"),
        // As many bytes as raw values would take.
        b"0.0\t0.0\n3.0\t4.0\n".into(),
    ];
    for file in files {
        let matrix = vectors::read(&file, &[2, 2]).unwrap();
        assert_eq!(nearest(&matrix, 0, Metric::Euclidean, 5), [(1, 5.0)]);
    }
}

#[test]
fn bad_vectors_are_refused_with_the_cause() {
    let raw = fixture("logs/tensorflow/raw.bytes");
    for (file, shape, cause) in [
        (&b""[..], &[][..], "it has no values"),
        (b"1\t2\n\n3\n", &[], "line 3 has 1 values, but the first has 2"),
        (b"1\t2\n3\t4\t5\n", &[], "line 2 has 3 values"),
        (b"the\t0.5\n", &[], "line 1 has \"the\""),
        (b"0,5\t1,5\n", &[], "line 1 has \"0,5\""),
        (b"nan\t1\n", &[], "every point has a value that is NaN"),
        (&raw, &[], "raw values need a tensor_shape"),
        (&raw[..3000], &[60, 13], "it has 3000 bytes, but 60 × 13 float32 values take 3120"),
        (&raw, &[4_000_000_000, 4_000_000_000], "over the limit of 1,000,000 points"),
        (&raw, &[1_000_000, 1000], "over the limit of 134 million values"),
        (&fixture("logs/arrays/labels.npy"), &[], "it has 1 axes"),
        (&fixture("logs/arrays/points.npy")[..500], &[], "cut short"),
    ] {
        assert!(refusal(file, shape).contains(cause), "{}", refusal(file, shape));
    }
}

#[test]
fn an_arrays_head_gives_its_shape() {
    assert_eq!(vectors::useful_shape(&fixture("logs/arrays/points.npy")[..128]), Some(vec![60, 13]));
    assert_eq!(vectors::useful_shape(&fixture("logs/arrays/labels.npy")[..128]), Some(vec![60]));
    assert_eq!(vectors::useful_shape(b"\x93NUMPY"), None);
}

#[test]
fn metadata_is_what_its_writer_was_given() {
    let columns = metadata::from_tsv(&fixture("logs/torch/00020/encoder%2ffeatures/metadata.tsv"), 60).unwrap();
    assert_eq!(columns.iter().map(|column| &column.name[..]).collect::<Vec<_>>(), ["word", "kind", "score"]);
    assert_eq!(columns.iter().map(|column| cells(column)[7]).collect::<Vec<_>>(), ["fish7", "fish", "1.75"]);
    assert_eq!(columns[0].values[..5], ["bird0", "bird3", "bird6", "bird9", "bird12"]);
    for (path, name) in [("torch/00020/tokens", "token"), ("tensorboardx/00000/default", "label")] {
        let columns = metadata::from_tsv(&fixture(&format!("logs/{path}/metadata.tsv")), 6).unwrap();
        assert_eq!((&columns[0].name[..], cells(&columns[0])), (name, TOKENS.to_vec()));
    }
    let column = metadata::from_npy("labels", &fixture("logs/arrays/labels.npy"), 60).unwrap();
    assert_eq!(cells(&column)[..4], ["bird", "fish", "tree", "bird"]);
}

#[test]
fn labels_never_slip_by_a_row() {
    let read = |text: &str, points| metadata::from_tsv(text.as_bytes(), points);
    assert_eq!(cells(&read("a\r\nb\r\n\r\n\r\n", 2).unwrap()[0]), ["a", "b"]);
    assert_eq!(cells(&read("a\nb\n\n", 3).unwrap()[0]), ["a", "b", ""]);
    assert_eq!(cells(&read("x\ty\ra\t1\r\rb\t2\r", 2).unwrap()[0]), ["a", "b"]);
    assert_eq!(cells(&read("\t\na\n\n\nb\n", 4).unwrap()[0]), ["\t", "a", "\n", "b"]);
    assert_eq!(cells(&read("tensor(7)\ntensor(1, device='cuda:0')\n", 2).unwrap()[0]), ["7", "1"]);
    assert_eq!(cells(&read("a\t1\nb\t2\n", 2).unwrap()[1]), ["1", "2"]);
    assert_eq!(cells(&read("x\ty\na\nb\tc\td\n", 2).unwrap()[1]), ["", "c\td"]);
    for (text, points, rows) in
        [("a\nb\n", 3, 2), ("a\nb\nc\nd\n", 2, 4), ("word\tcount\na\t1\n", 2, 1), ("", 1, 0), ("7\n1\n2\n", 2, 3)]
    {
        assert!(
            read(text, points).unwrap_err().message.starts_with(&format!("it has {rows} rows for {points} points"))
        );
    }
}

#[test]
fn a_configuration_gives_its_fields() {
    let listed = listed_in(&fixture("logs/torch/projector_config.pbtxt"));
    assert_eq!((&listed[0].name[..], &listed[0].cell[..]), ("encoder/features:00020", &[8, 6][..]));
    let typed = b"model_checkpoint_path: 'x' embeddings: < tensor_shape: [60, 13] # 7\n tensor_path: 'a.bytes' >";
    assert_eq!(listed_in(typed), [Listed { vectors: "a.bytes".into(), shape: vec![60, 13], ..Listed::default() }]);
}

proptest! {
    #![proptest_config(support::seeded(64))]

    #[test]
    fn all_components_together_keep_every_distance(rows in prop::collection::vec([-9i8..9, -9i8..9, -9i8..9, -1i8..1, -1i8..1], 2..30)) {
        let text: String = rows.iter().map(|row| row.map(|value| value.to_string()).join("\t") + "\n").collect();
        let found = components(&from_text(&text), 5);
        prop_assert!(found.shares.is_sorted_by(|a, b| a >= b));
        for (point, row) in rows.iter().enumerate() {
            let wanted: f32 = row.iter().zip(rows[0]).map(|(a, b)| f32::from(a - b).powi(2)).sum();
            let kept: f32 = found.scores.iter().map(|scores| (scores[point] - scores[0]).powi(2)).sum();
            prop_assert!((kept - wanted).abs() < 1e-3);
        }
    }
}
