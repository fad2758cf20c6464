"""Solutions, and the answers that hold them."""

from __future__ import annotations

import dataclasses
import json
import operator
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from ._boards import Board, Grid, if_drawable, lines_of, row_text, text_or_path
from ._errors import InputError, optional
from ._records import Cells, Crosscheck, Family, Field, Fields, Record, Status, cells, each

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from ._model import Model


@dataclasses.dataclass(frozen=True)
class Placement:
    """One piece of a solution. Rows and columns count from 1."""

    piece: str
    """The piece's name."""
    row: int
    """Its row."""
    col: int
    """Its column."""
    _: dataclasses.KW_ONLY
    turn: int = 0
    """Its clockwise turn in degrees."""
    mirrored: bool = False
    """Whether it was reflected left to right before the turn."""
    number: int | None = None
    """The number that it carries, if its piece has numbers."""
    cells: Cells = ()
    """The row and column of each of its cells, if the piece `fills`."""

    def __repr__(self) -> str:
        more = "".join(
            f", {name}={value!r}" for name, value in list(vars(self).items())[3:] if value != getattr(Placement, name)
        )
        return f"Placement({self.piece!r}, {self.row}, {self.col}{more})"


def placement(fields: Fields) -> Placement:
    """From its JSON."""
    more = {name: fields[name] for name in ("turn", "mirrored", "number") if name in fields}
    return Placement(fields["piece"], fields["row"], fields["col"], cells=cells(fields.get("cells", ())), **more)


class OnBoard(Record):
    """A result about one board."""

    def __init__(self, fields: Fields, model: Model, board: Board) -> None:
        self._fields, self._model, self._board = fields, model, board

    @property
    def model(self) -> Model:
        """The model, with the call's `params`, `given`, `bound` and `symmetric` in it."""
        return self._model

    @property
    def board(self) -> Board:
        """The board."""
        return self._board


class Solution(OnBoard):
    """Pieces on a board, which the referee has approved."""

    _headline: ClassVar[tuple[str, ...]] = ("placements",)

    placements: Field[tuple[Placement, ...]] = Field("Its pieces, helpers included.", each(placement))

    @property
    def true_variables(self) -> list[Any]:
        """The variables that are true in a solution of a program: their numbers from 1, or the file's own names."""
        return [it.get("variable_name", it["variable"]) for it in self._fields["placements"] if "variable" in it]

    def _draw(self, style: str) -> str:
        return self._board._handle.draw(self._model._handle, json.dumps(self._fields), style)

    def array(self, piece: str | None = None) -> NDArray[numpy.int64]:
        """The board as whole numbers: 0 without a piece, else its number or its place in `Model.pieces`, from 1.

        Name a `piece` to have that one alone, as is needed where several share a cell or one of several has numbers.
        """
        numbers = self._board._handle.numbers(self._model._handle, json.dumps(self._fields), piece)
        array: NDArray[numpy.int64] = optional("numpy", "numpy").array(numbers, dtype="int64")
        return array.reshape(self._board.rows, self._board.cols)

    def grid(self) -> str:
        """The solved board with a word for each cell, which `Model.verify` reads back."""
        return self._draw("grid")

    def svg(self, *, plain: bool = False) -> str:
        """An SVG document. A `plain` one is for a paper, without title, legend or rays."""
        return self._draw("plain" if plain else "svg")

    def tikz(self) -> str:
        """The plain picture as a `tikzpicture` for LaTeX."""
        return self._draw("tikz")

    def _repr_svg_(self) -> str | None:
        return if_drawable(self)

    def __str__(self) -> str:
        return self._draw("text")


class TracePoint(Record):
    """The best that an engine had at some moment."""

    seconds: Field[float] = Field("The time since the engine started.")
    value: Field[int | None] = Field("The value of its best solution.")
    bound: Field[int | None] = Field("Its bound.")


class Report(Record):
    """One engine's part in a result."""

    name: Field[str] = Field("The engine's name, with its options.")
    family: Field[Family] = Field("Its family.")
    status: Field[Status] = Field("How far it got.")
    limit: Field[str | None] = Field("What stopped it: `time` or `memory`.")
    message: Field[str | None] = Field("Why it declined or failed, or why its claim was refused.")
    seconds: Field[float] = Field("How long it ran.")


class EngineReport(Report):
    """What one engine claimed about a board."""

    _headline = ("name", "status", "value", "bound", "seconds")

    backend: Field[str | None] = Field("The name and version of the solver behind it.")
    value: Field[int | None] = Field("The value of its best solution.")
    bound: Field[int | None] = Field("Its bound.")
    stats: Field[dict[str, int]] = Field("Its counters.", dict)
    trace: Field[tuple[TracePoint, ...]] = Field("Its progress, if `trace` asked for it.", each(TracePoint), ())


class WorkReport(Record):
    """How far the durable work on a board has got, over all its runs."""

    subproblems: Field[int] = Field("The subproblems that cover the board.")
    finished: Field[int] = Field("Those of them that are finished.")
    share_done: Field[float] = Field("An estimate of their share of the search, from 0 to 1.")
    seconds: Field[float] = Field("The time of all workers together.")


class Certificate(Record):
    """The files of a certificate."""

    formula: Field[Path] = Field("The board's program, in the OPB format.", Path)
    proof: Field[Path] = Field("The reasoning that VeriPB checks.", Path)
    record: Field[Path] = Field("What it is about and what it claims, in JSON.", Path)


class Verdict(Record):
    """What answers, tallies and terms all say."""

    status: Field[Status] = Field("`optimal` or `infeasible` if proved, else `feasible` or `unknown`.")
    value: Field[int | None] = Field("The value of the best solution.")
    crosscheck: Field[Crosscheck] = Field("Whether engines of two families stand behind it.")
    symmetric: Field[tuple[str, ...]] = Field("All else speaks only of solutions with these symmetries.", tuple, ())


class Answer(Solution, Verdict):
    """A board's answer with its best solution, which has no placements if none was found."""

    _headline = ("status", "value", "bound", "crosscheck", "check")

    bound: Field[int | None] = Field("No solution is better than this.")
    certified: Field[bool] = Field("Whether VeriPB has accepted a certificate of the answer.")
    certificate: Field[Certificate | None] = Field("Its files, if `proof` had them written.", Certificate)
    disagreements: Field[tuple[str, ...]] = Field("What is wrong, where the engines disagreed.", tuple, ())
    start: Field[int | None] = Field("The value of the solution that the engines began from.")
    ground_seconds: Field[float] = Field("The time taken to turn the board into a program.")
    engines: Field[tuple[EngineReport, ...]] = Field("Each engine's own claim.", each(EngineReport))
    work: Field[WorkReport | None] = Field("How far its durable run has got, if it had one.", WorkReport)
    unchecked: Field[str | None] = Field("Why there is no certificate, where one was tried as the check.")

    @property
    def check(self) -> Literal["agreed", "certified", "witness"] | None:
        """The strongest check that the answer has passed."""
        if self.certified:
            return "certified"
        return "agreed" if self.crosscheck == "agreed" else self._fields.get("check")

    def _require_solution(self) -> None:
        if self.value is None:
            raise InputError(f"the answer is {self.status}, and has no solution")

    def array(self, piece: str | None = None) -> NDArray[numpy.int64]:
        """As `Solution.array`. Without a solution it raises `InputError`, as zeros would pass for one."""
        self._require_solution()
        return super().array(piece)

    def grid(self) -> str:
        """As `Solution.grid`. Without a solution it raises `InputError`."""
        self._require_solution()
        return super().grid()

    def competition_output(self) -> str:
        """The answer to a program, as its competition wants it."""
        return self._draw("competition")

    def __str__(self) -> str:
        return self._draw("report")


SolutionLike: TypeAlias = Solution | Sequence[Placement] | Grid


def solution_source(model: Model, solution: SolutionLike) -> str | os.PathLike[str]:
    """The text, or the file, that the library reads a solution from."""
    if isinstance(solution, Answer) and solution.status != "infeasible":
        solution._require_solution()
    if isinstance(solution, Solution):
        return json.dumps(solution._fields)
    if isinstance(solution, str | os.PathLike):
        return text_or_path(solution)
    items: list[Any] = lines_of(solution)
    if all(isinstance(item, Placement) for item in items):
        return json.dumps({"placements": list(map(vars, items))}, default=operator.index)
    rows = [item if isinstance(item, str) else lines_of(item) for item in items]
    if all(not isinstance(cell, str | bytes) for row in rows for cell in row):
        texts = [row_text(row, line).split() for line, row in enumerate(rows, 1)]
        return model._handle.pieces_of_numbers([list(map(int, row)) for row in texts])
    return "".join(row_text(row, line) + "\n" for line, row in enumerate(rows, 1))
