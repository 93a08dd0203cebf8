//! The enums that JavaScript passes by name.

use crate::base::error::{Error, Result};
use crate::statistic::Metric;
use crate::tensor::DType;
use crate::tensor::stack::Authority;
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

names!(MetricName for Metric {
    Equality = "equality",
    MeanFloat = "meanFloat",
    MeanAbsoluteError = "meanAbsoluteError",
    MeanSquaredError = "meanSquaredError",
    MaxAbsoluteError = "maxAbsoluteError",
    CosineSimilarity = "cosineSimilarity",
    SqnrDb = "sqnrDb",
    Top1Agreement = "top1Agreement",
    Top1Accuracy = "top1Accuracy",
});

names!(AuthorityName for Authority {
    Spec = "spec",
    FirstElement = "firstElement",
});
