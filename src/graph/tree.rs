//! Sorts the nodes that are drawn into scopes, by their names. No scope has more in it than a picture can show.

use super::node::{Node, printable};
use std::collections::HashMap;

pub const ROOT: usize = 0;
/// A longer name's last parts stay together.
const DEPTH: usize = 32;
/// A scope with more children is cut into ranges of them.
const CHILDREN: usize = 60;
const RANGES: usize = 16;

/// A node, a scope, or a range of a large scope's children.
#[derive(Default)]
pub struct Item {
    pub parent: usize,
    /// Each after those that feed it, mostly.
    pub children: Vec<usize>,
    pub label: String,
    /// A node's operation, or a module's class.
    pub class: String,
    /// With its scopes. A range has none.
    pub name: String,
    pub node: Option<usize>,
    /// How many nodes it is or holds.
    pub size: usize,
}

pub struct Tree {
    pub items: Vec<Item>,
    /// For each node that is drawn.
    pub item_of: Vec<Option<usize>>,
}

/// PyTorch names a module as in "Conv2d[conv1]".
fn label_and_class(part: &str) -> (&str, &str) {
    match part.strip_suffix(']').and_then(|part| part.split_once('[')) {
        Some((class, name)) if !class.is_empty() && !name.is_empty() => (name, class),
        _ => (part, ""),
    }
}

/// The ends of a name's scopes.
fn scope_ends(name: &str) -> impl Iterator<Item = usize> {
    name.match_indices('/').map(|(end, _)| end).take(DEPTH)
}

fn leaf(node: &Node, index: usize, part: &str) -> Item {
    // PyTorch names an operation after its result, which is mostly a number.
    let (label, class) = match node.op.split_once("::") {
        Some((_, op)) => (op, ""),
        None if node.op == "IO Node" => (part, if node.inputs.is_empty() { "input" } else { "output" }),
        None if part == node.op => (part, ""),
        None => (part, node.op.as_str()),
    };
    let (label, class, name) = (printable(label), printable(class), printable(&node.name));
    Item { label, class, name, node: Some(index), size: 1, ..Item::default() }
}

impl Tree {
    pub fn new(nodes: &[Node], shown: &[usize]) -> Self {
        let mut tree = Self { items: vec![Item::default()], item_of: vec![None; nodes.len()] };
        // PyTorch puts these in scopes called "input" and "output", which are no modules.
        let ends_of = |node: usize| scope_ends(&nodes[node].name).filter(move |_| nodes[node].op != "IO Node");
        let mut scopes: HashMap<&str, Option<usize>> = HashMap::new();
        for &node in shown {
            scopes.extend(ends_of(node).map(|end| (&nodes[node].name[..end], None)));
        }
        let nested: HashMap<&str, &Node> =
            nodes.iter().filter(|node| node.is_inlined).map(|one| (&*one.name, one)).collect();
        for &index in shown {
            let name = &nodes[index].name;
            // A node that has a scope's name belongs in it.
            let own = scopes.contains_key(name.as_str()).then_some(name.len());
            let mut parent = ROOT;
            let mut start = 0;
            for end in ends_of(index).chain(own) {
                let scope = scopes.entry(&name[..end]).or_default();
                parent = *scope.get_or_insert_with(|| {
                    let (label, class) = label_and_class(&name[start..end]);
                    let class = nested.get(&name[..end]).map_or(class, |node| &node.op);
                    let (label, class, name) = (printable(label), printable(class), printable(&name[..end]));
                    tree.add(parent, Item { label, class, name, ..Item::default() })
                });
                tree.items[parent].size += 1;
                start = (end + 1).min(name.len());
            }
            let is_loose = own.is_some() || nodes[index].op == "IO Node";
            let part = if is_loose { name.rsplit('/').next().unwrap_or(name) } else { &name[start..] };
            tree.item_of[index] = Some(tree.add(parent, leaf(&nodes[index], index, part)));
        }
        tree.items[ROOT].size = shown.len();
        // The ranges that this adds are looked at in their turn.
        let mut item = ROOT;
        while item < tree.items.len() {
            tree.cut_into_ranges(item);
            item += 1;
        }
        tree
    }

    fn add(&mut self, parent: usize, item: Item) -> usize {
        let id = self.items.len();
        self.items.push(Item { parent, ..item });
        self.items[parent].children.push(id);
        id
    }

    fn cut_into_ranges(&mut self, scope: usize) {
        if self.items[scope].children.len() <= CHILDREN {
            return;
        }
        let children = std::mem::take(&mut self.items[scope].children);
        for members in children.chunks(children.len().div_ceil(RANGES).max(CHILDREN / 3)) {
            // A module's name says more than that of an operation between modules.
            let mut scopes = members.iter().filter(|&&member| self.items[member].node.is_none());
            let ends = scopes.next().zip(scopes.next_back()).unwrap_or((&members[0], &members[members.len() - 1]));
            let (first, last) = (&self.items[*ends.0], &self.items[*ends.1]);
            let label = format!("{} … {}", first.label, last.label);
            let size = members.iter().map(|&member| self.items[member].size).sum();
            let range = self.add(scope, Item { label, size, children: members.to_vec(), ..Item::default() });
            members.iter().for_each(|&member| self.items[member].parent = range);
        }
    }

    /// The item and its scopes, from the inside out, without the root.
    pub fn lineage(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(item), |&item| Some(self.items[item].parent)).take_while(|&item| item != ROOT)
    }

    /// The child of `scope` that is or holds the item.
    pub fn child_toward(&self, scope: usize, item: usize) -> Option<usize> {
        self.lineage(item).find(|&item| self.items[item].parent == scope)
    }
}
