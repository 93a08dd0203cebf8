//! Inflates every member of a gzip file, as appending to one makes them. zlib-rs verifies each checksum and size.

use zlib_rs::{Inflate, InflateFlush, Status};

/// How zlib is asked for a gzip header and the largest window.
const GZIP_WINDOW_BITS: u8 = 16 + 15;
/// The most that one read gives, however far the input expands.
const OUTPUT_BYTES: usize = 128 << 10;

enum State {
    InMember(Inflate),
    AfterMember,
    Damaged,
}

impl State {
    fn new_member() -> Self {
        Self::InMember(Inflate::new(true, GZIP_WINDOW_BITS))
    }
}

pub struct Gunzip {
    state: State,
    input: Vec<u8>,
    /// How much of `input` is inflated.
    taken: usize,
    output: Vec<u8>,
}

impl Default for Gunzip {
    fn default() -> Self {
        Self { state: State::new_member(), input: Vec::new(), taken: 0, output: vec![0; OUTPUT_BYTES] }
    }
}

impl Gunzip {
    /// Takes the next bytes of the file, which may be split anywhere.
    pub fn write(&mut self, bytes: &[u8]) {
        self.input.drain(..self.taken);
        self.taken = 0;
        self.input.extend_from_slice(bytes);
    }

    /// The next inflated bytes, or none if that needs more input. All that lies before damage is given.
    pub fn read(&mut self) -> &[u8] {
        let mut filled = 0;
        while filled < OUTPUT_BYTES {
            let input = &self.input[self.taken..];
            match &mut self.state {
                State::Damaged => break,
                State::AfterMember => {
                    // Tapes and some file systems pad a file with zeros, which gzip passes over too.
                    self.taken += input.iter().take_while(|&&byte| byte == 0).count();
                    if self.taken == self.input.len() {
                        break;
                    }
                    self.state = State::new_member();
                }
                State::InMember(member) => {
                    let taken_before = member.total_in();
                    let given_before = member.total_out();
                    let status = member.decompress(input, &mut self.output[filled..], InflateFlush::NoFlush);
                    self.taken += (member.total_in() - taken_before) as usize;
                    filled += (member.total_out() - given_before) as usize;
                    match status {
                        Ok(Status::Ok | Status::BufError) => break,
                        Ok(Status::StreamEnd) => self.state = State::AfterMember,
                        Err(_) => self.state = State::Damaged,
                    }
                }
            }
        }
        &self.output[..filled]
    }

    /// Whether reading has met invalid data, a wrong checksum, or something other than a member after a member.
    pub fn is_damaged(&self) -> bool {
        matches!(self.state, State::Damaged)
    }

    /// Whether the file may end here, once all that was written has been read.
    pub fn is_whole(&self) -> bool {
        matches!(self.state, State::AfterMember)
    }
}
