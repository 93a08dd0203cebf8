//! Numbers as programs and spreadsheets write them.

use crate::base::float::parse_float;

/// Whether `text` can be a whole number with `mark` between its thousands.
fn is_grouped(text: &[u8], mark: u8) -> bool {
    let mut groups = text.strip_prefix(b"-").unwrap_or(text).split(|&byte| byte == mark);
    let digits = |group: &[u8]| group.iter().all(u8::is_ascii_digit);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && first[0] != b'0' && digits(first))
        && groups.all(|group| group.len() == 3 && digits(group))
}

fn parse_with(text: &[u8], decimal: u8) -> Option<f64> {
    if text.len() > 64 {
        return None;
    }
    let thousands = if decimal == b'.' { b',' } else { b'.' };
    // Spaces, breaking or not, and apostrophes can only stand between thousands.
    let mut text = text.to_vec();
    for separator in [" ", "'", "\u{a0}", "\u{202f}"].map(str::as_bytes) {
        while let Some(at) = text.windows(separator.len()).position(|bytes| bytes == separator) {
            text[at] = thousands;
            text.drain(at + 1..at + separator.len());
        }
    }
    let (whole, fraction) = text.split_at(text.iter().position(|&byte| byte == decimal).unwrap_or(text.len()));
    if fraction.contains(&thousands) || (whole.contains(&thousands) && !is_grouped(whole, thousands)) {
        return None;
    }
    let plain = text.iter().filter(|&&byte| byte != thousands).map(|&byte| if byte == decimal { b'.' } else { byte });
    parse_float(&plain.collect::<Vec<u8>>())
}

/// The decimal mark, if `text` is a number with only one of the two.
pub fn decimal_mark(text: &[u8]) -> Option<u8> {
    match (parse_with(text, b'.'), parse_with(text, b',')) {
        (Some(_), None) => Some(b'.'),
        // An IP address is no sign of decimal commas.
        (None, Some(_)) if text.contains(&b',') => Some(b','),
        _ => None,
    }
}

/// Whether `text` is a number with either decimal mark.
pub fn looks_numeric(text: &[u8]) -> bool {
    parse(text, b'.').or_else(|| parse(text, b',')).is_some()
}

/// How a scalar of PyTorch, TensorFlow, JAX or NumPy begins when it is written without being converted first.
const WRAPPERS: [&[u8]; 8] =
    [b"tensor", b"tf.Tensor", b"Array", b"array", b"np.float", b"np.int", b"np.uint", b"np.longdouble"];

/// A number in one of the `WRAPPERS`, or a NaN with its cause, as MSVC's `-nan(ind)`.
fn parse_call(text: &[u8]) -> Option<f64> {
    let (function, arguments) = text.split_at(text.iter().position(|&byte| byte == b'(')?);
    if parse_float(function).is_some_and(f64::is_nan) {
        return Some(f64::NAN);
    }
    let bits = function.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    if !WRAPPERS.contains(&&function[..function.len() - bits]) {
        return None;
    }
    let first = arguments[1..].split(|&byte| byte == b',' || byte == b')').next()?;
    let only_element = first.strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"]"));
    parse_float(only_element.unwrap_or(first))
}

/// As MSVC wrote them until 2015: `1.#INF`, `-1.#IND00`, `1.#QNAN0e+000`.
fn parse_msvc(text: &[u8]) -> Option<f64> {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    match unsigned.strip_prefix(b"1.#")?.first_chunk()? {
        b"INF" if text[0] == b'-' => Some(f64::NEG_INFINITY),
        b"INF" => Some(f64::INFINITY),
        b"IND" | b"QNA" | b"SNA" => Some(f64::NAN),
        _ => None,
    }
}

/// Fortran marks a double's exponent with D, and drops the letter before three digits: `1.0D-03`, `0.1234-100`.
fn parse_fortran(text: &[u8]) -> Option<f64> {
    let point = text.iter().position(|&byte| byte == b'.')?;
    let decimals = text[point + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = text.split_at(point + 1 + decimals);
    let exponent = match rest {
        [b'D' | b'd', exponent @ ..] => exponent,
        // With fewer decimals it is rather a range.
        [b'+' | b'-', b'1'..=b'3', _, _] if decimals >= 4 => rest,
        _ => return None,
    };
    parse_float(&[digits, b"e", exponent].concat())
}

/// `decimal` is the file's decimal mark, or zero if none of its numbers shows it. A number such as "1,234" then
/// has two readings, and gets neither.
pub fn parse(text: &[u8], decimal: u8) -> Option<f64> {
    match text {
        [.., b')'] => parse_call(text),
        [b'0'..=b'9' | b'-' | b'+' | b'.' | b',', ..] => {
            parse_local(text, decimal).or_else(|| parse_fortran(text)).or_else(|| parse_msvc(text))
        }
        // The typographic minus sign.
        [0xe2, 0x88, 0x92, rest @ ..] => parse_local(rest, decimal).map(|number| -number),
        [b'n' | b'N' | b'i' | b'I', _, _] | [b'i' | b'I', _, _, _, _, _, _, _] => parse_float(text),
        _ => None,
    }
}

fn parse_local(text: &[u8], decimal: u8) -> Option<f64> {
    if decimal == b',' {
        return parse_with(text, b',').or_else(|| parse_float(text));
    }
    parse_float(text).or_else(|| match (parse_with(text, b'.'), decimal) {
        (point, b'.') => point,
        (Some(point), _) => parse_with(text, b',').is_none_or(|comma| comma == point).then_some(point),
        (None, _) => parse_with(text, b','),
    })
}

/// The usual ways to say that there is no value.
pub fn is_missing(text: &[u8]) -> bool {
    ["", "-", "NA", "N/A", "#N/A", "<NA>", "null", "None"].iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}
