//! The rule of docs/restarts.md. What each log should give follows from how it was made.

mod support;

use proptest::collection::vec;
use proptest::prelude::*;
use support::{empty_store, seeded};
use tensorpane::batch::{Builder, Kind, Problem};
use tensorpane::store::{Counts, Scope, Store};

#[derive(Clone, Copy, Debug)]
enum Record {
    Point(&'static str, i64),
    Marker(i64),
}
use Record::{Marker, Point};

type File = Vec<Record>;

const NO_STEPS: [i64; 0] = [];

fn tagged(tag: &'static str, steps: impl IntoIterator<Item = i64>) -> File {
    steps.into_iter().map(|step| Point(tag, step)).collect()
}

fn loss(steps: impl IntoIterator<Item = i64>) -> File {
    tagged("loss", steps)
}

fn every(interval: usize, from: i64, to: i64) -> Vec<i64> {
    (from..=to).step_by(interval).collect()
}

fn feed(store: &mut Store, id: usize, records: &[Record], start: usize) -> Vec<Problem> {
    let mut builder = Builder::default();
    for (i, &record) in records.iter().enumerate() {
        match record {
            Point(tag, step) => {
                let column = builder.scalar_column(None, tag).unwrap();
                builder.push(column, [step as f64, (start + i) as f64, 0.0]);
            }
            Marker(step) => builder.restart(step as f64),
        }
    }
    store.ingest(id, builder.take()).unwrap()
}

fn open(store: &mut Store, id: usize) {
    store.open_file(id, &format!("events.out.tfevents.1.host.7.{id}"), "run", "", true);
}

/// The files were written one after another.
fn store_of(files: &[File]) -> Store {
    let mut store = empty_store();
    for (id, file) in files.iter().enumerate() {
        open(&mut store, id);
        feed(&mut store, id, file, id << 20);
    }
    store
}

/// The steps that are superseded, and those that are not, each in file order.
fn judged(store: &Store, tag: &str, scope: Scope) -> [Vec<i64>; 2] {
    let Ok(series) = store.series("run", tag, Kind::Scalar) else { return [vec![], vec![]] };
    let records = series.records(scope);
    let steps = records.steps.iter().zip(&records.superseded);
    [1, 0].map(|wanted| steps.clone().filter(|&(_, &flag)| flag == wanted).map(|(&step, _)| step as i64).collect())
}

fn superseded(files: &[File], tag: &str) -> Vec<i64> {
    judged(&store_of(files), tag, Scope::Whole)[0].clone()
}

fn kept(files: &[File], tag: &str, scope: Scope) -> Vec<i64> {
    judged(&store_of(files), tag, scope)[1].clone()
}

fn repeats(files: &[File]) -> u32 {
    store_of(files).catalog().runs[0].repeats
}

#[test]
fn one_step_logged_again_is_no_evidence_and_two_are() {
    assert_eq!(superseded(&[loss([1, 2, 3, 4, 2, 5])], "loss"), NO_STEPS);
    assert_eq!(superseded(&[loss([1, 2, 3, 4, 2, 2, 5])], "loss"), NO_STEPS);
    assert_eq!(superseded(&[loss([1, 2, 3, 4]), loss([4, 5])], "loss"), NO_STEPS);
    assert_eq!(superseded(&[loss([1, 2, 3, 4, 2, 3])], "loss"), [2, 3, 4]);
}

#[test]
fn irregular_steps_need_eight_points_among_three() {
    let old = loss(every(10, 10, 200));
    assert_eq!(superseded(&[old.clone(), loss(every(10, 135, 300))], "loss"), NO_STEPS);
    assert_eq!(superseded(&[old.clone(), loss(every(10, 125, 300))], "loss"), every(10, 130, 200));
    assert_eq!(superseded(&[old, loss(every(2, 101, 129))], "loss"), NO_STEPS);
}

#[test]
fn checkpoints_in_the_order_of_their_names_lose_nothing() {
    for count in [16, 120, 1200, 12_000] {
        let mut steps = every(1, 1, count);
        steps.sort_by_key(i64::to_string);
        assert_eq!(superseded(&[loss(steps.clone())], "loss"), NO_STEPS, "{count}");
        assert_eq!(repeats(&[loss(steps)]), 1, "{count}");
    }
}

#[test]
fn a_resumed_job_may_validate_at_step_zero_first() {
    let files = [loss([100, 200, 300, 400]), loss([0, 300, 400, 500])];
    assert_eq!(superseded(&files, "loss"), [300, 400]);
    assert_eq!(repeats(&files), 1);
}

#[test]
fn a_file_that_opens_by_redoing_one_tag_redoes_the_others() {
    let first = [loss(every(10, 10, 530)), tagged("acc", [400, 500]), tagged("ended", [400, 500])].concat();
    let resumed = [loss(every(10, 410, 600)), tagged("acc", [500, 600])].concat();
    assert_eq!(superseded(&[first.clone(), resumed.clone()], "acc"), [500]);
    assert_eq!(superseded(&[first.clone(), resumed], "ended"), NO_STEPS);

    // The second attempt dies before it validates, and the third goes on from its end.
    let third = [loss(every(10, 460, 600)), tagged("acc", [500, 600])].concat();
    assert_eq!(superseded(&[first, loss(every(10, 410, 450)), third], "acc"), [500]);
}

#[test]
fn only_a_confirmed_marker_supersedes_a_tag_that_ends() {
    let first = [loss(every(10, 10, 100)), tagged("ended", [10, 50, 90])].concat();
    let after = |marker, steps: &[i64]| [first.clone(), [vec![Marker(marker)], loss(steps.to_vec())].concat()];
    assert_eq!(superseded(&after(50, &[50]), "ended"), [50, 90]);
    assert_eq!(superseded(&after(50, &[60]), "ended"), [50, 90]);
    // The marker counts epochs.
    assert_eq!(superseded(&after(5, &[60]), "ended"), NO_STEPS);
    assert_eq!(superseded(&after(5, &[60]), "loss"), every(10, 60, 100));
    for steps in [&[][..], &[0], &[110]] {
        assert_eq!(superseded(&after(0, steps), "ended"), NO_STEPS);
        assert_eq!(superseded(&after(0, steps), "loss"), NO_STEPS);
    }
}

#[test]
fn files_side_by_side_are_both_superseded_by_a_later_one() {
    let mut store = empty_store();
    for (id, (steps, start)) in [([1, 2, 3, 4], 0), ([1, 2, 3, 4], 1), ([3, 4, 5, 6], 100)].into_iter().enumerate() {
        open(&mut store, id);
        feed(&mut store, id, &loss(steps), start);
    }
    assert_eq!(judged(&store, "loss", Scope::Whole), [vec![3, 4, 3, 4], vec![1, 2, 1, 2, 3, 4, 5, 6]]);
    let counts = store.series("run", "loss", Kind::Scalar).unwrap().standings(Scope::Whole).counts;
    assert_eq!(counts, Counts { kept: 8, superseded: 4, out_of_order: 0 });
}

#[test]
fn points_that_follow_a_higher_step_are_counted() {
    let store = store_of(&[loss([3, 1, 2, 6, 7]), loss([4, 8])]);
    let counts = store.series("run", "loss", Kind::Scalar).unwrap().standings(Scope::Whole).counts;
    assert_eq!(counts, Counts { kept: 7, superseded: 0, out_of_order: 3 });
}

#[test]
fn a_counter_that_overflows_loses_nothing_and_is_reported() {
    let steps: Vec<i64> = (1..=100i64).map(|i| i64::from((i * 100_000_007) as i32)).collect();
    let mut store = empty_store();
    open(&mut store, 0);
    let problems = feed(&mut store, 0, &loss(steps.clone()), 0);
    assert_eq!(judged(&store, "loss", Scope::Whole), [vec![], steps]);
    assert_eq!(problems.len(), 2);
    assert!(problems[0].message.starts_with("the step jumps from 2100000147 to -2094967142"));
}

#[test]
fn files_are_read_by_the_numbers_in_their_names() {
    let order = ["1.6165e9.h", "1.61651234e9.h", "1.6166e9.h", "1700000000.h.9.2", "1700000000.h.9.10", "1700000001.a"];
    let mut store = empty_store();
    for (id, name) in order.into_iter().enumerate().rev() {
        store.open_file(id, &format!("events.out.tfevents.{name}"), "run", "", true);
        feed(&mut store, id, &loss([id as i64]), 0);
    }
    assert_eq!(judged(&store, "loss", Scope::Whole)[1], [0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_repeat_needs_evidence_too() {
    assert_eq!(repeats(&[loss(0..10), loss(0..3)]), 2);
    assert_eq!(repeats(&[loss(0..10), loss([0])]), 1);
    assert_eq!(repeats(&[loss(0..10), loss(1..10)]), 1);
    assert_eq!(repeats(&[loss(every(10, 10, 200)), loss(every(10, 15, 200))]), 2);
    assert_eq!(repeats(&[0, 1, 2, 0, 1].map(|step| loss([step]))), 2);

    // The second training validates only after it was resumed.
    let first = [loss(0..10), tagged("acc", [5, 9])].concat();
    assert_eq!(repeats(&[first, loss(0..3), [loss(3..10), tagged("acc", [5, 9])].concat()]), 2);
}

#[test]
fn joined_repeats_carry_on_in_each_tags_own_units() {
    let fit = |epochs, iterations: Vec<i64>| {
        [tagged("epoch", 0..epochs), loss(every(100, 100, 100 * epochs)), tagged("iteration", iterations)].concat()
    };
    let files = [fit(3, vec![7, 14, 21]), fit(2, vec![28, 35])];
    assert_eq!(kept(&files, "epoch", Scope::Joined), [0, 1, 2, 3, 4]);
    assert_eq!(kept(&files, "loss", Scope::Joined), [100, 200, 300, 400, 500]);
    assert_eq!(kept(&files, "iteration", Scope::Joined), [7, 14, 21, 28, 35]);

    // The first training is resumed, and stops short of where it had been.
    assert_eq!(kept(&[loss(0..10), loss(3..5), loss(0..2)], "loss", Scope::Joined), every(1, 0, 6));
}

#[test]
fn a_rerun_that_logs_less_often_starts_at_zero() {
    let files = [loss(every(10, 0, 990)), loss(every(50, 0, 950))];
    assert_eq!((repeats(&files), kept(&files, "loss", Scope::Whole)), (2, every(50, 0, 950)));
}

#[test]
fn a_final_result_at_step_zero_stays_with_its_training() {
    let training = [loss(1..=10), tagged("acc", (1..=10).chain([0]))].concat();
    let files = [training.clone(), training];
    assert_eq!(repeats(&files), 2);
    for repeat in 0..2 {
        assert_eq!(kept(&files, "acc", Scope::Repeat(repeat)), [every(1, 1, 10), vec![0]].concat());
    }
}

#[test]
fn a_resume_does_not_vouch_for_a_later_evaluation_of_an_early_checkpoint() {
    let first = [loss(0..1000), tagged("acc", every(100, 99, 899))].concat();
    assert_eq!(superseded(&[first, loss(990..1000), tagged("acc", [299])], "acc"), NO_STEPS);
}

#[test]
fn joining_leaves_a_resumed_tag_and_writers_side_by_side_alone() {
    let attempt = |steps| [loss(steps), tagged("batch", 0..10)].concat();
    let files = [attempt(0..100), attempt(80..200)];
    assert_eq!(kept(&files, "loss", Scope::Joined), every(1, 0, 199));
    assert_eq!(kept(&files, "batch", Scope::Joined), every(1, 0, 19));

    let mut ranks = empty_store();
    for id in 0..2 {
        open(&mut ranks, id);
        feed(&mut ranks, id, &loss(0..3), id);
    }
    assert_eq!(judged(&ranks, "loss", Scope::Joined)[1], [0, 1, 2, 0, 1, 2]);
}

#[test]
fn the_catalog_changes_when_a_repeat_is_proven() {
    let mut store = store_of(&[loss(0..5), loss([0])]);
    let before = store.structure();
    feed(&mut store, 1, &loss([1]), 2 << 20);
    let proven = store.structure();
    feed(&mut store, 1, &loss([2]), 3 << 20);
    assert!(before != proven && proven == store.structure());
}

/// Rising from above zero.
fn any_steps(length: std::ops::Range<usize>) -> impl Strategy<Value = Vec<i64>> {
    let irregular = vec(1..200i64, length.clone()).prop_map(|gaps| {
        let mut step = 0;
        let advance = |gap| {
            step += gap;
            step
        };
        gaps.into_iter().map(advance).collect()
    });
    prop_oneof![irregular, (1..100i64, length).prop_map(|(gap, n)| (1..=n as i64).map(|i| i * gap).collect())]
}

/// One file, or two.
fn in_files(first: &[i64], second: &[i64], apart: bool) -> Vec<File> {
    let files = vec![loss(first.to_vec()), loss(second.to_vec())];
    if apart { files } else { vec![files.concat()] }
}

fn any_files() -> impl Strategy<Value = Vec<File>> {
    let stretch = (prop::sample::select(&["loss", "acc"][..]), 0..8i64, 1..5i64);
    let piece = prop_oneof![
        6 => stretch.prop_map(|(tag, from, length)| tagged(tag, from..from + length)),
        1 => (0..8i64).prop_map(|step| vec![Marker(step)]),
    ];
    vec(vec(piece, 0..5).prop_map(|pieces| pieces.concat()), 1..4)
}

fn everything(store: &Store) -> Vec<[Vec<i64>; 2]> {
    let scopes = [Scope::Whole, Scope::Joined, Scope::Repeat(0), Scope::Repeat(1)];
    scopes.into_iter().flat_map(|scope| ["loss", "acc"].map(|tag| judged(store, tag, scope))).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn shuffled_distinct_steps_lose_nothing(steps in any_steps(1..1500).prop_shuffle(), cut in any::<prop::sample::Index>()) {
        let (first, second) = steps.split_at(cut.index(steps.len()));
        let files = in_files(first, second, steps.len() % 2 == 0);
        prop_assert_eq!(kept(&files, "loss", Scope::Whole), steps);
        prop_assert_eq!(repeats(&files), 1);
    }

    #[test]
    fn a_stray_point_supersedes_nothing(
        steps in any_steps(1..60),
        stray in prop_oneof![Just(0), 0..3000i64],
        place in any::<prop::sample::Index>(),
        apart: bool,
    ) {
        let (before, after) = steps.split_at(place.index(steps.len() + 1));
        let files = in_files(before, &[&[stray], after].concat(), apart);
        prop_assert_eq!(superseded(&files, "loss"), NO_STEPS);
        prop_assert_eq!(repeats(&files), 1);
    }

    /// Without a marker, two steps must be done again.
    #[test]
    fn a_resume_supersedes_exactly_the_old_tail(
        steps in any_steps(3..60),
        places in any::<[prop::sample::Index; 3]>(),
        apart: bool,
        marked: bool,
    ) {
        let least = if marked { 1 } else { 2 };
        let from = places[0].index(steps.len() + 1 - least);
        let [died, ended] = [1, 2].map(|i| from + least + places[i].index(steps.len() + 1 - from - least));
        let marker = if marked { vec![Marker(steps[from])] } else { vec![] };
        let attempts = [loss(steps[..died].to_vec()), [marker, loss(steps[from..ended].to_vec())].concat()];
        let files = if apart { attempts.to_vec() } else { vec![attempts.concat()] };
        prop_assert_eq!(judged(&store_of(&files), "loss", Scope::Whole), [&steps[from..died], &steps[..ended]]);
    }

    #[test]
    fn a_resume_at_other_steps_supersedes_exactly_the_old_tail(old in vec(50..150i64, 40..60), new in vec(50..150i64, 20..40), from in 0..1000i64) {
        // Old steps are even and new ones odd, so that none occurs twice.
        let from_start = |start: i64, gaps: &[i64]| -> Vec<i64> {
            (1..=gaps.len()).map(|count| start + 2 * gaps[..count].iter().sum::<i64>()).collect()
        };
        let old = from_start(0, &old);
        let new = from_start(2 * from + 1, &new);
        let tail: Vec<i64> = old.iter().copied().filter(|&step| step > new[0]).collect();
        prop_assert_eq!(superseded(&in_files(&old, &new, from % 2 == 0), "loss"), tail);
    }

    #[test]
    fn a_live_view_equals_a_fresh_load(files in any_files(), batch in 1..6usize) {
        let mut live = empty_store();
        let mut so_far = vec![File::new(); files.len()];
        for (id, file) in files.iter().enumerate().rev() {
            open(&mut live, id);
            for records in file.chunks(batch) {
                feed(&mut live, id, records, (id << 20) + so_far[id].len());
                so_far[id].extend(records);
                prop_assert_eq!(everything(&live), everything(&store_of(&so_far)));
            }
        }
    }

    #[test]
    fn the_repeats_share_out_every_record(files in any_files()) {
        let store = store_of(&files);
        let count = |scope| judged(&store, "loss", scope).concat().len();
        let in_repeats: usize = (0..repeats(&files)).map(|repeat| count(Scope::Repeat(repeat))).sum();
        prop_assert_eq!([in_repeats, count(Scope::Joined)], [count(Scope::Whole); 2]);
    }
}
