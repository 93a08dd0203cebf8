//! Tells from its head whether a file is JSON, and where its rows are.

use super::json::{Json, is_blank};
use super::json_record::Record;
use super::json_shapes::{is_settings, parse_lone};
use super::json_split::{Found, Splitter};
use super::options::Options;
use super::plan::Plan;
use super::state::State;
use super::survey::Survey;
use super::vocabulary::{has_word, rank};
use super::{Recognised, Syntax};
use crate::base::error::{Error, Result};
use crate::base::text::decode_name;
use memchr::memchr_iter;

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n' || byte == b'\r')
}

fn is_record(line: &[u8]) -> bool {
    line.starts_with(b"{") && Record::parse(line, false).fault.is_none()
}

/// Tells a log after its first row from settings or final results, which `json.dump` leaves without a line end.
fn is_first_row(line: &[u8], options: &Options) -> bool {
    let record = Record::parse(line, true);
    if record.fault.is_some() || record.has_columns() || options.named_settings {
        return false;
    }
    let numbers = record.leaves.iter().filter(|leaf| leaf.cell.number.is_some());
    let names: Vec<String> = numbers.map(|leaf| decode_name(record.name(leaf))).collect();
    let has_step = names.iter().any(|name| rank(name).is_some_and(|rank| !rank.is_vague));
    let has_metric = names.iter().any(|name| has_word(name, "loss acc accuracy reward return"));
    let is_ended = line.ends_with(b"\n") || line.ends_with(b"\r");
    has_step && (options.named_log || (is_ended && (has_metric || !options.named_json)))
}

fn is_one_a_line(body: &[u8], options: &Options) -> bool {
    let mut filled = lines(body).filter(|line| !is_blank(line));
    let first = filled.next().unwrap_or_default();
    match filled.next() {
        None => options.named_lines || (!holds_rows(first) && is_first_row(first, options)),
        // The first line may be damaged, or may open a list of records.
        Some(second) => is_record(first.trim_ascii()) || (is_record(second) && !first.contains(&b'[')),
    }
}

fn holds_rows(document: &[u8]) -> bool {
    matches!(Splitter::default().next(document), Found::Row(_))
}

/// The text of each record in a document.
fn records(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut splitter = Splitter::default();
    std::iter::from_fn(move || {
        let (Found::Row(range) | Found::Object(range)) = splitter.next(rest) else { return None };
        let record = &rest[range.clone()];
        rest = &rest[range.end..];
        Some(record)
    })
}

/// Whether a document is one object, or the start of one that is longer than the head.
fn is_lone(body: &[u8], whole: bool) -> bool {
    match Splitter::default().next(body) {
        Found::Row(_) => false,
        Found::Object(range) => records(&body[range.end..]).next().is_none(),
        Found::More(_) => !whole && body.trim_ascii_start().starts_with(b"{"),
    }
}

fn add(record: &Record, survey: &mut Survey) -> Result<()> {
    // What came before a fault counts only for want of anything better.
    if is_settings(record) || (record.fault.is_some() && survey.rows > 0) {
        return Ok(());
    }
    let is_step = |key: &[u8]| rank(&decode_name(key)).is_some();
    for cells in record.rows(Some(&is_step), &mut |name| Ok(survey.field(name)))? {
        survey.add(&cells, &record.bytes);
    }
    Ok(())
}

fn add_each<'a>(texts: impl Iterator<Item = &'a [u8]>, survey: &mut Survey) -> Result<()> {
    for text in texts {
        add(&Record::parse(text, false), survey)?;
        if survey.is_full() {
            break;
        }
    }
    Ok(())
}

/// `None` if the text is not JSON at all.
pub fn recognise(head: &[u8], whole: bool, options: &Options) -> Result<Option<Recognised>> {
    let start: usize = lines(head).take_while(|line| is_blank(line)).map(<[u8]>::len).sum();
    let body = &head[start..];
    let Some((&opening @ (b'{' | b'['), rest)) = body.trim_ascii_start().split_first() else { return Ok(None) };
    if opening == b'[' && !matches!(rest.trim_ascii_start(), [] | [b'{' | b'[' | b']', ..]) {
        return Ok(None);
    }
    let one_a_line = opening == b'{' && is_one_a_line(body, options);
    let lone = (!one_a_line && is_lone(body, whole)).then(|| parse_lone(body));
    let (plan, survey) = Plan::new(head, options, &|survey| match &lone {
        Some(record) => {
            survey.implied.clone_from(&record.step);
            survey.take_all_rows();
            add(record, survey)
        }
        None if one_a_line => add_each(lines(body).filter(|line| !is_blank(line)), survey),
        None => add_each(records(body), survey),
    })?;

    let is_triples = opening == b'[' && survey.columns.first().is_some_and(|column| column.name == "Wall time");
    let is_series = match &lone {
        Some(record) => record.has_columns(),
        None => !is_triples || records(body).next().is_some_and(|text| Record::parse(text, false).starts_with_a_date()),
    };
    if !options.direct && !is_series {
        return Err(Error::value("NOT_A_LOG", "it is JSON, but not a series of metrics"));
    }
    if survey.rows == 0 {
        let message = "not a log: it looks like JSON, but has no complete record with a number";
        return Err(Error::value("NOT_A_LOG", message));
    }
    let is_doubtful = plan.is_doubtful;
    let lines = memchr_iter(b'\n', &head[..start]).count() as u64;
    let state = State { decimal: b'.'.into(), lines, ..plan.into_state(options)? };
    let json =
        if one_a_line { Json::Lines } else { Json::Document { splitter: Splitter::default(), lone: lone.is_some() } };
    Ok(Some(Recognised { syntax: Syntax::Json(json), state, start, is_doubtful, damage: None }))
}
