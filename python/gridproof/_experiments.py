"""Experiments, and their results."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._calls import EXECUTABLE, Items, run
from ._options import FilePath
from ._progress import ProgressOption
from ._records import Field, Fields, Record, frame

if TYPE_CHECKING:
    import pandas


class Results(Record):
    """What an experiment's folder held when it was read. It prints as the command's summary."""

    missing: Field[int] = Field("The planned runs that have no record yet.")
    has_conflicts: Field[bool] = Field("Whether any run contradicts another.")

    def __init__(self, fields: Fields, folder: Path, is_of_all: bool) -> None:
        self._fields, self._folder, self._is_of_all = fields, folder, is_of_all

    @classmethod
    def read(cls, folder: FilePath, *, all: bool = False) -> Results:
        """The results in a folder. With `all`, the runs of earlier versions of the experiment are among them."""
        return run(_native.read_results(folder, all), False, lambda items: _results(items, folder, all))

    @property
    def runs(self) -> list[dict[str, Any]]:
        """Each run, under the column names of `results.csv`."""
        return [dict(zip(self._fields["columns"], row, strict=True)) for row in self._fields["rows"]]

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each run, with the columns of `results.csv`."""
        return frame(self._fields["columns"], self._fields["rows"])

    def report(self) -> Path:
        """Writes `report.html`, `results.csv` and the plots of what the folder holds now, and returns the page."""
        return run(_native.write_report(self._folder, self._is_of_all), False, lambda items: Path(items["page"][0]))

    def __repr__(self) -> str:
        return str(self._fields["summary"])


def _results(items: Items, folder: FilePath, is_of_all: bool) -> Results:
    return Results(json.loads(items["results"][0]), Path(folder).absolute(), is_of_all)


def run_experiment(
    file: FilePath,
    out: FilePath,
    *,
    jobs: int = 1,
    slurm: bool = False,
    wait: bool = True,
    progress: ProgressOption = None,
) -> Results:
    """Makes the runs of an experiment file that the folder `out` does not hold yet.

    They run `jobs` at a time, or with `slurm` as job arrays; without `wait` it then returns once they are submitted.
    """
    job = _native.run_experiment(file, out, EXECUTABLE, jobs, slurm, wait)
    return run(job, progress, lambda items: _results(items, out, False))
