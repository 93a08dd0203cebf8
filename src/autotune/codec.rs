//! The binary form of a snapshot.

use super::proto::{MAX_ITEMS, ModelProto};
use super::sniff::{Notation, notation_of};
use super::wire::{Fault, Fields, Payload};
use crate::base::error::{Error, Result};
use prost::Message;

pub fn decode(bytes: &[u8]) -> Result<ModelProto> {
    if notation_of(bytes) == Notation::Text {
        return Err(Error::value(
            "TEXT_FORMAT",
            "this snapshot is in protobuf's text format; save the binary form instead, with \
             open(\"model.pb\", \"wb\").write(proto.SerializeToString())",
        ));
    }
    let mut fields = Fields::new(bytes);
    let items: usize = fields.by_ref().map(count_items).sum();
    let offset = bytes.len() - fields.left;
    let problem = match fields.fault {
        Some(Fault::CutShort) => {
            format!("it is cut short at byte {}, inside the field that starts at byte {offset}", bytes.len())
        }
        Some(Fault::Invalid) => {
            format!("it does not open as a JSON object, and byte {offset} starts no protobuf field")
        }
        None if items > MAX_ITEMS => {
            let message = format!("{items} nodes, parameters, inputs and gap times; the limit is {MAX_ITEMS}");
            return Err(Error::value("SNAPSHOT_TOO_LARGE", message));
        }
        None => match ModelProto::decode(bytes) {
            Ok(model) => return Ok(model),
            Err(cause) => cause.to_string(),
        },
    };
    Err(Error::value("INVALID_SNAPSHOT", format!("not a whole tf.data snapshot (ModelProto): {problem}")))
}

pub fn encode(model: &ModelProto) -> Vec<u8> {
    model.encode_to_vec()
}

fn count_items((number, payload): (u64, Payload)) -> usize {
    match number {
        1 => {
            let mut items = 1;
            for (_, node) in payload.fields() {
                for (number, payload) in node.fields() {
                    match number {
                        11 => items += 1,
                        14 => items += count_varints(payload),
                        _ => {}
                    }
                }
            }
            items
        }
        6 => count_varints(payload),
        _ => 0,
    }
}

fn count_varints(payload: Payload) -> usize {
    match payload {
        Payload::Bytes(packed) => packed.iter().filter(|&&byte| byte < 0x80).count(),
        _ => 1,
    }
}
