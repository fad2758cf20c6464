"""Boards, from whatever a user has them in."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

from . import _native
from ._errors import BoardError, InputError, optional, warn

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from ._model import Model


class SupportsArray(Protocol):
    """A NumPy array, a data frame, or the like."""

    def __array__(self) -> Any: ...


Size: TypeAlias = int | tuple[int, int] | str
Layout: TypeAlias = Literal["grid", "judge", "packed", "lines", "stored"]
Grid: TypeAlias = str | os.PathLike[str] | Sequence[str] | Sequence[Sequence[str | int]] | SupportsArray


class Board:
    """A grid of a model's tiles. It comes from `Model.board`, `Model.boards` or `Model.generate`."""

    def __init__(self, model: Model, handle: _native.Board) -> None:
        self._model, self._handle = model, handle

    @property
    def rows(self) -> int:
        """The number of rows."""
        return self._handle.size()[0]

    @property
    def cols(self) -> int:
        """The number of columns."""
        return self._handle.size()[1]

    @property
    def cells(self) -> list[list[str]]:
        """Each cell as it is written, row by row."""
        return self._handle.cells()

    def array(self) -> NDArray[numpy.str_]:
        """The `cells` as a NumPy array."""
        array: NDArray[numpy.str_] = optional("numpy", "numpy").array(self.cells)
        return array

    def svg(self, *, plain: bool = False) -> str:
        """An SVG document. A `plain` one has no title or legend."""
        return self._handle.draw(self._model._handle, "{}", "plain" if plain else "svg")

    def _repr_svg_(self) -> str | None:
        return if_drawable(self)

    def __str__(self) -> str:
        return self._handle.text()

    def __repr__(self) -> str:
        return f"Board(rows={self.rows}, cols={self.cols})"

    def _file(self) -> tuple[str, str] | None:
        return None if self._model.is_program else self._handle.file(self._model._handle)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self.cols, self._file()) == (other.cols, other._file())

    def __hash__(self) -> int:
        return hash(self._file())

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self._model, "file": self._file()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._model = state["model"]
        text, layout = state["file"] or ("", "")
        # Release 0.1.0 wrote "grid".
        layout = "stored" if layout == "grid" else layout
        self._handle = self._model._handle.program_board() or self._model._handle.boards(text, layout)[0][0]


def if_drawable(subject: Any) -> str | None:
    """The picture for a notebook, which shows the text of a program or of a very large board."""
    try:
        return str(subject.svg())
    except InputError:
        return None


def size_text(size: Size) -> str:
    """A size as the command line writes it."""
    if isinstance(size, str):
        return size
    return "x".join(str(operator.index(side)) for side in (size if isinstance(size, Iterable) else [size]))


def text_or_path(source: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """A string is the text itself, unless it is one line that names a file."""
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"expected text or a path, not {type(source).__name__}")
    if isinstance(source, str) and "\n" not in source and os.path.isfile(source):
        return Path(source)
    return source


def lines_of(grid: Any) -> list[Any]:
    """The rows of an array or a list, each a string or a list of cells."""
    if hasattr(grid, "__array__"):
        # A masked array has None for its gaps only by its own `tolist`.
        grid = (grid if hasattr(grid, "tolist") else grid.__array__()).tolist()
    if not isinstance(grid, Iterable) or isinstance(grid, str | bytes | dict | set | frozenset):
        raise TypeError(f"expected rows, text, a path or an array, not {type(grid).__name__}")
    return list(grid)


def row_text(row: Any, line: int) -> str:
    """A row as a line of a file, with tabs between its cells."""
    if isinstance(row, str):
        return row.rstrip("\r\n")
    if not isinstance(row, Iterable) or isinstance(row, bytes):
        raise TypeError(f"a row is a string or a list of cells, not {type(row).__name__}")
    return "\t".join(_cell_text(cell, line, column) for column, cell in enumerate(row, 1))


def _cell_text(cell: Any, line: int, column: int) -> str:
    cell = cell.item() if hasattr(cell, "item") else cell
    cell = cell.decode(errors="replace") if isinstance(cell, bytes) else cell
    if isinstance(cell, int) or isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, str) and (cell == " " or len(cell.split()) == 1):
        return cell.strip() or cell
    raise BoardError(f"board:{line}: {cell!r} in column {column} is not one cell", line, column)


def read(model: Model, source: Grid, layout: Layout | None) -> list[Board]:
    """The boards in a text or a file, or the one that some rows make up."""
    shape, advice = None, ""
    if isinstance(source, str | os.PathLike):
        source = text_or_path(source)
        if isinstance(source, str) and re.fullmatch(r".*\w[./]\w+", source):
            advice = "There is no file of this name, so the string was read as the board itself."
    else:
        rows = lines_of(source)
        if rows and not isinstance(rows[0], str):
            rows = [row if isinstance(row, str) else lines_of(row) for row in rows]
            shape, layout = (len(rows), len(rows[0])), "grid"
            if not any(isinstance(cell, str | bytes) for cell in rows[0]):
                advice = "If the tiles are no numbers, say which is which, as in `Model(name, tiles={'wall': '1'})`."
        elif len(rows) == 1 or all(len(row) == 1 for row in rows):
            # The list says that this is one row or column.
            layout = layout or "grid"
        source = "".join(row_text(row, line) + "\n" for line, row in enumerate(rows, 1))
    try:
        handles, warnings = model._handle.boards(source, layout)
    except BoardError as error:
        if advice:
            error.add_note(advice)
        raise
    if shape and [handle.size() for handle in handles] != [shape]:
        raise BoardError(f"board: the array is {shape[0]}x{shape[1]}, but its cells make up no board of that size")
    warn(warnings)
    return [Board(model, handle) for handle in handles]
