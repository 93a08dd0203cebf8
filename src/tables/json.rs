//! Reads JSON and JSON Lines, with Python's bare `NaN` and `Infinity`. Nested keys are joined by "/".

use super::json_split::{Found, Splitter, without_trailing_commas};
use super::number::parse_plain;
use super::rows::{Cell, Rows, find_step, require_step};
use super::text::{is_remark, to_string};
use super::{Options, State};
use crate::error::{Error, Result};
use crate::limits::{NAME_BYTES, NESTING_DEPTH, TABLE_ROW_BYTES, TAGS};
use crate::names::Names;
use crate::reader::{Output, Window};
use jiter::{Jiter, JiterError, Peek};
use memchr::{memchr_iter, memchr2};

/// One record, flattened: each leaf's name and text, end to end in `bytes`.
#[derive(Default)]
struct Record {
    bytes: Vec<u8>,
    leaves: Vec<Leaf>,
    /// Whether lists of numbers are columns, as in a Keras history, rather than values to pass over.
    columns: bool,
}

struct Leaf {
    start: usize,
    name_end: usize,
    end: usize,
    /// The index in its list, if it is in one.
    row: Option<usize>,
}

enum Fault {
    Syntax,
    Limit,
}

impl From<JiterError> for Fault {
    fn from(_: JiterError) -> Self {
        Self::Syntax
    }
}

impl Record {
    /// After a fault, the record has the leaves that came before it.
    fn parse(text: &[u8], columns: bool) -> (Self, Option<Fault>) {
        let attempt = |text: &[u8]| {
            let mut record = Self { columns, ..Self::default() };
            let mut jiter = Jiter::new(text).with_allow_inf_nan();
            let fault = record.read_top(&mut jiter).err();
            (record, fault)
        };
        match attempt(text) {
            (_, Some(Fault::Syntax)) => attempt(&without_trailing_commas(text)),
            parsed => parsed,
        }
    }

    fn read_top(&mut self, jiter: &mut Jiter) -> std::result::Result<(), Fault> {
        match jiter.peek()? {
            Peek::Object => self.read(jiter, &mut Vec::new(), 0, None)?,
            // TensorBoard's own download.
            Peek::Array => {
                let mut next = jiter.known_array()?;
                for name in ["Wall time", "Step", "Value"] {
                    next.ok_or(Fault::Syntax)?;
                    self.read(jiter, &mut name.into(), 1, None)?;
                    next = jiter.array_step()?;
                }
            }
            _ => return Err(Fault::Syntax),
        }
        Ok(jiter.finish()?)
    }

    fn read(
        &mut self,
        jiter: &mut Jiter,
        name: &mut Vec<u8>,
        depth: usize,
        row: Option<usize>,
    ) -> std::result::Result<(), Fault> {
        if depth > NESTING_DEPTH || name.len() > NAME_BYTES || self.bytes.len() > 8 * TABLE_ROW_BYTES {
            return Err(Fault::Limit);
        }
        let text = match jiter.peek()? {
            Peek::Object => {
                let prefix = name.len();
                let mut key = jiter.known_object()?;
                while let Some(text) = key {
                    name.extend((depth > 0).then_some(b'/'));
                    name.extend_from_slice(text.as_bytes());
                    self.read(jiter, name, depth + 1, row)?;
                    name.truncate(prefix);
                    key = jiter.next_key()?;
                }
                return Ok(());
            }
            Peek::Array => {
                let kept = self.columns && row.is_none();
                let (mut next, mut index) = (jiter.known_array()?, 0);
                while next.is_some() {
                    let before = (self.bytes.len(), self.leaves.len());
                    self.read(jiter, name, depth + 1, Some(index))?;
                    if !kept {
                        self.bytes.truncate(before.0);
                        self.leaves.truncate(before.1);
                    }
                    (next, index) = (jiter.array_step()?, index + 1);
                }
                return Ok(());
            }
            Peek::Null => return Ok(jiter.known_null()?),
            peek @ (Peek::True | Peek::False) => {
                if jiter.known_bool(peek)? {
                    &b"true"[..]
                } else {
                    b"false"
                }
            }
            Peek::String => jiter.known_str()?.as_bytes(),
            peek => jiter.known_number_bytes(peek)?,
        };
        let start = self.bytes.len();
        self.bytes.extend_from_slice(name);
        self.bytes.extend_from_slice(text);
        self.leaves.push(Leaf { start, name_end: start + name.len(), end: self.bytes.len(), row });
        Ok(())
    }

    fn name(&self, leaf: &Leaf) -> &[u8] {
        &self.bytes[leaf.start..leaf.name_end]
    }

    fn text(&self, leaf: &Leaf) -> &[u8] {
        &self.bytes[leaf.name_end..leaf.end]
    }

    fn has_columns(&self) -> bool {
        2 * self.leaves.iter().filter(|leaf| leaf.row.is_some()).count() > self.leaves.len()
    }

    fn push(&self, offset: u64, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let by_column = self.has_columns();
        let mut table: Vec<Vec<Cell>> = Vec::new();
        for leaf in self.leaves.iter().filter(|leaf| leaf.row.is_some() == by_column) {
            let row = leaf.row.unwrap_or(0);
            table.resize_with(table.len().max(row + 1), Vec::new);
            table[row].push((rows.field(self.name(leaf))?, self.text(leaf)));
        }
        table.iter().try_for_each(|cells| rows.push(cells, offset, out))
    }
}

pub enum Json {
    Lines,
    /// And whether it is a single object, whose lists may be columns.
    Document((Splitter, bool)),
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n' || byte == b'\r')
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty() || is_remark(line)
}

impl Json {
    /// `None` if the text is not JSON at all. Otherwise also the state, and the offset of the first record.
    pub fn recognise(head: &[u8], whole: bool, options: &Options) -> Result<Option<(Self, State, usize)>> {
        let start: usize = lines(head).take_while(|line| is_blank(line)).map(<[u8]>::len).sum();
        let body = &head[start..];
        let Some((&opening @ (b'{' | b'['), rest)) = body.trim_ascii_start().split_first() else { return Ok(None) };
        if opening == b'[' && !matches!(rest.trim_ascii_start(), [] | [b'{' | b'[' | b']', ..]) {
            return Ok(None);
        }
        let mut filled = lines(body).filter(|line| !is_blank(line));
        let one_a_line = opening == b'{'
            && filled.next().is_some_and(|first| first.trim_ascii().len() > 1)
            && filled.next().map_or(options.named_lines, |second| second.starts_with(b"{"));

        let (mut records, mut lone) = (Vec::new(), false);
        if one_a_line {
            records
                .extend(lines(body).filter(|line| !is_blank(line)).take(1000).map(|line| Record::parse(line, false).0));
        } else {
            let (mut splitter, mut rest) = (Splitter::default(), body);
            while records.len() < 1000 {
                let found = splitter.next(rest);
                lone =
                    records.is_empty() && matches!(found, Found::Object(_)) || lone && matches!(found, Found::More(_));
                let (Found::Row(range) | Found::Object(range)) = found else { break };
                records.push(Record::parse(&rest[range.clone()], false).0);
                rest = &rest[range.end..];
            }
            if lone || (records.is_empty() && opening == b'{' && !whole) {
                (lone, records) = (true, vec![Record::parse(body, true).0]);
            }
        }
        let (mut seen, mut names) = (Names::default(), Vec::new());
        for record in &records {
            let by_column = record.has_columns();
            for leaf in record.leaves.iter().filter(|leaf| leaf.row.is_some() == by_column) {
                let is_number = parse_plain(record.text(leaf)).is_some();
                if is_number && names.len() < TAGS && seen.intern(&[record.name(leaf)]) == names.len() {
                    names.push(to_string(record.name(leaf)));
                }
            }
        }
        let step = find_step(&names, options.step_column.as_deref()).map(|i| names[i].clone());
        let is_triples = names.first().is_some_and(|name| name == "Wall time") && opening == b'[';
        if !options.direct && (lone && !records[0].has_columns() || is_triples && !starts_with_a_date(&records[0])) {
            return Err(Error::value("NOT_A_LOG", "it is JSON, but not a series of metrics"));
        }
        if names.is_empty() {
            return Err(Error::value(
                "NOT_A_LOG",
                "not a log: it looks like JSON, but has no complete record with a number",
            ));
        }
        require_step(step.as_ref(), options)?;
        let lines = memchr_iter(b'\n', &head[..start]).count() as u64;
        let json = if one_a_line { Self::Lines } else { Self::Document((Splitter::default(), lone)) };
        Ok(Some((json, State { decimal: b'.'.into(), step, lines, ..State::default() }, start)))
    }

    pub fn read(&mut self, text: &mut Window, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let consume = |text: &mut Window, len: usize, rows: &mut Rows| {
            rows.state.lines += memchr_iter(b'\n', &text.bytes()[..len]).count() as u64;
            text.consume(len);
        };
        match self {
            Self::Lines => {
                while let Some(end) = memchr2(b'\n', b'\r', text.bytes()) {
                    record(text, end, false, rows, out)?;
                    consume(text, end + 1, rows);
                }
            }
            Self::Document((splitter, lone)) => loop {
                match splitter.next(text.bytes()) {
                    Found::More(spare) => break consume(text, spare, rows),
                    Found::Row(range) | Found::Object(range) => {
                        consume(text, range.start, rows);
                        record(text, range.len(), *lone, rows, out)?;
                        consume(text, range.len(), rows);
                    }
                }
            },
        }
        if text.bytes().len() > TABLE_ROW_BYTES {
            return Err(Error::value(
                "LIMIT",
                format!("line {}: a record is over the limit of 32 MiB", rows.state.lines + 1),
            ));
        }
        Ok(())
    }

    pub fn finish(&mut self, text: &Window, rows: &mut Rows, out: &mut Output) -> Result<()> {
        let unfinished = match self {
            Self::Lines => !is_blank(text.bytes()) && Record::parse(text.bytes(), false).1.is_some(),
            Self::Document((splitter, _)) => splitter.is_open(),
        };
        if unfinished {
            let message = format!(
                "the JSON from line {} on is unfinished, as is normal while it is written",
                rows.state.lines + 1
            );
            out.report("unfinished", text.offset(), message);
            return Ok(());
        }
        record(text, text.bytes().len(), false, rows, out)
    }
}

/// Tells TensorBoard's triples from any other list of three numbers.
fn starts_with_a_date(record: &Record) -> bool {
    record.leaves.first().and_then(|leaf| parse_plain(record.text(leaf))).is_some_and(|time| time > 1e9)
}

/// Reads the first `len` bytes of the window as one record.
fn record(text: &Window, len: usize, columns: bool, rows: &mut Rows, out: &mut Output) -> Result<()> {
    let bytes = &text.bytes()[..len];
    if is_blank(bytes) {
        return Ok(());
    }
    let cause = match Record::parse(bytes, columns) {
        (record, None) => return record.push(text.offset(), rows, out),
        (_, Some(Fault::Syntax)) => "is not valid JSON",
        (_, Some(Fault::Limit)) => "is past the limit of 64 levels, or of 4,096 bytes in a name",
    };
    out.report("damage", text.offset(), format!("line {}: skipped a record that {cause}", rows.state.lines + 1));
    Ok(())
}
