//! Tensors that stay in JavaScript, and the names that cross with them.

use crate::base::error::{Error, Result};
use crate::tensor::{Bytes, DType, TensorView};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

/// Declares the union of strings that JavaScript uses for an enum of the core, and the conversion to that enum.
macro_rules! names {
    ($names:ident for $core:ident { $($variant:ident = $name:tt,)* }) => {
        #[wasm_bindgen]
        #[derive(Clone, Copy)]
        pub enum $names {
            $($variant = $name,)*
        }

        impl TryFrom<$names> for $core {
            type Error = Error;

            fn try_from(name: $names) -> Result<Self> {
                match name {
                    $($names::$variant => Ok(Self::$variant),)*
                    _ => Err(Error::value("INVALID_OPTIONS", concat!("unknown ", stringify!($names)))),
                }
            }
        }
    };
}
pub(super) use names;

names!(DTypeName for DType {
    Bool = "bool",
    Int8 = "int8",
    Int16 = "int16",
    Int32 = "int32",
    Int64 = "int64",
    Uint8 = "uint8",
    Uint16 = "uint16",
    Uint32 = "uint32",
    Uint64 = "uint64",
    Float16 = "float16",
    Bfloat16 = "bfloat16",
    Float32 = "float32",
    Float64 = "float64",
    Complex64 = "complex64",
    Complex128 = "complex128",
    String = "string",
});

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
