//! The boosted-tree kernels on the portable code, against a naive recomputation.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;
use tensorpane::boosted::{Batch, Regularisation, Scope, Summary, SummaryView, aggregate, best_splits};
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
    let (mut indices, mut buckets) = (Vec::new(), Vec::new());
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
        let Summary { indices, values, shape } = summarise(&instances, 4);
        let indices = tensor(DType::Int32, &[values.len(), 4], &indices);
        let (values, shape, range) = (tensor(DType::Float32, &[values.len()], &values), integers(&shape), integers(&[0, 4]));
        let summary =
            SummaryView { indices: indices.view().unwrap(), values: values.view().unwrap(), shape: shape.view().unwrap() };
        let regularisation = Regularisation { l1, l2: 1.0, ..Default::default() };
        let search = |scope| best_splits(&summary, range.view().unwrap(), regularisation, scope).unwrap();
        let by_feature = search(Scope::Feature);
        for best in search(Scope::Node) {
            prop_assert!(by_feature.contains(&best));
            prop_assert!(by_feature.iter().all(|split| split.node != best.node || split.gain <= best.gain));
        }
    }
}
