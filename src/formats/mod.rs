//! The file formats: each turns bytes into batches.

pub mod events;
pub mod pack;
pub mod reader;
pub mod sniff;
pub mod tables;
