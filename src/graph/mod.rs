//! A model's graph, as a person wants to read it: by its modules, without its plumbing.
//!
//! A reader gives [`node::Node`]s, [`wiring`] joins them and folds the plumbing away, [`tree`] sorts what is left into
//! scopes, and [`Graph`] answers a viewer's questions. Laying a scope out is the caller's job.

mod attributes;
mod keras;
mod node;
mod plumbing;
mod proto;
mod pytorch;
mod tensorflow;
mod tree;
mod view;
mod wiring;

pub use view::{Details, Graph, Link, Outline, Scope, Summary};
