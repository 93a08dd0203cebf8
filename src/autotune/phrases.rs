//! Names and numbers, as the verdict and the advice write them.

use super::diagnosis::Diagnosis;
use super::remedy::WORTHWHILE;

/// What reaching `period` gains, both for work that waits and for work that computes. `detail` follows the first figure.
pub fn gain(diagnosis: &Diagnosis, period: f64, detail: &str) -> String {
    let waiting = format!("about {}× as fast{detail}", figure(diagnosis.period / period));
    let Some((computing, cores)) = diagnosis.period_if_computing(period).zip(diagnosis.cores) else {
        return format!("{waiting} if the work waits, or has a core for each thread");
    };
    let (speedup, cores) = (diagnosis.period / computing, count(cores, "core"));
    if computing < period * WORTHWHILE {
        format!("{waiting}, whether the work waits or computes")
    } else if speedup < WORTHWHILE {
        format!("{waiting} if the work waits, as on I/O, but no faster if it computes on {cores}")
    } else {
        format!("{waiting} if the work waits, as on I/O, or {}× if it computes on {cores}", figure(speedup))
    }
}

pub fn count(number: f64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1.0 { "" } else { "s" })
}

/// Copies go by the first one's id, as in the outline.
pub fn label(diagnosis: &Diagnosis, index: usize) -> String {
    let node = &diagnosis.nodes[diagnosis.operations.first[index]];
    format!("{} #{}", node.name, node.id)
}

/// An estimate, to two significant digits or the nearest whole number.
pub fn figure(value: f64) -> String {
    let mut decimals = 0;
    let mut scaled = value;
    while scaled < 9.95 && decimals < 6 {
        scaled *= 10.0;
        decimals += 1;
    }
    format!("{value:.decimals$}")
}

pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| nanoseconds >= size).unwrap_or((1.0, "ns"));
    format!("{} {unit}", figure(nanoseconds / size))
}
