//! A diagnosis together with its verdict and advice.

use super::advice::{Advice, advise, verdict};
use super::diagnosis::{Diagnosis, diagnose};
use super::proto::ModelProto;
use crate::base::error::Result;

pub struct Analysis<'a> {
    pub diagnosis: Diagnosis<'a>,
    pub verdict: String,
    pub advice: Vec<Advice>,
}

impl Analysis<'_> {
    pub fn elements_per_second(&self) -> f64 {
        self.diagnosis.elements_per_second()
    }
}

/// `parallelism` is a what-if: pairs of a node's id and its number of threads.
pub fn analyze<'a>(model: &'a ModelProto, parallelism: &[(i64, f64)]) -> Result<Analysis<'a>> {
    let diagnosis = diagnose(model, parallelism)?;
    let cores = model.optimization_params.map(|params| params.cpu_budget).filter(|&cores| cores > 0);
    Ok(Analysis { verdict: verdict(&diagnosis), advice: advise(&diagnosis, cores), diagnosis })
}
