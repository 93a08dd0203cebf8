use crate::base::text;

/// A file as text whose lines `str::lines` finds, also if they end as on an old Mac.
pub fn text_of(file: &[u8]) -> String {
    let text = text::decode(file);
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}
