//! Custom charts of scalars. The field numbers are TensorBoard's, so that an event's layout decodes straight into these.

use crate::base::names::Names;
use prost::Message;
use serde::Serialize;

#[derive(Clone, PartialEq, Message)]
pub struct Layout {
    #[prost(message, repeated, tag = "2")]
    pub categories: Vec<Category>,
}

impl Layout {
    /// Some writers log the same layout again and again.
    pub fn add_to(self, layouts: &mut Vec<Self>) {
        if layouts.last() != Some(&self) {
            layouts.push(self);
        }
    }

    /// Every chart of them all, once. PyTorch's `add_custom_scalars_multilinechart` logs a layout for each chart.
    pub fn merged<'a>(layouts: impl Iterator<Item = &'a Self>) -> Self {
        let mut titles = Names::default();
        let mut charts = Names::default();
        let mut categories = Vec::new();
        for category in layouts.flat_map(|layout| &layout.categories) {
            let title = category.title.as_bytes();
            let index = titles.intern(&[title]);
            if index == categories.len() {
                categories.push(Category { title: category.title.clone(), charts: Vec::new() });
            }
            for chart in &category.charts {
                let known = charts.count();
                if charts.intern(&[&index.to_le_bytes(), &chart.encode_to_vec()]) == known {
                    categories[index].charts.push(chart.clone());
                }
            }
        }
        Self { categories }
    }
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
