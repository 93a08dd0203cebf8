"""Handles a widget's messages in order, off the kernel's threads."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable


class Inbox:
    """It has a thread only while there is work, since a notebook forgets its widgets without closing them."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], None]] = deque()
        self._lock = threading.Lock()
        self._is_working = False

    def put(self, work: Callable[[], None]) -> None:
        with self._lock:
            self._waiting.append(work)
            if self._is_working:
                return
            self._is_working = True
        threading.Thread(target=self._work, name="tensorpane-calls", daemon=True).start()

    def _next(self) -> Callable[[], None] | None:
        with self._lock:
            self._is_working = bool(self._waiting)
            return self._waiting.popleft() if self._waiting else None

    def _work(self) -> None:
        try:
            while work := self._next():
                work()
        except BaseException:
            # The thread reports it, and the next message starts another.
            self._is_working = False
            raise
