//! Expressions over a run's scalars, such as `exp("val/loss")`. `docs/questions.md` describes the language.

mod evaluate;
mod parse;
mod tree;

pub use evaluate::evaluate;
pub use parse::parse;
pub use tree::{Expression, Input};
