#![no_main]

// An error is the right answer to most inputs. Only a panic or a hang is a finding.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(std::hint::black_box(tensorpane::autotune::exercise(bytes)));
});
