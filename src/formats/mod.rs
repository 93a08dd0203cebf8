//! The file formats that are parsed in Rust. Each module has a [`FileFormat`], which is all that other code knows of it.

pub mod events;
pub mod file_format;
pub mod npy;
pub mod pack;
pub mod projector;
pub mod reader;
pub mod sniff;
pub mod tables;
pub mod trackers;

use crate::base::error::{Error, Result};
use file_format::FileFormat;

/// The first to recognise a file has it. Tables come last, since they take any text or say what is wrong with it.
pub static FORMATS: &[FileFormat] = &[events::FORMAT, pack::FORMAT, npy::FORMAT, projector::FORMAT, tables::FORMAT];

pub fn named(name: &str) -> Result<&'static FileFormat> {
    named_among(FORMATS, name)
}

pub fn named_among(formats: &'static [FileFormat], name: &str) -> Result<&'static FileFormat> {
    let format = formats.iter().find(|format| format.name == name);
    format.ok_or_else(|| Error::value("INTERNAL", format!("there is no format \"{name}\"")))
}
