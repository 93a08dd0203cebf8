"""What the package raises and warns of."""

import warnings


class TensorpaneError(Exception):
    """The logs could not be read. The message names the file and the cause; `code` is stable across releases."""

    __module__ = "tensorpane"

    def __init__(self, message: str, code: str = "FAILED") -> None:
        super().__init__(message)
        self.code = code


class NotFoundError(TensorpaneError, FileNotFoundError):
    """A path does not exist."""


class TensorpaneWarning(UserWarning):
    """Part of the logs is damaged, unfinished or unreadable, and the rest was read."""

    __module__ = "tensorpane"


# A second read of damaged logs is as incomplete as the first. The user's own filters come before this one.
warnings.filterwarnings("always", category=TensorpaneWarning, append=True)
