//! One JSON record, flattened: nested keys are joined by "/". Python's bare `NaN` and `Infinity` are numbers.

use super::fields::Cell;
use super::json_split::without_trailing_commas;
use super::number::parse;
use super::vocabulary::find_step;
use crate::base::error;
use crate::base::limits::{NAME_BYTES, NESTING_DEPTH, SUMMARY_ELEMENTS, TABLE_ROW_BYTES};
use jiter::{Jiter, JiterError, Peek};

/// How the names in the rows of `catboost_training.json` begin.
pub const ITERATIONS: &[u8] = b"iterations/";

#[derive(Default)]
pub struct Record {
    /// Each leaf's name and text, end to end.
    pub bytes: Vec<u8>,
    pub leaves: Vec<Leaf>,
    /// Whether lists are columns, as in a Keras history, rather than values to pass over.
    columns: bool,
    /// The name of the value being read.
    name: Vec<u8>,
    /// How many objects in lists have begun.
    pub objects: usize,
    /// The step column, if the record's shape says which it is.
    pub step: Option<String>,
    /// Why parsing stopped early. The record then has the leaves that came before.
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy)]
pub struct Leaf {
    name_start: usize,
    pub cell: Cell,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Plain,
    /// At this index of a column.
    Item(usize),
    /// In an object at this index of a list. Objects are numbered across all lists.
    Member {
        index: usize,
        object: usize,
    },
    /// At this position of a list in such an object. Only CatBoost's are kept.
    Listed {
        index: usize,
        object: usize,
        position: usize,
    },
    /// In any other list that is no column.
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
            } else if is_row && find_step(&[text], None).is_some() {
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
        if depth > NESTING_DEPTH || too_large {
            return Err(Fault::Limit);
        }
        if self.name.len() > NAME_BYTES {
            // One leaf stands for all that is below the name, so that the rows can report it.
            let name = self.name[..=NAME_BYTES].to_vec();
            self.add_leaf(&name, b"", None, place);
            return Ok(jiter.next_skip()?);
        }
        let text: &[u8] = match jiter.peek()? {
            Peek::Object => return self.read_object(jiter, depth, place),
            Peek::Array => {
                let mut next = jiter.known_array()?;
                let mut position = 0;
                while next.is_some() {
                    let inner = match place {
                        Place::Plain if self.columns => Place::Item(position),
                        Place::Member { index, object } if self.name.starts_with(ITERATIONS) => {
                            Place::Listed { index, object, position }
                        }
                        _ => Place::Ignored,
                    };
                    self.read(jiter, depth + 1, inner)?;
                    next = jiter.array_step()?;
                    position += 1;
                }
                return Ok(());
            }
            Peek::Null => return Ok(jiter.known_null()?),
            peek @ (Peek::True | Peek::False) => if jiter.known_bool(peek)? { "true" } else { "false" }.as_bytes(),
            Peek::String => jiter.known_str()?.as_bytes(),
            peek => jiter.known_number_bytes(peek)?,
        };
        let name = std::mem::take(&mut self.name);
        self.add_leaf(&name, text, parse(text, b'.'), place);
        self.name = name;
        Ok(())
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, name: &[u8], text: &[u8], number: Option<f64>, place: Place) {
        if place != Place::Ignored {
            let name_start = self.bytes.len();
            self.bytes.extend_from_slice(name);
            let start = self.bytes.len();
            self.bytes.extend_from_slice(text);
            self.leaves.push(Leaf { name_start, cell: Cell { field: 0, start, end: self.bytes.len(), number }, place });
        }
    }

    pub fn name(&self, leaf: &Leaf) -> &[u8] {
        &self.bytes[leaf.name_start..leaf.cell.start]
    }

    pub fn find(&self, name: &str) -> Option<&Leaf> {
        self.leaves.iter().find(|leaf| self.name(leaf) == name.as_bytes())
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

    /// Its rows, whose cells get their fields from `field`. `is_step` tells the keys by which the objects of all lists
    /// share a step column. With none, they are joined by index, as columns are.
    pub fn rows(
        &self,
        is_step: Option<&impl Fn(&[u8]) -> bool>,
        field: &mut dyn FnMut(&[u8]) -> error::Result<usize>,
    ) -> error::Result<Vec<Vec<Cell>>> {
        let by_column = self.has_columns();
        let mut table: Vec<Vec<Cell>> = Vec::new();
        let mut own = Vec::new();
        let mut latest = 0;
        for leaf in self.leaves.iter().filter(|leaf| (leaf.place != Place::Plain) == by_column) {
            let mut name = self.name(leaf);
            let (table, row) = match (leaf.place, is_step) {
                (Place::Member { object, .. }, Some(is_step)) => {
                    let key = name.rsplit(|&byte| byte == b'/').next().unwrap_or(name);
                    if self.step.is_none() && is_step(key) {
                        name = key;
                    }
                    let row = if object == latest { own.len() - 1 } else { own.len() };
                    latest = object;
                    (&mut own, row)
                }
                (Place::Item(index) | Place::Member { index, .. }, _) if index <= SUMMARY_ELEMENTS => {
                    (&mut table, index)
                }
                (Place::Plain, _) => (&mut table, 0),
                _ => return Err(error::Error::value("LIMIT", "a list is over the limit of 4 million values")),
            };
            table.resize_with(table.len().max(row + 1), Vec::new);
            table[row].push(Cell { field: field(name)?, ..leaf.cell });
        }
        table.append(&mut own);
        Ok(table)
    }
}
