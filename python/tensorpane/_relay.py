"""Passes frames between a widget and the process that has its logs, without looking into them."""

from __future__ import annotations

import json
import os
import struct
import threading
from collections.abc import Callable, Mapping
from typing import Any

from ._errors import TensorpaneError
from ._node import NodeProcess

LENGTH = struct.Struct("<I")
# Seconds for a page to show a new widget. One that is never displayed, or is cleared first, says no goodbye.
PATIENCE = 10.0


def current_folder() -> str | None:
    try:
        return os.getcwd()
    except FileNotFoundError:
        # It has been deleted, and full paths still work.
        return None


class Relay:
    """The process holds the logs in memory, so it rests once a page stops showing them. A frame starts it again."""

    def __init__(
        self, request: Mapping[str, Any], on_frame: Callable[[bytes], None], on_failure: Callable[[str], None]
    ) -> None:
        self._request = request
        self._on_frame = on_frame
        self._on_failure = on_failure
        # A later cell may change directory.
        self._folder = current_folder()
        self._lock = threading.Lock()
        self._node: NodeProcess | None = None
        self._failure: str | None = None
        self._is_closed = False
        self._unshown = threading.Timer(PATIENCE, self.rest)
        self._unshown.daemon = True

    def start(self, *, again: bool = False) -> dict[str, Any]:
        """Gives what the process says once it has listed the logs. Raises `TensorpaneError` if it cannot."""
        node = self._node = NodeProcess(self._folder)
        try:
            node.start({**self._request, "again": again})
            line = node.output.readline()
            if not line:
                raise node.failure() or TensorpaneError("Node ended before it read the logs", "CRASHED")
            greeting: dict[str, Any] = json.loads(line)
        except BaseException:
            self._node = None
            node.close()
            raise
        threading.Thread(target=self._listen, args=(node,), name="tensorpane-replies", daemon=True).start()
        if not again:
            self._unshown.start()
        return greeting

    def send(self, frame: memoryview) -> None:
        self._unshown.cancel()
        with self._lock:
            if self._node is None and self._failure is None and not self._is_closed:
                try:
                    self.start(again=True)
                except (TensorpaneError, OSError) as error:
                    self._failure = str(error)
            if self._node:
                self._node.write(frame)
            elif self._failure:
                self._on_failure(self._failure)

    def rest(self) -> None:
        with self._lock:
            node, self._node = self._node, None
            self._failure = None
        if node:
            node.stop()

    def close(self) -> None:
        self._is_closed = True
        self._unshown.cancel()
        # First without the lock, which a write to a process that has stalled would hold.
        if node := self._node:
            node.stop()
        self.rest()

    def _listen(self, node: NodeProcess) -> None:
        try:
            while len(mark := node.output.read(LENGTH.size)) == LENGTH.size:
                (length,) = LENGTH.unpack(mark)
                frame = node.output.read(length)
                if len(frame) == length:
                    self._on_frame(frame)
            cause = str(node.failure() or "Node ended")
            with self._lock:
                if self._node is node and not self._is_closed:
                    self._node = None
                    self._failure = cause
                    self._on_failure(cause)
        finally:
            node.close()
