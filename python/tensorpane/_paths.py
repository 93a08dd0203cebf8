"""The ways to name logs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Union

OnePath = Union[str, "os.PathLike[str]"]
Logs = Union[OnePath, Iterable[OnePath], Mapping[str, OnePath]]


def roots_of(logs: Logs) -> list[dict[str, str]]:
    """As the command's options have them."""
    if isinstance(logs, (str, bytes, os.PathLike)):
        return [{"path": os.fsdecode(logs)}]
    if isinstance(logs, Mapping):
        return [{"name": str(name), "path": os.fsdecode(path)} for name, path in logs.items()]
    if isinstance(logs, Iterable):
        return [{"path": os.fsdecode(path)} for path in logs]
    raise TypeError(f"logs is {logs!r}; expected a path, a list of paths, or a dict of names and paths")
