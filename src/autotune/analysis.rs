//! A diagnosis together with its verdict and advice.

use super::advice::{Advice, advise};
use super::diagnosis::{Diagnosis, WhatIf, diagnose};
use super::proto::ModelProto;
use super::remedy::plan;
use super::verdict::verdict;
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

    /// Every setting that the advice names.
    pub fn advised(&self) -> WhatIf {
        WhatIf {
            parallelism: self.advice.iter().filter_map(|item| item.node_id.zip(item.parallelism)).collect(),
            pool_size: self.advice.iter().find_map(|item| item.thread_pool_size),
        }
    }
}

pub fn analyze<'a>(model: &'a ModelProto, what_if: &WhatIf) -> Result<Analysis<'a>> {
    let diagnosis = diagnose(model, what_if)?;
    let changes = plan(&diagnosis);
    Ok(Analysis { verdict: verdict(&diagnosis, &changes), advice: advise(&diagnosis, &changes), diagnosis })
}
