//! Tensors that stay in JavaScript, and the other arguments of the tensor functions. It exports no function itself.

pub mod names;
pub mod summary;

use crate::base::error::Result;
use crate::tensor::{Bytes, TensorView};
use js_sys::Uint8Array;
use names::DTypeName;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface Operand { dtype: DTypeName; shape: readonly number[]; bytes: Uint8Array }
export interface ByteSink { write(bytes: Uint8Array): void }
";

#[wasm_bindgen]
extern "C" {
    /// A tensor that JavaScript has checked. Its bytes stay there until they are read.
    #[wasm_bindgen(typescript_type = "Operand")]
    pub type Operand;
    #[wasm_bindgen(method, getter)]
    fn dtype(this: &Operand) -> DTypeName;
    #[wasm_bindgen(method, getter)]
    fn shape(this: &Operand) -> Vec<usize>;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Operand) -> Uint8Array;

    /// Is lent a view of wasm memory, which it must copy.
    #[wasm_bindgen(typescript_type = "ByteSink")]
    pub type ByteSink;
    #[wasm_bindgen(method)]
    pub fn write(this: &ByteSink, bytes: &[u8]);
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
    dtype: DTypeName,
    shape: Vec<usize>,
    bytes: Uint8Array,
}

impl Operand {
    pub fn hold(&self) -> Held {
        Held { dtype: self.dtype(), shape: self.shape(), bytes: self.bytes() }
    }
}

impl Held {
    pub fn view(&self) -> Result<TensorView<'_>> {
        TensorView::new(self.dtype.try_into()?, &self.shape, &self.bytes)
    }
}
