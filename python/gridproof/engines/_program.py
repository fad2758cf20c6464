"""A 0-1 linear program: all that an engine sees of a puzzle."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

RELATIONS: dict[int, Literal["<=", "==", ">="]] = {-1: "<=", 0: "==", 1: ">="}


@dataclass(frozen=True, kw_only=True)
class Row:
    """One linear constraint."""

    variables: Sequence[int]
    """Its variables, each once and in ascending order. There may be none."""
    weights: Sequence[int]
    """Their weights."""
    relation: Literal["<=", "==", ">="]
    """How their sum compares with `rhs`."""
    rhs: int
    """The right-hand side."""


@dataclass(frozen=True, kw_only=True)
class Graph:
    """The nodes that are present must be one connected group, or none at all."""

    nodes: Sequence[int]
    """A node is present where variable `v` is true if it is `v + 1`, where that is false if `-(v + 1)`, and always if 0."""
    edges: Sequence[tuple[int, int]]
    """Pairs of places in `nodes`, each edge once."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Program:
    """Minimise the cost of the true variables, subject to the rows. Variables count from 0.

    The rows are a sparse matrix in the CSR form. Each array holds 64-bit integers, which `numpy.asarray` takes without a copy.
    """

    costs: array[int]
    """What each variable costs when it is true. A model that maximises has negated them."""
    starts: array[int]
    """Where each row's terms begin, and then where the last one's end."""
    variables: array[int]
    """The variable of each term."""
    weights: array[int]
    """The weight of each term."""
    relations: array[int]
    """For each row -1 if its sum is at most `rhs`, 0 if equal and 1 if at least."""
    rhs: array[int]
    """The right-hand side of each row."""
    graphs: Sequence[Graph]
    """What must be connected. An engine without `takes_graphs` gets none, but further variables and rows."""

    @property
    def num_vars(self) -> int:
        """The number of variables, which may be 0."""
        return len(self.costs)

    @property
    def num_rows(self) -> int:
        """The number of rows."""
        return len(self.rhs)

    def rows(self) -> Iterator[Row]:
        """The rows, one by one."""
        for start, end, relation, rhs in zip(self.starts, self.starts[1:], self.relations, self.rhs):
            variables, weights = self.variables[start:end], self.weights[start:end]
            yield Row(variables=variables, weights=weights, relation=RELATIONS[relation], rhs=rhs)

    def __repr__(self) -> str:
        return f"Program(num_vars={self.num_vars}, num_rows={self.num_rows})"


def program_of(arrays: dict[str, Any]) -> Program:
    """From the bytes that the extension module hands over."""
    pairs = [(array("q", nodes), array("q", ends)) for nodes, ends in arrays["graphs"]]
    graphs = [Graph(nodes=nodes, edges=list(zip(ends[::2], ends[1::2]))) for nodes, ends in pairs]
    return Program(graphs=graphs, **{name: array("q", data) for name, data in arrays["columns"]})
