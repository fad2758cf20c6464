"""A puzzle's rules, and all that can be asked about its boards."""

from __future__ import annotations

import builtins
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self, Unpack

from . import _boards, _native
from ._boards import Board, Grid, Layout, Size, size_text, text_or_path
from ._calls import EXECUTABLE, Call, Items, run
from ._errors import BoardError, InputError, ModelError, warn
from ._evidence import Explanation, Judgement
from ._options import Check, FilePath, Options, Work, checks, words
from ._solutions import Answer, SolutionLike, solution_source
from ._tables import Table, Term
from ._tallies import Listing, Tally
from .engines._interface import declare_all

LIMITS = {"time_limit", "memory_limit", "patience", "threads", "seed", "shuffle"}
CHANGES = {"params", "given", "bound", "symmetric"}


def models() -> list[str]:
    """The names of the embedded models."""
    return _native.model_names()


class Model:
    """A puzzle's rules, or a 0-1 program. It cannot be changed, so threads can share it.

    `name_or_path` is one of `models()` or a `.gp` file. `tiles` adds characters to tiles, as in `{"wall": "#1"}`.

    A call about a board takes it as rows, text, a path, an array or a `Board`; or else the `size` of a blank one, as in
    `8` or `(6, 10)`. A program needs neither. Further keywords are those of `Options`.
    """

    def __init__(self, name_or_path: FilePath, *, tiles: Mapping[str, str] | None = None) -> None:
        if isinstance(name_or_path, str) and "\n" in name_or_path:
            raise ModelError("this is no name or path; `Model.from_text` takes a model's text")
        warn(self._set_up(_native.Model.load(name_or_path), tiles))

    def _set_up(self, handle: _native.Model, tiles: Mapping[str, str] | None = None) -> builtins.list[str]:
        self._handle, self._tiles = handle, dict(tiles or {})
        # What has been done to it since, for a pickle to do again.
        self._changes: tuple[Any, ...] = ()
        if not tiles:
            return []
        self._handle, warnings = handle.with_tiles([*tiles.items()])
        return warnings

    @classmethod
    def _of(cls, handle: _native.Model, tiles: Mapping[str, str] | None = None) -> Self:
        model = cls.__new__(cls)
        warn(model._set_up(handle, tiles))
        return model

    @classmethod
    def from_text(cls, rules: str, *, tiles: Mapping[str, str] | None = None) -> Self:
        """Compiles a model from its text."""
        return cls._of(_native.Model.parse(rules), tiles)

    @classmethod
    def from_program(cls, path: FilePath) -> Self:
        """Reads a 0-1 program from a file: OPB, CNF, WCNF, or PACE's `.gr` or `.hgr`."""
        return cls._of(_native.Model.load_program(path))

    @classmethod
    def from_program_text(cls, text: str) -> Self:
        """As `from_program`, from the text of such a file."""
        return cls._of(_native.Model.parse_program(text, None))

    @property
    def title(self) -> str | None:
        """The name that its `puzzle` statement gives it."""
        return self._handle.title()

    @property
    def source(self) -> str:
        """Its text. That of a program is without its comments."""
        return self._handle.source()

    @property
    def sense(self) -> Literal["minimize", "maximize", "satisfy"]:
        """What it asks for."""
        return self._handle.sense()

    @property
    def params(self) -> dict[str, int | None]:
        """Its parameters with their defaults: None where that depends on the board, or there is none."""
        return dict(self._handle.params())

    @property
    def pieces(self) -> builtins.list[str]:
        """The names of its pieces, without helpers."""
        return self._handle.pieces()

    @property
    def is_program(self) -> bool:
        """Whether it was read from a 0-1 program."""
        return self._handle.extension() is not None

    def board(
        self, board: Board | Grid | None = None, *, size: Size | None = None, layout: Layout | None = None
    ) -> Board:
        """One board. The `layout` of a text is told from its first lines, unless it is given."""
        if isinstance(board, Board) and size is None:
            return board
        if handle := self._handle.program_board():
            if board is not None or size is not None:
                raise TypeError("a program takes neither a board nor a size")
            return Board(self, handle)
        if board is None and size is not None:
            return Board(self, self._handle.blank_board(size_text(size)))
        if board is None or size is not None or isinstance(board, Board):
            raise TypeError("give either a board or a size")
        found = self.boards(board, layout=layout)
        if len(found) != 1:
            advice = "; `Model.boards` reads them all" if found else ""
            raise BoardError(f"expected one board, but there are {len(found)}{advice}")
        return found[0]

    def boards(self, source: Grid, *, layout: Layout | None = None) -> builtins.list[Board]:
        """All boards of a file or a text: bare grids with blank lines between them, or the model's contest format."""
        return _boards.read(self, source, layout)

    def generate(
        self,
        size: Size,
        *,
        density: float | None = None,
        seed: int = 1,
        planted: bool = False,
        max_open: int | None = None,
    ) -> Board:
        """A random board, the same for a seed in every release.

        `density` is the share of cells with a scattered tile such as a wall, 0.2 by default. A `planted` board is built
        around a solution. `max_open` caps the cells that can take a piece.
        """
        job = self._handle.generate(size_text(size), density, seed, planted, max_open)
        return run(job, False, lambda items: Board(self, items["board"][0]))

    def solve(
        self,
        board: Board | Grid | None = None,
        *,
        size: Size | None = None,
        start: SolutionLike | None = None,
        require: Check | Sequence[Check] | None = None,
        proof: FilePath | None = None,
        number: int = 1,
        work: FilePath | Work | None = None,
        trace: bool = False,
        **options: Unpack[Options],
    ) -> Answer:
        """Solves a board. At a limit, the answer has the best solution and bound.

        `start` is a known solution to begin from. With `require` it goes on until two families have `agreed`, VeriPB has
        `certified`, or either has `checked`, and raises `CheckError` if that fails. `proof` is a folder for the
        certificate, and `work` one that makes the call durable; in both, the board is `board-NUMBER`. `trace` records
        each engine's values and bounds over time.
        """
        model, solver = self._solver(options, trace)
        subject = model.board(board, size=size)
        source = None if start is None else solution_source(model, start)
        job = solver.examine(subject._handle, None, checks(require, proof, work), number, source)
        return run(job, options.get("progress"), lambda items: Answer(_first(items, "answer"), model, subject))

    def count(
        self,
        board: Board | Grid | None = None,
        *,
        size: Size | None = None,
        distinct: bool = False,
        unique: bool = False,
        common: bool = False,
        by_value: bool = False,
        require: Literal["agreed"] | None = None,
        work: FilePath | Work | None = None,
        **options: Unpack[Options],
    ) -> Tally:
        """Counts the optimal solutions, or with `distinct` up to the turns and reflections of the board.

        With `unique` the count stops at 2, and the solutions seen are kept. `common` does the same, and also finds the
        placements that are in every solution and in none. `by_value` counts the solutions of each value, optimal or not.
        `require` and `work` are as for `solve`.
        """
        question = _only_one(distinct=distinct, unique=unique, common=common, by_value=by_value) or "all"
        model, solver = self._solver(options)
        subject = model.board(board, size=size)
        job = solver.examine(subject._handle, question, checks(require, None, work), 1, None)
        return run(job, options.get("progress"), lambda items: Tally(_first(items, "tally"), model, subject))

    def list(
        self,
        board: Board | Grid | None = None,
        *,
        size: Size | None = None,
        distinct: bool = False,
        **options: Unpack[Options],
    ) -> Listing:
        """An iterator over the solutions that `count` counts. The time limit runs while it waits to be read."""
        model, solver = self._solver(options)
        subject = model.board(board, size=size)
        job = solver.list(subject._handle, "distinct" if distinct else "all")
        return Listing(Call(job, options.get("progress")), model, subject)

    def explain(
        self, board: Board | Grid | None = None, *, size: Size | None = None, **options: Unpack[Options]
    ) -> Explanation:
        """Solves a board, and says why it has no solution or no better one. Without a proof it raises `UnprovedError`."""
        model, solver = self._solver(options)
        subject = model.board(board, size=size)

        def build(items: Items) -> Any:
            answer = Answer(_first(items, "answer"), model, subject)
            return Explanation(_first(items, "explanation"), answer) if items["explanation"] else answer

        explanation: Explanation = run(solver.explain(subject._handle), options.get("progress"), build)
        return explanation

    def certify(
        self,
        board: Board | Grid | None = None,
        *,
        size: Size | None = None,
        proof: FilePath | None = None,
        number: int = 1,
        **options: Unpack[Options],
    ) -> Answer:
        """`solve` with `require="certified"`. It keeps the certificate in `proof`."""
        return self.solve(board, size=size, require="certified", proof=proof, number=number, **options)

    def verify_certificate(
        self,
        board: Board | Grid | None = None,
        *,
        size: Size | None = None,
        proof: FilePath,
        number: int = 1,
        **options: Unpack[Options],
    ) -> int | None:
        """The optimum that the certificate in the folder `proof` shows, or None if it shows that there is no solution.

        No engine runs. One that does not hold raises `CheckError`.
        """
        model, solver = self._solver(options)
        job = solver.verify_certificate(model.board(board, size=size)._handle, proof, number)
        value: int | None = run(job, options.get("progress"), lambda items: _first(items, "value"))
        return value

    def verify(
        self,
        board: Board | Grid | None = None,
        *,
        size: Size | None = None,
        solution: SolutionLike,
        **options: Unpack[Options],
    ) -> Judgement:
        """Has the referee judge a solution, and the engines whether it is optimal.

        It is a `Solution`, placements, an array as `Solution.array` gives, or the rows, text or file that
        `gridproof verify --solution` reads.
        """
        judgements = self.verify_all(board, size=size, solutions=solution, **options)
        if len(judgements) != 1:
            raise InputError(f"there are {len(judgements)} solutions; `Model.verify_all` judges them all")
        return judgements[0]

    def verify_all(
        self,
        board: Board | Grid | None = None,
        *,
        size: Size | None = None,
        solutions: SolutionLike,
        **options: Unpack[Options],
    ) -> builtins.list[Judgement]:
        """As `verify`, for a text or a file with several solutions of the board, as `count --list` prints them."""
        model, solver = self._solver(options)
        job = solver.verify(model.board(board, size=size)._handle, solution_source(model, solutions))
        return run(job, options.get("progress"), lambda items: [Judgement(it) for it in _first(items, "judgements")])

    def export(
        self,
        board: Board | Grid | None = None,
        *,
        size: Size | None = None,
        to: Literal["opb", "lp", "cnf", "wcnf", "wcnf2022"],
        **options: Unpack[Options],
    ) -> str:
        """The board's program in another solver's format. No engine runs."""
        model, solver = self._solver(options)
        job = solver.export(model.board(board, size=size)._handle, to)
        return run(job, False, lambda items: str(items["export"][0]))

    def table(
        self,
        size: Size | Iterable[Size],
        *,
        count: bool = False,
        distinct: bool = False,
        by_value: bool = False,
        index: str | None = None,
        stop_at_unproved: bool = False,
        require: Check | None = None,
        proof: FilePath | None = None,
        work: FilePath | Work | None = None,
        **options: Unpack[Options],
    ) -> Table:
        """The optimum of the blank board of each size, or with `count`, `distinct` or `by_value` its counts.

        The sizes are a range, a list of sides or of pairs, or a text such as `"1..20"` or `"8x1..30"`. `require`, `proof`
        and `work` are as for `solve`, and a certificate is `board-ROWSxCOLS`. An error has the table so far as its `answer`.
        `index` is a size's `n`, such as `"rows / 2"`. `stop_at_unproved` ends the table at the first size without a proof.
        """
        sizes = (
            ",".join(map(size_text, size))
            if isinstance(size, Iterable) and not isinstance(size, str)
            else size_text(size)
        )
        question = _only_one(distinct=distinct, by_value=by_value) or ("all" if count else None)
        model, solver = self._solver(options)

        def build(items: Items) -> Table:
            return Table(model, sizes, question, tuple(Term(json.loads(term)) for term in items["term"]), index)

        job = solver.table(sizes, index, question, checks(require, proof, work), stop_at_unproved)
        return run(job, options.get("progress"), build)

    def _solver(self, options: Mapping[str, Any], trace: bool = False) -> tuple[Model, _native.Solver]:
        """The model as the options change it, and a solver for it."""
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        model = self if CHANGES.isdisjoint(options) else self._varied(_change(options))
        limits = {name: options[name] for name in LIMITS.intersection(options)}
        engines = declare_all(options.get("engine", "all"))
        return model, _native.Solver(model._handle, EXECUTABLE, engines, trace=trace, **limits)

    def _varied(self, change: Any) -> Model:
        model = Model._of(self._handle.varied(*change))
        model._tiles, model._changes = self._tiles, (*self._changes, change)
        return model

    def __getstate__(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "program": self._handle.extension(),
            "tiles": self._tiles,
            "changes": self._changes,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        source, extension = state["source"], state["program"]
        self._set_up(
            _native.Model.parse_program(source, extension) if extension else _native.Model.parse(source), state["tiles"]
        )
        self._changes = state["changes"]
        for change in self._changes:
            self._handle = self._handle.varied(*change)

    def __eq__(self, other: object) -> bool:
        return self is other or isinstance(other, Model) and self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash(self.source)

    def __repr__(self) -> str:
        return f"Model(title={self.title!r})"


def _change(options: Mapping[str, Any]) -> Any:
    """The arguments of the extension module's `varied`."""
    given = options.get("given")
    if given is not None:
        given = text_or_path(given)
        given = ("given", given) if isinstance(given, str) else (os.fspath(given), _native.read_text(given))
    return [*(options.get("params") or {}).items()], given, words(options.get("symmetric")), options.get("bound")


def _first(items: Items, kind: str) -> Any:
    return json.loads(items[kind][0])


def _only_one(**questions: bool) -> str | None:
    asked = [name for name, is_on in questions.items() if is_on]
    if len(asked) > 1:
        raise InputError(f"{' and '.join(asked)} cannot go together")
    return asked[0] if asked else None
