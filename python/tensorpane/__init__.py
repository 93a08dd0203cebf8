"""TensorBoard without the server: training logs as tables, and their viewer in a notebook."""

# pyarrow and the widgets are imported on use, so that the command starts without them.
from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._errors import TensorpaneError, TensorpaneWarning

if TYPE_CHECKING:
    import os
    from collections.abc import Mapping

    import pyarrow
    from IPython.core.interactiveshell import InteractiveShell

    from ._paths import Logs
    from ._widget import Viewer

__all__ = ["TensorpaneError", "TensorpaneWarning", "Viewer", "read", "runs", "show"]


def read(
    logs: Logs, run: str | None = None, tag: str | None = None, *, step_column: str | None = None
) -> pyarrow.Table:
    """Every scalar point, with the columns `run`, `tag`, `step`, `wall_time`, `value` and `superseded`.

    `logs` is a folder, archive or file; a list of them; or a dict that names them. `run` and `tag` are regular
    expressions, which match anywhere in a name, in either case. `step_column` is the step of the tables that have it.

    The points that a restarted job abandoned are there too, with `superseded` set. Each problem in a file is a
    `TensorpaneWarning`. It raises `TensorpaneError` if nothing can be read, or a pattern matches nothing.
    """
    from ._tables import table_of

    return table_of("points", logs, run=run, tag=tag, step_column=step_column)


def runs(logs: Logs, run: str | None = None, *, step_column: str | None = None) -> pyarrow.Table:
    """A row for each run: its name as `read` has it, and then a column for each hyperparameter.

    Nested keys are joined by "/", and a value that a run lacks is null. Arguments and errors are those of `read`.
    """
    from ._tables import table_of

    return table_of("runs", logs, run=run, step_column=step_column)


def show(
    logs: Logs,
    view: Mapping[str, Any] | str | os.PathLike[str] | None = None,
    *,
    height: int = 680,
    reload_interval: float = 5,
    step_column: str | None = None,
) -> Viewer:
    """The viewer, as a notebook's widget. End a cell with it, or give it to `display`.

    `view` is a dict, such as another widget's `view`, or a file that the viewer saved. `height` is in pixels. It looks
    for new data every `reload_interval` seconds, or never if that is 0, and waits for a folder that does not exist yet.
    """
    from ._widget import viewer_of

    return viewer_of(logs, view, height=height, reload_interval=reload_interval, step_column=step_column)


def load_ipython_extension(ipython: InteractiveShell) -> None:
    """`%load_ext tensorpane` calls this."""
    from ._magic import TensorpaneMagics

    ipython.register_magics(TensorpaneMagics)


def __getattr__(name: str) -> object:
    if name == "Viewer":
        from ._widget import Viewer

        return Viewer
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
