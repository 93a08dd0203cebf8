//! A parsed expression.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Input {
    /// Another run than the one that the expression is for.
    pub run: Option<String>,
    pub tag: String,
}

#[derive(Clone, Debug)]
pub enum Node {
    Number(f64),
    /// These two are indices into the expression's lists.
    Input(usize),
    Hparam(usize),
    Step,
    WallTime,
    Map(fn(f64) -> f64, Box<Node>),
    Combine(fn(f64, f64) -> f64, Box<Node>, Box<Node>),
    Accumulate(fn(f64, f64) -> f64, Box<Node>),
    Diff(Box<Node>),
    RollingMean(Box<Node>, usize),
}

#[derive(Clone, Debug, Serialize)]
pub struct Expression {
    /// In the order in which they are first named. There is at least one.
    pub inputs: Vec<Input>,
    pub hparams: Vec<String>,
    #[serde(skip)]
    pub(super) root: Node,
}
