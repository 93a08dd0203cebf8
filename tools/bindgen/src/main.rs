//! Generates a wasm module's JavaScript glue, or its zlib stream for inlining.
//!
//! As a workspace member it shares `Cargo.lock` with the core, which keeps the two wasm-bindgen versions equal.

use std::fs::{self, File};
use std::num::NonZeroU64;
use std::path::Path;

use wasm_bindgen_cli_support::Bindgen;
use zopfli::{Format, Options};

/// More gain next to nothing.
const ITERATIONS: NonZeroU64 = NonZeroU64::new(8).unwrap();
/// Each has its own codes. The default of 15 is for small files.
const BLOCKS: u16 = 200;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["glue", input, folder] => glue(input, folder, false),
        ["glue", input, folder, "--names"] => glue(input, folder, true),
        ["pack", folder] => pack(Path::new(folder)),
        _ => Err("usage: bindgen glue INPUT.wasm FOLDER [--names], or bindgen pack FOLDER".into()),
    }
}

/// With `names`, function names stay, for profilers and stack traces.
fn glue(input: &str, folder: &str, names: bool) -> Outcome {
    let mut output = Bindgen::new()
        .input_path(input)
        .out_name("glue")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(!names)
        .remove_producers_section(true)
        .generate_output()?;
    // Each import's name ends in a hash, which no compression shortens, and stands in the wasm and in two copies of the glue.
    let mut renamed = Vec::new();
    for (index, import) in output.wasm_mut().imports.iter_mut().enumerate() {
        let short = format!("i{index}");
        renamed.push((std::mem::replace(&mut import.name, short.clone()), short));
    }
    output.emit(folder)?;
    let path = Path::new(folder).join("glue.js");
    let mut script = fs::read_to_string(&path)?;
    for (long, short) in renamed {
        let key = format!(" {long}:");
        if script.matches(&key).count() != 1 {
            return Err(format!("the glue does not define the import {long} once").into());
        }
        script = script.replace(&key, &format!(" {short}:"));
    }
    Ok(fs::write(path, script)?)
}

fn pack(folder: &Path) -> Outcome {
    let options = Options { iteration_count: ITERATIONS, maximum_block_splits: BLOCKS, ..Options::default() };
    let wasm = File::open(folder.join("glue_bg.wasm"))?;
    zopfli::compress(options, Format::Zlib, wasm, File::create(folder.join("glue_bg.zlib"))?)?;
    Ok(())
}
