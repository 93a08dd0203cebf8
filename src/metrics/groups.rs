//! Tags in the sections that a viewer shows.

use crate::base::names::Names;
use crate::base::natural::natural_order;

/// Distinct tags by first path segment, all in natural order. Tags with no slash, or a leading one, form group "".
pub fn group_tags<'a>(tags: &[&'a str]) -> Vec<(&'a str, Vec<usize>)> {
    let mut names = Names::default();
    let mut groups: Vec<(&str, Vec<usize>)> = Vec::new();
    for index in natural_order(tags) {
        let name = tags[index].split_once('/').map_or("", |(first, _)| first);
        let id = names.intern(&[name.as_bytes()]);
        if id == groups.len() {
            groups.push((name, Vec::new()));
        }
        if groups[id].1.last().is_none_or(|&last| tags[last] != tags[index]) {
            groups[id].1.push(index);
        }
    }
    let order = natural_order(&groups.iter().map(|&(name, _)| name).collect::<Vec<_>>());
    order.into_iter().map(|id| std::mem::take(&mut groups[id])).collect()
}
