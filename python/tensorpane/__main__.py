"""The `tensorpane` command."""

import os
import signal
import subprocess
import sys

from ._errors import TensorpaneError
from ._node import DIST, find_node


def main() -> None:
    # Until Node has taken over, Ctrl+C is no reason for a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        command = [find_node(), str(DIST / "cli.js"), *sys.argv[1:]]
    except TensorpaneError as error:
        sys.exit(f"tensorpane: {error}")
    if sys.platform != "win32":
        # Node takes this process's place, and so has its signals, its terminal and its exit status.
        os.execv(command[0], command)
    # The console gives Ctrl+C to both processes, and it is Node's to act on.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
