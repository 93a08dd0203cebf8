//! The directory of a zip archive, from the ranges that the front end fetches.

use super::convert::to_js;
use crate::base::error::Error;
use crate::base::zip::ranged::{self, Directory, Excerpt};
use crate::base::zip::{self, Packing};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ZipFile<'a> {
    name: &'a str,
    deflated: bool,
    crc: u32,
    size: f64,
    packed_size: f64,
    header_start: f64,
    header_end: f64,
}

/// Where the bytes start that `zipDirectoryStart` needs.
#[wasm_bindgen(js_name = zipTailStart)]
pub fn zip_tail_start(size: f64) -> f64 {
    (size as u64).saturating_sub(zip::TAIL_BYTES) as f64
}

#[wasm_bindgen(js_name = zipDirectoryStart)]
pub fn zip_directory_start(bytes: Vec<u8>, start: f64, size: f64) -> Result<f64, Error> {
    Ok(ranged::directory_start(Excerpt { start: start as u64, bytes }, size as u64)? as f64)
}

#[wasm_bindgen]
pub struct ZipDirectory(Directory);

#[wasm_bindgen]
impl ZipDirectory {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, start: f64, size: f64) -> Result<Self, Error> {
        Directory::read(Excerpt { start: start as u64, bytes }, size as u64).map(Self)
    }

    pub fn files(&self) -> Result<JsValue, JsValue> {
        let files = self.0.files().iter().map(|member| ZipFile {
            name: &member.name,
            deflated: member.packing == Packing::Deflated,
            crc: member.crc32,
            size: member.size as f64,
            packed_size: member.packed_size as f64,
            header_start: member.header_offset as f64,
            header_end: (member.header_offset + ranged::HEADER_BYTES) as f64,
        });
        to_js(&files.collect::<Vec<_>>())
    }

    /// Where the file's packed bytes start.
    pub fn locate(&mut self, file: usize, header: Vec<u8>) -> Result<f64, Error> {
        Ok(self.0.locate(file, header)?.start as f64)
    }
}
