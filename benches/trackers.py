"""A million points in each tracker's store, by its own client. suites/trackers.mjs runs this.

`trackers.py write STORE FOLDER` writes the store there. `trackers.py read STORE FOLDER` reads every point with the tool's
own reader, and prints the milliseconds and the number of points. Imports are not timed.
"""

import json
import math
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

RUNS = [f"run{index}" for index in range(4)]
STEPS = 25_000
TAGS = [f"{'train' if index % 2 else 'eval'}/metric_{index}" for index in range(10)]

os.environ.update(
    WANDB_MODE="offline",
    WANDB_SILENT="true",
    WANDB_ERROR_REPORTING="false",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_ALLOW_FILE_STORE="true",
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    DVC_NO_ANALYTICS="1",
    DO_NOT_TRACK="1",
    TRACKIO_DIR=sys.argv[3],
)

Reader = Callable[[], int]


def row(step: int) -> dict[str, float]:
    """Noisy curves at full precision."""
    return {tag: (i + 1) / (1 + step / 5000) + 0.05 * (1 + math.sin(step * step + i)) for i, tag in enumerate(TAGS)}


def write_wandb(folder: Path) -> None:
    import wandb

    for name in RUNS:
        with wandb.init(dir=folder, project="bench", name=name, config={"lr": 0.1}) as run:
            for step in range(STEPS):
                run.log(row(step), step=step)


def wandb_reader(folder: Path) -> Reader:
    from wandb.proto.wandb_internal_pb2 import Record
    from wandb.sdk.internal.datastore import DataStore

    def read() -> int:
        points = 0
        for path in folder.glob("wandb/offline-run-*/*.wandb"):
            store = DataStore()
            store.open_for_scan(str(path))
            rows = []
            while (data := store.scan_data()) is not None:
                record = Record.FromString(data)
                if record.HasField("history"):
                    rows.append(
                        {i.key or ".".join(i.nested_key): json.loads(i.value_json) for i in record.history.item}
                    )
            points += sum(len(values) - 3 for values in rows)
        return points

    return read


def mlflow_uri(folder: Path) -> str:
    return f"sqlite:///{folder}/mlflow.db" if sys.argv[2] == "mlflow-sqlite" else (folder / "mlruns").as_uri()


def write_mlflow(folder: Path) -> None:
    from mlflow import MlflowClient
    from mlflow.entities import Metric

    client = MlflowClient(mlflow_uri(folder))
    experiment = client.create_experiment("bench", artifact_location=str(folder / "artifacts"))
    for name in RUNS:
        run = client.create_run(experiment, run_name=name).info.run_id
        client.log_param(run, "lr", 0.1)
        for first in range(0, STEPS, 100):
            steps = range(first, first + 100)
            now = int(1000 * time.time())
            client.log_batch(
                run, [Metric(*item, now + i, step) for i, step in enumerate(steps) for item in row(step).items()]
            )
        client.set_terminated(run)


def mlflow_reader(folder: Path) -> Reader:
    from mlflow import MlflowClient

    client = MlflowClient(mlflow_uri(folder))

    def read() -> int:
        runs = client.search_runs([client.get_experiment_by_name("bench").experiment_id])
        return sum(len(client.get_metric_history(run.info.run_id, tag)) for run in runs for tag in run.data.metrics)

    return read


def write_trackio(_: Path) -> None:
    import trackio

    for name in RUNS:
        trackio.init(project="bench", name=name, config={"lr": 0.1}, auto_log_gpu=False, auto_log_cpu=False)
        for step in range(STEPS):
            trackio.log(row(step), step=step)
        trackio.finish()


def trackio_reader(_: Path) -> Reader:
    from trackio.sqlite_storage import SQLiteStorage

    def read() -> int:
        runs = SQLiteStorage.get_runs("bench")
        return sum(len(values) - 2 for run in runs for values in SQLiteStorage.get_logs("bench", run))

    return read


def write_dvclive(folder: Path) -> None:
    from dvclive import Live

    for name in RUNS:
        with Live(str(folder / name), save_dvc_exp=False, dvcyaml=None) as live:
            live.log_param("lr", 0.1)
            for step in range(STEPS):
                live.step = step
                for tag, value in row(step).items():
                    live.log_metric(tag, value)


def dvclive_reader(folder: Path) -> Reader:
    from dvclive import Live
    from dvclive.utils import parse_metrics

    runs = [Live(str(folder / name), resume=True, save_dvc_exp=False, dvcyaml=None) for name in RUNS]
    return lambda: sum(len(rows) for live in runs for rows in parse_metrics(live)[0].values())


def write_console(folder: Path) -> None:
    """As torchtune's `DiskLogger` prints."""
    for name in RUNS:
        lines = (f"Step {step} | {' '.join(f'{tag}:{x}' for tag, x in row(step).items())} \n" for step in range(STEPS))
        (folder / f"{name}.txt").write_text("".join(lines))


def console_reader(folder: Path) -> Reader:
    """No tool reads its own output, so this is the script that a user would write."""
    pair = re.compile(r"(\S+):(\S+)")

    def read() -> int:
        lines = [line for path in folder.glob("*.txt") for line in path.read_text().splitlines()]
        rows = [(int(line.split()[1]), {tag: float(x) for tag, x in pair.findall(line)}) for line in lines]
        return sum(len(values) for _, values in rows)

    return read


STORES = {
    "wandb": (write_wandb, wandb_reader),
    "mlflow-files": (write_mlflow, mlflow_reader),
    "mlflow-sqlite": (write_mlflow, mlflow_reader),
    "trackio": (write_trackio, trackio_reader),
    "dvclive": (write_dvclive, dvclive_reader),
    "console": (write_console, console_reader),
}


def main() -> None:
    action, store, folder = sys.argv[1:]
    write, reader = STORES[store]
    os.chdir(folder)
    if action == "write":
        write(Path(folder))
        print("written")
        return
    read = reader(Path(folder))
    start = time.perf_counter()
    points = read()
    print(1000 * (time.perf_counter() - start), points)


main()
