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
const WRAPPERS: [&[u8]; 5] = [b"tensor(", b"tf.Tensor(", b"Array(", b"np.float32(", b"np.float64("];

/// `decimal` is the file's decimal mark, or zero if none of its numbers shows it. A number such as "1,234" then
/// has two readings, and gets neither.
pub fn parse(text: &[u8], decimal: u8) -> Option<f64> {
    match text {
        [b'0'..=b'9' | b'-' | b'+' | b'.' | b',', ..] => parse_local(text, decimal),
        // The typographic minus sign.
        [0xe2, 0x88, 0x92, rest @ ..] => parse_local(rest, decimal).map(|number| -number),
        [b'n' | b'N' | b'i' | b'I', _, _] | [b'i' | b'I', _, _, _, _, _, _, _] => parse_float(text),
        [.., b')'] => {
            let arguments = WRAPPERS.iter().find_map(|wrapper| text.strip_prefix(*wrapper))?;
            parse_float(arguments.split(|&byte| byte == b',' || byte == b')').next()?)
        }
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
