use crate::fixtures::*;
use crate::support::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use tensorpane::batch::{Builder, Kind, Packed, Payload};
use tensorpane::query::{Distribution, Extent, Member, distribution};

/// A left edge, a right edge and a count for each bucket.
type Histogram = Vec<[f64; 3]>;

/// TensorBoard's NORMAL_HISTOGRAM_BPS.
const BASIS_POINTS: [f64; 9] = [0.0, 668.0, 1587.0, 3085.0, 5000.0, 6915.0, 8413.0, 9332.0, 10000.0];

fn at_steps(steps: impl IntoIterator<Item = i32>, histograms: &[Histogram], bins: usize) -> Distribution {
    let mut builder = Builder::default();
    let column = builder.column(None, "weights", Kind::Histogram, "histograms").unwrap();
    for (step, buckets) in steps.into_iter().zip(histograms) {
        let numbers = Some(Packed::of(buckets.as_flattened()));
        let payload = Payload { shape: vec![buckets.len() as u32, 3], numbers, ..Payload::default() };
        builder.push_payload(column, step.into(), 0.0, payload);
    }
    distribution(&store_from([builder]), &Member { tag: "weights".into(), ..member(0) }, bins, false).unwrap()
}

fn binned(histograms: &[Histogram], bins: usize) -> Distribution {
    at_steps(0.., histograms, bins)
}

/// The share of values below `x`, with each bucket spread evenly.
fn share_below(histogram: &Histogram, x: f64) -> f64 {
    let below = histogram.iter().map(|[left, right, count]| count * ((x - left) / (right - left)).clamp(0.0, 1.0));
    below.sum::<f64>() / histogram.iter().map(|bucket| bucket[2]).sum::<f64>()
}

#[test]
fn a_worked_example() {
    let found = binned(&[vec![[-9.0, 0.0, 0.0], [0.0, 1.0, 2.0], [1.0, 4.0, 6.0], [4.0, 9.0, 0.0]], vec![]], 2);
    assert_eq!(found.range, Extent::new(0.0, 4.0));
    assert_close(&found.shares, &[0.5, 0.5, 0.0, 0.0]);
    assert_close(&found.percentiles[..9], &BASIS_POINTS.map(|points| 4.0 * points / 1e4));
    assert_close(&found.percentiles[9..], &[NAN; 9]);
    assert!(found.clipped.is_empty());
}

#[test]
fn a_step_more_than_ten_widths_out_sets_no_scale() {
    let with_one = |left, right| {
        let mut histograms = vec![vec![[0.0, 1.0, 5.0]]; 8];
        histograms[3] = vec![[left, right, 5.0]];
        binned(&histograms, 1)
    };
    assert_eq!(with_one(-10.0, 11.0).range, Extent::new(-10.0, 11.0));
    for found in [with_one(0.0, 11.5), with_one(-10.5, 1.0)] {
        assert_eq!((found.range, found.clipped), (Extent::new(0.0, 1.0), vec![3.0]));
        assert_close(&found.shares[2..4], &[1.0, 1.0 / 11.5]);
    }
}

#[test]
fn a_bucket_that_is_not_finite_is_left_out_and_its_step_named() {
    let found = binned(&[vec![[0.0, 1.0, 1.0]], vec![[0.0, 2.0, 1.0], [2.0, INF, 7.0]]], 2);
    assert_eq!((found.range, found.clipped), (Extent::new(0.0, 2.0), vec![1.0]));
    assert_close(&found.shares, &[1.0, 0.0, 0.5, 0.5]);
}

#[test]
fn values_that_are_all_equal_fall_in_one_bin() {
    let found = binned(&[vec![[4.0, 4.0, 9.0]]], 3);
    assert_eq!((found.range, found.shares), (Extent::new(2.0, 6.0), vec![0.0, 1.0, 0.0]));
    assert_eq!(found.percentiles, [4.0; 9]);
    assert_eq!(binned(&[vec![[0.0, 2.0, 1.0]], vec![[2.0, 2.0, 1.0]]], 2).shares, [0.5, 0.5, 0.0, 1.0]);
    assert_eq!(binned(&[vec![]], 1).range, Extent::new(-1.0, 1.0));
}

#[test]
fn superseded_steps_are_left_out() {
    let histograms = [1.0, 1.0, 3.0, 3.0, 2.0, 2.0].map(|right| vec![[0.0, right, 1.0]]);
    let found = at_steps([0, 1, 2, 3, 2, 3], &histograms, 1);
    assert_eq!((found.steps, found.range), (vec![0.0, 1.0, 2.0, 3.0], Extent::new(0.0, 2.0)));
}

#[test]
fn a_scalar_has_no_distribution() {
    let store = store_of(&[counted(&[1.0])]);
    assert_eq!(distribution(&store, &member(0), 1, false).err().map(|error| error.code), Some("UNKNOWN_TAG"));
}

fn any_histogram() -> impl Strategy<Value = Histogram> {
    (-1.0..0.0, vec((1.0..2.0, 1..50u32), 2..8)).prop_map(|(mut left, buckets): (f64, Vec<(f64, u32)>)| {
        let place = |(width, count)| {
            let bucket = [left, left + width, f64::from(count)];
            left += width;
            bucket
        };
        buckets.into_iter().map(place).collect()
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn bins_and_percentiles_follow_the_cumulative_share(histograms in vec(any_histogram(), 1..6), bins in 1..12usize) {
        let found = binned(&histograms, bins);
        let edges = sorted(histograms.iter().flatten().flat_map(|&[left, right, _]| [left, right]));
        let (low, high) = (edges[0], edges[edges.len() - 1]);
        prop_assert_eq!(found.range, Extent::new(low, high));
        for (i, histogram) in histograms.iter().enumerate() {
            let below = |edge: usize| share_below(histogram, low + (high - low) * edge as f64 / bins as f64);
            let shares: Vec<f64> = (0..bins).map(|bin| below(bin + 1) - below(bin)).collect();
            assert_close(&found.shares[i * bins..][..bins], &shares);
            let reached: Vec<f64> = found.percentiles[9 * i..][..9].iter().map(|&x| share_below(histogram, x)).collect();
            assert_close(&reached, &BASIS_POINTS.map(|points| points / 1e4));
        }
    }
}
