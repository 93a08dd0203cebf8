//! Generates a wasm module's JavaScript glue, and its zlib stream for inlining: `bindgen INPUT.wasm OUT_DIR [--names]`.
//! With `--names`, function names stay, for profilers and stack traces.
//!
//! As a workspace member it shares `Cargo.lock` with the core, which keeps the two wasm-bindgen versions equal.

use std::fs::File;
use std::num::NonZeroU64;
use std::path::Path;

use wasm_bindgen_cli_support::Bindgen;
use zopfli::{Format, Options};

/// More gain next to nothing.
const ITERATIONS: NonZeroU64 = NonZeroU64::new(3).unwrap();

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [input, out_dir, flags @ ..] = args.as_slice() else {
        return Err("usage: bindgen INPUT.wasm OUT_DIR [--names]".into());
    };
    let names = flags.iter().any(|flag| flag == "--names");
    Bindgen::new()
        .input_path(input)
        .out_name("glue")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(!names)
        .remove_producers_section(true)
        .generate(out_dir)?;

    let folder = Path::new(out_dir);
    let options = Options { iteration_count: ITERATIONS, ..Options::default() };
    let wasm = File::open(folder.join("glue_bg.wasm"))?;
    zopfli::compress(options, Format::Zlib, wasm, File::create(folder.join("glue_bg.zlib"))?)?;
    Ok(())
}
