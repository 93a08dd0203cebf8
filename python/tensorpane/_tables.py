"""Tables, which Node writes as Parquet."""

from __future__ import annotations

import contextlib
import warnings

import pyarrow
import pyarrow.parquet

from ._errors import TensorpaneWarning
from ._node import NodeProcess
from ._paths import Logs, roots_of

BATCH_ROWS = 1 << 18


def table_of(action: str, logs: Logs, **options: str | None) -> pyarrow.Table:
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        if not isinstance(value, str):
            raise TypeError(f"{name} is {value!r}; expected text")

    with contextlib.closing(NodeProcess()) as node:
        node.start({"action": action, "options": {"roots": roots_of(logs), **given}})
        parquet = node.output.read()
        failure = node.failure()
        for message in node.messages():
            warnings.warn(message, TensorpaneWarning, stacklevel=3)
    if failure:
        raise failure

    file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(parquet))
    # In batches, little but the table is ever held. The file's index would be wrong for a part of the table.
    return pyarrow.Table.from_batches(file.iter_batches(BATCH_ROWS), file.schema_arrow).replace_schema_metadata()
