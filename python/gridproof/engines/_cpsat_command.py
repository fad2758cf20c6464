"""`gridproof-cp-sat`: the program through which the command runs `--engine cp-sat`.

It prints the `s` and `v` lines of the pseudo-Boolean competition, a bound after `b`, and CP-SAT's own seconds after `t`.
"""

from __future__ import annotations

import sys
import warnings

from .._errors import Error, Interrupted, optional
from .._model import Model
from ._cpsat import CpSat

STATUS_LINES = {"optimal": "OPTIMUM FOUND", "infeasible": "UNSATISFIABLE", "declined": "UNSUPPORTED"}


def main() -> int:
    """Takes `--version`, or an OPB file, a seed and a number of threads. SIGINT ends the search."""
    try:
        engine = CpSat()
        optional("ortools.sat.python.cp_model", "cpsat")
    except (Error, ImportError) as missing:
        print(missing, file=sys.stderr)
        return 1
    if sys.argv[1:] == ["--version"]:
        print(engine.backend)
        return 0
    if len(sys.argv) != 4:
        print("gridproof runs this program for `--engine cp-sat`", file=sys.stderr)
        return 2
    path, seed, threads = sys.argv[1:]
    warnings.simplefilter("ignore")
    try:
        answer = Model.from_program(path).solve(engine=engine, seed=int(seed), threads=int(threads), progress=False)
    except (Interrupted, Error) as stop:
        if (answer := stop.answer) is None:
            print(stop, file=sys.stderr)
            return 1
    (report,) = answer.engines
    print("s", STATUS_LINES.get(report.status, "UNKNOWN"))
    print("t", report.seconds)
    if answer.bound is not None:
        print("b", answer.bound)
    if answer.value is not None:
        chosen = set(answer.true_variables)
        print("v", *(number if number in chosen else -number for number in range(1, answer.board.cols + 1)))
    return 0
