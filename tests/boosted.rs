//! The boosted-tree kernels on the portable code, against a naive recomputation.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;
use tensorpane::boosted::{
    Batch, Nodes, Regularisation, Scope, Summary, SummaryView, aggregate, best_splits, bucket_bars, rank_features,
    split_nodes,
};
use tensorpane::tensor::{DType, Tensor};

const FEATURES: usize = 6;

/// A node, a gradient and hessian, and the bucket of each feature that is present.
type Instance = (i32, [f32; 2], [Option<i32>; FEATURES]);

fn any_instances() -> impl Strategy<Value = Vec<Instance>> {
    let row = (-9.0f32..9.0, 0.0f32..9.0).prop_map(<[f32; 2]>::from);
    vec((0..4, row, prop::array::uniform(prop::option::of(0..4))), 1..60)
}

fn tensor<T: bytemuck::Pod>(dtype: DType, shape: &[usize], values: &[T]) -> Tensor {
    Tensor { dtype, shape: shape.to_vec(), bytes: bytemuck::cast_slice(values).to_vec(), strings: Vec::new() }
}

fn integers(values: &[i32]) -> Tensor {
    tensor(DType::Int32, &[values.len()], values)
}

/// `size` is both `max_splits` and `num_buckets`.
fn summarise(instances: &[Instance], size: i32) -> Summary {
    let mut indices = Vec::new();
    let mut buckets = Vec::new();
    for (i, instance) in (0..).zip(instances) {
        for (feature, bucket) in (0..).zip(instance.2) {
            indices.extend(bucket.map(|_| [i, feature] as [i32; 2]));
            buckets.extend(bucket);
        }
    }
    let column = |statistic: usize| {
        let values: Vec<f32> = instances.iter().map(|instance| instance.1[statistic]).collect();
        tensor(DType::Float32, &[values.len(), 1], &values)
    };
    aggregate(&Batch {
        node_ids: integers(&instances.iter().map(|instance| instance.0).collect::<Vec<_>>()).view().unwrap(),
        gradients: column(0).view().unwrap(),
        hessians: column(1).view().unwrap(),
        feature_indices: tensor(DType::Int32, &[indices.len(), 2], &indices).view().unwrap(),
        feature_values: integers(&buckets).view().unwrap(),
        feature_shape: integers(&[instances.len() as i32, FEATURES as i32]).view().unwrap(),
        max_splits: size,
        num_buckets: size,
    })
    .unwrap()
}

fn with_view<T>(summary: &Summary, work: impl FnOnce(&SummaryView) -> T) -> T {
    let indices = tensor(DType::Int32, &[summary.values.len(), 4], &summary.indices);
    let values = tensor(DType::Float32, &[summary.values.len()], &summary.values);
    let shape = integers(&summary.shape);
    work(&SummaryView {
        indices: indices.view().unwrap(),
        values: values.view().unwrap(),
        shape: shape.view().unwrap(),
    })
}

#[test]
fn features_rank_by_the_gain_formula() {
    let instance = |gradient, [a, b, c]: [i32; 3]| (1, [gradient, 1.0], [Some(a), Some(b), Some(c), None, None, None]);
    let instances = [instance(-3.0, [0, 0, 1]), instance(1.0, [1, 0, 0]), instance(2.0, [0, 1, 0])];
    let summary = summarise(&instances, 4);
    let rank = |node| with_view(&summary, |view| rank_features(view, node, Regularisation::default()).unwrap());
    // The gradients sum to 0, so setting one instance apart gains g²/1 + g²/2.
    let gains: Vec<_> = rank(1).iter().map(|split| (split.feature, split.gain)).collect();
    assert_eq!(gains, [(2, 13.5), (1, 6.0), (0, 1.5)]);
    assert_eq!(rank(0), []);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// The small size takes direct slots, and the large one hashed slots.
    #[test]
    fn aggregation_equals_a_naive_recomputation(instances in any_instances(), size in prop_oneof![Just(4), Just(1 << 30)]) {
        let mut cells = BTreeMap::new();
        for &(node, row, buckets) in &instances {
            for (feature, bucket) in (0..).zip(buckets) {
                for (statistic, value) in (0..).zip(row) {
                    *cells.entry([node, feature, bucket.unwrap_or(size), statistic]).or_insert(0.0) += value;
                }
            }
        }
        let (indices, values) = cells.into_iter().unzip();
        let shape = [size, FEATURES as i32, size + 1, 2];
        prop_assert_eq!(summarise(&instances, size), Summary { indices, values, shape });
    }

    #[test]
    fn the_best_split_of_a_node_leads_those_of_its_features(instances in any_instances(), l1 in 0.0f32..3.0) {
        let summary = summarise(&instances, 4);
        let range = integers(&[0, 4]);
        let regularisation = Regularisation { l1, l2: 1.0, ..Default::default() };
        let search =
            |scope| with_view(&summary, |view| best_splits(view, range.view().unwrap(), regularisation, scope)).unwrap();
        let by_feature = search(Scope::Feature);
        for best in search(Scope::Node) {
            prop_assert!(by_feature.contains(&best));
            prop_assert!(by_feature.iter().all(|split| split.node != best.node || split.gain <= best.gain));
        }
    }

    #[test]
    fn a_ranking_starts_with_the_kernels_choice_and_descends(instances in any_instances(), l1 in 0.0f32..3.0) {
        let summary = summarise(&instances, 4);
        let regularisation = Regularisation { l1, l2: 1.0, ..Default::default() };
        let range = integers(&[0, 4]);
        let search = |scope| with_view(&summary, |view| best_splits(view, range.view().unwrap(), regularisation, scope));
        prop_assert_eq!(with_view(&summary, |view| split_nodes(view, regularisation)), search(Scope::Node));
        for best in search(Scope::Node).unwrap() {
            let mut ranked = with_view(&summary, |view| rank_features(view, best.node, regularisation)).unwrap();
            prop_assert_eq!(ranked[0], best);
            prop_assert!(ranked.is_sorted_by(|a, b| a.gain >= b.gain));
            let mut by_feature = search(Scope::Feature).unwrap();
            by_feature.retain(|split| split.node == best.node);
            ranked.sort_by_key(|split| split.feature);
            prop_assert_eq!(ranked, by_feature);
        }
    }

    /// Five buckets in at most three bars make bars of two. With whole numbers every sum is exact.
    #[test]
    fn bars_sum_the_instances_in_their_buckets(mut instances in any_instances(), node in 0..4, feature in 0..FEATURES) {
        let mut expected = [[0.0; 4]; 2];
        for (id, row, buckets) in &mut instances {
            *row = row.map(f32::round);
            if *id == node {
                let bar = buckets[feature].map_or(3, |bucket| bucket as usize / 2);
                expected[0][bar] += f64::from(row[0]);
                expected[1][bar] += f64::from(row[1]);
            }
        }
        let bars = with_view(&summarise(&instances, 5), |view| bucket_bars(view, node, feature as i32, 3)).unwrap();
        prop_assert_eq!(bars.buckets_per_bar, 2);
        prop_assert_eq!([bars.gradients, bars.hessians], expected);
    }

    #[test]
    fn populations_count_the_instances(ids in vec(0..9, 1..60), max_splits in prop_oneof![Just(9), Just(1 << 30)]) {
        let mut counts = BTreeMap::new();
        for &id in &ids {
            *counts.entry(id).or_insert(0) += 1;
        }
        let nodes = Nodes::read(integers(&ids).view().unwrap(), max_splits).unwrap();
        prop_assert_eq!((nodes.ids, nodes.populations), counts.into_iter().unzip());
    }
}
