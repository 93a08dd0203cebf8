use crate::{assert_points, read, read_growing};
use tensorpane::batch::ProblemKind::{Damage, Unfinished};
use tensorpane::formats::trackers::{dvclive, mlflow};

#[test]
fn mlflow_has_lines_with_no_step_and_with_a_data_set() {
    let read = read(&mlflow::FORMAT, b"1500 0.5\n2500 nan 1\r\n3500 -inf 2 train 7d3f0a1b\n");
    assert_points(&read, &[("tag", "0=0.5 1=NaN 2=-inf")]);
    assert_eq!(read.rows().iter().map(|(_, [_, time, _])| f64::from_bits(*time)).collect::<Vec<_>>(), [1.5, 2.5, 3.5]);
}

#[test]
fn a_line_that_a_crash_cut_short_is_no_point() {
    let read = read(&mlflow::FORMAT, b"1000 0.5 1\n2000 0.1798220419110 0.25 2\n\0\0\0\n4000 0.125 3\n5000 0.1 4");
    assert_points(&read, &[("tag", "1=0.5 3=0.125")]);
    assert_eq!(read.problems.iter().map(|problem| problem.kind).collect::<Vec<_>>(), [Damage, Damage, Unfinished]);
}

#[test]
fn dvclive_passes_over_headers_and_text() {
    let read = read(&dvclive::FORMAT, b"timestamp\tstep\tloss\r\n1500\t0\t0.5\r\n1\t0.25\r\n2\twarm up\r\n");
    assert_points(&read, &[("tag", "0=0.5 1=0.25")]);
    assert_eq!(read.problems, []);
}

#[test]
fn a_growing_file_reads_as_the_whole_one() {
    let files: [(_, &[u8]); 2] =
        [(mlflow::FORMAT, b"1000 0.5 1\n2000 0.25 20\n"), (dvclive::FORMAT, b"step\tloss\n1\t0.5\n20\t0.25\n")];
    for (format, bytes) in files {
        for cut in 0..bytes.len() {
            assert_points(&read_growing(&format, bytes, cut), &[("tag", "1=0.5 20=0.25")]);
        }
    }
}
