//! One JSON record, flattened: nested keys are joined by "/". Python's bare `NaN` and `Infinity` are numbers.

use super::json_split::without_trailing_commas;
use super::number::parse;
use super::rows::{Cell, Rows, find_step};
use crate::base::limits::{NAME_BYTES, NESTING_DEPTH, SUMMARY_ELEMENTS, TABLE_ROW_BYTES, TAGS};
use crate::base::text::decode_name;
use crate::batch::Output;
use jiter::{Jiter, JiterError, Peek};

#[derive(Default)]
pub struct Record {
    /// Each leaf's name and text, end to end.
    bytes: Vec<u8>,
    leaves: Vec<Leaf>,
    /// Whether lists are columns, as in a Keras history, rather than values to pass over.
    columns: bool,
    /// The name of the value being read.
    name: Vec<u8>,
    /// How many objects in lists have begun.
    objects: usize,
    /// Why parsing stopped early. The record then has the leaves that came before.
    pub fault: Option<Fault>,
}

struct Leaf {
    name_start: usize,
    cell: Cell,
    place: Place,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Plain,
    /// At this index of a column.
    Item(usize),
    /// In an object at this index of a list. Objects are numbered across all lists.
    Member {
        index: usize,
        object: usize,
    },
    /// In a list that is no column.
    Ignored,
}

pub enum Fault {
    Syntax,
    Limit,
}

impl From<JiterError> for Fault {
    fn from(_: JiterError) -> Self {
        Self::Syntax
    }
}

impl Record {
    pub fn parse(text: &[u8], columns: bool) -> Self {
        let attempt = |text: &[u8]| {
            let mut record = Self { columns, bytes: Vec::with_capacity(text.len()), ..Self::default() };
            record.fault = record.read_top(&mut Jiter::new(text).with_allow_inf_nan()).err();
            record
        };
        let record = attempt(text);
        if matches!(record.fault, Some(Fault::Syntax)) { attempt(&without_trailing_commas(text)) } else { record }
    }

    fn read_top(&mut self, jiter: &mut Jiter) -> Result<(), Fault> {
        match jiter.peek()? {
            Peek::Object => self.read(jiter, 0, Place::Plain)?,
            // TensorBoard's own download.
            Peek::Array => {
                let mut next = jiter.known_array()?;
                for name in ["Wall time", "Step", "Value"] {
                    next.ok_or(Fault::Syntax)?;
                    self.name = name.into();
                    self.read(jiter, 1, Place::Plain)?;
                    next = jiter.array_step()?;
                }
            }
            _ => return Err(Fault::Syntax),
        }
        Ok(jiter.finish()?)
    }

    fn read_object(&mut self, jiter: &mut Jiter, depth: usize, mut place: Place) -> Result<(), Fault> {
        let is_row = matches!(place, Place::Item(_));
        if let Place::Item(index) = place {
            self.objects += 1;
            place = Place::Member { index, object: self.objects };
        }
        let prefix = self.name.len();
        let mut key = jiter.known_object()?;
        let mut index = 0;
        while let Some(text) = key {
            // pandas writes a column as an object keyed by row number.
            if self.columns && depth == 1 && place == Place::Plain && text.bytes().all(|byte| byte.is_ascii_digit()) {
                self.read(jiter, depth + 1, Place::Item(index))?;
            } else if is_row && find_step(&[text.into()], None).is_some() {
                // Every list shares the step column, so it goes without the list's name.
                let list = std::mem::replace(&mut self.name, text.into());
                self.read(jiter, depth + 1, place)?;
                self.name = list;
            } else {
                if depth > 0 {
                    self.name.push(b'/');
                }
                self.name.extend_from_slice(text.as_bytes());
                self.read(jiter, depth + 1, place)?;
                self.name.truncate(prefix);
            }
            key = jiter.next_key()?;
            index += 1;
        }
        Ok(())
    }

    fn read(&mut self, jiter: &mut Jiter, depth: usize, place: Place) -> Result<(), Fault> {
        let too_large = self.leaves.len() > SUMMARY_ELEMENTS || self.bytes.len() > 8 * TABLE_ROW_BYTES;
        if depth > NESTING_DEPTH || self.name.len() > NAME_BYTES || too_large {
            return Err(Fault::Limit);
        }
        let text: &[u8] = match jiter.peek()? {
            Peek::Object => return self.read_object(jiter, depth, place),
            Peek::Array => {
                let is_column = self.columns && place == Place::Plain;
                let mut next = jiter.known_array()?;
                let mut index = 0;
                while next.is_some() {
                    self.read(jiter, depth + 1, if is_column { Place::Item(index) } else { Place::Ignored })?;
                    next = jiter.array_step()?;
                    index += 1;
                }
                return Ok(());
            }
            Peek::Null => return Ok(jiter.known_null()?),
            peek @ (Peek::True | Peek::False) => if jiter.known_bool(peek)? { "true" } else { "false" }.as_bytes(),
            Peek::String => jiter.known_str()?.as_bytes(),
            peek => jiter.known_number_bytes(peek)?,
        };
        if place != Place::Ignored {
            let name_start = self.bytes.len();
            let start = self.bytes.len() + self.name.len();
            self.bytes.extend_from_slice(&self.name);
            self.bytes.extend_from_slice(text);
            let cell = Cell { field: 0, start, end: self.bytes.len(), number: parse(text, b'.') };
            self.leaves.push(Leaf { name_start, cell, place });
        }
        Ok(())
    }

    fn name(&self, leaf: &Leaf) -> &[u8] {
        &self.bytes[leaf.name_start..leaf.cell.start]
    }

    /// Whether the metrics are in its lists, and the rest is settings. A few numbers may be a setting too.
    pub fn has_columns(&self) -> bool {
        let listed = self.leaves.iter().filter(|leaf| leaf.place != Place::Plain).count();
        2 * listed > self.leaves.len() || self.objects > 2
    }

    /// Tells TensorBoard's triples from any other list of three numbers.
    pub fn starts_with_a_date(&self) -> bool {
        self.leaves.first().and_then(|leaf| leaf.cell.number).is_some_and(|time| time > 1e9)
    }

    /// Adds the names of its numbers to `names`.
    pub fn list_numbers(&self, names: &mut Vec<String>) {
        let by_column = self.has_columns();
        for leaf in self.leaves.iter().filter(|leaf| (leaf.place != Place::Plain) == by_column) {
            let is_repeat = names.last().is_some_and(|last| last.as_bytes() == self.name(leaf));
            if leaf.cell.number.is_some() && !is_repeat && names.len() < TAGS {
                names.push(decode_name(self.name(leaf)));
            }
        }
    }

    pub fn push(&self, offset: u64, rows: &mut Rows, out: &mut Output) -> crate::base::error::Result<()> {
        let by_column = self.has_columns();
        // Columns are joined by index, and so are lists of objects unless each object can have its own step.
        let mut table: Vec<Vec<Cell>> = Vec::new();
        let mut own = Vec::new();
        let mut latest = 0;
        for leaf in self.leaves.iter().filter(|leaf| (leaf.place != Place::Plain) == by_column) {
            let (table, row) = match leaf.place {
                Place::Member { object, .. } if rows.state.step.is_some() => {
                    let row = if object == latest { own.len() - 1 } else { own.len() };
                    latest = object;
                    (&mut own, row)
                }
                Place::Item(index) | Place::Member { index, .. } if index <= SUMMARY_ELEMENTS => (&mut table, index),
                Place::Plain => (&mut table, 0),
                _ => return Err(rows.past_limit("a list is over the limit of 4 million values")),
            };
            table.resize_with(table.len().max(row + 1), Vec::new);
            table[row].push(Cell { field: rows.field(self.name(leaf))?, ..leaf.cell });
        }
        table.iter().chain(&own).try_for_each(|cells| rows.push(cells, &self.bytes, offset, out))
    }
}
