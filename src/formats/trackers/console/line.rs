//! Whether a printed line is data: a counter with pairs of names and numbers, and no sentence.

use super::tokens::{Number, Token};
use std::borrow::Cow;

const STEPS: &[&str] = &[
    "global_step",
    "globalstep",
    "step",
    "train_step",
    "train/step",
    "iter",
    "iteration",
    "iter_num",
    "it",
    "itr",
    "update",
    "round",
    "batch",
    "batch_idx",
];
const EPOCHS: &[&str] = &["epoch", "episode"];
/// These may come before a counter's name.
const LEADS: &[&str] = &["global", "train", "training", "current", "finished", "completed"];
const EVALUATION: &[&str] = &["val", "valid", "validation", "eval", "evaluation", "test", "dev"];
/// A name with one of these is part of a sentence.
const PROSE: &[&str] = &[
    "at", "to", "from", "with", "is", "was", "are", "were", "the", "after", "before", "and", "on", "for", "by", "in",
    "into", "has", "have", "be", "been", "not", "saving", "saved", "loading", "loaded", "resuming", "resumed",
    "skipping", "skipped", "writing", "wrote", "starting", "using", "found", "got",
];
const ALARMS: [&str; 6] = ["Error", "Exception", "Traceback", "Warning", "WARN", "ERROR"];
/// Settings may be printed beside a step. Of a credential only a number could be read, and it is not.
const SECRETS: [&str; 6] = ["password", "passwd", "secret", "api_key", "apikey", "api key"];

/// Without a colon, more words than this are a sentence; and with one, more than twice as many.
const WORDS_IN_A_NAME: usize = 3;

pub struct Pair<'a> {
    pub name: Cow<'a, str>,
    pub number: Number<'a>,
    /// The word, such as `val`, that says what the pairs after it were measured on.
    pub split: Option<&'a str>,
}

impl Pair<'_> {
    /// Nothing if it names a secret.
    pub fn tag(&self) -> Option<String> {
        let lower = self.name.to_ascii_lowercase();
        if SECRETS.iter().any(|secret| lower.contains(secret)) {
            return None;
        }
        // `val loss` then shares a chart with the `val/loss` of other logs.
        if let Some((first, rest)) = self.name.split_once(' ')
            && (is_listed(first, EVALUATION) || first.eq_ignore_ascii_case("train"))
        {
            return Some(format!("{}/{rest}", first.to_ascii_lowercase()));
        }
        let says_split = lower.split(['_', '/', ' ']).any(|word| is_listed(word, EVALUATION));
        Some(match self.split.filter(|_| !says_split) {
            Some(split) => format!("{}/{}", split.to_ascii_lowercase(), self.name),
            None => self.name.to_string(),
        })
    }
}

#[derive(Default)]
pub struct Reading<'a> {
    pub step: Option<Number<'a>>,
    pub epoch: Option<f64>,
    /// Its counter may be that of the evaluation's own batches.
    pub is_evaluation: bool,
    pub pairs: Vec<Pair<'a>>,
    split: Option<&'a str>,
    /// The place of the step's name in `STEPS`.
    step_rank: usize,
    /// Some value is not a number.
    has_text: bool,
}

fn is_listed(word: &str, list: &[&str]) -> bool {
    place_in(list, word).is_some()
}

fn place_in(names: &[&str], word: &str) -> Option<usize> {
    names.iter().position(|name| name.len() == word.len() && name.eq_ignore_ascii_case(word))
}

fn is_counter(word: &str) -> bool {
    place_in(STEPS, word).or(place_in(EPOCHS, word)).is_some()
}

fn is_lead(word: &str) -> bool {
    is_listed(word, LEADS) || is_listed(word, EVALUATION)
}

/// Where the name of the line's first counter starts.
fn first_counter(tokens: &[Token]) -> Option<usize> {
    let last_word = (0..tokens.len()).find(|&at| match tokens[at..] {
        [Token::Word(word), Token::Number(_), ..] | [Token::Word(word), Token::Colon, Token::Number(_), ..] => {
            is_counter(word)
        }
        _ => false,
    })?;
    let leads =
        tokens[..last_word].iter().rev().take_while(|token| matches!(token, Token::Word(word) if is_lead(word)));
    Some(last_word - leads.count())
}

/// A logger's prefix ends in a level, a time, a rank or a mark. A sentence ends in a plain word.
fn is_prefix(tokens: &[Token]) -> bool {
    let is_alarm =
        |token: &Token| matches!(token, Token::Word(word) if ALARMS.iter().any(|alarm| word.contains(alarm)));
    let ends_in_word = matches!(tokens.last(), Some(Token::Word(word))
        if word.contains(char::is_lowercase) && word.chars().all(char::is_alphabetic));
    !ends_in_word && !tokens.iter().any(is_alarm)
}

impl<'a> Reading<'a> {
    pub fn of(tokens: &[Token<'a>]) -> Option<Self> {
        let counter = first_counter(tokens)?;
        let (before, from_counter) = tokens.split_at(counter);
        if !is_prefix(before) {
            return None;
        }
        let mut reading = Self::default();
        for field in before.split(|token| *token == Token::Break) {
            reading.add_field(field);
        }
        // A map of settings may have an `epoch` among them, but has text too.
        let may_be_settings = !reading.pairs.is_empty();
        let mut fields = from_counter.split(|token| *token == Token::Break);
        if !reading.add_field(fields.next()?) {
            return None;
        }
        let unread = fields.filter(|field| !reading.add_field(field)).count();
        let is_settings = may_be_settings && reading.has_text && reading.step.is_none();
        let has_counter = reading.step.is_some() || reading.epoch.is_some();
        (has_counter && !is_settings && unread <= reading.pairs.len()).then_some(reading)
    }

    /// Whether the field consists of pairs. If not, none of them counts.
    fn add_field(&mut self, mut field: &[Token<'a>]) -> bool {
        let known = self.pairs.len();
        while !field.is_empty() {
            let Some(rest) = self.add_pair(field) else {
                self.pairs.truncate(known);
                return false;
            };
            field = rest;
        }
        true
    }

    /// Gives what follows the pair.
    fn add_pair<'t>(&mut self, field: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
        let words: Vec<&str> =
            field.iter().map_while(|token| if let Token::Word(word) = token { Some(*word) } else { None }).collect();
        let is_name =
            |most: usize| (1..=most).contains(&words.len()) && !words.iter().any(|word| is_listed(word, PROSE));
        match (&words[..], &field[words.len()..]) {
            ([], [Token::Colon, rest @ ..]) => Some(rest),
            // As in `Epoch: [3][10/391]`.
            ([], [Token::Number(number @ Number { total: Some(_), .. }), rest @ ..])
                if self.epoch.is_some() && self.step.is_none() =>
            {
                self.step = Some(*number);
                Some(rest)
            }
            ([word], rest @ ([] | [Token::Colon] | [Token::Colon, Token::Word(_), _, ..])) if is_lead(word) => {
                self.split = Some(*word).filter(|word| is_listed(word, EVALUATION));
                Some(rest)
            }
            // "number of nan iterations" has no value in its middle.
            ([.., "of"], [Token::Number(_), ..]) => None,
            (_, [Token::Number(number), rest @ ..]) if is_name(WORDS_IN_A_NAME) => {
                self.add_number(&words, *number);
                Some(rest)
            }
            (_, [Token::Colon, Token::Number(number), rest @ ..]) if is_name(2 * WORDS_IN_A_NAME) => {
                self.add_number(&words, *number);
                Some(rest)
            }
            ([_, ..], [Token::Colon, Token::Word(_) | Token::Other, rest @ ..]) => {
                self.has_text = true;
                Some(rest)
            }
            _ => None,
        }
    }

    fn add_number(&mut self, words: &[&'a str], number: Number<'a>) {
        let [leads @ .., last] = words else { return };
        if is_counter(last) && number.value.is_finite() && leads.iter().all(|word| is_lead(word)) {
            if let Some(split) = leads.iter().find(|word| is_listed(word, EVALUATION)) {
                self.split = Some(split);
            }
            self.is_evaluation |= self.split.is_some();
            match place_in(STEPS, last) {
                Some(rank) if self.step.is_none() || rank < self.step_rank => {
                    self.step = Some(number);
                    self.step_rank = rank;
                }
                Some(_) => {}
                None => self.epoch = self.epoch.or(Some(number.value)),
            }
            return;
        }
        let name = if leads.is_empty() { Cow::Borrowed(*last) } else { words.join(" ").into() };
        self.pairs.push(Pair { name, number, split: self.split });
    }
}
