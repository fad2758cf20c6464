"""The line of progress, in a terminal or a notebook."""

import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a call has got. The referee has not seen its value."""

    seconds: float
    """The time since the call began."""
    value: int | None
    """The value of the best solution."""
    bound: int | None
    """No solution is better than this."""
    text: str
    """The line that is shown."""


ProgressOption: TypeAlias = bool | Callable[[Progress], object] | None


def _notebook() -> Any:
    """IPython's `display`, if a kernel is running."""
    ipython = sys.modules.get("IPython")
    return ipython.display.display if ipython and hasattr(ipython.get_ipython(), "kernel") else None


class Display:
    """Shows one call's progress, and takes it away at the end."""

    def __init__(self, option: ProgressOption) -> None:
        self._option = option
        self._handle: Any = None
        self._is_on_line = False
        self._logged = 0.0

    def show(self, progress: Progress) -> None:
        """Without an option, only the main thread shows any, and only to a person."""
        option, display, is_terminal = self._option, _notebook(), bool(sys.stderr and sys.stderr.isatty())
        if option is None:
            option = threading.current_thread() is threading.main_thread() and bool(display or is_terminal)
        if callable(option):
            option(progress)
        elif not option:
            return
        elif self._handle:
            self._handle.update({"text/plain": progress.text}, raw=True)
        elif display:
            self._handle = display({"text/plain": progress.text}, raw=True, display_id=True)
        elif is_terminal:
            self._is_on_line = True
            print(f"\r\x1b[K{progress.text}", end="", file=sys.stderr, flush=True)
        elif progress.seconds >= self._logged:
            self._logged = progress.seconds + 2
            print(progress.text, file=sys.stderr)

    def note(self, text: str) -> None:
        """A line that stays, such as that a job was submitted."""
        self.clear()
        if self._option is not False:
            print(text, file=sys.stderr)

    def clear(self) -> None:
        """Takes the line away."""
        if self._handle:
            self._handle.update({"text/plain": ""}, raw=True)
        if self._is_on_line:
            self._is_on_line = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
