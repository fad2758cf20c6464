"""Optima and counts by size."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, Protocol

from . import _native
from ._boards import text_or_path
from ._options import FilePath
from ._records import Field, counts_by_value, each, frame, whole_number
from ._solutions import Placement, Verdict, placement

if TYPE_CHECKING:
    import pandas

    from ._model import Model

COLUMNS = ("n", "rows", "cols", "status", "value", "bound", "count", "check", "seconds")


class SupportsItems(Protocol):
    """A dict, a pandas series, or the like."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


class Term(Verdict):
    """What is known about one size."""

    _headline = ("rows", "cols", "value", "bound", "count", "check")

    n: Field[int | None] = Field("Its place in the sequence: a square's side, or else the only side that varies.")
    rows: Field[int] = Field("The board's rows.")
    cols: Field[int] = Field("The board's columns.")
    bound: Field[int | None] = Field("No solution is better than this.")
    count: Field[int | None] = Field("The number of optimal solutions, if that was asked and found.", whole_number)
    by_value: Field[dict[int, int] | None] = Field("The number of solutions of each value, if asked.", counts_by_value)
    certified: Field[bool] = Field("Whether VeriPB has accepted a certificate of the term.")
    check: Field[str] = Field("`certified`, `agreed`, `witness`, `unconfirmed`, `not proved` or `disagreed`.")
    placements: Field[tuple[Placement, ...]] = Field("The pieces of the best solution.", each(placement), ())
    seconds: Field[float] = Field("The time taken for it, checks included.")


class Table:
    """A model's terms, in ascending order of size. It prints as `gridproof table` does."""

    _index: str | None = None

    def __init__(
        self, model: Model, sizes: str, question: str | None, terms: tuple[Term, ...], index: str | None = None
    ) -> None:
        self._index = index
        self._model, self._sizes, self._question, self._terms = model, sizes, question, terms

    def __len__(self) -> int:
        return len(self._terms)

    def __iter__(self) -> Iterator[Term]:
        return iter(self._terms)

    def __getitem__(self, index: int) -> Term:
        return self._terms[index]

    def _stored(self) -> _native.Table:
        terms = json.dumps([term._fields for term in self._terms])
        return _native.Table(self._model._handle, self._sizes, self._index, self._question, terms)

    def format(self, format: Literal["text", "bfile", "csv", "json", "latex"] = "text") -> str:
        """The table in one of the command's formats. A b-file holds proved terms only."""
        return self._stored().format(format)

    def compare(
        self, bfile: FilePath | SupportsItems | Iterable[tuple[int, int]]
    ) -> list[Literal["same", "different", "open", "unlisted"]]:
        """How each term stands to the published one: in a b-file or its text, in `{n: term}`, or in such pairs."""
        if isinstance(bfile, str | os.PathLike):
            return self._stored().compare(text_or_path(bfile))
        text = _bfile_text(bfile)
        return self._stored().compare(text) if text else ["unlisted"] * len(self)

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each size, with the columns of the CSV format."""
        rows = [[*(getattr(term, name) for name in COLUMNS), " ".join(term.symmetric)] for term in self._terms]
        return frame([*COLUMNS, "symmetric"], rows)

    def __repr__(self) -> str:
        return self.format()


def _bfile_text(terms: Any) -> str:
    """A term of None is left out."""

    def digits(number: Any) -> str:
        # `str` refuses an int of many digits. The keys of JSON are strings.
        return str(Decimal(int(number) if isinstance(number, str) else operator.index(number)))

    try:
        pairs = terms.items() if hasattr(terms, "items") else terms
        return "".join(f"{digits(n)} {digits(term)}\n" for n, term in map(_pair, pairs) if term is not None)
    except (TypeError, ValueError) as cause:
        raise TypeError(
            "expected a b-file, its text, or whole numbers as `{n: term}`; "
            "for a list that begins at n = 1, pass `enumerate(terms, 1)`"
        ) from cause


def _pair(item: Any) -> Any:
    if isinstance(item, str):
        raise TypeError("a string is no pair, even with two digits")
    return item
