//! The types of a tensor's values.

/// JavaScript sends a dtype as its position here, so `www/lib/tensor/dtype.ts` lists them in the same order.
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

/// Each dtype with its name, its width in bytes and the letter that NumPy gives its kind.
const TABLE: [(DType, &str, u8, Option<u8>); 16] = [
    (DType::Bool, "bool", 1, Some(b'b')),
    (DType::Int8, "int8", 1, Some(b'i')),
    (DType::Int16, "int16", 2, Some(b'i')),
    (DType::Int32, "int32", 4, Some(b'i')),
    (DType::Int64, "int64", 8, Some(b'i')),
    (DType::Uint8, "uint8", 1, Some(b'u')),
    (DType::Uint16, "uint16", 2, Some(b'u')),
    (DType::Uint32, "uint32", 4, Some(b'u')),
    (DType::Uint64, "uint64", 8, Some(b'u')),
    (DType::Float16, "float16", 2, Some(b'f')),
    (DType::Bfloat16, "bfloat16", 2, None),
    (DType::Float32, "float32", 4, Some(b'f')),
    (DType::Float64, "float64", 8, Some(b'f')),
    (DType::Complex64, "complex64", 8, Some(b'c')),
    (DType::Complex128, "complex128", 16, Some(b'c')),
    (DType::String, "string", 0, Some(b'U')),
];

impl DType {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// Bytes per value; 0 for strings, which are not kept as bytes.
    pub fn width(self) -> usize {
        TABLE[self as usize].2.into()
    }

    pub(super) fn numpy_kind(self) -> Option<u8> {
        TABLE[self as usize].3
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
