//! W&B's `run-ID.wandb`, which has all that a run did, whether or not it was synced.

mod framing;
mod history;
mod proto;
mod steps;

use super::note::Note;
use super::values::Row;
use crate::base::error::{Error, Result};
use crate::batch::Output;
use crate::formats::file_format::{FileFormat, ReadOptions, Role};
use crate::formats::reader::{Parser, Position, Window};
use framing::Framer;
use prost::Message;
use prost::bytes::Bytes;
use proto::{Config, Metric, Record, Run, Stats};
use steps::Steps;

pub const FORMAT: FileFormat = FileFormat {
    append_only: true,
    ..FileFormat::new("wandb", Role::Log(open), |head| Ok(head.bytes.starts_with(SIGNATURE)))
};

/// A version follows it.
const SIGNATURE: &[u8] = b":W&B\xe1\xbe";
const VERSION: u8 = 0;

/// At the start of a file, the state is that of the run's previous file, if it has one.
fn open(options: &ReadOptions) -> Result<Box<dyn Parser>> {
    let steps = Steps::decode(Bytes::copy_from_slice(&options.state));
    let steps = steps.map_err(|_| Error::value("INTERNAL", "a reader's state does not decode"))?;
    let steps = if options.start == 0 { steps.for_next_file() } else { steps };
    Ok(Box::new(Wandb { framer: Framer::default(), records: Records { steps, tag: String::new() } }))
}

struct Wandb {
    framer: Framer,
    records: Records,
}

impl Parser for Wandb {
    fn read(&mut self, window: &mut Window, last: bool, out: &mut Output) -> Result<bool> {
        out.skip_long_names();
        if window.offset() == 0 {
            match window.bytes().strip_prefix(SIGNATURE) {
                Some([VERSION, ..]) => window.consume(SIGNATURE.len() + 1),
                Some([version, ..]) => {
                    let message = format!("it has version {version} of W&B's format, and only version 0 is known");
                    return Err(Error::value("NEWER_FORMAT", message));
                }
                _ if SIGNATURE.starts_with(window.bytes()) => return Ok(true),
                // With a damaged header, its records still show by their checksums.
                _ => {}
            }
        }
        let Self { framer, records } = self;
        framer.read(window, last, out, &mut |bytes, offset, out| records.add(bytes, offset, out))?;
        Ok(true)
    }

    fn position(&self, window: &Window) -> Position {
        Position { next: Some(self.framer.next(window)), state: self.records.steps.encode_to_vec(), first: None }
    }
}

struct Records {
    steps: Steps,
    /// Room for one.
    tag: String,
}

impl Records {
    fn add(&mut self, bytes: &[u8], offset: u64, out: &mut Output) -> Result<()> {
        let Ok(record) = Record::decode(Bytes::copy_from_slice(bytes)) else {
            out.report_gap(offset, "a record is intact but does not decode; skipped it".into());
            return Ok(());
        };
        if let Some(history) = &record.history {
            let was_shifted = self.steps.is_shifted();
            history::add(history, offset, &mut self.steps, &mut self.tag, out)?;
            if self.steps.is_shifted() && !was_shifted {
                Note::Continued.add_to(out);
            }
            out.end_record(offset);
        } else if let Some(stats) = &record.stats {
            self.add_stats(stats, offset, out)?;
        } else if let Some(run) = &record.run {
            self.add_run(run, out);
        } else if let Some(config) = &record.config {
            add_config(config, out);
        } else if let Some(metric) = &record.metric {
            add_axis(metric, out);
        } else if let Some(features) = record.telemetry.and_then(|telemetry| telemetry.features) {
            self.steps.are_given |= features.set_step_log;
        }
        Ok(())
    }

    fn add_stats(&mut self, stats: &Stats, offset: u64, out: &mut Output) -> Result<()> {
        let time = stats.timestamp.map_or(f64::NAN, |time| time.in_seconds());
        let row = Row { run: None, step: self.steps.next_sample(), time, offset: Some(offset) };
        for item in &stats.items {
            "system/".clone_into(&mut self.tag);
            history::write_tag(item.path(), &mut self.tag);
            row.add(&mut self.tag, &item.value_json, out)?;
        }
        Ok(())
    }

    fn add_run(&mut self, run: &Run, out: &mut Output) {
        let Run { project, group, job_type, display_name, notes, tags, .. } = run;
        Note::Run { project, group, job_type, name: display_name, notes, tags }.add_to(out);
        if let Some(config) = &run.config {
            add_config(config, out);
        }
        if let Some(start) = run.start_time {
            self.steps.note_start(start.in_seconds(), run.resume || run.segment_id.is_empty());
        }
    }
}

fn add_config(config: &Config, out: &mut Output) {
    let updates = config.update.iter().map(|item| (item, Some(String::from_utf8_lossy(&item.value_json))));
    let removals = config.remove.iter().map(|item| (item, None));
    // Under this key the client keeps the environment, and settings for its own charts.
    for (item, json) in updates.chain(removals).filter(|(item, _)| item.path()[0] != "_wandb") {
        let path = item.path().iter().map(|key| String::from_utf8_lossy(key).into()).collect();
        Note::Config { path, json: json.as_deref() }.add_to(out);
    }
}

fn add_axis(metric: &Metric, out: &mut Output) {
    if !metric.step_metric.is_empty() && !metric.expanded_from_glob {
        let tags = if metric.name.is_empty() { &metric.glob_name } else { &metric.name };
        Note::Axis { tags, metric: &metric.step_metric }.add_to(out);
    }
}
