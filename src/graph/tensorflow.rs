//! Reads a `GraphDef`. Each call of a function becomes a scope that holds a copy of it.

use super::attributes::{attribute_text, known_shape};
use super::node::{Input, Node, Nodes, damaged, oversized, printable};
use super::proto::{
    AttrValue, FunctionDef, FunctionGraphs, GraphDef, Library, MetaGraphDef, NodeDef, RunMetadata, Signature, decode,
};
use super::pytorch::{join_outputs, match_tuples};
use crate::base::error::Result;
use prost::bytes::Bytes;
use std::collections::HashMap;

/// A larger attribute is a model's weights, and is not decoded.
const ATTRIBUTE_BYTES: usize = 64 << 10;
const CALL_DEPTH: usize = 32;
/// Functions are decoded again for each call.
const DECODED_BYTES: usize = 1 << 30;

/// The attributes that name a function which a node runs, and how many of its inputs the function does not get.
const CALLS: [(&str, usize); 5] = [("f", 0), ("then_branch", 1), ("else_branch", 1), ("cond", 0), ("body", 0)];
const PLAIN_CALLS: [&str; 2] = ["PartitionedCall", "StatefulPartitionedCall"];
const CONTROL_FLOW: [&str; 4] = ["If", "StatelessIf", "While", "StatelessWhile"];

struct Function {
    signature: Signature,
    definition: FunctionDef,
}

/// Where the nodes of a graph or function go, and what its arguments stand for.
#[derive(Default)]
struct Frame<'a> {
    prefix: String,
    arguments: HashMap<&'a str, Input>,
}

impl Frame<'_> {
    /// `written` is "name", "name:port" or "^name"; in a function, "name:output:port".
    fn input(&self, written: &str) -> Input {
        let name = written.trim_start_matches('^');
        let is_control = name.len() < written.len();
        if let Some(argument) = self.arguments.get(name) {
            return Input { is_control, ..argument.clone() };
        }
        let numbered = name.rsplit_once(':').and_then(|(name, port)| Some((name, port.parse().ok()?)));
        let (name, port) = numbered.unwrap_or((name, 0));
        let name = if self.prefix.is_empty() { name } else { name.split(':').next().unwrap_or(name) };
        Input { node: format!("{}{name}", self.prefix), port, is_control, shape: None }
    }
}

struct Reader<'a> {
    functions: &'a HashMap<String, Function>,
    /// The functions that are being copied.
    calling: Vec<&'a str>,
    decoded_bytes: usize,
    nodes: &'a mut Nodes,
}

impl<'a> Reader<'a> {
    fn read(&mut self, encoded: &[Bytes], frame: &Frame) -> Result<()> {
        for bytes in encoded {
            self.decoded_bytes += bytes.len();
            if self.decoded_bytes > DECODED_BYTES {
                return Err(oversized("its functions are called too often"));
            }
            let definition: NodeDef = decode(bytes)?;
            let mut inputs = Vec::new();
            let mut input_bytes = 0;
            for written in &definition.inputs {
                let input = frame.input(written);
                input_bytes += input.node.len();
                self.nodes.check_room(input_bytes)?;
                inputs.push(input);
            }
            let mut node = node_of(definition, &frame.prefix, inputs)?;
            self.inline_calls(&mut node)?;
            self.nodes.push(node)?;
        }
        Ok(())
    }

    /// A function that calls itself is shown once.
    fn function(&self, name: &str) -> Option<&'a Function> {
        self.functions.get(name).filter(|_| self.calling.len() < CALL_DEPTH && !self.calling.contains(&name))
    }

    fn inline_calls(&mut self, node: &mut Node) -> Result<()> {
        let given: Vec<Input> = node.inputs.iter().filter(|input| !input.is_control).cloned().collect();
        let called = if PLAIN_CALLS.contains(&node.op.as_str()) { node.attribute("f") } else { Some(node.op.as_str()) };
        if let Some(function) = called.and_then(|name| self.function(name)) {
            node.inputs = self.inline(function, format!("{}/", node.name), &given)?;
            node.is_inlined = true;
        } else if CONTROL_FLOW.contains(&node.op.as_str()) {
            for (attribute, skipped) in CALLS {
                let Some(function) = node.attribute(attribute).and_then(|name| self.function(name)) else { continue };
                let arguments = given.get(skipped..).unwrap_or_default();
                let results = self.inline(function, format!("{}/{attribute}/", node.name), arguments)?;
                node.inputs.extend(results);
            }
        }
        Ok(())
    }

    /// Gives its results.
    fn inline(&mut self, function: &'a Function, prefix: String, given: &[Input]) -> Result<Vec<Input>> {
        let Function { signature, definition } = function;
        self.decoded_bytes += (prefix.len() + 32) * (signature.arguments.len() + signature.results.len() + 1);
        if self.decoded_bytes > DECODED_BYTES {
            return Err(oversized("its functions are called too often"));
        }
        let names = signature.arguments.iter().map(|argument| argument.name.as_str());
        let frame = Frame { prefix, arguments: names.zip(given.iter().cloned()).collect() };
        self.calling.push(&signature.name);
        self.read(&definition.nodes, &frame)?;
        self.calling.pop();
        let outputs: HashMap<&str, &Bytes> =
            definition.results.iter().map(|one| (one.key.as_str(), &one.value)).collect();
        let written = signature.results.iter().filter_map(|result| outputs.get(result.name.as_str()));
        Ok(written.map(|output| frame.input(&String::from_utf8_lossy(output))).collect())
    }
}

fn node_of(definition: NodeDef, prefix: &str, inputs: Vec<Input>) -> Result<Node> {
    let NodeDef { name, op, device, attributes, .. } = definition;
    let mut node = Node { name: format!("{prefix}{name}"), op, device, inputs, ..Node::default() };
    for entry in attributes {
        if entry.value.len() > ATTRIBUTE_BYTES {
            node.attributes.push((printable(&entry.key), format!("{} bytes, not shown", entry.value.len())));
            continue;
        }
        let value: AttrValue = decode(&entry.value)?;
        if entry.key == "_output_shapes" {
            node.shapes = value.list.unwrap_or_default().shapes.iter().map(known_shape).collect();
            continue;
        }
        if entry.key == "shape" && node.op == "Placeholder" && node.shapes.is_empty() {
            node.shapes = value.shape.iter().map(known_shape).collect();
        }
        node.attributes.push((printable(&entry.key), attribute_text(&value)));
    }
    // PyTorch has all of a node's attributes in this one.
    node.attributes.retain(|(name, text)| name != "attr" || !matches!(text.as_str(), "{}" | ""));
    node.attributes.sort();
    Ok(node)
}

fn read_graph(bytes: &Bytes, prefix: String, nodes: &mut Nodes) -> Result<()> {
    let graph: GraphDef = decode(bytes)?;
    let mut functions = HashMap::new();
    for bytes in decode::<Library>(&graph.library)?.functions {
        let definition: FunctionDef = decode(&bytes)?;
        let signature: Signature = decode(&definition.signature)?;
        functions.insert(signature.name.clone(), Function { signature, definition });
    }
    let mut reader = Reader { functions: &functions, calling: Vec::new(), decoded_bytes: 0, nodes };
    reader.read(&graph.nodes, &Frame { prefix, ..Frame::default() })
}

pub fn read_graph_def(bytes: &Bytes, nodes: &mut Nodes) -> Result<()> {
    read_graph(bytes, String::new(), nodes)?;
    join_outputs(&mut nodes.all);
    match_tuples(&mut nodes.all);
    Ok(())
}

pub fn read_meta_graph(bytes: &Bytes, nodes: &mut Nodes) -> Result<()> {
    read_graph_def(&decode::<MetaGraphDef>(bytes)?.graph_def, nodes)
}

/// What `tf.summary.trace_export` writes: a graph for each function that ran.
pub fn read_run_metadata(bytes: &Bytes, nodes: &mut Nodes) -> Result<()> {
    let graphs = decode::<RunMetadata>(bytes)?.function_graphs;
    if graphs.is_empty() {
        return Err(damaged("the trace has no graph. Call a tf.function between trace_on and trace_export"));
    }
    for (index, bytes) in graphs.iter().enumerate() {
        let prefix = if graphs.len() > 1 { format!("function_{}/", index + 1) } else { String::new() };
        read_graph(&decode::<FunctionGraphs>(bytes)?.before_optimization, prefix, nodes)?;
    }
    Ok(())
}
