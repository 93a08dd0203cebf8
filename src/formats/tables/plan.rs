//! Decides, from a table's head, what its steps are.

use super::count::Scope;
use super::kinds::TRAINING;
use super::options::{Options, SAMPLE_ROWS};
use super::own_counter::Rounds;
use super::state::State;
use super::step_column::{Context, choose};
use super::steps::{Method, Row, Steps};
use super::survey::{Column, Survey};
use super::vocabulary::{KIND_COLUMNS, find_chosen, has_word, is_epoch, is_evaluation, is_training};
use crate::base::error::{Error, Result};
use crate::base::text::decode_name;

#[derive(Default)]
pub struct Plan {
    pub step: Option<String>,
    kind_columns: Vec<String>,
    steps: Steps,
    /// Rows further down in the head could change it.
    pub is_doubtful: bool,
}

impl Plan {
    /// `fill` adds rows until the survey is full. It is called again for the whole head if the first rows leave a doubt.
    pub fn new(head: &[u8], options: &Options, fill: &dyn Fn(&mut Survey) -> Result<()>) -> Result<(Self, Survey)> {
        let is_monitor = options.named_monitor || has_monitor_comment(head);
        let look = |limit| {
            let mut survey = Survey::new(options.step_column.clone(), limit);
            fill(&mut survey).map(|()| (decide(&survey, is_monitor), survey))
        };
        let (plan, survey) = look(SAMPLE_ROWS)?;
        if !plan.is_doubtful || !survey.is_full() {
            return Ok((plan, survey));
        }
        let (plan, survey) = look(usize::MAX)?;
        Ok((Self { is_doubtful: true, ..plan }, survey))
    }

    /// The state before the first row. Only a file that the user named can do without a step column.
    pub fn into_state(self, options: &Options) -> Result<State> {
        if self.step.is_none() && !options.direct {
            let message = "it has no step column; open the file by itself to draw it by row number";
            return Err(Error::value("NO_STEP_COLUMN", message));
        }
        Ok(State { step: self.step, kind_columns: self.kind_columns, steps: self.steps, ..State::default() })
    }
}

/// Gym's and Stable-Baselines3's `Monitor` opens its file with a comment in JSON.
fn has_monitor_comment(head: &[u8]) -> bool {
    let line = head.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.starts_with(b"#") && memchr::memmem::find(line, b"t_start").is_some()
}

fn is_called(column: &Column, name: &str) -> bool {
    column.name.eq_ignore_ascii_case(name)
}

fn kind_column(survey: &Survey) -> Option<&Column> {
    let has = |column: &Column, test: fn(&str) -> bool| column.words.iter().any(|word| test(&decode_name(word)));
    let is_telling = |column: &Column| has(column, is_evaluation) || has(column, is_training);
    let worded = survey.columns.iter().filter(|column| column.may_name_kinds && !column.words.is_empty());
    let usable = worded.filter(|column| is_telling(column) || KIND_COLUMNS.iter().any(|name| is_called(column, name)));
    usable.min_by_key(|column| (!is_telling(column), column.words.len() == 1))
}

/// Whether a word comes back after another, leaving aside those of evaluation.
fn words_take_turns(column: &Column, is_training: &[bool]) -> bool {
    let mut order: Vec<usize> =
        column.uses.iter().filter(|&&(row, _)| is_training[row]).map(|&(_, word)| word).collect();
    order.dedup();
    !order.is_sorted()
}

/// The user's column, or the one that the file's shape implies. The first may still be waiting for its numbers.
fn given_column(survey: &Survey) -> Option<&Column> {
    let usable: Vec<&Column> = survey.columns.iter().filter(|column| column.has_numbers || !column.has_text).collect();
    let names: Vec<&str> = usable.iter().map(|column| column.name.as_str()).collect();
    let chosen = survey.chosen.as_deref().and_then(|chosen| find_chosen(&names, chosen));
    chosen.map(|index| usable[index]).or_else(|| survey.column(survey.implied.as_deref()?))
}

fn decide(survey: &Survey, is_monitor: bool) -> Plan {
    let mut plan = Plan::default();
    let mut words: Vec<&[u8]> = vec![&[]; survey.rows];
    let mut is_training = vec![true; survey.rows];
    let kinds = kind_column(survey);
    if let Some(column) = kinds {
        let evaluates: Vec<bool> = column.words.iter().map(|word| is_evaluation(&decode_name(word))).collect();
        for &(row, word) in &column.uses {
            words[row] = &column.words[word];
            is_training[row] = !evaluates[word];
        }
        if !is_training.contains(&true) {
            // In a log of evaluation alone, its first kind sets the pace.
            is_training = words.iter().map(|&word| word == words[0]).collect();
            plan.steps.kinds.training.push(words[0].into());
        }
        plan.steps.kinds.take_turns = words_take_turns(column, &is_training);
        plan.kind_columns.push(column.name.clone());
        plan.is_doubtful = true;
    } else {
        let is_unused = |name: &&str| !survey.columns.iter().any(|column| is_called(column, name) && column.has_text);
        plan.kind_columns = KIND_COLUMNS.into_iter().filter(is_unused).map(String::from).collect();
    }

    plan.steps.set_method(Method::AsWritten);
    if let Some(column) = given_column(survey) {
        plan.step = Some(column.name.clone());
        return plan;
    }
    let epoch = survey.columns.iter().find(|column| column.has_numbers && is_epoch(&column.name));
    let epochs = survey.by_row(epoch);
    let choice = choose(survey, &Context { epochs: &epochs, is_training: &is_training });
    plan.is_doubtful |= choice.is_doubtful;
    let has_episodes = is_monitor && ["r", "l", "t"].iter().all(|name| survey.column(name).is_some());
    if has_episodes && !choice.column.and_then(|column| column.rank).is_some_and(|rank| rank.is_trusted()) {
        plan.step = Some("l".into());
        plan.steps.set_method(Method::Summed);
        return plan;
    }
    let Some(column) = choice.column else { return plan };
    plan.step = Some(column.name.clone());
    // The rows of several runs say nothing about each other, and an epoch is the same for all kinds of rows.
    if !survey.names_runs() && !is_epoch(&column.name) {
        plan.steps.set_method(Method::Worked);
        plan.steps.is_mmcv = column.name == "iter" && kinds.is_some_and(|kinds| kinds.name == "mode");
        plan.steps.is_mmengine = ["step", "iter", "data_time"].iter().all(|name| survey.column(name).is_some());
        let rows_by = |column| -> Vec<Row> {
            let counts = survey.by_row(Some(column)).into_iter().zip(epochs.iter().copied());
            let row = |((counter, epoch), &(familiar, novel))| Row { counter, epoch, familiar, novel };
            counts.zip(&survey.metrics).map(row).collect()
        };
        let unrehearsed = plan.steps.clone();
        let scope = rehearse(&mut plan, &rows_by(column), &words);
        // A running count is only an estimate, and the table may have the true one.
        if let Some(global) = global_count(survey, column).filter(|_| epoch.is_some()) {
            plan.is_doubtful |= scope == Scope::Unknown;
            if scope == Scope::Epoch {
                plan.step = Some(global.name.clone());
                plan.steps = unrehearsed;
                rehearse(&mut plan, &rows_by(global), &words);
            }
        }
    }
    plan
}

/// Another column that has a number wherever `local` has, and is named as the count of all training.
fn global_count<'a>(survey: &'a Survey, local: &Column) -> Option<&'a Column> {
    let is_global = |column: &&Column| column.rank.is_some() && has_word(&column.name, "global");
    let is_full = |column: &&Column| column.name != local.name && column.numbers.len() >= local.numbers.len();
    let rises = |column: &&Column| column.numbers.first().zip(column.numbers.last()).is_some_and(|(a, b)| a.1 < b.1);
    survey.columns.iter().filter(is_global).filter(is_full).find(rises)
}

/// Places the rows once, to learn what their first ones cannot know by themselves. Returns what the counter counts in.
fn rehearse(plan: &mut Plan, rows: &[Row], words: &[&[u8]]) -> Scope {
    let mut steps = plan.steps.clone();
    let mut rounds = Rounds::default();
    let mut first_training = None;
    let mut first_other = None;
    for (row, word) in rows.iter().zip(words) {
        let Some((place, counter)) = steps.place(row, word).zip(row.counter) else { continue };
        if place.kind == TRAINING {
            first_training.get_or_insert(counter);
            rounds.add_training(counter);
        } else if !word.is_empty() && *first_other.get_or_insert(place.kind) == place.kind {
            rounds.add_validation(counter);
        }
    }
    plan.steps.set_labelled(rounds.verdict());
    plan.steps.count = steps.count.rewound();
    let before_first = first_training.map_or(0.0, |counter| (counter - steps.count.stride).max(0.0));
    plan.steps.origin = plan.steps.count.step(before_first);
    // If the counter turns out to start again, the epochs that such a log lacks come before all its rows.
    let begins_late = rows.iter().find_map(|row| row.epoch).is_some_and(|epoch| epoch >= 2.0 && epoch.fract() == 0.0);
    plan.is_doubtful |= begins_late && steps.count.scope() == Scope::Unknown;
    steps.count.scope()
}
