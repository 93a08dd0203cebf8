//! Numbers as programs and spreadsheets write them.

use lexical_parse_float::{FromLexicalWithOptions, Options, format::STANDARD};

/// As Python writes a float: `1e-05`, `nan`, `-inf`, `Infinity`, in any letter case.
#[inline(always)]
pub fn parse_plain(text: &[u8]) -> Option<f64> {
    const OPTIONS: Options = Options::new();
    f64::from_lexical_with_options::<STANDARD>(text, &OPTIONS).ok()
}

/// Whether `text` can be a whole number with `mark` between its thousands.
fn is_grouped(text: &[u8], mark: u8) -> bool {
    let mut groups = text.strip_prefix(b"-").unwrap_or(text).split(|&byte| byte == mark);
    let digits = |group: &[u8]| group.iter().all(u8::is_ascii_digit);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && first[0] != b'0' && digits(first))
        && groups.all(|group| group.len() == 3 && digits(group))
}

fn parse_with(text: &[u8], decimal: u8) -> Option<f64> {
    let thousands = if decimal == b'.' { b',' } else { b'.' };
    let (whole, fraction) = text.split_at(text.iter().position(|&byte| byte == decimal).unwrap_or(text.len()));
    if fraction.contains(&thousands) || (whole.contains(&thousands) && !is_grouped(whole, thousands)) {
        return None;
    }
    let plain = text.iter().filter(|&&byte| byte != thousands).map(|&byte| if byte == decimal { b'.' } else { byte });
    parse_plain(&plain.collect::<Vec<u8>>())
}

/// The decimal mark, if `text` is a number with only one of the two.
pub fn decimal_mark(text: &[u8]) -> Option<u8> {
    match (parse_with(text, b'.'), parse_with(text, b',')) {
        (Some(_), None) => Some(b'.'),
        (None, Some(_)) => Some(b','),
        _ => None,
    }
}

/// `decimal` is the file's decimal mark, or zero if none of its numbers shows it. A number such as "1,234" then
/// has two readings, and gets neither.
#[inline(always)]
pub fn parse(text: &[u8], decimal: u8) -> Option<f64> {
    if decimal != b','
        && let Some(number) = parse_plain(text)
    {
        return Some(number);
    }
    parse_local(text, decimal)
}

#[inline(never)]
fn parse_local(text: &[u8], decimal: u8) -> Option<f64> {
    if text.len() > 64 {
        return None;
    }
    if let Some(rest) = text.strip_prefix("\u{2212}".as_bytes()) {
        return parse(rest, decimal).map(|number| -number);
    }
    match (parse_with(text, b'.'), parse_with(text, b','), decimal) {
        (Some(_), Some(_), 0) => None,
        (point, comma, b',') => comma.or(point),
        (point, comma, _) => point.or(comma),
    }
}

/// The usual ways to say that there is no value.
pub fn is_missing(text: &[u8]) -> bool {
    ["", "-", "NA", "N/A", "#N/A", "<NA>", "null", "None"].iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}
