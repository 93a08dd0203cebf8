//! TensorFlow's output-time model: how long a request to each live node takes, and the gradient of that at the root.

use super::pipeline::{Class, Node, Pipeline, ROOT};
use super::wait::{Wait, wait};

/// Indexed by node, and 0 for those that are not live, so that sums over inputs need no test.
#[derive(Clone)]
pub struct Latency {
    consumer_time: f64,
    /// The time between two requests that the node makes to an input.
    pub input: Vec<f64>,
    /// The time that a request to the node takes.
    pub output: Vec<f64>,
    /// The number of inputs that are on, less one.
    readers: Vec<f64>,
}

impl Latency {
    pub fn new(pipeline: &Pipeline, consumer_time: f64) -> Self {
        let nodes = &pipeline.nodes;
        let zeros = vec![0.0; nodes.len()];
        let mut latency = Self { consumer_time, input: zeros.clone(), output: zeros.clone(), readers: zeros };
        for (index, node) in nodes.iter().enumerate() {
            latency.readers[index] = nodes[node.inputs.clone()].iter().filter(|input| input.on).count() as f64 - 1.0;
        }
        latency.update(pipeline, ROOT, &mut Vec::new());
        latency
    }

    /// Recomputes what a parameter of the live node `changed` affects: the nodes beneath it and the path above it.
    /// Leaves those in `touched`.
    pub fn update(&mut self, pipeline: &Pipeline, changed: usize, touched: &mut Vec<usize>) {
        let nodes = &pipeline.nodes;
        touched.clear();
        touched.push(changed);
        let mut next = 0;
        while let Some(&index) = touched.get(next) {
            self.input[index] = self.input_time(pipeline, index);
            touched.extend(nodes[index].inputs.clone().filter(|&input| nodes[input].live));
            next += 1;
        }
        touched.reverse();
        let mut above = changed;
        while above != ROOT {
            above = nodes[above].parent;
            touched.push(above);
        }
        for &index in touched.iter() {
            self.output[index] = self.output_time(pipeline, index);
        }
    }

    /// Undoes an `update` of this copy of `original`.
    pub fn restore(&mut self, original: &Self, touched: &[usize]) {
        for &index in touched {
            (self.input[index], self.output[index]) = (original.input[index], original.output[index]);
        }
    }

    fn input_time(&self, pipeline: &Pipeline, index: usize) -> f64 {
        let node = &pipeline.nodes[index];
        let above = if index == ROOT { self.consumer_time } else { self.input[node.parent] };
        match node.class {
            Class::Ratio if node.ratio != 0.0 => (above + own_time(pipeline, node)) / node.ratio,
            Class::Ratio if node.is_async => above + own_time(pipeline, node),
            Class::Interleave if self.readers[index] >= 1.0 => (above + node.self_time) * self.readers[index],
            _ => above,
        }
    }

    fn output_time(&self, pipeline: &Pipeline, index: usize) -> f64 {
        let node = &pipeline.nodes[index];
        match node.class {
            Class::Unknown => sum(&self.output, node),
            Class::Ratio if node.is_async => own_time(pipeline, node) + self.ratio_wait(pipeline, index).time,
            Class::Ratio => node.self_time + node.ratio * sum(&self.output, node),
            Class::Interleave if self.readers[index] < 1.0 => node.self_time,
            Class::Interleave if node.is_async => node.self_time + self.interleave_wait(pipeline, index).0.time,
            Class::Interleave => node.self_time + self.reader_time(node, index),
        }
    }

    fn reader_time(&self, node: &Node, index: usize) -> f64 {
        (sum(&self.output, node) - self.output[node.inputs.start]) / self.readers[index]
    }

    fn ratio_wait(&self, pipeline: &Pipeline, index: usize) -> Wait {
        let node = &pipeline.nodes[index];
        if node.ratio == 0.0 {
            return Wait::default();
        }
        let buffer = match node.parallelism {
            Some(_) => pipeline.parallelism(node) / node.ratio,
            None => pipeline.value(node.buffer_size).unwrap_or(0.0),
        };
        wait(node.ratio * sum(&self.output, node), self.input[index] * node.ratio, buffer)
    }

    /// Also gives the number of readers that run at once.
    fn interleave_wait(&self, pipeline: &Pipeline, index: usize) -> (Wait, f64) {
        let (node, readers) = (&pipeline.nodes[index], self.readers[index]);
        let threads = pipeline.divisor(node.parallelism).map_or(readers, |parallelism| parallelism.min(readers));
        (wait(self.reader_time(node, index) / threads, self.input[index] / readers, threads), threads)
    }

    /// By parameter. This is TensorFlow's gradient, which is not quite the derivative of the output time.
    pub fn gradients(&self, pipeline: &Pipeline) -> Vec<f64> {
        let nodes = &pipeline.nodes;
        let mut gradients = vec![0.0; pipeline.parameters.len()];
        // How a node's output time responds to its input time, and to its inputs' output times.
        let mut by_input_time = vec![0.0; nodes.len()];
        let mut by_inputs = vec![0.0; nodes.len()];
        let tunable = |parameter: Option<usize>| parameter.filter(|&index| pipeline.parameters[index].tunable);
        for (index, node) in nodes.iter().enumerate().rev().filter(|(_, node)| node.live) {
            let (beneath, readers) = (sum(&by_input_time, node), self.readers[index]);
            (by_input_time[index], by_inputs[index]) = match node.class {
                Class::Unknown => (beneath, 1.0),
                Class::Ratio if node.is_async => {
                    let wait = self.ratio_wait(pipeline, index);
                    let response = wait.by_consumer + wait.by_producer * beneath;
                    if let Some(parameter) = tunable(node.parallelism) {
                        let buffering = if node.ratio == 0.0 { 0.0 } else { wait.by_buffer / node.ratio };
                        let sharing = own_time(pipeline, node) / pipeline.parallelism(node);
                        gradients[parameter] = buffering - (1.0 + response) * sharing;
                    } else if let Some(parameter) = tunable(node.buffer_size) {
                        gradients[parameter] = wait.by_buffer;
                    }
                    (response, node.ratio * wait.by_producer)
                }
                Class::Ratio => (if node.ratio == 0.0 { 0.0 } else { beneath }, node.ratio),
                Class::Interleave if readers < 1.0 => (0.0, 0.0),
                Class::Interleave if node.is_async => {
                    let (wait, threads) = self.interleave_wait(pipeline, index);
                    if let Some(parameter) = tunable(node.parallelism) {
                        let sharing = self.reader_time(node, index) / (threads * threads);
                        gradients[parameter] = wait.by_buffer - wait.by_producer * sharing;
                    }
                    (wait.by_consumer + wait.by_producer * beneath / threads, wait.by_producer / (readers * threads))
                }
                Class::Interleave => (beneath - by_input_time[node.inputs.start], 1.0 / readers),
            };
        }
        let mut weights = vec![1.0; nodes.len()];
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let parent = &nodes[node.parent];
            let is_outer = parent.class == Class::Interleave && index == parent.inputs.start;
            weights[index] = if is_outer { 0.0 } else { weights[node.parent] * by_inputs[node.parent] };
        }
        for (gradient, parameter) in gradients.iter_mut().zip(&pipeline.parameters) {
            *gradient *= weights[parameter.node];
        }
        gradients
    }
}

fn own_time(pipeline: &Pipeline, node: &Node) -> f64 {
    if node.is_async { node.self_time / pipeline.parallelism(node) } else { node.self_time }
}

fn sum(values: &[f64], node: &Node) -> f64 {
    values[node.inputs.clone()].iter().fold(0.0, |total, value| total + value)
}
