//! Joins nodes by their names, and finds the edges that are left when the plumbing is folded away.

use super::node::{Node, SCALAR, oversized, printable};
use super::plumbing::{Role, closes_loop, keeps_ports, role_of};
use crate::base::error::Result;
use std::collections::HashMap;

/// Steps through plumbing, in all. It bounds the edges too.
const STEPS: usize = 5_000_000;

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub shape: Option<String>,
}

pub struct Wiring {
    /// For each node, the node of each of its inputs. Nothing for one that the graph lacks.
    pub sources: Vec<Vec<Option<usize>>>,
    pub roles: Vec<Role>,
    /// The nodes that are drawn, each after its inputs as far as there is no cycle.
    pub shown: Vec<usize>,
    pub edges: Vec<Edge>,
    /// What is wrong with the graph, in sentences.
    pub faults: Vec<String>,
}

fn join(nodes: &[Node], faults: &mut Vec<String>) -> Vec<Vec<Option<usize>>> {
    let mut by_name = HashMap::new();
    let mut repeated = None;
    for (index, node) in nodes.iter().enumerate() {
        if *by_name.entry(node.name.as_str()).or_insert(index) != index {
            repeated.get_or_insert(&node.name);
        }
    }
    if let Some(name) = repeated {
        faults.push(format!("Several nodes are called \"{}\". Edges lead from the first.", printable(name)));
    }
    // PyTorch leaves out the modules in which it looks parameters up.
    let complete = nodes.iter().filter(|node| role_of(node) != Role::State);
    let mut absent = complete.flat_map(|node| &node.inputs).filter(|input| !by_name.contains_key(&*input.node));
    if let Some(first) = absent.next() {
        let others = match absent.count() {
            0 => String::new(),
            others => format!(", nor {others} more"),
        };
        faults.push(format!("The graph does not have the input \"{}\"{others}.", printable(&first.node)));
    }
    nodes.iter().map(|node| node.inputs.iter().map(|input| by_name.get(&*input.node).copied()).collect()).collect()
}

/// Each node after its inputs, and otherwise in the writer's order.
fn in_order(nodes: &[Node], sources: &[Vec<Option<usize>>], faults: &mut Vec<String>) -> Vec<usize> {
    let mut is_met = vec![false; nodes.len()];
    let mut is_placed = vec![false; nodes.len()];
    let mut order = Vec::new();
    let mut cycle = None;
    for start in 0..nodes.len() {
        if std::mem::replace(&mut is_met[start], true) {
            continue;
        }
        let mut path = vec![(start, sources[start].iter().flatten())];
        while let Some((node, inputs)) = path.last_mut() {
            match inputs.next() {
                None => {
                    is_placed[*node] = true;
                    order.push(*node);
                    path.pop();
                }
                Some(&source) if closes_loop(&nodes[source]) || is_placed[source] => {}
                Some(&source) if is_met[source] => cycle = cycle.or(Some(source)),
                Some(&source) => {
                    is_met[source] = true;
                    path.push((source, sources[source].iter().flatten()));
                }
            }
        }
    }
    if let Some(node) = cycle {
        faults.push(format!("The graph has a cycle: \"{}\" depends on itself.", printable(&nodes[node].name)));
    }
    order
}

/// Marks the starts, and all that `next` leads to from them.
pub fn reach(starts: Vec<usize>, next: &[Vec<usize>]) -> Vec<bool> {
    let mut is_reached = vec![false; next.len()];
    let mut waiting = starts;
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            waiting.extend(&next[node]);
        }
    }
    is_reached
}

impl Wiring {
    pub fn new(nodes: &[Node], with_plumbing: bool) -> Result<Self> {
        let mut faults = Vec::new();
        let sources = join(nodes, &mut faults);
        let order = in_order(nodes, &sources, &mut faults);
        let mut wiring =
            Self { sources, roles: nodes.iter().map(role_of).collect(), shown: order, edges: vec![], faults };
        let is_plumbing = |role: &Role| matches!(role, Role::Conduit | Role::State);
        // A graph of nothing else would be an empty picture.
        let shows_all = with_plumbing || wiring.roles.iter().all(is_plumbing);
        if shows_all {
            wiring.roles.iter_mut().filter(|role| is_plumbing(role)).for_each(|role| *role = Role::Work);
        }
        wiring.shown.retain(|&node| !is_plumbing(&wiring.roles[node]));
        wiring.connect(nodes, shows_all)?;
        if !shows_all {
            wiring.keep_to_the_data(nodes);
        }
        Ok(wiring)
    }

    fn connect(&mut self, nodes: &[Node], with_control: bool) -> Result<()> {
        let mut steps = 0;
        // The node for which each output was last looked at.
        let mut met_for = HashMap::new();
        for &to in &self.shown {
            let mut waiting: Vec<_> = (0..nodes[to].inputs.len()).rev().map(|place| (to, place, None)).collect();
            while let Some((user, place, shape)) = waiting.pop() {
                let input = &nodes[user].inputs[place];
                let Some(from) = self.sources[user][place].filter(|_| with_control || !input.is_control) else {
                    continue;
                };
                if met_for.insert((from, input.port), to) == Some(to) {
                    continue;
                }
                let source = &nodes[from];
                let own = source.shapes.get(input.port).and_then(Option::as_ref).filter(|_| !input.is_control);
                // A list has another shape than its members, so the one that is nearest the source counts.
                let shape = own.or(input.shape.as_ref()).or(shape);
                let before = waiting.len();
                match self.roles[from] {
                    Role::State => {}
                    Role::Conduit if keeps_ports(source) && input.port < source.inputs.len() => {
                        waiting.push((from, input.port, shape));
                    }
                    Role::Conduit => waiting.extend((0..source.inputs.len()).rev().map(|place| (from, place, shape))),
                    _ => self.edges.push(Edge { from, to, shape: shape.cloned() }),
                }
                steps += 1 + waiting.len() - before;
                if steps > STEPS {
                    return Err(oversized("it has over 5,000,000 edges"));
                }
            }
        }
        Ok(())
    }

    /// Leaves out what neither depends on the model's input nor goes into something that does, such as initialisers.
    fn keep_to_the_data(&mut self, nodes: &[Node]) {
        let count = nodes.len();
        let entrances: Vec<usize> =
            self.shown.iter().copied().filter(|&node| self.roles[node] == Role::Entrance).collect();
        let (mut users, mut inputs) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for edge in &self.edges {
            users[edge.from].push(edge.to);
            inputs[edge.to].push(edge.from);
        }
        if entrances.iter().all(|&node| users[node].is_empty()) {
            return;
        }
        let is_fed = reach(entrances, &users);
        let ends = (0..count).filter(|&node| is_fed[node] || self.roles[node] == Role::Exit).collect();
        // Single numbers that no input feeds are arithmetic on sizes and settings.
        let is_setting = |node: usize| !is_fed[node] && nodes[node].shapes == [Some(SCALAR.into())];
        inputs.iter_mut().for_each(|inputs| inputs.retain(|&input| !is_setting(input)));
        let is_kept = reach(ends, &inputs);
        self.shown.retain(|&node| is_kept[node]);
        self.edges.retain(|edge| is_kept[edge.from] && is_kept[edge.to]);
    }
}
