//! Recursive descent, bounded in length and depth.

use super::tree::{Expression, Input, Node};
use crate::base::error::{Error, Result};

const MAX_BYTES: usize = 2000;
const MAX_DEPTH: usize = 32;
const MAX_INPUTS: usize = 64;
const FUNCTIONS: &str =
    "exp, log, log10, sqrt, abs, min, max, diff, cumsum, cummin, cummax, rolling_mean, hparam and run";

struct Parser<'a> {
    text: &'a str,
    /// In bytes.
    at: usize,
    depth: usize,
    inputs: Vec<Input>,
    hparams: Vec<String>,
}

fn place_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|other| *other == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

fn combine(operation: fn(f64, f64) -> f64, left: Node, right: Node) -> Node {
    Node::Combine(operation, left.into(), right.into())
}

/// As NumPy's `minimum` and `maximum`, a NaN wins.
fn lesser(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() { a } else { b }
}

fn greater(a: f64, b: f64) -> f64 {
    if a > b || a.is_nan() { a } else { b }
}

impl<'a> Parser<'a> {
    /// Characters count from 1, as JavaScript's strings measure them.
    fn error_at(&self, at: usize, message: &str) -> Error {
        let place = self.text[..at].encode_utf16().count() + 1;
        Error::value("INVALID_EXPRESSION", format!("at character {place}: {message}"))
    }

    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn unexpected(&mut self, expected: &str) -> Error {
        let found = self.rest().chars().next().map_or("the end".into(), |found| format!("`{found}`"));
        self.error_at(self.at, &format!("expected {expected}, but found {found}"))
    }

    fn takes(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        if is_next {
            self.at += token.len();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.takes(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn sum(&mut self) -> Result<Node> {
        let mut node = self.product()?;
        loop {
            if self.takes("+") {
                node = combine(|a, b| a + b, node, self.product()?);
            } else if self.takes("-") {
                node = combine(|a, b| a - b, node, self.product()?);
            } else {
                return Ok(node);
            }
        }
    }

    fn product(&mut self) -> Result<Node> {
        let mut node = self.signed()?;
        loop {
            if self.takes("*") {
                node = combine(|a, b| a * b, node, self.signed()?);
            } else if self.takes("/") {
                node = combine(|a, b| a / b, node, self.signed()?);
            } else {
                return Ok(node);
            }
        }
    }

    /// Every recursion passes through here. As in Python, `-2^2` is -4 and `2^3^2` is 512.
    fn signed(&mut self) -> Result<Node> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.error_at(self.at, &format!("it is nested more than {MAX_DEPTH} deep")));
        }
        let node = if self.takes("-") {
            Node::Map(|value| -value, self.signed()?.into())
        } else if self.takes("+") {
            self.signed()?
        } else {
            let base = self.operand()?;
            if self.takes("^") || self.takes("**") { combine(f64::powf, base, self.signed()?) } else { base }
        };
        self.depth -= 1;
        Ok(node)
    }

    fn operand(&mut self) -> Result<Node> {
        match self.rest().chars().next() {
            Some('"') => self.input(None),
            Some('0'..='9' | '.') => self.number().map(Node::Number),
            Some(first) if first.is_alphabetic() => self.named(),
            _ if self.takes("(") => {
                let inner = self.sum()?;
                self.expect(")")?;
                Ok(inner)
            }
            _ => Err(self.unexpected("a number, a tag in double quotes or a function")),
        }
    }

    fn number(&mut self) -> Result<f64> {
        let rest = self.rest();
        let mut previous = ' ';
        let end = rest.find(|next: char| {
            let is_exponent_sign = matches!((previous, next), ('e' | 'E', '+' | '-'));
            previous = next;
            !(next.is_ascii_alphanumeric() || next == '.' || is_exponent_sign)
        });
        let digits = &rest[..end.unwrap_or(rest.len())];
        if digits.is_empty() {
            return Err(self.unexpected("a number"));
        }
        let number = digits.parse().map_err(|_| self.error_at(self.at, &format!("`{digits}` is no number")))?;
        self.at += digits.len();
        Ok(number)
    }

    /// A backslash stands before a quote or a backslash that is part of the name.
    fn quoted(&mut self) -> Result<String> {
        if !self.takes("\"") {
            return Err(self.unexpected("a name in double quotes"));
        }
        let mut name = String::new();
        let mut characters = self.text[self.at..].char_indices().peekable();
        while let Some((offset, character)) = characters.next() {
            if character == '"' {
                self.at += offset + 1;
                return Ok(name);
            }
            let escaped = characters.next_if(|&(_, next)| character == '\\' && matches!(next, '"' | '\\'));
            name.push(escaped.map_or(character, |(_, escaped)| escaped));
        }
        Err(self.error_at(self.at - 1, "this quote is not closed"))
    }

    fn input(&mut self, run: Option<String>) -> Result<Node> {
        let start = self.at;
        let tag = self.quoted()?;
        let index = place_in(&mut self.inputs, Input { run, tag });
        if index >= MAX_INPUTS {
            return Err(self.error_at(start, &format!("it names more than {MAX_INPUTS} tags")));
        }
        Ok(Node::Input(index))
    }

    fn named(&mut self) -> Result<Node> {
        let rest = self.rest();
        let start = self.at;
        let name = &rest[..rest.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(rest.len())];
        self.at += name.len();
        match name {
            "step" => return Ok(Node::Step),
            "wall_time" => return Ok(Node::WallTime),
            _ if !self.takes("(") => {
                return Err(self.error_at(start, &format!("`{name}` is not known; a tag goes in double quotes")));
            }
            _ => {}
        }
        let node = match name {
            "exp" => Node::Map(f64::exp, self.sum()?.into()),
            "log" => Node::Map(f64::ln, self.sum()?.into()),
            "log10" => Node::Map(f64::log10, self.sum()?.into()),
            "sqrt" => Node::Map(f64::sqrt, self.sum()?.into()),
            "abs" => Node::Map(f64::abs, self.sum()?.into()),
            "min" => self.folded(lesser)?,
            "max" => self.folded(greater)?,
            "diff" => Node::Diff(self.sum()?.into()),
            "cumsum" => Node::Accumulate(|a, b| a + b, self.sum()?.into()),
            // These pass over a NaN.
            "cummin" => Node::Accumulate(f64::min, self.sum()?.into()),
            "cummax" => Node::Accumulate(f64::max, self.sum()?.into()),
            "rolling_mean" => self.rolling_mean()?,
            "hparam" => {
                let key = self.quoted()?;
                Node::Hparam(place_in(&mut self.hparams, key))
            }
            "run" => {
                let run = self.quoted()?;
                self.expect(",")?;
                self.input(Some(run))?
            }
            _ => return Err(self.error_at(start, &format!("there is no function `{name}`; there are {FUNCTIONS}"))),
        };
        self.expect(")")?;
        Ok(node)
    }

    /// Of two arguments or more.
    fn folded(&mut self, operation: fn(f64, f64) -> f64) -> Result<Node> {
        let mut node = self.sum()?;
        if !self.takes(",") {
            return Err(self.unexpected("`,` and another value (cummin and cummax give the best so far)"));
        }
        loop {
            node = combine(operation, node, self.sum()?);
            if !self.takes(",") {
                return Ok(node);
            }
        }
    }

    fn rolling_mean(&mut self) -> Result<Node> {
        let inner = self.sum()?;
        self.expect(",")?;
        self.rest();
        let start = self.at;
        let points = self.number()?;
        if !(points >= 1.0 && points.fract() == 0.0) {
            return Err(self.error_at(start, "expected a whole number of points, from 1"));
        }
        Ok(Node::RollingMean(inner.into(), points as usize))
    }
}

pub fn parse(text: &str) -> Result<Expression> {
    let mut parser = Parser { text, at: 0, depth: 0, inputs: Vec::new(), hparams: Vec::new() };
    if text.len() > MAX_BYTES {
        return Err(parser.error_at(0, &format!("it is longer than {MAX_BYTES} bytes")));
    }
    let root = parser.sum()?;
    if !parser.rest().is_empty() {
        return Err(parser.unexpected("an operator"));
    }
    if parser.inputs.is_empty() {
        return Err(parser.error_at(0, "it names no tag, and so has no steps"));
    }
    Ok(Expression { inputs: parser.inputs, hparams: parser.hparams, root })
}
