import gzip
import json
import math
import pickle
import shutil
import struct
import subprocess
import sys
import warnings

import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
import tensorpane
from support import CORPUS, FIXTURES, ROOT, nodes_of, write_run
from tensorpane import TensorpaneError, TensorpaneWarning

pytestmark = pytest.mark.filterwarnings("error")

EVENT_CASES = [
    *["pytorch", "tensorboardx", "tf1-summary", "tf2-summary", "keras", "lightning", "hf-trainer", "sb3", "tff-fedavg"],
    *["edge-nonfinite", "edge-out-of-order", "edge-repeated-step", "edge-resumed", "edge-root-run", "edge-tags"],
]
STORES = sorted(path.parent.name for path in FIXTURES.glob("trackers/*/expected.json"))


def bits(number):
    return "NaN" if math.isnan(number) else struct.pack("d", number)


def series_in(table):
    series = {}
    for row in table.to_pylist():
        series.setdefault((row["run"], row["tag"]), []).append(row)
    return series


def test_it_is_the_installed_package():
    assert ROOT not in (ROOT / tensorpane.__file__).parents
    assert shutil.which("node") is None
    assert tensorpane.__version__ == json.loads((ROOT / "package.json").read_text())["version"]


@pytest.mark.parametrize("case", EVENT_CASES)
def test_points_are_those_that_tensorboard_reads(case):
    runs = json.loads((FIXTURES / f"corpus/expected/{case}.json").read_text(encoding="utf-8"))["runs"]
    expected = {
        (run, tag): list(
            zip(one["steps"], one["wallTimes"], [bits(float(value)) for value in one["values"]], strict=True)
        )
        for run, kinds in runs.items()
        for tag, one in kinds.get("scalars", {}).items()
    }
    series = series_in(tensorpane.read(CORPUS / case))
    found = {key: [(row["step"], row["wall_time"], bits(row["value"])) for row in rows] for key, rows in series.items()}
    assert found == expected


@pytest.mark.parametrize("store", STORES)
def test_points_are_those_that_a_tracker_reads(store):
    runs = json.loads((FIXTURES / f"trackers/{store}/expected.json").read_text(encoding="utf-8"))
    expected = {(run, tag): points for run, kinds in runs.items() for tag, points in kinds["scalars"].items()}
    with warnings.catch_warnings():
        # Some stores have a run that was killed.
        warnings.filterwarnings("ignore", "unfinished", TensorpaneWarning)
        series = series_in(tensorpane.read(FIXTURES / f"trackers/{store}/logs"))
        names = tensorpane.runs(FIXTURES / f"trackers/{store}/logs")["run"].to_pylist()
    assert sorted(names) == sorted(runs)
    assert expected
    for key, points in expected.items():
        assert sorted(str(row["value"]) for row in series[key]) == sorted(str(float(point[1])) for point in points)
        # To their trackers, system metrics have no steps.
        if points[0][0] is not None:
            assert sorted(row["step"] for row in series[key]) == sorted(point[0] for point in points)


def test_the_table_is_the_export(tmp_path):
    export = tmp_path / "points.parquet"
    subprocess.run(["tensorpane", "export", CORPUS / "tff-fedavg", "-o", export], check=True)
    table = tensorpane.read(CORPUS / "tff-fedavg")
    assert [(field.name, str(field.type)) for field in table.schema] == [
        *[("run", "string"), ("tag", "string"), ("step", "int64")],
        *[("wall_time", "double"), ("value", "double"), ("superseded", "bool")],
    ]
    assert table.equals(pyarrow.parquet.read_table(export))
    assert tensorpane.read(export).equals(table)


def test_a_part_of_the_table_can_be_saved_and_read_again(tmp_path):
    part = tensorpane.read(CORPUS / "tff-fedavg").slice(70, 100)
    pyarrow.parquet.write_table(part, tmp_path / "part.parquet")
    assert part.schema.metadata is None
    assert tensorpane.read(tmp_path / "part.parquet").equals(part)


def test_the_abandoned_steps_of_a_resumed_job_are_marked():
    # It ran to step 19, and resumed at 12.
    frame = tensorpane.read(CORPUS / "edge-resumed", tag="^loss$").to_pandas()
    assert list(frame[frame.superseded].step) == list(range(12, 20))
    assert list(frame[~frame.superseded].step) == list(range(30))


def test_pandas_and_polars_take_it(tmp_path):
    write_run(tmp_path / "a", "step,loss\n0,4\n1,nan\n2,0.1\n", {"lr": 0.5})
    write_run(tmp_path / "b", "step,loss\n0,3\n", {"lr": 0.25})
    points, runs = tensorpane.read(tmp_path), tensorpane.runs(tmp_path)
    best = pandas.merge(points.to_pandas(), runs.to_pandas(), on="run").groupby("lr").value.min()
    assert best.to_dict() == {0.25: 3, 0.5: 0.1}
    frame = polars.from_arrow(points).join(polars.from_arrow(runs), on="run")
    assert frame["value"].is_nan().sum() == 1
    assert frame["wall_time"].null_count() == 4


def test_every_point_of_a_long_series_is_there(tmp_path):
    count = 600_000
    write_run(tmp_path / "run", "step,loss\n" + "".join(f"{step},{step / 7!r}\n" for step in range(count)))
    table = tensorpane.read(tmp_path)
    assert table["step"].to_pylist() == list(range(count))
    assert table["value"].to_pylist() == [step / 7 for step in range(count)]


def test_steps_that_are_not_whole_stay_as_they_are(tmp_path):
    write_run(tmp_path / "run", "step,epoch,loss\n10,0.5,4\n20,1.0,2\n")
    assert tensorpane.read(tmp_path, tag="loss")["step"].to_pylist() == [10, 20]
    assert tensorpane.read(tmp_path, tag="loss", step_column="epoch")["step"].to_pylist() == [0.5, 1]


def test_run_and_tag_are_patterns():
    table = tensorpane.read(CORPUS / "tff-fedavg", "^FedAvg/seed[01]", "train/loss$")
    assert set(series_in(table)) == {(f"fedavg/seed{seed}", "client_work/train/loss") for seed in (0, 1)}


@pytest.mark.parametrize("name", ["export", "--port", "a b, c", "größe 日本", "$HOME;'\""])
def test_any_folder_name_is_a_path(tmp_path, monkeypatch, name):
    write_run(tmp_path / name / name)
    monkeypatch.chdir(tmp_path)
    assert tensorpane.read(name)["run"].to_pylist() == [f"{name}/metrics.csv"] * 2


def test_several_folders_are_named(tmp_path):
    old, new = (write_run(tmp_path / name / "run").parent for name in ("old", "new"))
    assert tensorpane.runs([old, str(new)])["run"].to_pylist() == ["new/run/metrics.csv", "old/run/metrics.csv"]
    assert tensorpane.runs(tmp_path.glob("*"))["run"].to_pylist() == ["new/run/metrics.csv", "old/run/metrics.csv"]
    assert set(tensorpane.read({"a": old, "b": new})["run"].to_pylist()) == {"a/run/metrics.csv", "b/run/metrics.csv"}


def test_an_archive_is_its_folder():
    zipped = tensorpane.read(FIXTURES / "archives/edge-resumed.zip")
    assert zipped.drop_columns("run").equals(tensorpane.read(CORPUS / "edge-resumed").drop_columns("run"))


def test_logs_without_scalars_are_an_empty_table():
    table = tensorpane.read(CORPUS / "pytorch", tag="^input$")
    assert (table.num_rows, table.num_columns) == (0, 6)


@pytest.mark.parametrize(("case", "kind"), [("damage-payload", "damage"), ("damage-truncated", "unfinished")])
def test_damage_is_a_warning_at_the_call(case, kind):
    with pytest.warns(TensorpaneWarning, match=rf"^{kind}: .*tfevents.* at byte \d+: ") as warned:
        table = tensorpane.read(CORPUS / case)
    assert table.num_rows > 0
    assert {warning.filename for warning in warned} == {__file__}


def test_each_read_warns():
    program = "import sys, tensorpane\nfor _ in range(2): tensorpane.read(sys.argv[1])"
    result = subprocess.run([sys.executable, "-c", program, CORPUS / "damage-payload"], capture_output=True, check=True)
    assert result.stderr.count(b"TensorpaneWarning: damage: structure-byte/") == 2


def test_a_file_that_cannot_be_read_costs_only_itself(tmp_path):
    write_run(tmp_path / "good")
    packed = bytearray(gzip.compress(next((CORPUS / "edge-resumed").rglob("*tfevents*")).read_bytes()))
    packed[10:14] = b"\xff" * 4
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad/events.out.tfevents.1.host.gz").write_bytes(packed)
    with pytest.warns(TensorpaneWarning, match=r"^error: bad/events.out.tfevents.1.host.gz: \w"):
        assert tensorpane.read(tmp_path)["value"].to_pylist() == [4, 2]


@pytest.mark.parametrize("function", [tensorpane.read, tensorpane.runs])
def test_a_failure_names_the_file_and_the_cause(tmp_path, monkeypatch, function):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("nothing to see\n")
    (tmp_path / "ruined").mkdir()
    (tmp_path / "ruined/events.out.tfevents.1.host").write_bytes(b"garbage" * 50)
    write_run(tmp_path / "run")
    with pytest.raises(FileNotFoundError, match=r"^gone: no such file") as raised:
        function("gone")
    assert isinstance(raised.value, TensorpaneError)
    assert pickle.loads(pickle.dumps(raised.value)).code == "NOT_FOUND"
    for arguments, message in [
        (["notes.txt"], "^notes.txt: not a log"),
        (["ruined"], "^ruined: events.out.tfevents.1.host: not an event file, or wholly damaged"),
        (["empty"], "^empty: no logs were found"),
        (["run", "other"], '^run: no run matches "other"'),
        (["run", "("], "^run: invalid regular expression"),
        (["s3://bucket/runs"], "^s3://bucket/runs: only local paths"),
        ([""], "empty text"),
        ([[]], "name a log directory"),
    ]:
        with pytest.raises(TensorpaneError, match=message):
            function(*arguments)
    with pytest.raises(TypeError, match="logs is None"):
        function(None)
    with pytest.raises(TypeError, match=r"run is \['a'\]; expected text"):
        function("run", ["a"])
    assert nodes_of() == []


def test_hyperparameters_are_typed_columns(tmp_path):
    first = {"lr": 1, "batch": 32, "amp": True, "opt": {"name": "adam"}, "warmup": 100, "dims": [1, 2], "run": "x"}
    write_run(tmp_path / "run2", config=first)
    write_run(tmp_path / "run10", config={"lr": 1e-3, "batch": None, "amp": False, "warmup": "auto", "seed": 2**40})
    write_run(tmp_path / "run11")
    expected = {
        "run": ["run2/metrics.csv", "run10/metrics.csv", "run11/metrics.csv"],
        "amp": [True, False, None],
        "batch": [32, None, None],
        "dims": ["[1,2]", None, None],
        "lr": [1.0, 1e-3, None],
        "opt/name": ["adam", None, None],
        "hparam/run": ["x", None, None],
        "seed": [None, 2**40, None],
        "warmup": ["100", "auto", None],
    }
    table = tensorpane.runs(tmp_path)
    assert list(table.to_pydict().items()) == list(expected.items())
    assert table.schema.types == pyarrow.table(expected).schema.types
    assert tensorpane.runs(tmp_path, run="11").to_pydict() == {"run": ["run11/metrics.csv"]}


def test_a_seed_that_is_rounded_is_a_warning(tmp_path):
    write_run(tmp_path / "run", config={"seed": 2**63 + 1, "clip": [1, math.inf]})
    with pytest.warns(TensorpaneWarning, match=r'"seed" has whole numbers beyond 2\^53'):
        assert tensorpane.runs(tmp_path)["clip"].to_pylist() == ['[1,"Infinity"]']
