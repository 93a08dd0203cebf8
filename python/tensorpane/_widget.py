"""The viewer in a notebook's cell. `www/python/notebook/` is the other half."""

from __future__ import annotations

import contextvars
import copy
import json
import os
import sys
from collections.abc import Mapping
from typing import Any

import anywidget
import traitlets

from . import _busy_kernel
from ._inbox import Inbox
from ._node import DIST, MESSAGE
from ._paths import Logs, OnePath, roots_of
from ._relay import Relay

HEIGHT = 680


class Viewer(anywidget.AnyWidget):
    """The widget that `tensorpane.show` returns.

    Only its view and its height are widget state, which a host may save. The logs cross as messages, which none does.
    """

    __module__ = "tensorpane"

    _esm = (DIST / "widget.js").read_text(encoding="utf-8")

    view: traitlets.Dict[str, Any] = traitlets.Dict(
        help="Everything that is chosen in the viewer. Assign a dict; the fields that it lacks take their defaults."
    ).tag(sync=True)
    height: traitlets.Int[int, int] = traitlets.Int(HEIGHT, min=200, help="In pixels.").tag(sync=True)

    _relay: Relay | None = None

    def __init__(self, request: Mapping[str, Any], height: int = HEIGHT) -> None:
        relay = Relay({"action": "widget", **request}, self._send_frame, self._send_failure)
        greeting = relay.start()
        self._default_view: dict[str, Any] = greeting["defaultView"]
        try:
            super().__init__(view=greeting["view"], height=height)
        except BaseException:
            relay.close()
            raise
        self._relay = relay
        # ipykernel 7.0 can send only in the context of a cell, which a new thread lacks.
        self._cell = contextvars.copy_context()
        self._owner = os.getpid()
        self._inbox = Inbox()
        self.on_msg(lambda _widget, content, buffers: self._receive(content, buffers))
        _busy_kernel.listen(self.model_id, self._receive)
        for notice in greeting["notices"]:
            print(MESSAGE + notice, file=sys.stderr)

    def close(self) -> None:
        """Removes the widget, and ends the process that has its logs."""
        relay, self._relay = self._relay, None
        # A data loader's forked workers have copies of this object.
        if relay and os.getpid() == self._owner:
            _busy_kernel.stop_listening(self.model_id)
            relay.close()
        super().close()

    def __repr__(self) -> str:
        # What a saved notebook shows.
        return "tensorpane's viewer. It shows while a kernel runs this cell."

    @traitlets.validate("view")
    def _complete_view(self, proposal: traitlets.Bunch) -> dict[str, Any]:
        unknown = [repr(name) for name in proposal["value"] if name not in self._default_view]
        if unknown:
            raise ValueError(f"a view has no {', '.join(unknown)}; its fields are {', '.join(self._default_view)}")
        # A copy, so that no later change to the caller's lists goes unseen.
        return {**copy.deepcopy(self._default_view), **json.loads(json.dumps(proposal["value"], allow_nan=False))}

    def _receive(self, content: Mapping[str, Any], buffers: list[memoryview]) -> None:
        self._inbox.put(lambda: self._answer(content["kind"], buffers))

    def _answer(self, kind: str, buffers: list[memoryview]) -> None:
        relay = self._relay
        if relay is None:
            return
        if kind == "frame":
            relay.send(buffers[0])
        elif kind == "script":
            self._post({"kind": "script"}, (DIST / "notebook.js.gz").read_bytes())
        elif kind == "left":
            relay.rest()

    def _post(self, content: Mapping[str, str], *buffers: bytes) -> None:
        # Another thread may close the widget at any moment.
        comm = self.comm
        if comm is not None:
            self._cell.copy().run(comm.send, {"method": "custom", "content": content}, buffers=list(buffers))

    def _send_frame(self, frame: bytes) -> None:
        self._post({"kind": "frame"}, frame)

    def _send_failure(self, message: str) -> None:
        self._post({"kind": "failure", "message": message})


def viewer_of(
    logs: Logs,
    view: Mapping[str, Any] | OnePath | None,
    *,
    height: int,
    reload_interval: float,
    step_column: str | None,
) -> Viewer:
    options: dict[str, Any] = {"roots": roots_of(logs), "reload_interval": str(reload_interval)}
    if step_column is not None:
        options["step_column"] = step_column
    if isinstance(view, Mapping):
        return Viewer({"options": options, "view": dict(view)}, height)
    if view is not None:
        options["view"] = os.fsdecode(view)
    return Viewer({"options": options}, height)
