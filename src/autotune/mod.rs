//! The performance model of a tf.data input pipeline, from a snapshot of `tensorflow.data.model.ModelProto`.
//!
//! [`decode`] or [`json`] reads the message, and [`Pipeline`] checks that it is a tree. [`evaluate`] and [`optimize`]
//! reproduce TensorFlow's own numbers; [`analyze`] is this project's method. Times are in nanoseconds throughout, and
//! docs/pipelines.md gives the method and its limits.

mod advice;
mod analysis;
mod codec;
mod cost;
mod diagnosis;
mod evaluation;
pub mod json;
mod latency;
mod operations;
mod optimizers;
mod outline;
mod parallelism;
mod phrases;
mod pipeline;
mod pool;
pub mod proto;
mod remedy;
mod report;
mod sniff;
mod stages;
mod verdict;
mod wait;
mod wire;

pub use advice::Advice;
pub use analysis::{Analysis, analyze};
pub use codec::{decode, encode};
pub use diagnosis::{Diagnosis, NodeShare, WhatIf, predict_rate};
pub use evaluation::{Evaluation, LiveTimes, NodeEvaluation, evaluate};
pub use optimizers::{Algorithm, Optimum, Search, Setting, WORK_LIMIT, optimize};
pub use outline::{OutlineRow, outline};
pub use pipeline::{Pipeline, Reading};
pub use report::{AnalysisReport, EvaluationReport, OptimizationReport, OutlineReport};
pub use sniff::{Notation, looks_like_snapshot, notation_of};
pub use stages::Stage;
pub use wait::{Wait, wait};

/// Runs everything that a binary snapshot can reach, for fuzzers. It must return on any input, and soon.
pub fn exercise(bytes: &[u8]) -> crate::base::error::Result<()> {
    use std::hint::black_box;

    black_box(looks_like_snapshot(bytes));
    let model = decode(bytes)?;
    black_box(encode(&model));
    for reading in [Reading::Stored, Reading::InForce] {
        black_box(evaluate(&Pipeline::new(&model, reading)?, 0.0));
    }
    let budgets = model.optimization_params.unwrap_or_default();
    for algorithm in Algorithm::ALL {
        let search = Search::new(algorithm, budgets.cpu_budget as f64, budgets.ram_budget as f64);
        // The small work limit ends many a search, and the other algorithms are still worth running.
        if let Ok(optimum) = optimize(&model, &Search { work_limit: WORK_LIMIT / 1000, ..search }) {
            black_box(predict_rate(&model, &optimum, None)?);
        }
    }
    let analysis = analyze(&model, &WhatIf::default())?;
    black_box(outline(&analysis, 4));
    analyze(&model, &analysis.advised()).map(drop)
}
