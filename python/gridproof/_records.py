"""Results as views of the JSON that the command prints, which is what gets pickled."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, Self, TypeAlias, TypeVar, overload

from ._errors import optional

if TYPE_CHECKING:
    import pandas

T = TypeVar("T")
Fields: TypeAlias = dict[str, Any]
Status: TypeAlias = Literal["optimal", "infeasible", "feasible", "unknown", "declined", "failed"]
Crosscheck: TypeAlias = Literal["agreed", "unconfirmed", "disagreed"]
Family: TypeAlias = Literal["sat", "ilp", "native"]
Cells: TypeAlias = tuple[tuple[int, int], ...]


class Record:
    """A result that cannot be changed."""

    _headline: ClassVar[tuple[str, ...]] = ()

    def __init__(self, fields: Fields) -> None:
        self._fields = fields

    def to_dict(self) -> dict[str, Any]:
        """Its fields, as `--format json` has them."""
        return copy.deepcopy(self._fields)

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"{type(self).__name__}.{name} cannot be changed")
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name.startswith("_")}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.__getstate__() == other.__getstate__()

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._headline or self._fields)
        return f"{type(self).__name__}({shown})"


class Field(Generic[T]):
    """One field of a record, converted when it is first read. The JSON leaves out those that have their `default`."""

    def __init__(self, doc: str, convert: Callable[[Any], T] | None = None, default: object = None) -> None:
        self.__doc__, self._convert, self._default = doc, convert, default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, record: None, owner: type) -> Self: ...
    @overload
    def __get__(self, record: Record, owner: type) -> T: ...
    def __get__(self, record: Record | None, owner: type) -> Any:
        if record is None:
            return self
        value = record._fields.get(self._name, self._default)
        if self._convert and value is not None:
            value = vars(record)[self._name] = self._convert(value)
        return value


def each(convert: Callable[[Any], T]) -> Callable[[Sequence[Any]], tuple[T, ...]]:
    """Converts a list item by item."""
    return lambda items: tuple(map(convert, items))


def cells(pairs: Sequence[Sequence[int]]) -> Cells:
    """Rows and columns."""
    return tuple((row, col) for row, col in pairs)


def whole_number(digits: str) -> int:
    """A count, which may have more digits than `int` will read."""
    return int(Decimal(digits))


def frame(names: Sequence[str], rows: Sequence[Sequence[object]]) -> pandas.DataFrame:
    """A data frame whose whole numbers stay exact where some are missing or very large."""
    pd = optional("pandas", "pandas")

    def column(values: list[Any]) -> Any:
        numbers = [value for value in values if value is not None]
        if any(type(value) is not int for value in numbers):
            return values
        if any(abs(number) >= 2**63 for number in numbers):
            return pd.Series(values, dtype=object)
        return pd.array(values, dtype="int64" if len(numbers) == len(values) else "Int64")

    table: pandas.DataFrame = pd.DataFrame({name: column([row[at] for row in rows]) for at, name in enumerate(names)})
    return table


def counts_by_value(entries: Any) -> dict[int, int]:
    """A dict from the list that JSON has."""
    return {entry["value"]: whole_number(entry["count"]) for entry in entries}
