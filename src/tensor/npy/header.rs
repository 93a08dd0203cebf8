//! The preamble of an .npy file, and the Python dictionary literal in it.

use crate::base::error::{Error, Result};
use crate::tensor::bytes::copy_range;
use crate::tensor::{Bytes, DType, MAX_BYTES, checked_size, dimensions_text, too_large};
use std::ops::Range;

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses more than 10,000.
pub const MAX_HEADER_BYTES: usize = 1 << 16;

/// Describes values that are within the limits and wholly present in the file.
#[derive(Debug)]
pub struct Header {
    pub dtype: DType,
    pub shape: Vec<usize>,
    /// Where the values start in the file.
    pub offset: usize,
    /// How many values there are.
    pub size: usize,
    /// Bytes per value, which for strings includes their padding.
    pub width: usize,
    /// Bytes per number or character: what byte order applies to.
    pub(super) unit: usize,
    pub(super) big_endian: bool,
    pub(super) fortran_order: bool,
}

impl Header {
    pub fn parse(file: &dyn Bytes) -> Result<Self> {
        let (text, offset) = read_text(file)?;
        let Some(Fields { descr, fortran_order, shape }) = (Literal { rest: &text }).fields() else {
            return Err(invalid("its header is not a dictionary of 'descr', 'fortran_order' and 'shape'".into()));
        };
        let ValueType { dtype, width, unit } = value_type(descr)?;
        let size = checked_size(dtype, &shape)?;
        let needed = size.saturating_mul(width);
        let present = file.size() - offset;
        if needed > MAX_BYTES {
            return Err(too_large(format!("{size} strings of {width} bytes exceed the limit of {MAX_BYTES} bytes")));
        }
        if present < needed {
            return Err(invalid(format!("it is cut short, with {present} of its {needed} bytes of values")));
        }
        Ok(Self { dtype, shape, offset, size, width, unit, big_endian: descr.starts_with(b">"), fortran_order })
    }

    /// Where the file has the tensor's bytes, if they need no conversion.
    pub fn verbatim_range(&self) -> Option<Range<usize>> {
        let verbatim = !self.big_endian && !self.fortran_order && self.dtype != DType::String;
        verbatim.then(|| self.offset..self.offset + self.size * self.width)
    }
}

fn invalid(reason: String) -> Error {
    Error::value("INVALID_NPY", format!("not a valid .npy file: {reason}"))
}

/// The dictionary's text, and the offset of what follows it.
fn read_text(file: &dyn Bytes) -> Result<(Vec<u8>, usize)> {
    let cut_short = || invalid(format!("it ends inside its header, after {} bytes", file.size()));
    let start = copy_range(file, 0, file.size().min(12)).ok_or_else(cut_short)?;
    let Some(rest) = start.strip_prefix(MAGIC) else {
        return Err(match start[..] {
            [b'P', b'K', ..] => invalid("it is a zip archive, probably an .npz file".into()),
            [0x80, 2..=5, ..] => pickled(),
            _ => invalid("it does not start with \\x93NUMPY".into()),
        });
    };
    let (length, text_offset) = match *rest {
        [1, 0, a, b, ..] => (u16::from_le_bytes([a, b]).into(), 10),
        [2 | 3, 0, a, b, c, d] => (u32::from_le_bytes([a, b, c, d]) as usize, 12),
        [major, minor, _, _, _, _] => return Err(invalid(format!("its version is {major}.{minor}, not 1.0 to 3.0"))),
        _ => return Err(cut_short()),
    };
    if length > MAX_HEADER_BYTES {
        return Err(too_large(format!("the .npy header has {length} bytes; the limit is {MAX_HEADER_BYTES}")));
    }
    Ok((copy_range(file, text_offset, length).ok_or_else(cut_short)?, text_offset + length))
}

fn pickled() -> Error {
    let message = "the array holds pickled Python objects, which cannot be read without running Python code; \
                   save it with a numeric or string dtype";
    Error::value("PICKLED_ARRAY", message)
}

/// As in [`Header`].
struct ValueType {
    dtype: DType,
    width: usize,
    unit: usize,
}

/// From a description such as `<f4`.
fn value_type(descr: &[u8]) -> Result<ValueType> {
    let code = match descr {
        [b'<' | b'>' | b'|' | b'=', code @ ..] => code,
        code => code,
    };
    let (&kind, digits) = code.split_first().unwrap_or((&0, &[]));
    let count = Literal { rest: digits }.integer().filter(|_| digits.iter().all(u8::is_ascii_digit));
    let numeric = DType::all().find(|dtype| dtype.numpy_kind() == Some(kind) && Some(dtype.width()) == count);
    let advice = match (kind, count, numeric) {
        (b'U', Some(count), _) => {
            return Ok(ValueType { dtype: DType::String, width: count.saturating_mul(4), unit: 4 });
        }
        (b'S', Some(count), _) => return Ok(ValueType { dtype: DType::String, width: count, unit: 1 }),
        (_, Some(width), Some(dtype)) => {
            let unit = if dtype.is_complex() { width / 2 } else { width };
            return Ok(ValueType { dtype, width, unit });
        }
        (b'O', ..) => return Err(pickled()),
        (b'[', ..) if descr.windows(3).any(|text| text == b"'|O") => return Err(pickled()),
        (b'[', ..) => "save each field of a structured array on its own",
        (b'M' | b'm', ..) => "save dates and durations with astype('int64')",
        (b'V', ..) => "NumPy saves bfloat16 and float8 as untyped bytes, so save them with astype('float32')",
        _ => "expected bool, integers, floats of up to 64 bits, complex numbers or strings",
    };
    let shown = String::from_utf8_lossy(&descr[..descr.len().min(60)]);
    Err(Error::value("UNSUPPORTED_DTYPE", format!("NumPy dtype {shown} is not supported; {advice}")))
}

struct Fields<'a> {
    /// The string's contents, or the whole list that describes a structured dtype.
    descr: &'a [u8],
    fortran_order: bool,
    shape: Vec<usize>,
}

/// A cursor over as much of Python's syntax as headers use.
struct Literal<'a> {
    rest: &'a [u8],
}

impl<'a> Literal<'a> {
    fn fields(mut self) -> Option<Fields<'a>> {
        let mut descr = None;
        let mut fortran_order = None;
        let mut shape = None;
        self.expect("{")?;
        while !self.eat("}") {
            let key = self.string()?;
            self.expect(":")?;
            match key {
                b"descr" => descr = Some(self.string().or_else(|| self.list())?),
                b"fortran_order" if self.eat("True") => fortran_order = Some(true),
                b"fortran_order" if self.eat("False") => fortran_order = Some(false),
                b"shape" => shape = Some(self.tuple()?),
                _ => return None,
            }
            self.separator(b'}')?;
        }
        self.rest.trim_ascii().is_empty().then_some(Fields {
            descr: descr?,
            fortran_order: fortran_order?,
            shape: shape?,
        })
    }

    fn tuple(&mut self) -> Option<Vec<usize>> {
        let mut items = Vec::new();
        self.expect("(")?;
        while !self.eat(")") {
            items.push(self.integer()?);
            // Python 2 wrote long integers with a suffix.
            self.eat("L");
            self.separator(b')')?;
        }
        Some(items)
    }

    fn integer(&mut self) -> Option<usize> {
        self.rest = self.rest.trim_ascii_start();
        let digits = self.take(self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let value = digits.iter().fold(0usize, |n, digit| n.saturating_mul(10).saturating_add((digit - b'0').into()));
        (!digits.is_empty()).then_some(value)
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        self.rest = self.rest.trim_ascii_start();
        let [quote @ (b'\'' | b'"'), body @ ..] = self.rest else { return None };
        let length = body.iter().position(|byte| byte == quote)?;
        self.rest = &body[length + 1..];
        Some(&body[..length])
    }

    /// A header has at most one list, so it runs to the last closing bracket.
    fn list(&mut self) -> Option<&'a [u8]> {
        let end = self.rest.iter().rposition(|&byte| byte == b']')?;
        self.rest.starts_with(b"[").then(|| self.take(end + 1))
    }

    /// A comma, which may be left out before `close`.
    fn separator(&mut self, close: u8) -> Option<()> {
        (self.eat(",") || self.rest.first() == Some(&close)).then_some(())
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        let Some(rest) = self.rest.strip_prefix(token.as_bytes()) else { return false };
        self.rest = rest;
        true
    }

    fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}

/// Everything before the values, byte for byte as `numpy.save` writes it. `count` is bytes, or characters for `U`.
pub(super) fn encode(kind: u8, count: usize, shape: &[usize]) -> Vec<u8> {
    let order = if count == 1 && kind != b'U' { '|' } else { '<' };
    let kind = char::from(kind);
    let dimensions = dimensions_text(shape);
    let comma = if shape.len() == 1 { "," } else { "" };
    let text = format!("{{'descr': '{order}{kind}{count}', 'fortran_order': False, 'shape': ({dimensions}{comma}), }}");
    // NumPy leaves room for the first dimension to grow to 21 digits, then aligns the values to 64 bytes.
    let spare = shape.get(..1).map_or(0, |first| 21 - dimensions_text(first).len());
    let total = (10 + text.len() + spare + 2).next_multiple_of(64);
    let mut header = [MAGIC, &[1, 0], &(total as u16 - 10).to_le_bytes(), text.as_bytes()].concat();
    header.resize(total - 1, b' ');
    header.push(b'\n');
    header
}
