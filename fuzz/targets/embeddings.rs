#![no_main]

use libfuzzer_sys::fuzz_target;
use tensorpane::projector::neighbours::{Metric, nearest};
use tensorpane::projector::{config, metadata, pca, vectors};

fuzz_target!(|data: &[u8]| {
    config::listed_in(data);
    vectors::useful_shape(data);
    let lines = data.split(|&byte| byte == b'\n').count();
    for points in lines.saturating_sub(3).max(1)..=lines {
        for column in metadata::from_tsv(data, points).into_iter().flatten().chain(metadata::from_npy("", data, points))
        {
            assert_eq!(column.codes.len(), points);
            assert!(column.codes.iter().all(|&code| (code as usize) < column.values.len()));
        }
    }
    for shape in [&[][..], &[data.len() as u32 / 12, 3]] {
        let Ok(matrix) = vectors::read(data, shape) else { continue };
        let components = pca::components(&matrix, 3);
        assert!(components.shares.iter().all(|share| (0.0..=1.0).contains(share)));
        for metric in [Metric::Cosine, Metric::Euclidean] {
            let found = nearest(&matrix, &matrix.finite[..1], metric, 3, &matrix.finite).remove(0);
            assert!(found.is_sorted_by_key(|&(_, distance)| distance));
        }
    }
});
