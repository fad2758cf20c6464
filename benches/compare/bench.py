"""What all tables share: the binary, the limits, and the peers with their remembered results."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from suite import suite
from timing import Argument, Run, require, run, run_once

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SHARED = ROOT.parent / "shared"
ALONE: list[Argument] = ["--engine", "auto", "--threads", 1]
# How long a peer may take to start and to overrun its limit.
GRACE = 6

Answer = dict[str, Any]
Item = TypeVar("Item")
Result = TypeVar("Result")


class Cache:
    """Peers' results, by what was asked and the contents of the input. Without a file they last for one run."""

    def __init__(self, path: Path | None) -> None:
        self.path, self.lock = path, threading.Lock()
        lines = path.read_text().splitlines() if path and path.exists() else []
        self.answers: dict[str, Answer] = dict(json.loads(line) for line in lines)

    def recall(self, question: str, source: Path, measure: Callable[[], Answer]) -> Answer:
        key = f"{question} {hashlib.sha256(source.read_bytes()).hexdigest()[:32]}"
        if key not in self.answers:
            self.answers[key] = measure()
            if self.path:
                with self.lock, self.path.open("a") as file:
                    print(json.dumps([key, self.answers[key]]), file=file)
        return self.answers[key]


@dataclass
class Bench:
    binary: Path
    folder: Path
    cache: Cache
    seed: int
    jobs: int
    # Multiplies every time limit.
    scale: float
    rows: str
    release: Path | None
    cspuz: Path | None

    @property
    def limit(self) -> float:
        return 20 * self.scale

    def wants(self, name: str) -> bool:
        return re.search(self.rows, name) is not None

    def side_by_side(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """For long runs. Short ones are timed one at a time, as a neighbour would show in them."""
        with ThreadPoolExecutor(self.jobs) as pool:
            yield from pool.map(work, items)

    def write(self, name: str, lines: Iterable[str]) -> Path:
        path = self.folder / name
        with path.open("w") as file:
            file.writelines(line + "\n" for line in lines)
        return path

    def command(self, *arguments: Argument, form: str = "judge") -> list[Argument]:
        return [self.binary, "solve", *arguments, "--format", form]

    def solve(self, *arguments: Argument, form: str = "judge") -> Run:
        return run(self.command(*arguments, form=form))

    def attempt(self, limit: float, *arguments: Argument, repeats: bool = False) -> Answer:
        """The answer within a limit, with the `seconds` of the whole process."""
        command = self.command(*arguments, "--time-limit", limit, form="json")
        ended = run(command) if repeats else run_once(command)
        require(ended.code in (0, 3), f"exit code {ended.code} of {' '.join(map(str, command))}")
        return ended.answers()[0] | {"seconds": ended.seconds}

    def suite(self) -> list[tuple[str, str, Path]]:
        boards = [(model, name, board) for model, named in suite(self.seed).items() for name, board in named.items()]
        wanted = [(model, name, board) for model, name, board in boards if self.wants(f"{model}/{name}")]
        return [(model, f"`{model}/{name}`", self.write(f"{model}-{name}", board)) for model, name, board in wanted]

    def peer(self, name: str, model: str, path: Path, limit: float) -> Answer:
        return self.cache.recall(f"{name} {model} {limit:g}", path, lambda: run_peer(name, model, path, limit))


def run_peer(name: str, model: str, path: Path, limit: float) -> Answer:
    command = [sys.executable, str(HERE / "peer.py"), name, model, str(path), str(limit)]
    try:
        # `best` ends its own children.
        timeout = None if name == "best" else limit + GRACE
        answer: Answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=timeout).stdout)
    except subprocess.TimeoutExpired:
        answer = {"peer": name, "status": "limit", "value": None, "bound": None, "seconds": limit}
    return answer


def is_proved(answer: Answer) -> bool:
    return answer["status"] in ("optimal", "infeasible")


def claim(answer: Answer) -> str:
    if is_proved(answer):
        return "infeasible" if answer["value"] is None else str(answer["value"])
    if answer["value"] is None:
        return "nothing" if answer["bound"] is None else f"no solution, bound {round(answer['bound'])}"
    return " to ".join(map(str, sorted(round(end) for end in (answer["value"], answer["bound"]) if end is not None)))


def require_consistent(name: str, *answers: Answer) -> None:
    """There is a value that lies between each one's solution and bound."""
    ends = [(each["value"], each["bound"]) for each in answers]
    spans = [sorted(span) for span in ends if None not in span]
    overlap = not spans or max(span[0] for span in spans) <= min(span[1] for span in spans) + 1e-6
    is_denied = any(each["status"] == "infeasible" for each in answers) and any(end[0] is not None for end in ends)
    require(overlap and not is_denied, f"{name}: {' against '.join(map(claim, answers))}")


def is_there(path: Path) -> bool:
    if not path.exists():
        print(f"\nLeft out: ../shared has no {path.relative_to(SHARED)}.")
    return path.exists()


def unpacked(bench: Bench, archive: Path, pattern: str) -> list[Path]:
    if not any(bench.folder.glob(pattern)) and is_there(archive):
        shutil.unpack_archive(archive, bench.folder)
    return sorted(bench.folder.glob(pattern))
