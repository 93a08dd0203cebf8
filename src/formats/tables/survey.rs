//! Collects, from a table's first rows, the columns that may bear on its steps.

use super::fields::{Cell, is_run_column};
use super::kinds::{MAX_WORDS, WORD_BYTES};
use super::lookup::Lookup;
use super::number::{is_missing, looks_numeric};
use super::vocabulary::{KIND_COLUMNS, Rank, VAGUE_KIND_COLUMNS, rank};
use crate::base::text::decode_name;

#[derive(Default)]
pub struct Column {
    pub name: String,
    pub rank: Option<Rank>,
    pub has_numbers: bool,
    pub has_text: bool,
    /// Its finite numbers with their rows, if it could be the step column.
    pub numbers: Vec<(usize, f64)>,
    /// Its different words, and the index of one for each row that has any, if it could name kinds of rows.
    pub words: Vec<Vec<u8>>,
    pub uses: Vec<(usize, usize)>,
    pub may_name_kinds: bool,
    may_count: bool,
}

impl Column {
    fn add_word(&mut self, row: usize, word: &[u8]) {
        let index = self.words.iter().take_while(|&known| known != word).count();
        if index == MAX_WORDS || word.len() > WORD_BYTES {
            self.may_name_kinds = false;
            return;
        }
        if index == self.words.len() {
            self.words.push(word.into());
        }
        self.uses.push((row, index));
    }
}

pub struct Survey {
    names: Lookup,
    pub columns: Vec<Column>,
    /// Only rows with a number count.
    pub rows: usize,
    limit: usize,
    /// For each row, how many of its metrics earlier rows have had, and how many are new.
    pub metrics: Vec<(u32, u32)>,
    /// The user's step column.
    pub chosen: Option<String>,
    /// The step column that the shape of the file implies.
    pub implied: Option<String>,
}

impl Survey {
    pub fn new(chosen: Option<String>, limit: usize) -> Self {
        Self {
            names: Lookup::default(),
            columns: Vec::new(),
            rows: 0,
            limit,
            metrics: Vec::new(),
            chosen,
            implied: None,
        }
    }

    pub fn is_full(&self) -> bool {
        self.rows >= self.limit
    }

    /// For a document that is never resumed, and whose first rows may be of one list only.
    pub fn take_all_rows(&mut self) {
        self.limit = usize::MAX;
    }

    /// The number that `add` expects in the cells of this column.
    pub fn field(&mut self, name: &[u8]) -> usize {
        let id = self.names.intern([&[], name]);
        if id == self.columns.len() {
            let name = decode_name(name);
            let rank = rank(&name);
            let is_named = |wanted: &str| wanted.eq_ignore_ascii_case(&name);
            let may_count = rank.is_some() || self.chosen.iter().chain(&self.implied).any(|wanted| is_named(wanted));
            let may_name_kinds = KIND_COLUMNS.into_iter().chain(VAGUE_KIND_COLUMNS).any(is_named);
            self.columns.push(Column { name, rank, may_count, may_name_kinds, ..Column::default() });
        }
        id
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.names.contains([&[], name.as_bytes()])
    }

    pub fn add(&mut self, cells: &[Cell], row: &[u8]) {
        if cells.iter().all(|cell| cell.number.is_none()) {
            return;
        }
        let mut familiar = 0;
        let mut novel = 0;
        for cell in cells.iter().filter(|cell| cell.number.is_some() || cell.start < cell.end) {
            let column = &mut self.columns[cell.field];
            if cell.number.is_some() && !column.may_count {
                familiar += u32::from(column.has_numbers);
                novel += u32::from(!column.has_numbers);
            }
            let text = cell.text(row);
            match cell.number {
                Some(number) if column.may_count && number.is_finite() => column.numbers.push((self.rows, number)),
                Some(_) => {}
                None if is_missing(text) => continue,
                None if column.may_name_kinds => column.add_word(self.rows, text),
                None => {}
            }
            // A step such as "1,000" is one, even if its decimal mark is not known.
            column.has_numbers |= cell.number.is_some() || (column.may_count && looks_numeric(text));
            column.has_text |= cell.number.is_none();
        }
        self.metrics.push((familiar, novel));
        self.rows += 1;
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    pub fn names_runs(&self) -> bool {
        self.columns.iter().any(|column| is_run_column(&column.name) && (column.has_text || column.has_numbers))
    }

    /// A column's number in each row.
    pub fn by_row(&self, column: Option<&Column>) -> Vec<Option<f64>> {
        let mut numbers = vec![None; self.rows];
        for &(row, number) in column.map_or(&[][..], |column| &column.numbers) {
            numbers[row] = Some(number);
        }
        numbers
    }
}
