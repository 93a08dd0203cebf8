//! `projector_config.pbtxt`, which lists a folder's embeddings in protobuf's text format. Each becomes a tag.

use super::file_format::{FileFormat, Head, Role, Runs};
use super::reader::{Parser, Window};
use crate::base::error::{Error, Result};
use crate::base::limits::PROJECTOR_BYTES;
use crate::batch::{Kind, Output};

const FILE_NAME: &str = "projector_config.pbtxt";

pub const FORMAT: FileFormat = FileFormat {
    extension: Some(FILE_NAME),
    runs: Runs::Folder,
    ..FileFormat::new("projector", Role::Log(|_| Ok(Box::new(Projector))), recognise)
};

fn recognise(head: &Head) -> Result<bool> {
    Ok(head.file.path.ends_with(FILE_NAME) || head.bytes.starts_with(b"embeddings {"))
}

/// A field that holds a string or a number, or with no `text` one that opens a message. A list gives one for each item.
pub struct Field<'a> {
    pub name: &'a [u8],
    pub text: Option<String>,
}

/// Takes up to `most` digits off the front.
fn number(rest: &mut &[u8], radix: u32, most: usize) -> u8 {
    let digits = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    let (count, value) = digits.fold((0, 0), |(count, value), digit| (count + 1, value * radix + digit));
    *rest = &rest[count..];
    value as u8
}

/// Takes a string and its closing quote off the front. Writers escape the bytes of letters beyond ASCII.
fn quoted(rest: &mut &[u8], quote: u8) -> String {
    let mut bytes = Vec::new();
    while let Some(&byte) = rest.split_off_first().filter(|&&byte| byte != quote && byte != b'\n') {
        if byte != b'\\' {
            bytes.push(byte);
        } else if matches!(rest.first(), Some(b'0'..=b'7')) {
            bytes.push(number(rest, 8, 3));
        } else {
            match rest.split_off_first() {
                Some(b'x') => bytes.push(number(rest, 16, 2)),
                Some(b'n') => bytes.push(b'\n'),
                Some(b't') => bytes.push(b'\t'),
                other => bytes.extend(other),
            }
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

/// In order, at any depth. tensorboardX writes the file by hand, so this is lenient.
pub fn fields(mut rest: &[u8]) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    let mut name: &[u8] = b"";
    while let Some(&byte) = rest.first() {
        let word = rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        if word > 0 {
            let (text, after) = rest.split_at(word);
            if byte.is_ascii_digit() {
                fields.push(Field { name, text: Some(String::from_utf8_lossy(text).into()) });
            } else {
                name = text;
            }
            rest = after;
            continue;
        }
        rest = &rest[1..];
        match byte {
            b'#' => rest = &rest[rest.iter().take_while(|&&byte| byte != b'\n').count()..],
            b'{' | b'<' => fields.push(Field { name, text: None }),
            b'"' | b'\'' => fields.push(Field { name, text: Some(quoted(&mut rest, byte)) }),
            _ => {}
        }
    }
    fields
}

fn embedding_names(config: &[u8]) -> Vec<String> {
    let mut names = Vec::new();
    for Field { name, text } in fields(config) {
        match (name, text, names.last_mut()) {
            (b"embeddings", None, _) => names.push("(unnamed)".into()),
            (b"tensor_name", Some(text), Some(last)) if !text.is_empty() => *last = text,
            _ => {}
        }
    }
    names
}

struct Projector;

impl Parser for Projector {
    fn read(&mut self, window: &mut Window, last: bool, out: &mut Output) -> Result<bool> {
        if window.bytes().len() > PROJECTOR_BYTES {
            return Err(Error::value("LIMIT", "a list of embeddings is over the limit of 16 MiB"));
        }
        if last {
            for name in embedding_names(window.bytes()) {
                out.builder.column(None, &name, Kind::Other, "projector")?;
            }
            window.consume(window.bytes().len());
        }
        Ok(!last)
    }
}
