//! JSON in the shapes of particular writers.

use super::json_record::{ITERATIONS, Leaf, Place, Record};
use super::vocabulary::rank;
use crate::base::float::parse_float;
use crate::base::names::Names;
use crate::base::text::decode_name;
use crate::batch::{Hparam, HparamSet, HparamValue};
use std::mem::take;

/// A file that is one object, whose lists are columns.
pub fn parse_lone(text: &[u8]) -> Record {
    let mut record = Record::parse(text, true);
    name_listed_metrics(&mut record);
    unwrap_numpy_values(&mut record);
    separate_series(&mut record);
    record
}

/// mmcv opens a log with its environment and settings. After a resume they include the checkpoint's epoch and iteration.
pub fn is_settings(record: &Record) -> bool {
    let has = |name| record.find(name).is_some();
    let is_count = |leaf: &Leaf| leaf.cell.number.is_some() && rank(&decode_name(record.name(leaf))).is_some();
    has("env_info") && !has("mode") && (has("config") || has("mmcv_version") || !record.leaves.iter().any(is_count))
}

/// The rest, such as the environment and the text of the config, may hold paths and credentials.
pub fn harmless_settings(record: &Record) -> Option<HparamSet> {
    let setting = |name: &str| {
        let cell = record.find(name)?.cell;
        let text = cell.number.is_none().then(|| decode_name(cell.text(&record.bytes)));
        Some(Hparam { name: name.into(), value: Some(HparamValue { number: cell.number, text, flag: None }) })
    };
    let hparams: Vec<Hparam> = ["exp_name", "seed"].into_iter().filter_map(setting).collect();
    (!hparams.is_empty()).then_some(HparamSet { hparams })
}

/// CatBoost gives each data set a list of numbers in each row, and names them in `meta`. They become `SET/METRIC`.
fn name_listed_metrics(record: &mut Record) {
    if !record.leaves.iter().any(|leaf| matches!(leaf.place, Place::Listed { .. })) {
        return;
    }
    let texts = |name: &str| -> Vec<Vec<u8>> {
        let leaves = record.leaves.iter().filter(|leaf| record.name(leaf) == name.as_bytes());
        leaves.map(|leaf| leaf.cell.text(&record.bytes).into()).collect()
    };
    let learn_metrics = texts("meta/learn_metrics/name");
    let test_metrics = texts("meta/test_metrics/name");
    let is_catboost = !learn_metrics.is_empty() || !test_metrics.is_empty();
    for leaf in take(&mut record.leaves) {
        let Place::Listed { index, object, position } = leaf.place else {
            record.leaves.push(leaf);
            continue;
        };
        let set = record.name(&leaf).strip_prefix(ITERATIONS).unwrap_or_default();
        // Cross-validation has sets such as "fold_0_learn".
        let metrics = if set.ends_with(b"learn") { &learn_metrics } else { &test_metrics };
        if is_catboost {
            let metric = metrics.get(position).cloned().unwrap_or_else(|| position.to_string().into());
            let name = [set, b"/", &metric].concat();
            record.add_leaf(&name, b"", leaf.cell.number, Place::Member { index, object });
        }
    }
}

/// Sacred saves a NumPy number as `{"dtype": "float64", "py/object": "numpy.float64", "value": 0.5}`.
fn unwrap_numpy_values(record: &mut Record) {
    if !record.leaves.iter().any(|leaf| record.name(leaf).ends_with(b"/values/py/object")) {
        return;
    }
    for leaf in take(&mut record.leaves) {
        let name = record.name(&leaf).to_vec();
        let is_wrapping = name.ends_with(b"/values/py/object") || name.ends_with(b"/values/dtype");
        match (leaf.place, name.strip_suffix(b"/value")) {
            (Place::Member { index, .. }, Some(list)) if list.ends_with(b"/values") => {
                record.add_leaf(list, b"", leaf.cell.number, Place::Item(index));
            }
            _ if is_wrapping => {}
            _ => record.leaves.push(leaf),
        }
    }
}

/// The lists of one object.
#[derive(Default)]
struct Group {
    /// The index of the first leaf among its steps.
    step: Option<usize>,
    rows: usize,
    has_values: bool,
}

fn group_and_key<'a>(record: &'a Record, leaf: &Leaf) -> (&'a [u8], &'a [u8]) {
    let name = record.name(leaf);
    name.iter().rposition(|&byte| byte == b'/').map_or((&[], name), |slash| (&name[..slash], &name[slash + 1..]))
}

/// Makes rows of their own from objects that each have a list of steps, as Sacred's `{"loss": {"steps": [], "values":
/// [], "timestamps": []}}`. Joined by index, they would all get the steps of one.
fn separate_series(record: &mut Record) {
    let mut names = Names::default();
    let mut groups: Vec<Group> = Vec::new();
    let mut items = Vec::new();
    for (i, leaf) in record.leaves.iter().enumerate() {
        let Place::Item(index) = leaf.place else { continue };
        let (group, key) = group_and_key(record, leaf);
        if group.is_empty() {
            return;
        }
        let id = names.intern(&[group]);
        groups.resize_with(names.count(), Group::default);
        let group = &mut groups[id];
        group.rows = group.rows.max(index + 1);
        group.has_values |= key == b"values";
        if index == 0 && group.step.is_none() && rank(&decode_name(key)).is_some_and(|rank| !rank.is_vague) {
            group.step = Some(i);
        }
        items.push((id, index, *leaf));
    }
    // The head of a long file may end before the steps of its last group.
    let whole_groups = &groups[..groups.len().saturating_sub(usize::from(record.fault.is_some()))];
    let Some(first_step) = groups.first().and_then(|group| group.step) else { return };
    if whole_groups.iter().any(|group| group.step.is_none()) {
        return;
    }

    let step_name = group_and_key(record, &record.leaves[first_step]).1.to_vec();
    let mut rows: Vec<Vec<Vec<Leaf>>> = groups.iter().map(|_| Vec::new()).collect();
    for (id, index, leaf) in items {
        rows[id].resize_with(groups[id].rows, Vec::new);
        rows[id][index].push(leaf);
    }
    let old = take(&mut record.leaves);
    record.leaves.extend(old.iter().filter(|leaf| !matches!(leaf.place, Place::Item(_))));
    for (group, rows) in groups.iter().zip(rows) {
        for (index, row) in rows.into_iter().enumerate() {
            record.objects += 1;
            let place = Place::Member { index, object: record.objects };
            for leaf in row {
                let text = leaf.cell.text(&record.bytes).to_vec();
                let is_step = group.step.is_some_and(|step| record.name(&old[step]) == record.name(&leaf));
                let (name, number) = match group_and_key(record, &leaf) {
                    _ if is_step => (step_name.clone(), leaf.cell.number),
                    (tag, b"values") => (tag.to_vec(), leaf.cell.number),
                    (_, b"timestamps") if group.has_values => (b"wall_time".to_vec(), seconds_since_1970(&text)),
                    _ => (record.name(&leaf).to_vec(), leaf.cell.number),
                };
                record.add_leaf(&name, &text, number, place);
            }
        }
    }
    record.step = Some(decode_name(&step_name));
}

/// Of a time such as `2024-01-31T12:00:00.5`, which Sacred gives in UTC.
fn seconds_since_1970(text: &[u8]) -> Option<f64> {
    let text = text.strip_suffix(b"+00:00").unwrap_or(text);
    let parts: Option<Vec<f64>> = text.split(|byte| b"-T:".contains(byte)).map(parse_float).collect();
    let &[year, month, day, hour, minute, second] = parts?.as_slice() else { return None };
    // Years are taken to begin in March, so that a leap day is the last of one.
    let (year, month) = if month < 3.0 { (year - 1.0, month + 9.0) } else { (year, month - 3.0) };
    let leap_days = (year / 4.0).floor() - (year / 100.0).floor() + (year / 400.0).floor();
    let days_before_month = ((153.0 * month + 2.0) / 5.0).floor();
    let days = 365.0 * year + leap_days + days_before_month + day - DAYS_TO_1970;
    Some(86_400.0 * days + 3600.0 * hour + 60.0 * minute + second).filter(|seconds| seconds.is_finite())
}

/// What that count of days gives for 1 January 1970.
const DAYS_TO_1970: f64 = 719_469.0;
