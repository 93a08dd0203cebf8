//! Tensors, NumPy's files and stacking.

use super::convert::set;
use crate::base::error::{Error, Result};
use crate::tensor::stack::{Authority, Stack};
use crate::tensor::{Bytes, DType, Reader, TensorView, half_float, npy, npz};
use js_sys::{Array, Object, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface Operand { dtypeCode: number; shape: readonly number[]; bytes: Uint8Array }
export interface ByteSink { write(bytes: Uint8Array): void }
";

#[wasm_bindgen]
extern "C" {
    /// A tensor that JavaScript has checked. Its bytes stay there until they are read.
    #[wasm_bindgen(typescript_type = "Operand")]
    pub type Operand;
    #[wasm_bindgen(method, getter, js_name = dtypeCode)]
    fn dtype_code(this: &Operand) -> usize;
    #[wasm_bindgen(method, getter)]
    fn shape(this: &Operand) -> Vec<usize>;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Operand) -> Uint8Array;

    /// Is lent a view of wasm memory, which it must copy.
    #[wasm_bindgen(typescript_type = "ByteSink")]
    pub type ByteSink;
    #[wasm_bindgen(method)]
    fn write(this: &ByteSink, bytes: &[u8]);
}

impl Bytes for Uint8Array {
    fn size(&self) -> usize {
        self.length() as usize
    }

    fn read(&self, offset: usize, out: &mut [u8]) {
        match out.len() {
            0 => {}
            length if length == self.size() => self.copy_to(out),
            length => self.subarray(offset as u32, (offset + length) as u32).copy_to(out),
        }
    }
}

/// What a [`TensorView`] of an operand borrows.
pub struct Held {
    dtype_code: usize,
    shape: Vec<usize>,
    bytes: Uint8Array,
}

impl Operand {
    pub fn hold(&self) -> Held {
        Held { dtype_code: self.dtype_code(), shape: self.shape(), bytes: self.bytes() }
    }
}

impl Held {
    pub fn view(&self) -> Result<TensorView<'_>> {
        TensorView::new(dtype(self.dtype_code)?, &self.shape, &self.bytes)
    }
}

fn dtype(code: usize) -> Result<DType> {
    DType::all().nth(code).ok_or_else(|| Error::value("INVALID_TENSOR", "unknown dtype"))
}

#[wasm_bindgen(js_name = widenTensor)]
pub fn widen_tensor(tensor: &Operand, sink: &ByteSink) -> Result<()> {
    let tensor = tensor.hold();
    let tensor = tensor.view()?;
    let mut reader = Reader::new("the tensor", tensor)?;
    Reader::chunks(tensor.size()).for_each(|range| sink.write(bytemuck::cast_slice(reader.read(range))));
    Ok(())
}

#[wasm_bindgen(js_name = halfFloatBits)]
pub fn half_float_bits(value: f64, brain: bool) -> u16 {
    if brain { half_float::bfloat16_bits(value) } else { half_float::float16_bits(value) }
}

/// `values` is the offset of the bytes if the file holds them verbatim, and otherwise the bytes or the strings.
#[wasm_bindgen(
    js_name = parseNpy,
    unchecked_return_type = "{ dtype: string; shape: Uint32Array; values: number | Uint8Array | string[] }"
)]
pub fn parse_npy(file: &Uint8Array) -> Result<Object> {
    let header = npy::Header::parse(file)?;
    let result = Object::new();
    set(&result, "dtype", header.dtype.name());
    set(&result, "shape", js_sys::Uint32Array::from(bytemuck::cast_slice(&header.shape)));
    let values: JsValue = if header.is_verbatim() {
        (header.offset as u32).into()
    } else {
        let tensor = npy::read_values(header, file)?;
        match tensor.dtype {
            DType::String => tensor.strings.iter().map(|string| JsValue::from_str(string)).collect::<Array>().into(),
            _ => Uint8Array::from(&tensor.bytes[..]).into(),
        }
    };
    set(&result, "values", values);
    Ok(result)
}

#[wasm_bindgen(js_name = encodeNpyStart)]
pub fn encode_npy_start(dtype_code: usize, shape: &[usize], strings: &Array) -> Result<Vec<u8>> {
    let strings: Vec<String> = strings.iter().map(|string| string.as_string().unwrap_or_default()).collect();
    npy::encode_start(dtype(dtype_code)?, shape, &strings)
}

#[wasm_bindgen(
    js_name = npzMembers,
    unchecked_return_type = "{ name: string; stored: Uint8Array; size: number; deflated: boolean; crc32: number }[]"
)]
pub fn npz_members(file: &Uint8Array) -> Result<Array> {
    let list = Array::new();
    for member in npz::members(file)? {
        let item = Object::new();
        set(&item, "name", member.name.as_str());
        set(&item, "stored", file.subarray(member.offset as u32, (member.offset + member.stored_size) as u32));
        set(&item, "size", member.size as u32);
        set(&item, "deflated", member.deflated);
        set(&item, "crc32", member.crc32);
        list.push(&item);
    }
    Ok(list)
}

#[wasm_bindgen(js_name = zipChecksum)]
pub fn zip_checksum(bytes: &Uint8Array) -> u32 {
    npz::crc32(bytes)
}

#[wasm_bindgen]
pub struct Stacker(Stack);

#[wasm_bindgen]
impl Stacker {
    #[wasm_bindgen(constructor)]
    pub fn new(has_spec: bool) -> Self {
        Self(Stack::new(if has_spec { Authority::Spec } else { Authority::FirstElement }))
    }

    /// A negative dimension is unknown.
    pub fn declare(&mut self, name: String, dtype_code: usize, shape: Option<Vec<i32>>) -> Result<usize> {
        let shape: Option<Vec<_>> = shape.map(|shape| shape.iter().map(|&n| usize::try_from(n).ok()).collect());
        self.0.declare(name, dtype(dtype_code)?, shape.as_deref())
    }

    /// Returns how many bytes wait to be drained.
    pub fn push(&mut self, field: usize, row: &Operand) -> Result<usize> {
        self.0.push(field, row.hold().view()?)?;
        Ok(self.0.held_bytes())
    }

    pub fn shape(&self, field: usize) -> Vec<usize> {
        self.0.shape(field).to_vec()
    }

    pub fn drain(&mut self, field: usize, sink: &ByteSink) {
        self.0.drain(field, &mut |bytes| sink.write(bytes));
    }
}
