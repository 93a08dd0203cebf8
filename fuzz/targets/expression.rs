//! Expressions, over series that overlap in part.
#![no_main]

use tensorpane::analysis::Series;
use tensorpane::analysis::expression::{evaluate, parse};

fn series(index: usize) -> Series {
    let steps: Vec<f64> = (index..(7 + 3 * index) % 11).map(|step| step as f64).collect();
    Series { times: steps.clone(), values: steps.clone(), superseded: vec![0; steps.len()], steps }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(expression) = parse(text) else { return };
    let inputs = (0..expression.inputs.len()).map(series).collect();
    let result = evaluate(&expression, inputs, &vec![2.0; expression.hparams.len()]);
    assert!(result.steps.is_sorted());
    assert_eq!([result.times.len(), result.values.len()], [result.steps.len(); 2]);
});
