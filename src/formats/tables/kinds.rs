//! Kinds of rows, as the words of a column such as `mode` name them.

use super::vocabulary::is_evaluation;
use crate::base::text::decode_name;
use prost::Message;

/// `TRAINING`, or one more than an index of `Kinds::others`.
pub type Kind = u8;
pub const TRAINING: Kind = 0;

/// A column with more different words than this, or with longer ones, holds something else.
pub const MAX_WORDS: usize = 12;
pub const WORD_BYTES: usize = 40;

#[derive(Clone, PartialEq, Message)]
pub struct Kinds {
    /// Several if training goes through phases, such as `warmup` and `main`.
    #[prost(bytes = "vec", repeated, tag = "1")]
    pub training: Vec<Vec<u8>>,
    #[prost(bytes = "vec", repeated, tag = "2")]
    others: Vec<Vec<u8>>,
    /// The words come back after others, so they are no phases.
    #[prost(bool, tag = "3")]
    pub take_turns: bool,
}

impl Kinds {
    pub fn find(&self, word: &[u8]) -> Option<Kind> {
        if word.is_empty() || self.training.iter().any(|known| known == word) {
            return Some(TRAINING);
        }
        self.others.iter().position(|known| known == word).map(|index| index as Kind + 1)
    }

    /// The kind of a word that is new. `goes_on` says that its row takes up the count where training left it.
    pub fn add(&mut self, word: &[u8], goes_on: bool) -> Kind {
        if self.training.len() + self.others.len() >= MAX_WORDS || word.len() > WORD_BYTES {
            return TRAINING;
        }
        let is_phase = self.training.is_empty() || (goes_on && !self.take_turns);
        if is_phase && !is_evaluation(&decode_name(word)) {
            self.training.push(word.into());
            return TRAINING;
        }
        self.other(word)
    }

    /// A kind apart from training, which the rows themselves need not name.
    pub fn other(&mut self, word: &[u8]) -> Kind {
        if !self.others.iter().any(|known| known == word) {
            self.others.push(word.into());
        }
        self.others.iter().take_while(|&known| known != word).count() as Kind + 1
    }

    pub fn word(&self, kind: Kind) -> &[u8] {
        match kind {
            TRAINING => self.training.first().map_or(b"train", Vec::as_slice),
            _ => &self.others[usize::from(kind) - 1],
        }
    }
}
