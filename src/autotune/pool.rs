//! The thread pool that runs the program's functions. All steps share it, and a call holds a thread even while it waits.

use super::pipeline::{Class, Node, Pipeline};
use super::proto::ModelProto;
use serde::Serialize;

/// Assumed when a snapshot shows neither the pool nor the cores, and the least that the advice grows a pool to.
const USUAL_SIZE: f64 = 16.0;
pub const MOST_THREADS: f64 = 256.0;

/// `DEFAULT` and `MAX_PARALLELISM`, which take every thread that there is, whatever the cores.
const GREEDY_ALGORITHMS: [i32; 2] = [0, 3];

/// Sequential steps that call a function, and `BatchV2`, whose parallel form copies on the pool. Sources such as
/// `TFRecord` run on the thread of whatever reads them.
const SEQUENTIAL_USERS: [&str; 6] = ["Map", "Filter", "Generator", "Scan", "TakeWhile", "BatchV2"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PoolSource {
    Snapshot,
    Assumed,
    Given,
}

#[derive(Clone, Copy, Serialize)]
pub struct Pool {
    pub size: f64,
    pub source: PoolSource,
    /// The size in the snapshot.
    #[serde(skip)]
    shown: Option<f64>,
    #[serde(skip)]
    autotune_fills_it: bool,
}

/// TensorFlow's CPU budget, which is the number of cores unless the program set another.
pub fn cores(model: &ModelProto) -> Option<f64> {
    model.optimization_params.map(|params| params.cpu_budget as f64).filter(|&cores| cores > 0.0)
}

impl Pool {
    /// The default pool has a thread for each core.
    pub fn new(model: &ModelProto, pipeline: &Pipeline, given: Option<f64>) -> Self {
        let shown = pipeline.nodes.iter().filter_map(|node| most_calls(pipeline, node)).reduce(f64::min);
        let (size, source) = match (given, shown) {
            (Some(size), _) => (size, PoolSource::Given),
            (None, Some(size)) => (size, PoolSource::Snapshot),
            (None, None) => (cores(model).unwrap_or(USUAL_SIZE), PoolSource::Assumed),
        };
        let algorithm = model.optimization_params.unwrap_or_default().algorithm;
        Self { size, source, shown, autotune_fills_it: GREEDY_ALGORITHMS.contains(&algorithm) }
    }

    /// A map with `use_unbounded_threadpool` has threads of its own, and a higher maximum than the other maps.
    pub fn runs(&self, pipeline: &Pipeline, node: &Node) -> bool {
        if node.parallelism.is_none() {
            return SEQUENTIAL_USERS.contains(&node.name);
        }
        node.class != Class::Interleave && most_calls(pipeline, node) <= self.shown
    }

    /// The size to try for a pool that is too small.
    pub fn next_size(&self, is_full: bool) -> f64 {
        let wanted = if is_full { 2.0 * self.size } else { self.size };
        wanted.clamp(USUAL_SIZE, MOST_THREADS).max(self.size)
    }

    /// Where AUTOTUNE has taken every thread of the pool, it takes those of a larger one too.
    pub fn grow_autotuned(&self, pipeline: &mut Pipeline, size: f64) {
        for node in pipeline.nodes.iter().filter(|node| self.autotune_fills_it && node.class != Class::Interleave) {
            let Some(index) = node.parallelism else { continue };
            let parameter = &mut pipeline.parameters[index];
            if parameter.tunable && Some(parameter.max) == self.shown && parameter.value >= parameter.max {
                parameter.value = parameter.value.max(size);
            }
        }
    }
}

/// A parallel step's maximum is the size of the pool, except that an interleave's is its cycle length.
fn most_calls(pipeline: &Pipeline, node: &Node) -> Option<f64> {
    let max = pipeline.parameters[node.parallelism?].max;
    (node.class != Class::Interleave && (1.0..f64::from(i32::MAX)).contains(&max)).then_some(max.floor())
}
