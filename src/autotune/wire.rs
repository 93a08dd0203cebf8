//! Walks the fields of a protocol buffer without allocating: <https://protobuf.dev/programming-guides/encoding/>.

#[derive(Clone, Copy, PartialEq)]
pub enum Payload<'a> {
    Varint(u64),
    /// As much of a length-delimited field as is there.
    Bytes(&'a [u8]),
    Fixed64,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    CutShort,
    Invalid,
}

/// Yields `(field number, payload)`, and ends at the first fault.
pub struct Fields<'a> {
    rest: &'a [u8],
    pub fault: Option<Fault>,
    /// How many bytes were left when the latest field began.
    pub left: usize,
}

impl<'a> Fields<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, fault: None, left: bytes.len() }
    }

    fn fail<T>(&mut self, fault: Fault) -> Option<T> {
        self.fault = Some(fault);
        None
    }

    fn varint(&mut self) -> Option<u64> {
        let mut value = 0;
        for shift in 0..10 {
            let byte = *self.take(1).first()?;
            value |= u64::from(byte & 0x7f) << (7 * shift);
            if byte < 0x80 {
                return Some(value);
            }
        }
        self.fail(Fault::Invalid)
    }

    fn take(&mut self, length: u64) -> &'a [u8] {
        let available = self.rest.len() as u64;
        if length > available {
            self.fault = Some(Fault::CutShort);
        }
        let (taken, rest) = self.rest.split_at(length.min(available) as usize);
        self.rest = rest;
        taken
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = (u64, Payload<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() || self.fault.is_some() {
            return None;
        }
        self.left = self.rest.len();
        let tag = self.varint()?;
        let payload = match tag & 7 {
            _ if tag < 8 => return self.fail(Fault::Invalid),
            0 => Payload::Varint(self.varint()?),
            1 => {
                self.take(8);
                Payload::Fixed64
            }
            2 => {
                let length = self.varint()?;
                Payload::Bytes(self.take(length))
            }
            // The ends of a group. The fields between them pass for the message's own.
            3 | 4 => Payload::Other,
            5 => {
                self.take(4);
                Payload::Other
            }
            _ => return self.fail(Fault::Invalid),
        };
        Some((tag >> 3, payload))
    }
}

impl<'a> Payload<'a> {
    /// The fields of an embedded message; none for any other payload.
    pub fn fields(self) -> Fields<'a> {
        Fields::new(if let Self::Bytes(bytes) = self { bytes } else { &[] })
    }
}
