//! The order in which people expect names: `layer2` before `layer10`, and `lr3e-4` before `lr1e-3`.

use super::float::parse_float;
use super::order::sorted_indices;

/// The length of the number at the start of `text`: digits, then a fraction and an exponent if they have digits too.
fn number_len(text: &[u8]) -> usize {
    let digits = |from: usize| text.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
    let mut len = digits(0);
    if text.get(len) == Some(&b'.') && digits(len + 1) > 0 {
        len += 1 + digits(len + 1);
    }
    if matches!(text.get(len), Some(b'e' | b'E')) {
        let start = len + 1 + usize::from(matches!(text.get(len + 1), Some(b'-' | b'+')));
        if digits(start) > 0 {
            len = start + digits(start);
        }
    }
    len
}

/// In a file's name a dot separates numbers, as in `host.4821.10`. Only an exponent makes one of them, as in `1.62e9`.
fn field_len(text: &[u8]) -> usize {
    let number = &text[..number_len(text)];
    if number.contains(&b'e') { number.len() } else { number.iter().take_while(|byte| byte.is_ascii_digit()).count() }
}

/// Bytes that sort as the name should: a number comes before a slash, and a slash before any other character.
fn sort_key(name: &str, number_len: fn(&[u8]) -> usize) -> Vec<u8> {
    let mut key = Vec::new();
    let mut rest = name.as_bytes();
    while let Some(&byte) = rest.first() {
        let len = if byte.is_ascii_digit() { number_len(rest) } else { 1 };
        match byte {
            // The bits of non-negative floats sort as their values do.
            b'0'..=b'9' => {
                key.push(0);
                key.extend(parse_float(&rest[..len]).unwrap_or(0.0).to_be_bytes());
            }
            b'/' => key.push(1),
            // UTF-8 has no byte above 0xf4.
            _ => key.push(byte + 2),
        }
        rest = &rest[len..];
    }
    key
}

/// Bytes that sort as a run's files were written, by the times and counters in their names.
pub fn file_order(name: &str) -> Vec<u8> {
    sort_key(name, field_len)
}

/// Indices of `names` in natural order. Different names never tie.
pub fn natural_order(names: &[&str]) -> Vec<usize> {
    let keys: Vec<Vec<u8>> = names.iter().map(|name| sort_key(name, number_len)).collect();
    sorted_indices(names.len(), &|a, b| keys[a].cmp(&keys[b]).then_with(|| names[a].cmp(names[b])))
}
