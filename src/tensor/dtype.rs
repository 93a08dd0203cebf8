//! The types of a tensor's values.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DType {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Float16,
    Bfloat16,
    Float32,
    Float64,
    Complex64,
    Complex128,
    String,
}

struct Row {
    dtype: DType,
    name: &'static str,
    width: u8,
    /// The letter that NumPy gives its kind.
    numpy_kind: Option<u8>,
}

/// In the order of the variants.
const TABLE: [Row; 16] = [
    Row { dtype: DType::Bool, name: "bool", width: 1, numpy_kind: Some(b'b') },
    Row { dtype: DType::Int8, name: "int8", width: 1, numpy_kind: Some(b'i') },
    Row { dtype: DType::Int16, name: "int16", width: 2, numpy_kind: Some(b'i') },
    Row { dtype: DType::Int32, name: "int32", width: 4, numpy_kind: Some(b'i') },
    Row { dtype: DType::Int64, name: "int64", width: 8, numpy_kind: Some(b'i') },
    Row { dtype: DType::Uint8, name: "uint8", width: 1, numpy_kind: Some(b'u') },
    Row { dtype: DType::Uint16, name: "uint16", width: 2, numpy_kind: Some(b'u') },
    Row { dtype: DType::Uint32, name: "uint32", width: 4, numpy_kind: Some(b'u') },
    Row { dtype: DType::Uint64, name: "uint64", width: 8, numpy_kind: Some(b'u') },
    Row { dtype: DType::Float16, name: "float16", width: 2, numpy_kind: Some(b'f') },
    Row { dtype: DType::Bfloat16, name: "bfloat16", width: 2, numpy_kind: None },
    Row { dtype: DType::Float32, name: "float32", width: 4, numpy_kind: Some(b'f') },
    Row { dtype: DType::Float64, name: "float64", width: 8, numpy_kind: Some(b'f') },
    Row { dtype: DType::Complex64, name: "complex64", width: 8, numpy_kind: Some(b'c') },
    Row { dtype: DType::Complex128, name: "complex128", width: 16, numpy_kind: Some(b'c') },
    Row { dtype: DType::String, name: "string", width: 0, numpy_kind: Some(b'U') },
];

impl DType {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.dtype)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].name
    }

    /// Bytes per value; 0 for strings, which are not kept as bytes.
    pub fn width(self) -> usize {
        TABLE[self as usize].width.into()
    }

    pub(super) fn numpy_kind(self) -> Option<u8> {
        TABLE[self as usize].numpy_kind
    }

    pub fn is_integer(self) -> bool {
        matches!(self.numpy_kind(), Some(b'i' | b'u'))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float16 | Self::Bfloat16 | Self::Float32 | Self::Float64)
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::Complex64 | Self::Complex128)
    }
}
