//! Recognises a snapshot from its first bytes. The file has no header, and shares its extensions with much else.

use super::wire::{Fault, Fields, Payload};

const HEAD_BYTES: usize = 64 * 1024;

/// Fields of a node that other formats are unlikely to have, in lower case and without underscores.
const NODE_FIELDS: [&[u8]; 5] = [b"autotune", b"nodeclass", b"recordmetrics", b"processingtime", b"bytesproduced"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Binary,
    Json,
    Text,
}

/// How to read a file that is supposed to be a snapshot.
pub fn notation_of(bytes: &[u8]) -> Notation {
    let text = squeeze(bytes);
    match text[..] {
        // A binary snapshot whose first node is 123 bytes long starts with "\n{", and then a control character.
        [b'{'] if bytes != b"\n{" => Notation::Json,
        [b'{', next, ..] if next.is_ascii_graphic() => Notation::Json,
        _ if is_text_snapshot(&text) => Notation::Text,
        _ => Notation::Binary,
    }
}

/// Whether a file that starts with `head` is a snapshot in any of the three formats, whole or not.
pub fn looks_like_snapshot(head: &[u8]) -> bool {
    if is_binary_snapshot(head) {
        return true;
    }
    let text = squeeze(head);
    is_json_snapshot(&text) || is_text_snapshot(&text)
}

/// The head's ASCII in lower case, without zeros, white space and underscores. That removes the differences between
/// encodings, byte order marks, line ends, indents and the two spellings of field names.
fn squeeze(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    let mut in_comment = false;
    for &byte in bytes.iter().take(HEAD_BYTES) {
        // The text format may open with comment lines.
        in_comment = byte != b'\n' && (in_comment || (byte == b'#' && text.is_empty()));
        if !in_comment && byte.is_ascii() && !byte.is_ascii_whitespace() && byte != 0 && byte != b'_' {
            text.push(byte.to_ascii_lowercase());
        }
    }
    text
}

/// Looks for a map entry whose value repeats the key as its id, has a name, and goes on as a node does.
fn is_binary_snapshot(head: &[u8]) -> bool {
    let Some((1, entry)) = Fields::new(head).find(|(number, _)| !(2..=7).contains(number)) else { return false };
    let mut entry = entry.fields();
    let (Some((1, key @ Payload::Varint(_))), Some((2, node))) = (entry.next(), entry.next()) else { return false };
    let mut node = node.fields();
    let (Some((1, id)), Some((2, Payload::Bytes(name)))) = (node.next(), node.next()) else { return false };
    if id != key || !name.first().is_some_and(u8::is_ascii_alphabetic) {
        return false;
    }
    let mut has_node_field = false;
    for field in node.by_ref() {
        match field {
            (7..=10 | 15, Payload::Varint(_)) => has_node_field = true,
            (3..=6 | 13 | 14, Payload::Varint(_)) | (11 | 14, Payload::Bytes(_)) => {}
            (12 | 16 | 17, Payload::Fixed64) | (18.., _) => {}
            _ => return false,
        }
    }
    node.fault != Some(Fault::Invalid) && (has_node_field || entry.fault == Some(Fault::CutShort))
}

/// Looks for one of a node's fields at the path `nodes.<id>`.
fn is_json_snapshot(text: &[u8]) -> bool {
    let [b'{', rest @ ..] = text else { return false };
    let mut rest = rest;
    let (mut depth, mut in_nodes, mut in_node) = (1, false, false);
    while let [byte, after @ ..] = rest {
        rest = after;
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return false,
            b'}' | b']' => depth -= 1,
            b'"' => {
                let mut end = 0;
                while end < rest.len() && rest[end] != b'"' {
                    end += if rest[end] == b'\\' { 2 } else { 1 };
                }
                let Some((string, [_, after @ ..])) = rest.split_at_checked(end) else { return false };
                rest = after;
                match depth {
                    _ if !rest.starts_with(b":") => {}
                    1 => (in_nodes, in_node) = (string == b"nodes", false),
                    2 => in_node = in_nodes && string.last().is_some_and(u8::is_ascii_digit),
                    3 if in_node && NODE_FIELDS.contains(&string) => return true,
                    _ => {}
                }
            }
            _ => {}
        }
    }
    false
}

fn is_text_snapshot(text: &[u8]) -> bool {
    (text.starts_with(b"nodes{key:") || text.starts_with(b"nodes:{key:"))
        && (0..text.len()).any(|at| NODE_FIELDS.iter().any(|field| text[at..].starts_with(field)))
}
