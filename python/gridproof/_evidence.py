"""Explanations, and the referee's judgements."""

from __future__ import annotations

import json
from typing import Literal

from ._boards import if_drawable
from ._records import Cells, Crosscheck, Field, Fields, Record, Status, cells, each
from ._solutions import Answer


class RuleInstance(Record):
    """An instance of a rule, or in a witness one row of it."""

    _headline = ("rule", "instance", "says")

    rule: Field[str] = Field("The rule's name.")
    source: Field[str] = Field("Who asked for it: `model`, `given`, `bound` or `symmetric`.")
    instance: Field[str | None] = Field("The cell, line or region that it is about, in words.")
    cells: Field[Cells] = Field("Rows and columns, from 1.", cells)
    says: Field[str] = Field("What it asks of the placements.")
    multiplier: Field[int | None] = Field("Its weight in a witness.")


class Explanation(Record):
    """Why a board has no solution, or no better one. It prints as `gridproof explain` lists it."""

    _headline = ("kind", "summary")

    kind: Field[Literal["conflict", "witness", "none"]] = Field("What the members show, if a short reason was found.")
    summary: Field[str] = Field("The argument, in a few sentences.")
    members: Field[tuple[RuleInstance, ...]] = Field("The instances of rules that it rests on.", each(RuleInstance))
    minimal: Field[bool | None] = Field("Whether each member of a conflict is needed.")
    scale: Field[int | None] = Field("What each multiplier of a witness is divided by.")
    cut_short: Field[bool] = Field("Whether a limit came before the conflict was minimal, or before a witness.")

    def __init__(self, fields: Fields, answer: Answer) -> None:
        self._fields, self._answer = fields, answer

    @property
    def answer(self) -> Answer:
        """The answer that it explains."""
        return self._answer

    def svg(self) -> str:
        """The answer as an SVG document, with the members marked."""
        answer = self._answer
        record = json.dumps({**answer._fields, "members": self._fields["members"]})
        return answer.board._handle.draw(answer.model._handle, record, "svg")

    def _repr_svg_(self) -> str | None:
        return if_drawable(self)

    def __str__(self) -> str:
        return str(self._fields["text"])


class Violation(Record):
    """A broken instance of a rule, or a piece that cannot stand where it does."""

    rule: Field[str | None] = Field("The rule's name, if a rule is broken.")
    cells: Field[Cells] = Field("The rows and columns that it is about, from 1.", cells)
    message: Field[str] = Field("What is wrong, in words.")


class Judgement(Record):
    """What a solution, or the claim that there is none, is worth."""

    _headline = ("legal", "value", "optimal", "best")

    legal: Field[bool | None] = Field("Whether it keeps all rules. None for the claim that there is no solution.")
    value: Field[int | None] = Field("The value of a legal solution.")
    optimal: Field[bool | None] = Field("Whether none is better, or that claim is right. None if illegal or unknown.")
    best: Field[int | None] = Field("The best value that the engines found, if they had to run.")
    status: Field[Status | None] = Field("How far they got.")
    crosscheck: Field[Crosscheck | None] = Field("Whether they agreed, with each other and with this solution.")
    broken: Field[tuple[Violation, ...]] = Field("What makes it illegal.", each(Violation))
    false_claims: Field[tuple[str, ...]] = Field("What it says of itself that is untrue.", tuple, ())
