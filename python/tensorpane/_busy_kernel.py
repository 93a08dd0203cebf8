"""Hears a widget's messages while a cell is running.

A kernel handles them between cells. From version 7, ipykernel takes all messages in on a thread of their own, and ours
are picked out there. That needs nothing of the page, so it works in any host. A subshell would need the page's help,
and reports the kernel as idle after each message, which lets a server cull it in the middle of a training.

With any other kernel this does nothing, and the messages come the usual way.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

from IPython.core.getipython import get_ipython

Listener = Callable[[Mapping[str, Any], list[memoryview]], None]

NEEDED = ("shell_channel_thread", "shell_channel_thread_main", "shell_stream", "session")

# By the id of the widget's comm.
_listeners: dict[str, Listener] = {}


def listen(comm_id: str, listener: Listener) -> None:
    """The listener holds up every message to the kernel, so it must return at once."""
    _listeners[comm_id] = listener
    _watch_kernel()


def stop_listening(comm_id: str) -> None:
    _listeners.pop(comm_id, None)


@functools.cache
def _watch_kernel() -> None:
    kernel: Any = getattr(get_ipython(), "kernel", None)
    if not all(getattr(kernel, name, None) for name in NEEDED):
        return

    def receive(frames: list[Any]) -> Any:
        return None if _take(kernel.session, frames) else kernel.shell_channel_thread_main(frames)

    kernel.shell_channel_thread.io_loop.add_callback(kernel.shell_stream.on_recv, receive, copy=False)


def _take(session: Any, frames: list[Any]) -> bool:
    """Whether this was a message of ours. Changes of state are left to the kernel, since they run the user's code."""
    try:
        _, parts = session.feed_identities(frames, copy=False)
        # This checks the signature. Reading the content too would use it up, and the kernel would then refuse it.
        message = session.deserialize(parts, content=False, copy=False)
        if message["header"]["msg_type"] != "comm_msg":
            return False
        content = session.unpack(message["content"])
        listener = _listeners.get(content["comm_id"])
        if listener is None or content["data"]["method"] != "custom":
            return False
        custom = content["data"]["content"]
    except (ValueError, TypeError, LookupError):
        # The kernel reports a message that is not valid.
        return False
    listener(custom, message["buffers"])
    return True
