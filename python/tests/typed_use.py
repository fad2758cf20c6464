"""A user's program, which `mypy --strict` checks against the installed package."""

from pathlib import Path
from typing import assert_type

import gridproof as gp
import numpy as np


class Mine(gp.engines.Engine):
    family = "native"

    def solve(self, program: gp.engines.Program, request: gp.engines.Request) -> gp.engines.Outcome:
        return gp.engines.Outcome.stopped([0] * program.num_vars)


def use(model: gp.Model) -> None:
    answer = model.solve(np.array([[".", "X"]]), engine=["auto", Mine()], time_limit=1, progress=print)
    assert_type(answer.value, int | None)
    assert_type(answer.placements[0].row, int)
    assert_type(model.count(Path("boards.in"), distinct=True).engines[0].count, int | None)
    assert_type(next(model.list(size=(2, 3))), gp.Solution)
    assert_type(model.table(range(1, 4))[0].seconds, float)
    model.table(range(1, 4)).compare({1: 0, 2: 2})
    assert_type(model.verify(["..", ".X"], solution=answer).legal, bool | None)
    model.solve(size=3, timelimit=1)  # type: ignore[call-arg]
    model.solve(size=3, require="sure")  # type: ignore[arg-type]
