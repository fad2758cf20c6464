"""Exceptions and warnings."""

import importlib
import sys
import warnings
from collections.abc import Iterable
from typing import Any


class Error(Exception):
    """The base of gridproof's errors."""

    answer: Any = None
    """What had been found before it: an `Answer`, a `Tally` or a `Table`, or else None."""


class InputError(Error, ValueError):
    """An input or an option is malformed, past a limit, or does not go with the model."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        """The line of a fault in a model or a board, from 1."""
        self.column = column
        """Its column, counting characters from 1, where the message names or underlines one."""


class ModelError(InputError):
    """A model or a program cannot be read or changed. The message is the command's."""


class BoardError(InputError):
    """A board cannot be read. The message is the command's."""


class CheckError(Error):
    """A check that was asked for has failed: agreement, a certificate, or the referee's look at a start."""


class UnprovedError(Error):
    """A limit came before something that has no partial form, such as an explanation or the end of a list."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, during a call of gridproof."""

    answer: Any = None
    """The best so far: an `Answer`, a `Tally`, a `Table` or `Results`, or else None."""


class GridproofWarning(UserWarning):
    """What the command prints as a warning: an input that may be misread, or an engine that failed."""


def warn(messages: Iterable[str]) -> None:
    """Issues warnings at the caller's own line."""
    for message in messages:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(message, GridproofWarning, stacklevel=level)


def optional(module: str, extra: str) -> Any:
    """A module that one of the package's extras installs."""
    try:
        return importlib.import_module(module)
    except ImportError as missing:
        raise ImportError(f"this needs {module}: pip install 'gridproof[{extra}]'") from missing
