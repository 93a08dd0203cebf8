//! What a viewer asks of a graph. Items are known by their numbers in its tree.

use super::node::{Node, Nodes, damaged, oversized, printable};
use super::plumbing::Role;
use super::tree::{ROOT, Tree};
use super::wiring::{Wiring, reach};
use super::{keras, tensorflow};
use crate::base::error::{Error, Result};
use crate::base::limits::GRAPH_BYTES;
use prost::bytes::Bytes;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Of a node's inputs or users.
const LISTED: usize = 200;

/// A node, and the shape of what it gives or takes.
type Tensor<'a> = (usize, Option<&'a String>);

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub id: u32,
    pub label: String,
    pub class: String,
    pub name: String,
    pub is_scope: bool,
    /// It is where data enters or leaves the model.
    pub is_end: bool,
    /// How many nodes it is or holds.
    pub size: u32,
    /// The scopes that it is in, from the outside in.
    pub within: Vec<u32>,
}

#[derive(Debug, Serialize)]
pub struct Outline {
    pub shown: u32,
    pub folded: u32,
    /// The scopes to open at first, since each is all that there is to the one around it.
    pub open: Vec<u32>,
    pub faults: Vec<String>,
}

/// All that flows from one item to another. One of the two may be outside the scope.
#[derive(Debug, Serialize)]
pub struct Link {
    pub from: u32,
    pub to: u32,
    /// That of its one tensor, or how many it has. Empty if that is not known.
    pub label: String,
}

#[derive(Debug, Serialize)]
pub struct Scope {
    pub children: Vec<Summary>,
    /// What its links come from or go to beyond it.
    pub outside: Vec<Summary>,
    pub links: Vec<Link>,
}

#[derive(Debug, Serialize)]
pub struct Neighbour {
    /// Nothing if it is not drawn.
    pub item: Option<Summary>,
    pub name: String,
    /// Its operation, and a constant's value.
    pub about: String,
    pub shape: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Details {
    pub item: Summary,
    pub op: String,
    pub device: String,
    pub attributes: Vec<(String, String)>,
    pub shapes: Vec<String>,
    /// A node's own, with the plumbing; or what flows into a scope.
    pub inputs: Vec<Neighbour>,
    pub users: Vec<Neighbour>,
    /// Of both, past those that are listed.
    pub unlisted: u32,
}

pub struct Graph {
    nodes: Vec<Node>,
    wiring: Wiring,
    tree: Tree,
}

impl Graph {
    /// `form` is how the reader of event files found it to be written.
    pub fn read(form: &str, bytes: Vec<u8>, with_plumbing: bool) -> Result<Self> {
        if bytes.len() > GRAPH_BYTES {
            return Err(oversized("it is over 64 MiB"));
        }
        let bytes = Bytes::from(bytes);
        let mut nodes = Nodes::default();
        match form {
            "graph_def" => tensorflow::read_graph_def(&bytes, &mut nodes)?,
            "meta_graph" => tensorflow::read_meta_graph(&bytes, &mut nodes)?,
            "run_metadata" => tensorflow::read_run_metadata(&bytes, &mut nodes)?,
            "keras" => keras::read(&bytes, &mut nodes)?,
            _ => return Err(Error::value("NEWER_FORMAT", "this kind of graph is not known; update tensorpane")),
        }
        let nodes = nodes.all;
        if nodes.is_empty() {
            return Err(damaged("it has no nodes"));
        }
        let wiring = Wiring::new(&nodes, with_plumbing)?;
        let tree = Tree::new(&nodes, &wiring.shown);
        Ok(Self { nodes, wiring, tree })
    }

    fn is_end(&self, item: usize) -> bool {
        self.tree.items[item].node.is_some_and(|node| matches!(self.wiring.roles[node], Role::Entrance | Role::Exit))
    }

    fn summary(&self, id: usize) -> Summary {
        let item = &self.tree.items[id];
        let mut within: Vec<u32> = self.tree.lineage(id).skip(1).map(|scope| scope as u32).collect();
        within.reverse();
        Summary {
            id: id as u32,
            label: item.label.clone(),
            class: item.class.clone(),
            name: item.name.clone(),
            is_scope: item.node.is_none(),
            is_end: self.is_end(id),
            size: item.size as u32,
            within,
        }
    }

    /// Each edge, as the items of its ends, with the node that it comes from and its shape.
    fn edges(&self) -> impl Iterator<Item = (usize, usize, usize, Option<&String>)> {
        let item_of = &self.tree.item_of;
        let edges = self.wiring.edges.iter();
        edges.filter_map(|edge| Some((item_of[edge.from]?, item_of[edge.to]?, edge.from, edge.shape.as_ref())))
    }

    pub fn outline(&self) -> Outline {
        let mut open = Vec::new();
        let mut scope = ROOT;
        loop {
            let mut inner = self.tree.items[scope].children.iter().filter(|&&child| !self.is_end(child));
            match (inner.next(), inner.next()) {
                (Some(&only), None) if self.tree.items[only].node.is_none() => scope = only,
                _ => break,
            }
            open.push(scope as u32);
        }
        let shown = self.wiring.shown.len();
        Outline {
            shown: shown as u32,
            folded: (self.nodes.len() - shown) as u32,
            open,
            faults: self.wiring.faults.clone(),
        }
    }

    /// The outermost item that holds `other` and does not hold `scope`.
    fn seen_from(&self, scope: usize, other: usize) -> usize {
        let around: Vec<usize> = self.tree.lineage(scope).collect();
        self.tree.lineage(other).take_while(|item| !around.contains(item)).last().unwrap_or(other)
    }

    /// The root is 0. Nothing for a number that is no scope's.
    pub fn scope(&self, scope: usize) -> Option<Scope> {
        let item = self.tree.items.get(scope).filter(|item| item.node.is_none())?;
        let mut tensors: BTreeMap<(usize, usize), BTreeSet<Tensor>> = BTreeMap::new();
        let mut outside = BTreeSet::new();
        for (from, to, node, shape) in self.edges() {
            let mut beyond = |item| {
                let seen = self.seen_from(scope, item);
                outside.insert(seen);
                seen
            };
            let ends = match (self.tree.child_toward(scope, from), self.tree.child_toward(scope, to)) {
                (Some(from), Some(to)) if from != to => (from, to),
                (Some(from), None) => (from, beyond(to)),
                (None, Some(to)) => (beyond(from), to),
                _ => continue,
            };
            tensors.entry(ends).or_default().insert((node, shape));
        }
        let links = tensors.into_iter().map(|((from, to), tensors)| {
            let label = match (tensors.len(), tensors.first()) {
                (1, Some((_, shape))) => shape.cloned().unwrap_or_default(),
                (count, _) => format!("{count} tensors"),
            };
            Link { from: from as u32, to: to as u32, label }
        });
        Some(Scope {
            children: item.children.iter().map(|&child| self.summary(child)).collect(),
            outside: outside.into_iter().map(|item| self.summary(item)).collect(),
            links: links.collect(),
        })
    }

    /// The first of those whose name or class has the text, in either case, and how many there are. What matches by its
    /// own name comes before what matches only by its scopes'.
    pub fn search(&self, text: &str, most: usize) -> (Vec<Summary>, u32) {
        let wanted = text.to_lowercase();
        let has = |text: &str| text.to_lowercase().contains(&wanted);
        let mut found = Vec::new();
        for (id, item) in self.tree.items.iter().enumerate().filter(|(_, item)| !item.name.is_empty()) {
            let op = item.node.map_or("", |node| &self.nodes[node].op);
            if item.label.to_lowercase() == wanted {
                found.push((0, id));
            } else if has(&item.label) || has(&item.class) || has(op) {
                found.push((1, id));
            } else if has(&item.name) {
                found.push((2, id));
            }
        }
        found.sort_unstable();
        (found.iter().take(most).map(|&(_, id)| self.summary(id)).collect(), found.len() as u32)
    }

    fn holds(&self, item: usize, other: usize) -> bool {
        self.tree.lineage(other).any(|around| around == item)
    }

    /// The item, all that it depends on, and the scopes that hold any of those.
    pub fn trace(&self, item: usize) -> Vec<u32> {
        let count = self.tree.items.len();
        let mut next: Vec<Vec<usize>> = self.tree.items.iter().map(|item| vec![item.parent]).collect();
        for (from, to, ..) in self.edges() {
            next[to].push(from);
        }
        let is_traced = reach((0..count).filter(|&other| self.holds(item, other)).collect(), &next);
        (1..count).filter(|&item| is_traced[item]).map(|item| item as u32).collect()
    }

    fn neighbour(&self, index: usize, shape: Option<&String>) -> Neighbour {
        let node = &self.nodes[index];
        let is_constant = node.op.contains("Const") && node.inputs.is_empty();
        let value = node.attribute("value").or(node.attribute("attr")).filter(|_| is_constant);
        Neighbour {
            item: self.tree.item_of[index].map(|item| self.summary(item)),
            name: printable(&node.name),
            about: printable(&[node.op.as_str()].into_iter().chain(value).collect::<Vec<_>>().join(" ")),
            shape: shape.cloned(),
        }
    }

    pub fn details(&self, id: usize) -> Option<Details> {
        let item = self.tree.items.get(id).filter(|_| id != ROOT)?;
        let (mut inputs, mut users) = (Vec::new(), Vec::new());
        for edge in &self.wiring.edges {
            let is_inside = |node: usize| self.tree.item_of[node].is_some_and(|other| self.holds(id, other));
            match (is_inside(edge.from), is_inside(edge.to)) {
                (false, true) => inputs.push((edge.from, edge.shape.as_ref())),
                (true, false) => users.push((edge.to, edge.shape.as_ref())),
                _ => {}
            }
        }
        if let Some(index) = item.node {
            let own = self.nodes[index].inputs.iter().zip(&self.wiring.sources[index]);
            let folded = own.filter_map(|(input, source)| Some((input, (*source)?)));
            for (input, source) in folded.filter(|&(_, source)| self.tree.item_of[source].is_none()) {
                inputs.push((source, self.nodes[source].shapes.get(input.port).and_then(Option::as_ref)));
            }
        }
        let mut unlisted = 0;
        let mut listed = |all: Vec<Tensor>| {
            let mut known = BTreeSet::new();
            let distinct: Vec<_> = all.into_iter().filter(|&one| known.insert(one)).collect();
            unlisted += distinct.len().saturating_sub(LISTED) as u32;
            distinct.into_iter().take(LISTED).map(|(node, shape)| self.neighbour(node, shape)).collect()
        };
        let (inputs, users) = (listed(inputs), listed(users));
        // A nested model or a call has its settings on the node that stands for it.
        let stand_in = || self.nodes.iter().find(|node| node.is_inlined && node.name == item.name);
        let node = item.node.map(|node| &self.nodes[node]).or_else(stand_in).cloned().unwrap_or_default();
        Some(Details {
            item: self.summary(id),
            op: printable(&node.op),
            device: printable(&node.device),
            shapes: node.shapes.into_iter().flatten().take(LISTED).collect(),
            attributes: node.attributes.into_iter().take(LISTED).collect(),
            inputs,
            users,
            unlisted,
        })
    }
}
