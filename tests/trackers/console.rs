use crate::{assert_points, points, read, read_growing};
use tensorpane::formats::file_format::{FileOptions, Head};
use tensorpane::formats::trackers::console::FORMAT;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/trackers/console/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn assert_text(text: &str, expected: &[(&str, &str)]) {
    assert_points(&read(&FORMAT, text.as_bytes()), expected);
}

fn is_recognised(text: &str) -> bool {
    (FORMAT.recognise)(&Head { bytes: text.as_bytes(), whole: true, file: &FileOptions::default() }).unwrap()
}

#[test]
fn nanogpt_among_its_settings_and_a_traceback() {
    let expected = [
        ("loss", "0=4.2649 10=3.2438 20=NaN 250=2.0283"),
        ("mfu", "0=-100 10=3.68 20=3.68 250=3.31"),
        ("time", "0=20312.45 10=101.22 20=100.1 250=7000.13"),
        ("train/loss", "0=4.2874 250=1.9654"),
        ("val/loss", "0=4.2823 250=2.0641"),
    ];
    assert_points(&read(&FORMAT, &sample("nanogpt.log")), &expected);
}

#[test]
fn other_trainers_lines() {
    let cases = [
        ("torchtune.txt", 4, "lr", "1=0.00002 2=0.00004"),
        ("modded.txt", 3, "val_loss", "0=10.8258 125=4.36"),
        ("megatron.out", 7, "lm loss", "10=10.1 20=10.2"),
        ("titan.log", 4, "tps", "10=1234 20=1234"),
        ("hf.out", 5, "learning_rate", "0.1=0.00005 0.2=0.00005"),
        ("imagenet.log", 3, "Loss", "1=2 201=2 392=2.1 592=2.1"),
        ("splits.log", 5, "val/loss", "1=0.15 2=0.25"),
    ];
    for (name, tags, tag, expected) in cases {
        let found = points(&read(&FORMAT, &sample(name)));
        assert_eq!((found.len(), found[tag].as_str()), (tags, expected), "{name}: {found:?}");
    }
}

#[test]
fn prose_is_not_data() {
    let lines = [
        "Saving checkpoint at step 500 with loss 0.3",
        "Resuming from step 200, lr 0.001",
        "step 100: saving checkpoint 3",
        "Step 3: install 2 packages",
        "ValueError: step 12: loss 1e9",
        "WARNING step 5 grad 1e9",
        "  File \"train.py\", line 12, in step",
        "Namespace(epoch=10, lr=0.1)",
        "{'lr': 0.1, 'epoch': 100, 'model': 'gpt'}",
        "Epoch 1:  10%|#   | 10/100 [00:05<00:45, 2it/s, loss=0.3]",
        "step=1 api_key=12345 db_password: 1.5",
    ];
    for line in lines {
        assert_eq!(points(&read(&FORMAT, format!("{line}\n").as_bytes())), [].into(), "{line}");
    }
}

#[test]
fn instructions_are_no_log() {
    assert!(is_recognised("step 1 loss 0.5\nstep 2 loss 0.25\n"));
    assert!(!is_recognised("Step 1: version 1.5\nStep 2: wait 5\nStep 3: wait 6\n"));
}

#[test]
fn a_number_in_another_unit_is_another_line() {
    assert_text("step 1 dt 900ms\nstep 2 dt 1.1 s\nstep 3 dt 950 ms\n", &[("dt", "1=900 3=950"), ("dt (s)", "2=1.1")]);
}

#[test]
fn steps_are_counted_across_epochs_and_a_redone_epoch_keeps_its_own() {
    let lines =
        [(1, 0), (1, 10), (2, 0), (2, 10), (2, 0)].map(|(epoch, step)| format!("epoch {epoch} step {step} x 1\n"));
    assert_text(&lines.concat(), &[("x", "0=1 10=1 20=1 30=1 20=1")]);
}

#[test]
fn results_of_an_epoch_and_of_validation_batches_go_at_the_latest_step() {
    let text = "step 50/100 loss 2\nepoch 1 acc 0.5\nval step 3/8 loss 3\nstep 60/100 loss 1\n";
    assert_text(text, &[("acc", "50=0.5"), ("loss", "50=2 60=1"), ("val/loss", "50=3")]);
}

#[test]
fn a_long_line_costs_only_itself() {
    let text = format!("step 1 x 1\n{} step 2 x 2\nstep 3 x 3\n", "-".repeat(100_000));
    assert_points(&read_growing(&FORMAT, text.as_bytes(), 50_000), &[("x", "1=1 3=3")]);
}

#[test]
fn a_growing_log_reads_as_the_whole_one() {
    for name in ["nanogpt.log", "imagenet.log", "titan.log"] {
        let bytes = sample(name);
        for cut in 0..bytes.len() {
            assert_eq!(points(&read_growing(&FORMAT, &bytes, cut)), points(&read(&FORMAT, &bytes)), "{name} at {cut}");
        }
    }
}
