"""Reads every scalar under a folder in one way. Prints milliseconds, points, peak bytes, and the table's bytes."""

import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

# It gives the number of points, and the bytes of its table.
Reader = Callable[[str], tuple[int, int]]


def tensorpane_reader() -> Reader:
    import pyarrow.parquet  # noqa: F401
    import tensorpane

    def read(folder: str) -> tuple[int, int]:
        table = tensorpane.read(folder)
        return table.num_rows, table.nbytes

    return read


def tbparse_reader() -> Reader:
    from tbparse import SummaryReader

    def read(folder: str) -> tuple[int, int]:
        frame = SummaryReader(folder, extra_columns={"dir_name", "wall_time"}, event_types={"scalars"}).scalars
        return len(frame), 0

    return read


def accumulator_reader() -> Reader:
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    def read(folder: str) -> tuple[int, int]:
        runs = {path.parent for path in Path(folder).rglob("*tfevents*")}
        loaded = [EventAccumulator(str(run), size_guidance={"scalars": 0}).Reload() for run in runs]
        return sum(len(run.Scalars(tag)) for run in loaded for tag in run.Tags()["scalars"]), 0

    return read


def main(name: str, folder: str) -> None:
    # Imports are not timed.
    read = {"tensorpane": tensorpane_reader, "tbparse": tbparse_reader, "accumulator": accumulator_reader}[name]()
    start = time.perf_counter()
    points, table_bytes = read(folder)
    milliseconds = 1000 * (time.perf_counter() - start)
    # An upper bound, since the two processes do not peak together.
    peak = sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(milliseconds, points, peak if sys.platform == "darwin" else 1024 * peak, table_bytes)


main(*sys.argv[1:])
