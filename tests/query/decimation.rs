use crate::fixtures::*;
use crate::support::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::BTreeSet;
use tensorpane::query::{Band, CurveQuery, Extent, Line, Selection, Smoothing};

/// The indices that decimation is to keep of the whole line.
fn kept(line: &Line, range: Extent, pixels: u32, log_x: bool) -> BTreeSet<usize> {
    let scale = |x: f64| if log_x { x.ln() } else { x };
    let share = |x: f64| (scale(x) - scale(range.low)) / (scale(range.high) - scale(range.low));
    let pixel = |i: usize| ((share(line.x[i]) * f64::from(pixels)) as u32).min(pixels - 1);
    let inside: Vec<usize> = (0..line.x.len()).filter(|&i| range.low <= line.x[i] && line.x[i] <= range.high).collect();
    let mut kept = BTreeSet::new();
    kept.extend(line.x.iter().rposition(|&x| x < range.low));
    kept.extend(line.x.iter().position(|&x| x > range.high));
    if inside.len() <= pixels as usize {
        kept.extend(inside);
        return kept;
    }
    for column in inside.chunk_by(|&a, &b| pixel(a) == pixel(b)) {
        kept.extend([column[0], column[column.len() - 1]]);
        for values in [&line.y, &line.raw, &line.low, &line.high].into_iter().filter(|values| !values.is_empty()) {
            let finite = || column.iter().filter(|&&i| values[i].is_finite());
            // Of equal ones, `min_by` gives the first.
            kept.extend(finite().min_by(|&&a, &&b| values[a].total_cmp(&values[b])));
            kept.extend(finite().min_by(|&&a, &&b| values[b].total_cmp(&values[a])));
            kept.extend(column.iter().find(|&&i| !values[i].is_finite()));
        }
    }
    kept
}

#[test]
fn without_a_range_the_columns_span_the_line() {
    let values = [5.0, 9.0, 4.0, 1.0, 3.0, 2.0, 2.5, 7.0, 3.0, 3.0, 4.0];
    let line = curve(&store_of(&[counted(&values)]), CurveQuery { pixels: Some(2), ..plain() }).line;
    // Step 5 lies on the edge, and opens the second column.
    assert_eq!(line.x, [0.0, 1.0, 3.0, 4.0, 5.0, 7.0, 10.0]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_column_keeps_its_ends_and_extremes(
        runs in (1..4u32).prop_flat_map(|gap| vec(any_run(0..250, gap), 1..4)),
        (from, width) in (0.1..100.0, 0.1..400.0),
        pixels in 1..30u32,
        (log_x, smoothed) in any::<(bool, bool)>(),
    ) {
        let store = store_of(&runs);
        let whole = CurveQuery {
            lines: vec![if runs.len() == 1 { Selection::One(member(0)) } else { group(runs.len()) }],
            smoothing: Smoothing::Weight(if smoothed { 0.8 } else { 0.0 }),
            band: Band::MinMax,
            log_x,
            ..plain()
        };
        let range = Extent::new(from, from + width);
        let all = curve(&store, whole.clone()).line;
        let few = curve(&store, CurveQuery { range: Some(range), pixels: Some(pixels), ..whole }).line;
        let indices = kept(&all, range, pixels, log_x);
        for (actual, column) in few.columns().into_iter().zip(all.columns()) {
            assert_close(actual, &indices.iter().filter_map(|&i| column.get(i).copied()).collect::<Vec<_>>());
        }
    }
}
