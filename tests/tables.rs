//! The table readers, fed in pieces, resumed and shared. What each format means is tested in api/tables.test.mjs.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeMap;
use tensorpane::formats::file_format::{FileOptions, Head};
use tensorpane::formats::reader::{Position, Reader};
use tensorpane::formats::sniff::{Sniffed, sniff};
use tensorpane::formats::tables::{HEAD_BYTES, Options, SAMPLE_ROWS, Table, splice};

/// Steps and the bits of values, by tag.
type Points = BTreeMap<String, Vec<(f64, u64)>>;

struct Read {
    points: Points,
    problems: Vec<String>,
    position: Position,
}

fn table(state: &[u8]) -> Table {
    Table::new(Options { direct: true, ..Options::default() }, state).unwrap()
}

fn read(table: Table, file: &[u8], from: u64, piece: usize) -> Read {
    let mut reader = Reader::new(Box::new(table), from);
    for chunk in file[from as usize..].chunks(piece) {
        reader.feed(chunk);
    }
    finish(reader)
}

fn finish(mut reader: Reader) -> Read {
    reader.advance(true);
    let mut points = Points::new();
    for column in reader.take_batches().into_iter().flat_map(|batch| batch.columns) {
        let own = column.chunks.iter().flat_map(|chunk| chunk.points());
        points.entry(column.tag).or_default().extend(own.map(|[step, _, value]| (step, value.to_bits())));
    }
    let problems = reader.out.problems.iter().map(|problem| problem.message.clone()).collect();
    Read { points, problems, position: reader.position() }
}

fn read_all(file: &str) -> Read {
    read(table(&[]), file.as_bytes(), 0, usize::MAX)
}

fn points(series: &[(&str, &[(f64, f64)])]) -> Points {
    let bits = |points: &[(f64, f64)]| points.iter().map(|&(step, value)| (step, value.to_bits())).collect();
    series.iter().map(|&(tag, points)| (tag.into(), bits(points))).collect()
}

/// Against the standard library, which rounds correctly.
fn check_numbers(numbers: &[String]) {
    let rows: String = numbers.iter().map(|number| format!("0,{number}\n")).collect();
    let read = read_all(&format!("step,x\n{rows}{}", "\n".repeat(64)));
    assert_eq!(read.points["x"].len(), numbers.len());
    for (text, (_, bits)) in numbers.iter().zip(&read.points["x"]) {
        assert_eq!(*bits, text.parse::<f64>().unwrap().to_bits(), "{text} was read as {}", f64::from_bits(*bits));
    }
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_digits_are_rounded_correctly(
        numbers in prop::collection::vec("-?[0-9]{1,12}(\\.0{0,6}[0-9]{1,20})?(e-[0-2][0-9])?", 100),
    ) {
        check_numbers(&numbers);
    }

    #[test]
    fn printed_doubles_are_rounded_correctly(doubles in prop::collection::vec((0u64..1 << 52, -20..30i32), 200)) {
        let forms = |&(fraction, power): &(u64, i32)| {
            let number = f64::from_bits(1023 << 52 | fraction) * 2f64.powi(power);
            [number.to_string(), format!("{number:e}"), format!("{number:.16}"), format!("{number:.18}")]
        };
        check_numbers(&doubles.iter().flat_map(forms).collect::<Vec<_>>());
    }
}

proptest! {
    #![proptest_config(Config { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Padding sends a row the long way.
    #[test]
    fn plain_rows_read_as_any_others(
        rows in prop::collection::vec("(-?[0-9](\\.[0-9])?)?(,(-?[0-9](\\.[0-9])?|nan|-)?){2,4}\r?\n|b,step,,a\n", 40),
    ) {
        let file = format!("step,a,wall_time,b\n0,1,2,\n{}", rows.concat());
        let (plain, padded) = (read_all(&file), read_all(&file.replace(',', ", ")));
        prop_assert_eq!((plain.points, plain.problems), (padded.points, padded.problems));
    }
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Here too, padding sends a row the long way.
    #[test]
    fn long_rows_read_as_any_others(
        tag in "tag|name",
        rows in prop::collection::vec(
            "(a|b|7|\"a\"|'=a|),(loss|a long name/of a tag|3|nan|\"x\"\"y\"|\"loss\"|x\"y|),([0-9]{1,2}|x),([0-9]\\.5|-|),\
             (-?[0-9](\\.[0-9])?|nan|),(false|false|true|TRUE|1|1.0|)(,9)?\r?\n|run,tag,step,wall_time,value,superseded\n",
            200,
        ),
    ) {
        let head = format!("run,{tag},step,wall_time,value,superseded\n{}", "a,loss,0,1,2,false\n".repeat(SAMPLE_ROWS));
        let batches = |file: String| {
            let mut reader = Reader::new(Box::new(table(&[])), 0);
            reader.feed(file.as_bytes());
            reader.advance(true);
            let problems: Vec<_> = reader.out.problems.iter().map(|problem| problem.message.clone()).collect();
            (reader.take_batches(), problems)
        };
        let body = rows.concat();
        prop_assert_eq!(batches(format!("{head}{body}")), batches(format!("{head}{}", body.replace(',', ", "))));
    }
}

#[test]
fn numbers_around_powers_of_two_are_rounded_correctly() {
    let around =
        |power| (-3..=3).map(move |units| f64::from_bits(2f64.powi(power).to_bits().wrapping_add_signed(units)));
    let forms = |number: f64| (8..23).map(move |decimals| format!("{number:.decimals$}"));
    check_numbers(&(-20..30).flat_map(around).flat_map(forms).collect::<Vec<_>>());
}

/// Each: a header, a row to fill the head with, and an awkward end that holds the same four points.
const AWKWARD: [(&str, &str, &str); 4] = [
    (
        "step,note,loss\r\n",
        "0,padding,\r\n",
        "1,\"two\r\nlines, \"\"quoted\"\"\",0.5\r\n\r\n 2 , \"é,😀\" , 0.25 \r\nloss,step,größe\r\n0.125,3,-1e-05",
    ),
    ("step;loss\r", "0;\r", "1;0,5\r2;\"0,25\"\rstep;größe;loss\r3;-0,00001;0,125\r"),
    (
        "",
        "{\"step\": 0}\n",
        "{\"step\": 1, \"loss\": 0.5, \"s\": \"}\\\"\"}\r\n\n{\"loss\": 0.25, \"step\": 2}\n{\"step\": 3, \"gr\\u00f6ße\": -1e-05, \"loss\": 0.125}",
    ),
    (
        "{\"log_history\": [",
        "{\"step\": 0},",
        "{\"step\": 1, \"loss\": 0.5, \"s\": \"]}\\\\\"},\n{\"step\": 2, \"loss\": 0.25}, {\"step\": 3, \"größe\": -1e-05, \"loss\": 0.125}], \"step\": 9}",
    ),
];

fn awkward_points() -> Points {
    points(&[("loss", &[(1.0, 0.5), (2.0, 0.25), (3.0, 0.125)]), ("größe", &[(3.0, -1e-5)])])
}

#[test]
fn bytes_may_be_split_anywhere() {
    for (header, filler, end) in AWKWARD {
        // The head is held until it is complete, so only what follows it is parsed as it arrives.
        let padded = filler.replacen('0', &format!("0{}", " ".repeat(8000)), 1);
        let head = format!("{header}{}", padded.repeat(HEAD_BYTES / padded.len() + 1));
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        for (head, end) in [(head.clone().into_bytes(), end.into()), (utf16(&head), utf16(end))] {
            for piece in [1, 2, 3, 7] {
                let mut reader = Reader::new(Box::new(table(&[])), 0);
                for chunk in [&head[..1], &head[1..3], &head[3..]].into_iter().chain(end.chunks(piece)) {
                    assert!(reader.feed(chunk));
                }
                let read = finish(reader);
                assert_eq!((read.points, read.problems), (awkward_points(), vec![]), "{header} in pieces of {piece}");
            }
        }
    }
}

#[test]
fn a_read_goes_on_from_a_file_that_ended_anywhere() {
    for (header, filler, end) in &AWKWARD[..3] {
        let file = format!("{header}{}{end}", filler.repeat(SAMPLE_ROWS + 1)).into_bytes();
        for length in file.len() - end.len()..=file.len() {
            let Position { next, state, .. } = read(table(&[]), &file[..length], 0, usize::MAX).position;
            let next = next.expect("the sample is complete");
            // What was read beyond `next` is provisional, and the store replaces it.
            let mut all = read(table(&[]), &[&file[..next as usize], b"\n"].concat(), 0, usize::MAX).points;
            let rest = read(table(&state), &file, next, 1);
            rest.points.into_iter().for_each(|(tag, points)| all.entry(tag).or_default().extend(points));
            assert_eq!((all, rest.problems), (awkward_points(), vec![]), "{header} cut at {length}");
        }
    }
}

#[test]
fn a_short_file_is_read_again_since_more_rows_may_show_its_dialect() {
    assert_eq!(read_all("step;loss\n1;1.000\n").position.next, None);
}

#[test]
fn a_part_is_spliced_only_if_the_rows_above_taught_nothing_new() {
    let rows = |count: usize| "1,0.5,\n".repeat(count);
    let state = |body: &str| read_all(&format!("step,a,b\n{body}")).position.state;
    let (assumed, after) = (state(&rows(100)), state(&rows(130)));
    assert_eq!(splice(&assumed, &state(&rows(200)), &after).unwrap(), Some(state(&rows(230))));
    assert_eq!(splice(&assumed, &state(&(rows(200) + "step,b,a\n")), &after).unwrap(), None);
    assert_eq!(splice(&assumed, &state(&(rows(200) + "1,0.5,2\n")), &after).unwrap(), None);
}

#[test]
fn files_are_known_by_their_first_bytes() {
    let verdict = |bytes: &[u8]| match sniff(&Head { bytes, whole: true, file: &FileOptions::default() }) {
        Ok(Sniffed::File { format }) => format,
        Ok(Sniffed::Gzip) => "gzip",
        Ok(Sniffed::Zip) => "zip",
        Err(error) => error.code,
    };
    let cases: [(&[u8], &str); 10] = [
        (b"step,loss\n1,0.5\n", "table"),
        (b"{\"step\": 1}\n{\"step\": 2}\n", "table"),
        (b"\x1f\x8b\x08\x00", "gzip"),
        (b"PK\x03\x04", "zip"),
        (b"\x93NUMPY\x01\x00", "npy"),
        (b"1,0.5\n2,0.25\n", "NO_HEADER"),
        (b"width,label\n1.5,3\n", "NO_STEP_COLUMN"),
        (b"{\"step\": 1, \"rate\": 0.1}", "NOT_A_LOG"),
        (b"\x80\x04\x95\x00\x00\x00", "NOT_A_LOG"),
        (b"", "NOT_A_LOG"),
    ];
    for (head, expected) in cases {
        assert_eq!(verdict(head), expected, "{}", head.escape_ascii());
    }
}
