//! Expressions, joins and spikes. What each should give follows from how its series were made.

mod support;

use proptest::collection::vec;
use proptest::prelude::*;
use support::seeded;
use tensorpane::analysis::expression::{evaluate, parse};
use tensorpane::analysis::{Series, join, spike_near};

fn series(steps: &[f64], values: &[f64]) -> Series {
    Series { steps: steps.into(), times: steps.into(), values: values.into(), superseded: vec![0; steps.len()] }
}

fn counted(values: &[f64]) -> Series {
    series(&(0..values.len()).map(|step| step as f64).collect::<Vec<_>>(), values)
}

fn derive(text: &str, inputs: Vec<Series>) -> Series {
    evaluate(&parse(text).unwrap(), inputs, &[])
}

#[test]
fn mistakes_are_named_with_their_place() {
    let cases = [
        ("", "1: expected a number, a tag in double quotes or a function, but found the end"),
        ("1 + 2", "1: it names no tag"),
        ("\"😀\" + loss", "8: `loss` is not known"),
        ("'loss'", "1: expected a number, a tag in double quotes"),
        ("exp(\"loss)", "5: this quote is not closed"),
        ("\"a\" \"b\"", "5: expected an operator"),
        ("\"a\" * 1.2.3", "7: `1.2.3` is no number"),
        ("min(\"a\")", "8: expected `,` and another value"),
        ("rolling_mean(\"a\", 0.5)", "19: expected a whole number"),
        ("run(\"a\")", "8: expected `,`"),
    ];
    for (text, start) in cases {
        let message = parse(text).unwrap_err().message;
        assert!(message.starts_with(&format!("at character {start}")), "{text}: {message}");
    }
}

#[test]
fn length_depth_and_inputs_are_bounded() {
    let many: Vec<String> = (0..65).map(|i| format!("\"{i}\"")).collect();
    for (text, cause) in [
        ("(".repeat(1999), "nested"),
        ("-".repeat(1999), "nested"),
        ("1+".repeat(1001), "longer"),
        (many.join("+"), "64 tags"),
    ] {
        assert!(parse(&text).unwrap_err().message.contains(cause), "{cause}");
    }
    assert_eq!(derive(&format!("\"a\"{}", "+1".repeat(990)), vec![counted(&[0.0])]).values, [990.0]);
}

#[test]
fn a_name_may_hold_quotes_and_backslashes() {
    assert_eq!(parse(r#""a\"b\\c\d""#).unwrap().inputs[0].tag, r#"a"b\c\d"#);
}

#[test]
fn superseded_points_have_no_say() {
    let resumed = Series { superseded: vec![0, 1, 0, 0], ..series(&[0.0, 1.0, 2.0, 1.0], &[1.0, 100.0, 4.0, 2.0]) };
    assert_eq!(derive("cumsum(\"a\")", vec![resumed]).values, [1.0, 3.0, 7.0]);
}

#[test]
fn series_that_do_not_overlap_give_no_point() {
    let inputs = vec![series(&[0.0, 1.0], &[1.0, 1.0]), series(&[2.0, 3.0], &[1.0, 1.0])];
    assert_eq!(derive("diff(\"a\") + rolling_mean(\"b\", 1e30)", inputs), Series::default());
}

#[test]
fn a_nan_leaves_a_window_and_does_not_end_the_best_so_far() {
    let values = || vec![counted(&[3.0, f64::NAN, 1.0, 5.0, 7.0])];
    assert_eq!(derive("rolling_mean(\"a\", 2)", values()).values[2..], [3.0, 6.0]);
    assert_eq!(derive("cummin(\"a\")", values()).values, [3.0, 3.0, 1.0, 1.0, 1.0]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_rolling_mean_is_that_of_each_window(values in vec(-99..99_i32, 0..40), width in 1..12_usize) {
        let values: Vec<f64> = values.into_iter().map(f64::from).collect();
        let means: Vec<f64> = values.windows(width).map(|window| window.iter().sum::<f64>() / width as f64).collect();
        prop_assert_eq!(derive(&format!("rolling_mean(\"a\", {width})"), vec![counted(&values)]).values, means);
    }
}

#[test]
fn a_job_supersedes_from_its_first_step_that_is_no_stray() {
    let marks = |jobs: [&[f64]; 2]| join(jobs.map(|steps| series(steps, steps)).into()).superseded;
    let first: &[f64] = &[0.0, 10.0, 20.0, 30.0];
    assert_eq!(marks([first, &[20.0, 30.0]]), [0, 0, 1, 1, 0, 0]);
    assert_eq!(marks([first, &[40.0]]), [0; 5]);
    assert_eq!(marks([first, &[0.0, 30.0]]), [0, 0, 0, 1, 0, 0]);
    assert_eq!(marks([first, &[0.0]]), [0; 5]);
    assert_eq!(marks([first, &[0.0, 10.0]]), [1, 1, 1, 1, 0, 0]);
    assert_eq!(marks([&[0.0], &[0.0]]), [1, 0]);
}

#[test]
fn a_first_nan_and_the_fall_of_a_constant_are_unusual() {
    let spike_of = |at: fn(usize) -> f64| {
        let Series { steps, values, .. } = counted(&(0..200).map(at).collect::<Vec<_>>());
        spike_near(&steps, &values, 100.0, 1.0).map(|spike| spike.step)
    };
    assert_eq!(spike_of(|i| if i < 101 { (i % 3) as f64 } else { f64::NAN }), Some(101.0));
    assert_eq!(spike_of(|i| if i < 50 { (i % 3) as f64 } else { f64::NAN }), None);
    assert_eq!(spike_of(|i| if i < 100 { 1.0 } else { 0.1 }), Some(100.0));
    assert_eq!(spike_near(&[], &[], 100.0, 1.0), None);
}
