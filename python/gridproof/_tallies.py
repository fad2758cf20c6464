"""Counts and lists of optimal solutions."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from ._boards import Board
from ._calls import Call
from ._errors import CheckError, Interrupted, UnprovedError
from ._records import Field, Record, counts_by_value, each, whole_number
from ._solutions import OnBoard, Placement, Report, Solution, Verdict, WorkReport, placement

if TYPE_CHECKING:
    from ._model import Model


class TallyReport(Report):
    """What one engine counted. Its status is `optimal` if it finished."""

    _headline = ("name", "status", "count", "seconds")

    count: Field[int | None] = Field("Its count.", whole_number)


class Common(Record):
    """The placements on which all optimal solutions agree. Helpers are left out."""

    always: Field[tuple[Placement, ...]] = Field("Those that are in every one.", each(placement))
    never: Field[tuple[Placement, ...]] = Field("Those that are in none.", each(placement))


class Tally(OnBoard, Verdict):
    """The number of a board's optimal solutions."""

    _headline = ("count", "status", "value", "crosscheck")

    count: Field[int | None] = Field("The number asked for, unless no engine finished or they disagreed.", whole_number)
    total: Field[int | None] = Field("The number of all optimal solutions, where it is known.", whole_number)
    by_value: Field[dict[int, int] | None] = Field("The number of solutions of each value, if asked.", counts_by_value)
    symmetries: Field[tuple[str, ...]] = Field("Those up to which `distinct` solutions were counted.", tuple, ())
    common: Field[Common | None] = Field("What all solutions share, if `common` asked for it.", Common)
    disagreements: Field[tuple[str, ...]] = Field("What is wrong, where the engines disagreed.", tuple, ())
    engines: Field[tuple[TallyReport, ...]] = Field("Each engine's own count.", each(TallyReport))
    work: Field[WorkReport | None] = Field("How far its durable run has got, if it had one.", WorkReport)

    @property
    def solutions(self) -> list[Solution]:
        """The one or two solutions that `unique` or `common` has seen."""
        return [Solution({"placements": it}, self.model, self.board) for it in self._fields.get("solutions", ())]


class Listing(Iterator[Solution]):
    """The optimal solutions of a board, as they are found. The search stops when it is closed or dropped.

    A list that a limit cuts short ends in `UnprovedError`, and one that the engines dispute in `CheckError`.
    """

    def __init__(self, call: Call, model: Model, board: Board) -> None:
        self._call: Call | None = call
        self._subject = model, board
        self.tally: Tally | None = None
        """Once the list has ended, the engines' counts of it."""

    def __next__(self) -> Solution:
        if self._call is None:
            raise StopIteration
        try:
            kind, text = self._call.next()
            if kind == "solution":
                return Solution(json.loads(text), *self._subject)
            self._call.next()
        except BaseException as error:
            self.close()
            if isinstance(error, KeyboardInterrupt):
                raise Interrupted from None
            raise
        self.close()
        tally = self.tally = Tally(json.loads(text), *self._subject)
        if tally.count is not None:
            raise StopIteration
        reasons = "; ".join(
            tally.disagreements or [f"{it.name}: {it.message or f'{it.limit} limit'}" for it in tally.engines]
        )
        kind_of_error = CheckError if tally.disagreements else UnprovedError
        failure = kind_of_error(f"the list is not complete: {reasons or 'the optimum has no proof'}")
        failure.answer = tally
        raise failure

    def close(self) -> None:
        """Stops the search."""
        if self._call:
            self._call.close()
        self._call = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
