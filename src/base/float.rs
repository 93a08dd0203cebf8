//! Text to floating point, correctly rounded.

use lexical_parse_float::{FromLexicalWithOptions, Options, format::STANDARD};

/// As Python writes a float: `1e-05`, `nan`, `-inf`, `Infinity`, in any letter case. `None` for any other text.
pub fn parse_float(text: &[u8]) -> Option<f64> {
    const OPTIONS: Options = Options::new();
    f64::from_lexical_with_options::<STANDARD>(text, &OPTIONS).ok()
}
