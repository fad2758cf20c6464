"""The keyword arguments that many calls share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

from ._progress import ProgressOption
from .engines import Engine

FilePath: TypeAlias = str | PathLike[str]
Symmetry: TypeAlias = Literal["half-turn", "quarter-turn", "mirror", "diagonal", "antidiagonal"]
Check: TypeAlias = Literal["agreed", "certified", "checked"]


class Options(TypedDict, total=False):
    """The keywords of every call that solves.

    params: values for the model's parameters.
    given: placements to fix and forbid, as in `"place lamp 2 1"`, or a file of such lines.
    bound: admits only solutions of this value or better.
    symmetric: admits only solutions that these turns or reflections leave unchanged.
    engine: `"all"` (the default), `"auto"`, names such as `"sat,backtrack:symmetry=off"`, an `Engine`, or a list of these.
    time_limit: seconds for each board, grounding included.
    memory_limit: for the program and for each engine, in megabytes or as in `"2G"`; 4096 by default.
    patience: with `"all"`, the seconds that the others may go on after the first proof.
    threads: those that the engines share; 1 by default, and at least one for each.
    seed: seeds the engines' random choices.
    shuffle: seeds a permutation of the variables and rows.
    progress: True or False, or a function that takes a `Progress`. By default a terminal or a notebook shows it.
    """

    params: Mapping[str, int] | None
    given: FilePath | None
    bound: int | None
    symmetric: Symmetry | Sequence[Symmetry] | None
    engine: str | Engine | Sequence[str | Engine]
    time_limit: float | None
    memory_limit: float | str | None
    patience: float | None
    threads: int | None
    seed: int
    shuffle: int | None
    progress: ProgressOption


@dataclass(frozen=True)
class Work:
    """Makes a call durable: the board is split into subproblems, and the same call carries on after a stop."""

    folder: FilePath
    """It holds the journal, as with `--work`."""
    slice: float = field(default=60.0, kw_only=True)
    """The seconds that a subproblem may take before it is split again."""
    slurm: bool = field(default=False, kw_only=True)
    """Whether the subproblems are submitted as Slurm job arrays."""
    sbatch: Sequence[str] = field(default=(), kw_only=True)
    """Further arguments of `sbatch`."""
    discard_proofs: bool = field(default=False, kw_only=True)
    """Whether VeriPB checks each subproblem's proof as it ends, which is then removed."""


def words(option: str | Sequence[str] | None) -> list[str]:
    """The words of an option that takes one, several with commas between them, or a list."""
    return [word.strip() for word in option.split(",")] if isinstance(option, str) else list(option or ())


def checks(
    require: str | Sequence[str] | None, proof: FilePath | None, work: FilePath | Work | None
) -> tuple[list[str], FilePath | None, Work | None]:
    """As the extension module takes them."""
    return words(require), proof, work if work is None or isinstance(work, Work) else Work(work)
