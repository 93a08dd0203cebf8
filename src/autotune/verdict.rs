//! The headline: what sets the pace, and what the advice gains.

use super::diagnosis::Diagnosis;
use super::phrases::{count, duration, figure, gain, label};
use super::pool::PoolSource;
use super::remedy::{Change, WORTHWHILE, is_pool_full};

pub fn verdict(diagnosis: &Diagnosis, changes: &[Change]) -> String {
    let rate = figure(diagnosis.elements_per_second());
    let Some(culprit) = diagnosis.culprit else {
        let step = duration(diagnosis.consumer_time);
        let capacity = figure(1e9 / diagnosis.supply_period());
        return format!(
            "The consumer is the bottleneck: at {step} per element it takes about {rate} elements/s from a pipeline \
             that could deliver {capacity}."
        );
    };
    let (name, time) = (label(diagnosis, culprit), duration(diagnosis.nodes[culprit].self_time));
    let place = match diagnosis.operations.copies(culprit).count() {
        1 => String::new(),
        copies => format!(", in each of {copies} readers,"),
    };
    let pool = if is_pool_full(diagnosis) { describe_pool(diagnosis, culprit) } else { String::new() };
    let outlook = match changes.last() {
        Some(last) => format!(" The advice makes it {}.", gain(diagnosis, last.period, "")),
        None => String::new(),
    };
    format!(
        "{name}{place} is the bottleneck: at {time} per element{pool} it holds the pipeline to about {rate} \
         elements/s.{outlook}"
    )
}

fn describe_pool(diagnosis: &Diagnosis, culprit: usize) -> String {
    let article = if diagnosis.pool.source == PoolSource::Assumed { "an assumed" } else { "a" };
    let own: f64 = diagnosis.operations.copies(culprit).map(|copy| diagnosis.nodes[copy].pool_time).sum();
    let others = if own * WORTHWHILE < diagnosis.pool_time { " that other steps use too" } else { "" };
    format!(", on {article} pool of {}{others},", count(diagnosis.pool.size, "thread"))
}
