//! TensorFlow Federated's `extract_and_rewrap_metrics`, and flattening.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::NESTING_DEPTH;

pub const MODEL_METRICS: &str = "model_metrics";

/// Flattening stops here, because maps that share their children can hold exponentially many paths.
const MAX_ENTRIES: usize = 1_000_000;

/// A map of such values, or a leaf. Cloning shares it.
pub trait Nested: Clone {
    /// In order, or `None` if this is not a map.
    fn entries(&self) -> Option<Vec<(String, Self)>>;
    fn is_null(&self) -> bool;
    /// A new map of the same sort as this one.
    fn with_entries(&self, entries: Vec<(String, Self)>) -> Self;
}

/// A map on the way down a path, and which of its entries the path takes.
struct Level<T> {
    map: T,
    entries: Vec<(String, T)>,
    index: usize,
}

fn not_a_map(path: &[String]) -> Error {
    let place = if path.is_empty() { "the metrics are".into() } else { format!("\"{}\" is", path.join("/")) };
    Error::new(ErrorKind::Type, "NOT_A_MAP", format!("{place} not a map, so there is nothing to look up inside"))
}

/// Moves the value at `path` to the top-level key `model_metrics`. Only the maps along the path are copied.
pub fn rewrap<T: Nested>(metrics: &T, path: &[String]) -> Result<T> {
    if path.is_empty() {
        return Err(Error::value("EMPTY_PATH", "path is empty; expected at least one key"));
    }
    let mut trail = Vec::new();
    let mut value = metrics.clone();
    for (depth, key) in path.iter().enumerate() {
        let entries = value.entries().ok_or_else(|| not_a_map(&path[..depth]))?;
        let Some(index) = entries.iter().position(|(name, value)| name == key && !value.is_null()) else {
            let keys: Vec<&str> = entries.iter().take(20).map(|(name, _)| name.as_str()).collect();
            let message =
                format!("nothing at \"{}\"; the keys there are [{}]", path[..=depth].join("/"), keys.join(", "));
            return Err(Error::new(ErrorKind::Key, "MISSING_KEY", message));
        };
        let child = entries[index].1.clone();
        trail.push(Level { map: value, entries, index });
        value = child;
    }
    let mut rebuilt = None;
    while let Some(Level { map, mut entries, index }) = trail.pop() {
        match rebuilt {
            Some(child) => entries[index].1 = child,
            None => {
                entries.remove(index);
            }
        }
        if trail.is_empty() {
            match entries.iter_mut().find(|(name, _)| name == MODEL_METRICS) {
                Some((_, old)) => *old = value.clone(),
                None => entries.push((MODEL_METRICS.into(), value.clone())),
            }
        }
        rebuilt = Some(map.with_entries(entries));
    }
    Ok(rebuilt.unwrap_or(value))
}

/// Every leaf, under its keys joined by "/". Empty maps leave nothing.
pub fn flatten<T: Nested>(metrics: &T) -> Result<Vec<(String, T)>> {
    let entries = metrics.entries().ok_or_else(|| not_a_map(&[]))?;
    let mut leaves = Vec::new();
    let mut visited = 0;
    let mut open = vec![(String::new(), entries.into_iter())];
    while let Some((prefix, entries)) = open.last_mut() {
        let Some((key, value)) = entries.next() else {
            open.pop();
            continue;
        };
        let name = [prefix.as_str(), &key].concat();
        visited += 1;
        if open.len() > NESTING_DEPTH || visited > MAX_ENTRIES {
            let message = format!(
                "\"{name}\" is past the limit of {NESTING_DEPTH} levels or {MAX_ENTRIES} entries; is there a cycle?"
            );
            return Err(Error::value("LIMIT", message));
        }
        match value.entries() {
            Some(entries) => open.push((name + "/", entries.into_iter())),
            None => leaves.push((name, value)),
        }
    }
    Ok(leaves)
}
