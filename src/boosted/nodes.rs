//! The nodes that a batch's instances occupy.

use super::input::{Input, index_below};
use super::slots::Slots;
use super::summary::check_summary_size;
use crate::base::error::Result;
use crate::tensor::{Reader, TensorView};

/// A node's rank is its position in `ids`.
pub struct Nodes {
    /// Ascending.
    pub ids: Vec<i32>,
    /// The number of instances in each.
    pub populations: Vec<u32>,
    /// The rank of each instance's node.
    pub(super) ranks: Vec<i32>,
}

impl Nodes {
    /// From each instance's node id, which must be below `max_splits`.
    pub fn read(node_ids: TensorView, max_splits: usize) -> Result<Self> {
        // One array holds each instance's node id, then its slot, and at last its rank.
        let mut nodes = Input { name: "nodeIds", tensor: node_ids }.integers()?;
        for (i, &id) in nodes.iter().enumerate() {
            index_below(id, max_splits, "maxSplits", move || format!("nodeIds[{i}]"))?;
        }
        let mut slots = Slots::new(max_splits as u64, nodes.len(), 1);
        for chunk in nodes.chunks_mut(Reader::CHUNK) {
            let mut keys: Vec<u64> = chunk.iter().map(|&id| id as u64).collect();
            slots.assign(&mut keys);
            for (node, slot) in chunk.iter_mut().zip(keys) {
                *node = slot as i32;
            }
            check_summary_size(slots.bound(), 2)?;
        }
        let mut ids = Vec::new();
        let mut rank_of_slot = vec![0; slots.bound()];
        for (id, slot) in slots.sorted() {
            rank_of_slot[slot] = ids.len() as i32;
            ids.push(id as i32);
        }
        let mut populations = vec![0; ids.len()];
        for node in &mut nodes {
            *node = rank_of_slot[*node as usize];
            populations[*node as usize] += 1;
        }
        Ok(Self { ids, populations, ranks: nodes })
    }
}
