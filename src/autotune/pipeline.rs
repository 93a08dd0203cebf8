//! A snapshot as a checked tree, laid out so that every calculation is a loop.

use super::proto::{self, ModelProto};
use crate::base::error::{Error, Result};
use crate::base::order::sorted_indices;
use serde::Serialize;
use std::ops::Range;
use std::str::FromStr;

pub const ROOT: usize = 0;
pub const PARALLELISM: &str = "parallelism";
pub const BUFFER_SIZE: &str = "buffer_size";

/// Names are compared in inner loops and quoted in the advice.
const MAX_NAME_BYTES: usize = 256;

/// Which of a parameter's two values to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Reading {
    /// `value`, as TensorFlow has it when it loads a snapshot.
    Stored,
    /// What the pipeline was running with.
    InForce,
}

impl FromStr for Reading {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "stored" => Ok(Self::Stored),
            "inForce" => Ok(Self::InForce),
            _ => Err(unknown_choice("values", name, &["stored", "inForce"])),
        }
    }
}

/// A node's class, apart from whether it is asynchronous.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Unknown,
    Ratio,
    Interleave,
}

/// TensorFlow's stage timing goes by a node's name rather than its class.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// `FlatMap` or `Interleave`.
    Expander,
    ParallelExpander,
}

#[derive(Clone)]
pub struct Node<'a> {
    pub id: i64,
    pub name: &'a str,
    pub class: Class,
    pub role: Role,
    pub is_async: bool,
    /// The `autotune` flag.
    pub on: bool,
    /// The root, or a node that is on and has a live parent.
    pub live: bool,
    /// The root is its own parent.
    pub parent: usize,
    /// An interleave's first input supplies the file names, and the others are its readers.
    pub inputs: Range<usize>,
    pub elements: f64,
    pub total_time: f64,
    /// Per element; 0 before the first.
    pub self_time: f64,
    pub buffered_elements: f64,
    pub buffered_bytes: f64,
    pub element_bytes: f64,
    /// Inputs per output: declared for the known-ratio classes, otherwise counted.
    pub ratio: f64,
    /// Never 0.
    pub memory_ratio: f64,
    /// This and the next three index `Pipeline::parameters`.
    pub parallelism: Option<usize>,
    pub buffer_size: Option<usize>,
    pub cycle_length: Option<usize>,
    pub max_buffered_elements: Option<usize>,
    pub deterministic: bool,
    /// Its parallelism in the snapshot, whatever a what-if sets.
    pub recorded_threads: f64,
}

impl Node<'_> {
    /// Every input but the first.
    pub fn readers(&self) -> Range<usize> {
        (self.inputs.start + 1).min(self.inputs.end)..self.inputs.end
    }
}

#[derive(Clone)]
pub struct Parameter<'a> {
    pub node: usize,
    pub name: &'a str,
    pub value: f64,
    pub min: f64,
    pub max: f64,
    pub tunable: bool,
}

#[derive(Clone)]
pub struct Pipeline<'a> {
    /// Breadth first from the root: a parent precedes its inputs, and those are adjacent. Never empty.
    pub(super) nodes: Vec<Node<'a>>,
    /// In the order of their nodes.
    pub(super) parameters: Vec<Parameter<'a>>,
}

impl<'a> Pipeline<'a> {
    /// Nodes that the output does not depend on are left out.
    pub fn new(model: &'a ModelProto, reading: Reading) -> Result<Self> {
        let entries = &model.nodes;
        let by_id = sorted_indices(entries.len(), &|a, b| entries[a].key.cmp(&entries[b].key));
        let find = |id: i64| {
            let last = by_id.partition_point(|&entry| entries[entry].key <= id).checked_sub(1)?;
            Some(by_id[last]).filter(|&entry| entries[entry].key == id)
        };
        let Some(root) = find(model.output) else {
            let (output, count) = (model.output, entries.len());
            let message = match count {
                0 => "there are no nodes; the file is empty, cut short, or not a tf.data snapshot".into(),
                _ => format!("the output node {output} is not among the snapshot's {count} nodes{INCOMPLETE}"),
            };
            return Err(Error::value("MISSING_OUTPUT", message));
        };

        let mut pipeline = Self { nodes: Vec::with_capacity(entries.len()), parameters: Vec::new() };
        let mut queue = vec![(root, ROOT)];
        let mut seen = vec![false; entries.len()];
        seen[root] = true;
        while let Some(&(entry, parent)) = queue.get(pipeline.nodes.len()) {
            let (id, recorded) = (entries[entry].key, &entries[entry].value);
            let (index, first) = (pipeline.nodes.len(), queue.len());
            for &input in &recorded.inputs {
                let Some(found) = find(input) else {
                    let problem = format!("reads from node {input}, which is not in the snapshot{INCOMPLETE}");
                    return Err(node_error("DANGLING_INPUT", id, &problem));
                };
                if std::mem::replace(&mut seen[found], true) {
                    return Err(not_a_tree(id, input, input == id || pipeline.descends_from(parent, input)));
                }
                queue.push((found, index));
            }
            let first_input = queue.get(first).map_or(0, |&(entry, _)| entries[entry].value.num_elements);
            pipeline.push(id, recorded, parent, first..queue.len(), first_input as f64, reading)?;
        }
        Ok(pipeline)
    }

    fn descends_from(&self, mut index: usize, id: i64) -> bool {
        while index != ROOT && self.nodes[index].id != id {
            index = self.nodes[index].parent;
        }
        self.nodes.get(index).is_some_and(|node| node.id == id)
    }

    fn push(
        &mut self,
        id: i64,
        recorded: &'a proto::Node,
        parent: usize,
        inputs: Range<usize>,
        first_input_elements: f64,
        reading: Reading,
    ) -> Result<()> {
        let index = self.nodes.len();
        let (elements, total_time) = (recorded.num_elements as f64, recorded.processing_time as f64);
        for (field, value) in [
            ("num_elements", elements),
            ("processing_time", total_time),
            ("ratio", recorded.ratio),
            ("memory_ratio", recorded.memory_ratio),
        ] {
            if !(0.0..f64::INFINITY).contains(&value) {
                let problem = format!("has {field} {value}; expected a finite number, 0 or more");
                return Err(node_error("INVALID_NODE", id, &problem));
            }
        }
        if recorded.name.len() > MAX_NAME_BYTES
            || recorded.parameters.iter().any(|item| item.name.len() > MAX_NAME_BYTES)
        {
            return Err(node_error("INVALID_NODE", id, &format!("has a name of more than {MAX_NAME_BYTES} bytes")));
        }
        let counted_ratio = quotient(first_input_elements, elements);
        let (class, is_async, ratio) = match recorded.node_class {
            1 => (Class::Interleave, false, 0.0),
            2 => (Class::Interleave, true, 0.0),
            3 => (Class::Ratio, false, recorded.ratio),
            4 => (Class::Ratio, true, recorded.ratio),
            5 => (Class::Ratio, false, counted_ratio),
            6 => (Class::Ratio, true, counted_ratio),
            _ => (Class::Unknown, false, counted_ratio),
        };
        let buffered_elements = recorded.buffered_elements.max(0) as f64;
        let buffered_bytes = recorded.buffered_bytes.max(0) as f64;
        let sizes =
            quotient(recorded.bytes_produced.max(0) as f64, elements) + quotient(buffered_bytes, buffered_elements);
        let mut node = Node {
            id,
            name: &recorded.name,
            class,
            role: role_of(&recorded.name),
            is_async,
            on: recorded.autotune,
            live: index == ROOT || (recorded.autotune && self.nodes[parent].live),
            parent,
            inputs,
            elements,
            total_time,
            self_time: quotient(total_time, elements),
            buffered_elements,
            buffered_bytes,
            element_bytes: if elements > 0.0 && buffered_elements > 0.0 { sizes / 2.0 } else { sizes },
            ratio,
            memory_ratio: if recorded.node_class == 4 && recorded.memory_ratio > 0.0 {
                recorded.memory_ratio
            } else {
                1.0
            },
            parallelism: None,
            buffer_size: None,
            cycle_length: None,
            max_buffered_elements: None,
            deterministic: false,
            recorded_threads: 1.0,
        };
        for parameter in &recorded.parameters {
            let &proto::Parameter { ref name, value, state_value, min, max, tunable } = parameter;
            if !(value + state_value + min).is_finite() || max.is_nan() {
                return Err(node_error("INVALID_NODE", id, &format!("has a {name} that is not a finite number")));
            }
            let slot = Some(self.parameters.len());
            match name.as_str() {
                PARALLELISM => node.parallelism = slot,
                BUFFER_SIZE => node.buffer_size = slot,
                "cycle_length" => node.cycle_length = slot,
                "max_buffered_elements" => node.max_buffered_elements = slot,
                "deterministic" => node.deterministic = value.max(min) == 1.0,
                _ => {}
            }
            let is_setting = node.parallelism == slot || node.buffer_size == slot;
            let running = reading == Reading::InForce && is_setting && state_value > 0.0;
            let value = if running { state_value } else { value.max(min) };
            let tunable = tunable || state_value == -1.0;
            self.parameters.push(Parameter { node: index, name, value, min, max, tunable });
        }
        node.recorded_threads = self.parallelism(&node);
        self.nodes.push(node);
        Ok(())
    }

    pub(super) fn value(&self, parameter: Option<usize>) -> Option<f64> {
        parameter.map(|index| self.parameters[index].value)
    }

    /// For parameters that formulas divide by: one that is not positive counts as absent.
    pub(super) fn divisor(&self, parameter: Option<usize>) -> Option<f64> {
        self.value(parameter).filter(|&value| value > 0.0)
    }

    pub(super) fn parallelism(&self, node: &Node) -> f64 {
        self.divisor(node.parallelism).unwrap_or(1.0)
    }

    /// The parameters that an optimiser may change, in TensorFlow's order, which settles ties.
    pub(super) fn tunables(&self, only_live: bool) -> Vec<usize> {
        let mut list = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate().rev() {
            let node = &self.nodes[parameter.node];
            if parameter.tunable && node.on && node.elements > 0.0 && (node.live || !only_live) {
                list.push(index);
            }
        }
        list
    }

    /// `id/name`, the key of a parameter in results.
    pub(super) fn key(&self, parameter: usize) -> String {
        let parameter = &self.parameters[parameter];
        format!("{}/{}", self.nodes[parameter.node].id, parameter.name)
    }
}

const INCOMPLETE: &str = "; the file may be cut short";

/// 0 where nothing was counted.
pub fn quotient(total: f64, count: f64) -> f64 {
    if count > 0.0 { total / count } else { 0.0 }
}

pub fn node_error(code: &'static str, id: i64, problem: &str) -> Error {
    Error::value(code, format!("node {id} {problem}"))
}

pub fn unknown_choice(option: &str, name: &str, names: &[&str]) -> Error {
    Error::value("INVALID_OPTIONS", format!("{option} is \"{name}\"; expected one of {}", names.join(", ")))
}

fn not_a_tree(id: i64, input: i64, is_cycle: bool) -> Error {
    let (code, fault) = if is_cycle { ("CYCLE", "closes a cycle") } else { ("SHARED_INPUT", "already has a consumer") };
    node_error(code, id, &format!("reads from node {input}, which {fault}; expected a tree, as TensorFlow writes"))
}

fn role_of(name: &str) -> Role {
    if name.starts_with("ParallelInterleave") {
        Role::ParallelExpander
    } else if name.starts_with("FlatMap") || name.starts_with("Interleave") {
        Role::Expander
    } else {
        Role::Plain
    }
}
