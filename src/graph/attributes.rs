//! A node's attributes, as text.

use super::node::{printable, shape_text};
use super::proto::{AttrValue, List, Shape};
use crate::formats::events::proto::Tensor;
use prost::bytes::Bytes;

const SHOWN_NUMBERS: usize = 16;

/// By their numbers in TensorFlow's `DataType`.
const DTYPES: [&str; 24] = [
    "invalid",
    "float32",
    "float64",
    "int32",
    "uint8",
    "int16",
    "int8",
    "string",
    "complex64",
    "int64",
    "bool",
    "qint8",
    "quint8",
    "qint32",
    "bfloat16",
    "qint16",
    "quint16",
    "uint16",
    "complex128",
    "float16",
    "resource",
    "variant",
    "uint32",
    "uint64",
];

fn dtype_text(dtype: i32) -> String {
    // A reference to a value has that value's number, plus 100.
    let name = usize::try_from(dtype).ok().and_then(|dtype| DTYPES.get(dtype % 100));
    name.map_or_else(|| format!("type {dtype}"), |name| name.to_string())
}

/// Nothing if not even its rank is known.
pub fn known_shape(shape: &Shape) -> Option<String> {
    (!shape.unknown_rank).then(|| shape_text(shape.dims.iter().map(|dim| (dim.size >= 0).then_some(dim.size))))
}

fn any_shape(shape: &Shape) -> String {
    known_shape(shape).unwrap_or_else(|| "unknown".into())
}

fn quoted(bytes: &Bytes) -> String {
    String::from_utf8_lossy(bytes).into()
}

fn listed(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn tensor_text(tensor: &Tensor) -> String {
    let dims = tensor.shape.as_ref().map_or(&[][..], |shape| &shape.dims);
    let kind = format!("{} {}", dtype_text(tensor.dtype), shape_text(dims.iter().map(|dim| Some(dim.size))));
    if !tensor.dims().is_ok_and(|(_, count)| count <= SHOWN_NUMBERS) {
        return kind;
    }
    // The shortest text that is the same number in its own type.
    let number_text = |number: f64| if tensor.dtype == 1 { (number as f32).to_string() } else { number.to_string() };
    let values: Vec<String> = match tensor.numbers() {
        Ok(numbers) => numbers.into_iter().map(number_text).collect(),
        // Text, and types that have no numbers.
        Err(_) => tensor.strings.iter().map(quoted).collect(),
    };
    if values.is_empty() { kind } else { format!("{kind}: {}", values.join(", ")) }
}

fn list_text(list: &List) -> String {
    let items = (list.texts.iter().map(quoted))
        .chain(list.integers.iter().map(i64::to_string))
        .chain(list.floats.iter().map(f32::to_string))
        .chain(list.flags.iter().map(bool::to_string))
        .chain(list.dtypes.iter().map(|&dtype| dtype_text(dtype)))
        .chain(list.shapes.iter().map(any_shape))
        .chain(list.functions.iter().map(|function| function.name.clone()));
    listed(items)
}

pub fn attribute_text(value: &AttrValue) -> String {
    let text = (value.list.as_ref().map(list_text))
        .or_else(|| value.text.as_ref().map(quoted))
        .or_else(|| value.integer.map(|integer| integer.to_string()))
        .or_else(|| value.float.map(|float| float.to_string()))
        .or_else(|| value.flag.map(|flag| flag.to_string()))
        .or_else(|| value.dtype.map(dtype_text))
        .or_else(|| value.shape.as_ref().map(any_shape))
        .or_else(|| value.tensor.as_ref().map(tensor_text))
        .or_else(|| value.function.as_ref().map(|function| function.name.clone()));
    printable(&text.unwrap_or_default())
}
