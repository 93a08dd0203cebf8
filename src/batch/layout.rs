//! Custom charts of scalars. The field numbers are TensorBoard's, so that an event's layout decodes straight into these.

use prost::Message;
use serde::Serialize;

#[derive(Clone, PartialEq, Message)]
pub struct Layout {
    #[prost(message, repeated, tag = "2")]
    pub categories: Vec<Category>,
}

#[derive(Clone, PartialEq, Message, Serialize)]
pub struct Category {
    #[prost(string, tag = "1")]
    pub title: String,
    #[prost(message, repeated, tag = "2")]
    pub charts: Vec<Chart>,
}

#[derive(Clone, PartialEq, Message, Serialize)]
pub struct Chart {
    #[prost(string, tag = "1")]
    pub title: String,
    #[prost(message, required, tag = "2")]
    pub multiline: Multiline,
    #[prost(message, required, tag = "3")]
    pub margin: Margin,
}

#[derive(Clone, PartialEq, Message, Serialize)]
#[serde(transparent)]
pub struct Multiline {
    #[prost(string, repeated, tag = "1")]
    pub patterns: Vec<String>,
}

#[derive(Clone, PartialEq, Message, Serialize)]
#[serde(transparent)]
pub struct Margin {
    #[prost(message, repeated, tag = "1")]
    pub series: Vec<MarginSeries>,
}

#[derive(Clone, PartialEq, Message, Serialize)]
pub struct MarginSeries {
    #[prost(string, tag = "1")]
    pub value: String,
    #[prost(string, tag = "2")]
    pub lower: String,
    #[prost(string, tag = "3")]
    pub upper: String,
}
