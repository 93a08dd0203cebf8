//! Text to floating point, correctly rounded.

use lexical_parse_float::{FromLexicalWithOptions, Options, format::STANDARD};

/// As Python writes a float: `1e-05`, `nan`, `-inf`, `Infinity`, in any letter case. `None` for any other text.
pub fn parse_float(text: &[u8]) -> Option<f64> {
    const OPTIONS: Options = Options::new();
    f64::from_lexical_with_options::<STANDARD>(text, &OPTIONS).ok()
}

/// The number that `text` starts with, and what follows it.
pub fn parse_leading_float(text: &[u8]) -> Option<(f64, &[u8])> {
    const OPTIONS: Options = Options::new();
    let (number, length) = f64::from_lexical_partial_with_options::<STANDARD>(text, &OPTIONS).ok()?;
    Some((number, &text[length..]))
}
