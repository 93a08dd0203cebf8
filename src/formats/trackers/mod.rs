//! The streams in other trackers' stores. A store is several files, which `www/engine/trackers` finds and puts together.
//!
//! They are a wasm module of their own, which loads on first use, so they are not in [`super::FORMATS`].

pub mod console;
pub mod dvclive;
mod lines;
pub mod mlflow;
mod note;
pub mod records;
pub mod rows;
mod template;
mod values;
pub mod wandb;

use super::file_format::FileFormat;

pub static STREAMS: &[FileFormat] = &[wandb::FORMAT, mlflow::FORMAT, dvclive::FORMAT, console::FORMAT];
