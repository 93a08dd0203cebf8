//! The JSON mapping of a snapshot, against what protobuf's Python library wrote and the mapping's specification.

#[path = "support/json_document.rs"]
mod json_document;

use json_document::{Parsed, model_from};
use serde_json::{Value, json};
use std::path::PathBuf;
use tensorpane::autotune::decode;
use tensorpane::autotune::json::{read_parallelism, to_json};
use tensorpane::autotune::proto::ModelProto;
use tensorpane::base::error::ErrorKind;

/// Each real snapshot, with the JSON that Python gave for it.
fn snapshots() -> Vec<(ModelProto, Value)> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pipelines");
    let mut snapshots = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "pb") {
            let facts: Value = serde_json::from_slice(&std::fs::read(path.with_extension("json")).unwrap()).unwrap();
            snapshots.push((in_order(decode(&std::fs::read(path).unwrap()).unwrap()), facts["message"].clone()));
        }
    }
    assert_eq!(snapshots.len(), 15);
    snapshots
}

fn in_order(mut model: ModelProto) -> ModelProto {
    model.nodes.sort_by_key(|entry| entry.key);
    model
}

fn written(model: &ModelProto) -> Value {
    serde_json::to_value(to_json(model)).unwrap()
}

fn with_snake_case_keys(value: &Value) -> Value {
    let snake_case = |key: &str| {
        let spell = |c: char| if c.is_uppercase() { format!("_{}", c.to_lowercase()) } else { c.to_string() };
        key.chars().map(spell).collect::<String>()
    };
    match value {
        Value::Object(object) => {
            object.iter().map(|(key, value)| (snake_case(key), with_snake_case_keys(value))).collect()
        }
        Value::Array(items) => items.iter().map(with_snake_case_keys).collect(),
        other => other.clone(),
    }
}

#[test]
fn real_snapshots_have_the_json_that_python_gives_them() {
    for (model, json) in snapshots() {
        assert_eq!(written(&model), json);
        assert_eq!(in_order(model_from(&json).unwrap()), model);
    }
}

#[test]
fn every_field_is_read_by_either_name_and_written_back() {
    let parameter =
        json!({"name": "p", "value": 1.0, "stateValue": 2.0, "min": "-Infinity", "max": "Infinity", "tunable": true});
    let node = json!({
        "id": "-7", "name": "é", "autotune": true, "bufferedBytes": "4", "bufferedElements": "5", "bytesConsumed": "6",
        "bytesProduced": "7", "numElements": "8", "processingTime": "9", "recordMetrics": true,
        "parameters": [parameter, {}], "inputProcessingTimeSum": 0.5, "inputProcessingTimeCount": "13",
        "inputs": ["0", "-9223372036854775808"], "nodeClass": "ASYNC_UNKNOWN_RATIO", "ratio": "NaN", "memoryRatio": -1.0,
    });
    let json = json!({
        "nodes": {"-7": node, "0": {"nodeClass": 99}}, "output": "-7", "idCounter": "9223372036854775807",
        "optimizationParams": {"algorithm": "STAGE_BASED", "cpuBudget": "2", "ramBudget": "3", "modelInputTime": 1.0},
        "gapTimes": ["18446744073709551615", "0"], "datasetName": "d",
    });
    assert_eq!(written(&model_from(&json).unwrap()), json);
    assert_eq!(written(&model_from(&with_snake_case_keys(&json)).unwrap()), json);
}

#[test]
fn nulls_and_defaults_are_left_out_but_an_empty_message_is_not() {
    let json = json!({
        "nodes": null, "output": 0, "gapTimes": [], "datasetName": "", "futureField": [1],
        "optimizationParams": {"algorithm": "DEFAULT", "cpuBudget": null, "modelInputTime": -0.0},
    });
    assert_eq!(written(&model_from(&json).unwrap()), json!({"optimizationParams": {}}));
    assert_eq!(written(&ModelProto::default()), json!({}));
}

#[test]
fn an_integer_is_taken_only_where_it_is_exact() {
    let output = |value: &Value| model_from(&json!({"output": value})).map(|model| model.output);
    for (value, expected) in [
        (json!(1e3), 1000),
        (json!("1e3"), 1000),
        (json!("-2.50E+1"), -25),
        (json!("007"), 7),
        (json!((1i64 << 53) - 1), (1 << 53) - 1),
        (json!("9007199254740993"), (1 << 53) + 1),
    ] {
        assert_eq!(output(&value), Ok(expected), "{value}");
    }
    let texts = ["", "-", "+1", " 1", "1.5", "1e16", "0x10", "NaN", "9223372036854775808", "-9223372036854775809"];
    for value in texts.map(Value::from).into_iter().chain([json!(1i64 << 53), json!(0.5), json!(true), json!([1])]) {
        assert!(output(&value).unwrap_err().message.contains("fits int64"), "{value}");
    }
}

#[test]
fn a_double_may_be_text_in_the_grammar_of_json() {
    let ratio = |text| model_from(&json!({"nodes": {"1": {"ratio": text}}})).map(|model| model.nodes[0].value.ratio);
    assert_eq!(ratio("-1.25e-2"), Ok(-0.0125));
    for text in ["", ".5", "1.", "1.2.3", "+1", "1e", "1e+", "1e+-1", "1e1.5", "1,5", "inf", "-NaN", "nan"] {
        assert!(ratio(text).unwrap_err().message.ends_with("expected a number"), "{text}");
    }
}

#[test]
fn a_wrong_value_is_named_by_its_path() {
    for (json, opening) in [
        (json!(null), "model is null; expected a plain object"),
        (json!({"nodes": []}), "model.nodes is []; expected a plain object"),
        (json!({"nodes": {"3": null}}), "model.nodes.3 is null; expected a plain object"),
        (json!({"nodes": {"map": {}}}), "model.nodes.map is \"map\"; expected a whole number that fits int64"),
        (json!({"nodes": {"3": {"num_elements": 1.5}}}), "model.nodes.3.numElements is 1.5; expected a whole"),
        (json!({"nodes": {"3": {"inputs": 4}}}), "model.nodes.3.inputs is 4; expected an array"),
        (json!({"nodes": {"3": {"parameters": [{}, {"tunable": 1}]}}}), "model.nodes.3.parameters.1.tunable is 1;"),
        (json!({"nodes": {"3": {"nodeClass": "3"}}}), "model.nodes.3.nodeClass is \"3\"; expected a number or one of"),
        (json!({"optimizationParams": {"algorithm": 1u32 << 31}}), "model.optimizationParams.algorithm is 2147483648"),
        (json!({"gapTimes": [1, "-1"]}), "model.gapTimes.1 is \"-1\"; expected a whole number that fits uint64"),
        (json!({"datasetName": 5}), "model.datasetName is 5; expected text"),
    ] {
        let error = model_from(&json).unwrap_err();
        assert_eq!((error.kind, error.code), (ErrorKind::Type, "INVALID_MODEL"));
        assert!(error.message.starts_with(opening), "{error}");
    }
}

#[test]
fn a_million_items_of_all_kinds_together_are_the_limit() {
    let mut json = json!({"nodes": {"1": {"inputs": [2], "parameters": [{}]}}});
    json["gapTimes"] = vec![0; 999_997].into();
    assert_eq!(model_from(&json).unwrap().gap_times.len(), 999_997);
    json["nodes"]["2"] = json!({});
    assert_eq!(model_from(&json).unwrap_err().code, "SNAPSHOT_TOO_LARGE");
}

#[test]
fn parallelism_is_a_map_from_ids_to_numbers() {
    let read = |json: Value| read_parallelism(&Parsed::default(), &&json);
    assert_eq!(read(json!(null)), Ok(vec![]));
    assert_eq!(read(json!({"4": 2, "9": "8"})), Ok(vec![(4, 2.0), (9, 8.0)]));
    let error = read(json!({"4": true})).unwrap_err();
    assert_eq!((error.code, &*error.message), ("INVALID_OPTIONS", "parallelism.4 is true; expected a number"));
}
