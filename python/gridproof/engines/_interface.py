"""What an engine is asked, and what it answers."""

from __future__ import annotations

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from .. import _native
from .._errors import InputError
from .._records import Family
from . import _running
from ._program import Program, program_of

Values: TypeAlias = Iterable[bool | int | float]


def built_in() -> list[str]:
    """The names of the engines that are built in."""
    return _native.engine_names()


def _as_bytes(solution: Values) -> bytes:
    values = list(solution)
    for value in values:
        if value not in (0, 1):
            raise ValueError(f"a solution has 0 or 1 for each variable, not {value!r}")
    return bytes(map(bool, values))


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What an engine claims. Make one with a class method. Nothing in it is trusted until it has been checked."""

    kind: Literal["optimal", "infeasible", "stopped", "declined"]
    """The class method that made it."""
    solution: bytes | None = None
    """0 or 1 for each variable."""
    bound: int | None = None
    """No solution costs less."""
    reason: str = ""
    """Why it declined."""
    stats: Mapping[str, int] = field(default_factory=dict)
    """Counters of its work."""

    @classmethod
    def optimal(cls, solution: Values, *, stats: Mapping[str, int] | None = None) -> Outcome:
        """This is a solution, with 0 or 1 for each variable, and none costs less."""
        return cls(kind="optimal", solution=_as_bytes(solution), stats=stats or {})

    @classmethod
    def infeasible(cls, *, stats: Mapping[str, int] | None = None) -> Outcome:
        """There is no solution."""
        return cls(kind="infeasible", stats=stats or {})

    @classmethod
    def stopped(
        cls, best: Values | None = None, bound: int | None = None, *, stats: Mapping[str, int] | None = None
    ) -> Outcome:
        """It has no proof, but perhaps a solution, and a cost below which there is none."""
        solution = None if best is None else _as_bytes(best)
        return cls(
            kind="stopped", solution=solution, bound=None if bound is None else operator.index(bound), stats=stats or {}
        )

    @classmethod
    def declined(cls, reason: str) -> Outcome:
        """It does not take this kind of program."""
        return cls(kind="declined", reason=reason)


class Request:
    """The limits of one run, which the engine keeps to itself."""

    def __init__(self, handle: _native.Request) -> None:
        self._handle = handle

    def should_stop(self) -> bool:
        """Whether its time is up, the race is over, Ctrl-C was pressed or Python exits. It should then return soon."""
        return self._handle.should_stop() or _running.is_exiting

    @property
    def time_left(self) -> float | None:
        """The seconds until its time limit, if it has one."""
        return self._handle.time_left()

    @property
    def memory_limit(self) -> int:
        """The bytes that it may hold."""
        return self._handle.memory_limit

    @property
    def threads(self) -> int:
        """The threads that it may keep busy."""
        return self._handle.threads

    @property
    def seed(self) -> int:
        """For its random choices."""
        return self._handle.seed

    @property
    def start(self) -> bytes | None:
        """A known solution, which it may begin from."""
        return self._handle.start

    def publish_solution(self, solution: Values) -> None:
        """Tells of a better solution, for the progress and the trace."""
        self._handle.publish_solution(_as_bytes(solution))

    def publish_bound(self, cost: int) -> None:
        """Tells that no solution costs less."""
        self._handle.publish_bound(cost)


class Engine(ABC):
    """A solver of 0-1 linear programs. A subclass sets `family` and defines `solve`."""

    family: Family
    """`sat` for clause learning, `ilp` for branch and cut, `native` for other algorithms. `agreed` takes two families."""
    name: str = ""
    """The name under which its results are shown; that of its class by default."""
    backend: str | None = None
    """The name and version of the solver behind it."""
    takes_graphs: bool = False
    """Whether it heeds `Program.graphs`. Otherwise it is handed rows in their place."""

    @abstractmethod
    def solve(self, program: Program, request: Request) -> Outcome:
        """Minimises the program's cost. It runs on a thread of its own, and may be called from several at once."""


class Declaration:
    """An engine, as the extension module takes it."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self.name = engine, engine.name or type(engine).__name__
        self.family, self.backend, self.takes_graphs = engine.family, engine.backend, engine.takes_graphs

    def solve(self, arrays: dict[str, Any], request: _native.Request) -> None:
        """The whole life of the engine's thread. It hands in the outcome, field by field."""
        with _running.counted():
            try:
                outcome = self._engine.solve(program_of(arrays), Request(request))
                if not isinstance(outcome, Outcome):
                    raise TypeError(f"`solve` returns an Outcome, not {type(outcome).__name__}")
                request.reply((outcome.kind, outcome.solution, outcome.bound, outcome.reason, [*outcome.stats.items()]))
            except BaseException as error:  # noqa: BLE001
                request.fail(error)


def declare_all(engines: str | Engine | Sequence[str | Engine]) -> Sequence[str | Declaration]:
    """The engines of an `engine=` option."""
    if isinstance(engines, str):
        # The library would suggest `sat`, which is another solver.
        if re.search(r"\bcp[-_ ]?sat\b", engines, re.IGNORECASE):
            raise InputError("CP-SAT is not chosen by name; pass `gridproof.engines.CpSat()`")
        return engines.split(",")
    if isinstance(engines, Engine):
        return [Declaration(engines)]
    if not isinstance(engines, Iterable):
        raise TypeError(f"an engine is a name or an instance of Engine, not {engines!r}")
    return [declared for engine in engines for declared in declare_all(engine)]
