//! A tag's points in one run, unpacked: what a store hands to whatever writes them out again.

use super::{About, Payload};

/// In file order. The columns are equally long, except that `payloads` is empty if the kind has none.
pub struct Records<'a> {
    pub plugin: &'a str,
    pub about: About,
    pub steps: Vec<f64>,
    pub times: Vec<f64>,
    pub values: Vec<f64>,
    /// 1 for a record that a restart replaced, and otherwise 0.
    pub superseded: Vec<u8>,
    pub payloads: Vec<&'a Payload>,
}
