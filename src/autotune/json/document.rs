//! What the reader asks of parsed JSON.

use crate::autotune::proto::Node;

/// A tree of values that is read where it lies. A model has tens of values for each node, and copying a JavaScript
/// object into a tree of our own would cost more than analysing it.
pub trait Document {
    type Value;

    /// Null or undefined, which stand for a field's default.
    fn is_absent(&self, value: &Self::Value) -> bool;
    fn boolean(&self, value: &Self::Value) -> Option<bool>;
    fn number(&self, value: &Self::Value) -> Option<f64>;
    /// None also for one that fits neither `i64` nor `u64`.
    fn bigint(&self, value: &Self::Value) -> Option<i128>;
    /// The value of a text that is known to be a number in JSON's grammar, `NaN` or an `Infinity`.
    fn parse_decimal(&self, text: &str) -> f64;
    fn text(&self, value: &Self::Value) -> Option<String>;
    /// None for anything but an array.
    fn items(&self, value: &Self::Value) -> Option<impl ExactSizeIterator<Item = Self::Value>>;

    fn is_object(&self, value: &Self::Value) -> bool;
    /// None if the object lacks the field, or its value is absent.
    fn field(&self, object: &Self::Value, name: &'static str) -> Option<Self::Value>;
    fn entries(&self, object: &Self::Value) -> impl ExactSizeIterator<Item = (String, Self::Value)>;

    /// The value as an error message quotes it.
    fn describe(&self, value: &Self::Value) -> String;

    /// A short cut for a node that needs neither checks nor conversions. It must give what reading each field would.
    fn ready_node(&self, _value: &Self::Value) -> Option<Node> {
        None
    }
}
