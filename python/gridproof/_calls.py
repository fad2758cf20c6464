"""Waits for the library, which works on another thread, and meanwhile takes signals and shows progress."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from time import monotonic
from typing import Any, TypeAlias, TypeVar

from . import _native
from ._errors import Error, Interrupted, warn
from ._progress import Display, Progress, ProgressOption

T = TypeVar("T")
# What a job has sent, by kind.
Items: TypeAlias = defaultdict[str, list[Any]]

POLL = 0.05
QUIET_START = 1.0
PROGRESS_PERIOD = 0.2
# After Ctrl-C a job has so long to hand in its best. It then ends without anybody waiting.
GRACE = 0.8


def _find_executable() -> str:
    """The wheel's own `gridproof` command, whatever is on the PATH."""
    installed = [Path(str(file.locate())) for file in metadata.files("gridproof") or () if file.name == "gridproof"]
    # `pip install --target` moves the command beside the package, and does not record that.
    moved = Path(__file__).parent.parent / "bin/gridproof"
    return str(next((path for path in installed if path.is_file()), moved).resolve())


EXECUTABLE = _find_executable()


class Call:
    """One job, and the display of its progress."""

    def __init__(self, job: _native.Job, progress: ProgressOption) -> None:
        self._job, self._display, self._started = job, Display(progress), monotonic()
        self._due = self._started + QUIET_START
        self._text = ""

    def next(self) -> tuple[str, Any]:
        """The next item with its kind, of which the last is `end`."""
        while True:
            match self._job.receive(POLL):
                case "warning", text:
                    self._display.clear()
                    warn([text])
                case "note", text if text.startswith("warning: "):
                    warn([text.removeprefix("warning: ")])
                case "note", text:
                    self._display.note(text)
                case "progress", text:
                    self._text = text
                case kind, payload:
                    self._show()
                    return kind, payload
            self._show()

    def _show(self) -> None:
        now = monotonic()
        if now >= self._due:
            self._due = now + PROGRESS_PERIOD
            value, bound, text = self._job.standing() or (None, None, self._text)
            if text:
                self._display.show(Progress(seconds=now - self._started, value=value, bound=bound, text=text))

    def close(self) -> None:
        """Stops the job, if it has not ended."""
        self._job.cancel()
        self._display.clear()

    def salvage(self, items: Items) -> None:
        """Stops the job, and takes what it still hands in."""
        self._job.cancel()
        end = monotonic() + GRACE
        with suppress(Error):
            while monotonic() < end and not items["end"]:
                if item := self._job.receive(POLL):
                    items[item[0]].append(item[1])


def run(job: _native.Job, progress: ProgressOption, build: Callable[[Items], T]) -> T:
    """What `build` makes of all that a job sends. An error has what it makes of the items before it."""
    items: Items = defaultdict(list)
    call = Call(job, progress)
    try:
        while not items["end"]:
            kind, payload = call.next()
            items[kind].append(payload)
    except KeyboardInterrupt:
        call.salvage(items)
        raise _with_answer(Interrupted(), build, items) from None
    except Error as error:
        _with_answer(error, build, items)
        raise
    finally:
        call.close()
    return build(items)


def _with_answer(error: Error | Interrupted, build: Callable[[Items], object], items: Items) -> BaseException:
    with suppress(IndexError):
        error.answer = build(items)
    return error
