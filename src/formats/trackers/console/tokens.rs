//! A printed line as names, numbers and the marks between them.

use crate::base::float::parse_float;
use memchr::memrchr_iter;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number<'a> {
    pub value: f64,
    /// The 100 of `3/100`.
    pub total: Option<f64>,
    pub unit: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Number(Number<'a>),
    /// `:` or `=`.
    Colon,
    /// Ends a field.
    Break,
    /// Such as a date or a path.
    Other,
}

/// Units that are printed apart from their number.
const UNITS: [&str; 14] =
    ["ms", "s", "sec", "seconds", "min", "%", "MB", "GB", "MiB", "GiB", "it/s", "s/it", "tok/s", "tokens/s"];
const UNIT_BYTES: usize = 12;

/// Without the sequences that colour a terminal.
fn without_colours(line: &str) -> String {
    let mut pieces = line.split('\x1b');
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let end = piece.strip_prefix('[').and_then(|rest| rest.find(|letter| ('@'..='~').contains(&letter)));
        plain.push_str(&piece[end.map_or(0, |end| end + 2)..]);
    }
    plain
}

/// What was printed after a progress bar. The bar's own numbers are rounded, and are drawn again and again.
fn after_bar(line: &str) -> &str {
    let Some(start) = memrchr_iter(b'%', line.as_bytes()).find(|&at| line[at..].starts_with("%|")) else { return line };
    line[start..].split_once(']').map_or("", |(_, rest)| rest)
}

fn starts_number(text: &[u8]) -> bool {
    matches!(text, [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..])
}

/// Whether a comma between these is that of `1,234`.
fn groups_digits(before: &[u8], after: &[u8]) -> bool {
    let word = before.rsplit(|&byte| !byte.is_ascii_alphanumeric() && byte != b'.').next().unwrap_or_default();
    let digits_after = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits_after == 3 && !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

/// The length of what follows an opening parenthesis, up to and with its closing one.
fn aside_length(rest: &[u8]) -> usize {
    let mut depth = 1;
    let end = rest.iter().position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    end.map_or(rest.len(), |end| end + 1)
}

#[inline(always)]
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_'
}

/// The line with spaces between all its tokens, `:` for each colon and `|` for each break.
pub fn spaced(line: &str) -> String {
    let plain = without_colours(line);
    let mut rest = after_bar(&plain).as_bytes();
    let mut text: Vec<u8> = Vec::with_capacity(2 * rest.len());
    let mut word_start = 0;
    let mut is_in_brackets = false;
    loop {
        let plain = rest.iter().position(|byte| !is_plain(*byte)).unwrap_or(rest.len());
        text.extend_from_slice(rest.split_off(..plain).unwrap_or_default());
        let Some(&byte) = rest.split_off_first() else { break };
        let is_in_number = starts_number(&text[word_start..]);
        let mark: &[u8] = match byte {
            b'(' => {
                let aside = rest.split_off(..aside_length(rest)).unwrap_or_default();
                if matches!(&text[word_start..], b"tensor" | b"np.float32" | b"np.float64") {
                    text.truncate(word_start);
                    text.extend(aside.iter().take_while(|byte| !b",)".contains(byte)));
                }
                b" "
            }
            b'[' => {
                is_in_brackets = starts_number(rest.trim_ascii_start());
                if is_in_brackets { b" " } else { b" | " }
            }
            b']' if is_in_brackets && (rest.starts_with(b"[") || !text[word_start..].contains(&b':')) => b" ",
            b',' if groups_digits(&text[word_start..], rest) => continue,
            b']' | b'{' | b'}' | b'|' | b',' | b';' => b" | ",
            b'-' if text.ends_with(b" ") && rest.starts_with(b" ") => b" | ",
            // A time of day is one token.
            b':' if is_in_number && rest.first().is_some_and(u8::is_ascii_digit) => b":",
            b':' | b'=' => b" : ",
            b'/' if is_in_number && rest.starts_with(b" ") && starts_number(rest.trim_ascii_start()) => {
                rest = rest.trim_ascii_start();
                b"/"
            }
            b' ' if is_in_number && rest.starts_with(b"/ ") => continue,
            b'\'' | b'"' | b'\t' | b'#' | b'\0' => b" ",
            _ => &[byte],
        };
        text.extend_from_slice(mark);
        if mark.ends_with(b" ") {
            word_start = text.len();
        }
    }
    // Only ASCII was taken out or put in.
    String::from_utf8(text).unwrap_or_default()
}

fn number(text: &str) -> Option<Number<'_>> {
    let text = text.trim_end_matches('.');
    if let Some(value) = parse_float(text.as_bytes()) {
        return Some(Number { value, total: None, unit: "" });
    }
    if !starts_number(text.as_bytes()) {
        return None;
    }
    let is_unit_letter = |letter: char| letter.is_alphabetic() || letter == '%' || letter == '/';
    let digits = text.trim_end_matches(is_unit_letter);
    let unit = Some(&text[digits.len()..]).filter(|unit| unit.len() <= UNIT_BYTES)?;
    let (value, total) = digits.split_once('/').map_or((digits, None), |(value, total)| (value, Some(total)));
    let total = total.map_or(Some(None), |total| parse_float(total.as_bytes()).map(Some))?;
    Some(Number { value: parse_float(value.as_bytes())?, total, unit })
}

fn is_word(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && text.chars().all(|letter| matches!(letter, '_' | '/' | '.' | '@' | '-' | '%') || letter.is_alphanumeric())
}

/// With a value after it, such a word is a name.
fn starts_with_unit(words: &[&str]) -> bool {
    let has_value = || words.get(1).is_some_and(|&next| next == ":" || number(next).is_some());
    words.first().is_some_and(|word| word.len() <= UNIT_BYTES && UNITS.contains(word)) && !has_value()
}

/// Of a line from [`spaced`]. Ornaments, such as `==>` and `*`, give no token.
pub fn tokens(spaced: &str) -> Vec<Token<'_>> {
    let words: Vec<&str> = spaced.split_ascii_whitespace().collect();
    let mut rest = &words[..];
    let mut tokens = Vec::with_capacity(words.len());
    while let Some(&text) = rest.split_off_first() {
        tokens.push(match text {
            ":" => Token::Colon,
            "|" => Token::Break,
            _ => match number(text) {
                Some(number) if number.unit.is_empty() && starts_with_unit(rest) => {
                    Token::Number(Number { unit: rest.split_off_first().copied().unwrap_or_default(), ..number })
                }
                Some(number) => Token::Number(number),
                None if is_word(text) => Token::Word(text),
                None if text.chars().any(char::is_alphanumeric) => Token::Other,
                None => continue,
            },
        });
    }
    tokens
}
