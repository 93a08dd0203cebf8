//! Generates the JavaScript glue, and packs the wasm for inlining: `bindgen INPUT.wasm OUT_DIR [--names]`.
//! With `--names`, function names and panic paths stay, for profilers and stack traces.
//!
//! As a workspace member it shares `Cargo.lock` with the core, which keeps the two wasm-bindgen versions equal.

mod panics;

use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::{fs, io::Write, path::Path};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [input, out_dir, flags @ ..] = args.as_slice() else {
        return Err("usage: bindgen INPUT.wasm OUT_DIR [--names]".into());
    };
    let names = flags.iter().any(|flag| flag == "--names");
    let mut output = Bindgen::new()
        .input_path(input)
        .out_name("core")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(!names)
        .remove_producers_section(true)
        .generate_output()?;
    if !names {
        panics::strip(output.wasm_mut());
    }
    output.emit(out_dir)?;

    let out_dir = Path::new(out_dir);
    // These must match the decoder, www/core/lzma.ts.
    let options = LzmaOptions { lc: 3, lp: 0, pb: 0, nice_len: 128, dict_size: 1 << 21, ..LzmaOptions::with_preset(9) };
    let mut packed = LzmaWriter::new_no_header(Vec::new(), &options, false)?;
    packed.write_all(&fs::read(out_dir.join("core_bg.wasm"))?)?;
    fs::write(out_dir.join("core_bg.wasm.lzma"), packed.finish()?)?;
    Ok(())
}
