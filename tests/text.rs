//! Bytes to text. The bytes are what Python's `str.encode` gives.

use proptest::prelude::*;
use tensorpane::base::text::{Encoding, decode, decode_name};

const TEXT: &str = "a:é😀";
const ENCODED: [(&[u8], &[u8]); 3] = [
    (b"\xef\xbb\xbf", b"a:\xc3\xa9\xf0\x9f\x98\x80"),
    (b"\xff\xfe", b"a\0:\0\xe9\0=\xd8\0\xde"),
    (b"\xfe\xff", b"\0a\0:\0\xe9\xd8=\xde\0"),
];

#[test]
fn each_encoding_is_read_with_and_without_its_mark() {
    for (mark, body) in ENCODED {
        assert_eq!(decode(body), TEXT);
        assert_eq!(decode(&[mark, body].concat()), TEXT);
        assert_eq!(decode(mark), "");
    }
}

#[test]
fn a_character_that_is_cut_short_is_replaced() {
    for (_, body) in ENCODED {
        for cut in 1..4 {
            assert_eq!(decode(&body[..body.len() - cut]), "a:é\u{fffd}");
        }
    }
}

#[test]
fn a_name_is_utf8_or_else_latin1() {
    assert_eq!(decode_name(b"pr\xc3\xa9cision"), "précision");
    assert_eq!(decode_name(b"pr\xe9cision"), "précision");
}

proptest! {
    #[test]
    fn a_stream_may_be_split_anywhere(text: String, piece_bytes in 1..9usize) {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let mut waiting = Vec::new();
        let mut converted = Vec::new();
        for piece in bytes.chunks(piece_bytes) {
            waiting.extend_from_slice(piece);
            let (utf8, taken) = Encoding::Utf16Be.to_utf8(&waiting);
            converted.extend_from_slice(&utf8);
            waiting.drain(..taken);
        }
        prop_assert_eq!(converted, text.as_bytes());
    }
}
