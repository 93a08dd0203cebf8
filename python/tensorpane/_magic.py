"""`%tensorpane`"""

import shlex

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_magic, magics_class
from IPython.display import display

from ._errors import TensorpaneError
from ._widget import Viewer


@magics_class
class TensorpaneMagics(Magics):
    @line_magic
    def tensorpane(self, line: str) -> None:
        """Shows the viewer in this cell. It takes the arguments of `%tensorboard`, and of the `tensorpane` command.

        %tensorpane --logdir runs
        %tensorpane --logdir_spec old:runs/a,new:runs/b --reload_interval 30 --view loss.json
        """
        try:
            viewer = Viewer({"args": shlex.split(line, comments=True)})
        except (TensorpaneError, ValueError) as error:
            # IPython prints this one without a traceback.
            raise UsageError(str(error)) from error
        display(viewer)  # type: ignore[no-untyped-call]
