//! Tensors, NumPy's files and stacking.

use super::convert::set;
use super::operand::names::{AuthorityName, DTypeName};
use super::operand::{ByteSink, Operand};
use crate::base::error::Result;
use crate::tensor::stack::Stack;
use crate::tensor::{DType, Reader, half_float, npy, npz};
use js_sys::{Array, JsString, Object, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = widenTensor)]
pub fn widen_tensor(tensor: &Operand, sink: &ByteSink) -> Result<()> {
    let tensor = tensor.hold();
    let reader = Reader::new("the tensor", tensor.view()?)?;
    reader.for_each_chunk(&mut |values| sink.write(bytemuck::cast_slice(values)));
    Ok(())
}

#[wasm_bindgen(js_name = float16Bits)]
pub fn float16_bits(value: f64) -> u16 {
    half_float::float16_bits(value)
}

#[wasm_bindgen(js_name = bfloat16Bits)]
pub fn bfloat16_bits(value: f64) -> u16 {
    half_float::bfloat16_bits(value)
}

/// The bytes in `values` have a buffer to themselves.
#[wasm_bindgen(
    js_name = parseNpy,
    unchecked_return_type = "{ shape: Uint32Array } &
        ({ dtype: 'string'; values: string[] } | { dtype: Exclude<DTypeName, 'string'>; values: Uint8Array })"
)]
pub fn parse_npy(file: &Uint8Array) -> Result<Object> {
    let header = npy::Header::parse(file)?;
    let result = Object::new();
    set(&result, "dtype", header.dtype.name());
    set(&result, "shape", Uint32Array::from(bytemuck::cast_slice(&header.shape)));
    let values: JsValue = if let Some(range) = header.verbatim_range() {
        file.slice(range.start as u32, range.end as u32).into()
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
pub fn encode_npy_start(
    dtype: DTypeName,
    shape: &[usize],
    #[wasm_bindgen(unchecked_param_type = "string[]")] strings: &Array,
) -> Result<Vec<u8>> {
    let strings: Vec<String> = strings.iter().map(|string| JsString::from(string).into()).collect();
    npy::encode_start(dtype.try_into()?, shape, &strings)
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
    pub fn new(authority: AuthorityName) -> Result<Self> {
        Ok(Self(Stack::new(authority.try_into()?)))
    }

    /// Null is an unknown rank or dimension.
    pub fn declare(
        &mut self,
        name: String,
        dtype: DTypeName,
        #[wasm_bindgen(unchecked_param_type = "readonly (number | null)[] | null")] shape: Option<Array>,
    ) -> Result<usize> {
        let dimension = |length: JsValue| length.as_f64().map(|length| length as usize);
        let shape: Option<Vec<_>> = shape.map(|shape| shape.iter().map(dimension).collect());
        self.0.declare(name, dtype.try_into()?, shape.as_deref())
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
