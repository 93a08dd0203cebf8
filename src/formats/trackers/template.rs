//! Most of a run's rows have the same keys, with a number for each. Such a row is matched against the bytes of an earlier
//! one, which spares parsing its keys and looking up its tags.

use super::values::Row;
use crate::base::error::Result;
use crate::base::float::parse_leading_float;
use crate::batch::{ColumnId, Output};
use memchr::memchr;

/// Training, validation and a few more kinds of rows take turns.
const KEPT: usize = 8;

/// An object of numbers, written without spaces.
struct Template {
    run: Option<String>,
    prefix: String,
    /// What comes before each number, such as `,"loss":`.
    fields: Vec<(Vec<u8>, ColumnId)>,
}

impl Template {
    fn learn(row: &Row, prefix: &str, json: &[u8], out: &mut Output) -> Result<Option<Self>> {
        let mut keys = Vec::new();
        let mut rest = json;
        while rest != b"}" {
            let opening = if keys.is_empty() { b"{\"" } else { b",\"" };
            let Some((lead, key)) = lead_of(rest, opening) else { return Ok(None) };
            let Some((_, after)) = parse_leading_float(&rest[lead.len()..]) else { return Ok(None) };
            keys.push((lead, key));
            rest = after;
        }
        let mut fields = Vec::new();
        for (lead, key) in keys {
            fields.push((lead.to_vec(), out.builder.scalar_column(row.run, &[prefix, key].concat())?));
        }
        Ok(Some(Self { run: row.run.map(String::from), prefix: prefix.into(), fields }))
    }

    /// Whether it fits. `values` are then the numbers.
    fn read(&self, json: &[u8], values: &mut Vec<f64>) -> bool {
        values.clear();
        let mut rest = json;
        for (lead, _) in &self.fields {
            let Some((value, after)) = rest.strip_prefix(&lead[..]).and_then(parse_leading_float) else { return false };
            values.push(value);
            rest = after;
        }
        rest == b"}"
    }
}

/// All before a member's value, and the key in it. Nothing if the key has escapes.
fn lead_of<'a>(json: &'a [u8], opening: &[u8; 2]) -> Option<(&'a [u8], &'a str)> {
    let rest = json.strip_prefix(opening)?;
    let (key, after) = rest.split_at(memchr(b'"', rest)?);
    let is_plain = after.starts_with(b"\":") && key.iter().all(|&byte| byte != b'\\' && byte >= b' ');
    is_plain.then(|| Some((&json[..key.len() + 4], str::from_utf8(key).ok()?)))?
}

#[derive(Default)]
pub struct Templates {
    /// The latest to be learnt is first.
    known: Vec<Template>,
    values: Vec<f64>,
}

impl Templates {
    /// Whether the row could be added this way.
    pub fn add(&mut self, row: &Row, prefix: &str, json: &[u8], out: &mut Output) -> Result<bool> {
        let Self { known, values } = self;
        let is_alike = |template: &Template| template.run.as_deref() == row.run && template.prefix == prefix;
        let index = match known.iter().position(|template| is_alike(template) && template.read(json, values)) {
            Some(index) => index,
            None => {
                let Some(template) = Template::learn(row, prefix, json, out)? else { return Ok(false) };
                template.read(json, values);
                known.truncate(KEPT - 1);
                known.insert(0, template);
                0
            }
        };
        for (&(_, column), &value) in known[index].fields.iter().zip(values.iter()) {
            out.builder.push(column, [row.step, row.time, value]);
        }
        Ok(true)
    }
}
