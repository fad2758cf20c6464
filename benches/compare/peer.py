#!/usr/bin/env python3
"""Solve one bare grid, or with the PUZZLE `opb` an export, with a peer on one thread; print its name, status, value, bound and seconds.

usage: peer.py PEER PUZZLE FILE [SECONDS]
needs: pip install ortools scipy pyscipopt python-sat
PEER is cpsat-lp, cpsat-raw, cpsat-core, highs, scip, rc2 (grids only), scipy-matching (Fire Net only) or best.
No one set-up is good on every board, so `best` tries the first six and reports the fastest proof,
or else the best value and the best bound that any of them reached.
The time is the solver's alone: reading the grid and building the model are left out.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from boards import PUZZLES, Program
from opb import read_export

Result = tuple[str, float | None, float | None, float]


def cpsat(program: Program, limit: float, **parameters: int) -> Result:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    x = [model.new_bool_var("") for _ in range(program.variables)]
    for row in program.at_most_one:
        model.add_at_most_one(x[i] for i in row)
    for row in program.at_least_one:
        model.add_bool_or([x[i] for i in row])
    for each in program.linear:
        total = cp_model.LinearExpr.weighted_sum([x[i] for i in each.variables], each.weights)
        model.add(total == each.least if each.is_equal else total >= each.least)
    if any(program.objective()):
        value = cp_model.LinearExpr.weighted_sum(x, program.objective())
        (model.maximize if program.maximize else model.minimize)(value)
    solver = cp_model.CpSolver()
    for name, setting in {"num_workers": 1, "max_time_in_seconds": limit, **parameters}.items():
        setattr(solver.parameters, name, setting)
    start = time.perf_counter()
    status = solver.solve(model)
    seconds = time.perf_counter() - start
    if status == cp_model.INFEASIBLE:
        return "infeasible", None, None, seconds
    if status == cp_model.UNKNOWN:
        # The bound is 0 until there is one.
        return "limit", None, solver.best_objective_bound or None, seconds
    return (
        "optimal" if status == cp_model.OPTIMAL else "limit",
        solver.objective_value,
        solver.best_objective_bound,
        seconds,
    )


def scip(program: Program, limit: float) -> Result:
    from pyscipopt import Model, quicksum

    model = Model()
    model.hideOutput()
    x = [model.addVar(vtype="B", obj=value) for value in program.objective()]
    for row in program.at_most_one:
        model.addCons(quicksum(x[i] for i in row) <= 1)
    for row in program.at_least_one:
        model.addCons(quicksum(x[i] for i in row) >= 1)
    for each in program.linear:
        total = quicksum(weight * x[i] for i, weight in zip(each.variables, each.weights, strict=True))
        model.addCons(total == each.least if each.is_equal else total >= each.least)
    if program.maximize:
        model.setMaximize()
    if max(map(len, program.at_most_one), default=0) > 1000:
        model.setParam("presolving/maxrounds", 0)  # Presolve spends the whole limit on the special lamp's row.
    model.setParam("limits/time", limit)
    start = time.perf_counter()
    model.optimize()
    seconds = time.perf_counter() - start
    if model.getStatus() == "infeasible":
        return "infeasible", None, None, seconds
    if not model.getNSols():
        return "limit", None, None if model.isInfinity(abs(model.getDualbound())) else model.getDualbound(), seconds
    return "optimal" if model.getStatus() == "optimal" else "limit", model.getObjVal(), model.getDualbound(), seconds


def rc2(program: Program, limit: float) -> Result:
    """Core-guided MaxSAT. It has no solution until it has the optimum."""
    from threading import Timer

    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    formula, seen = WCNF(), program.variables
    for row in program.at_least_one:
        formula.append([i + 1 for i in row])
    for row in program.at_most_one:
        if len(row) <= 100:  # Pairs let RC2 find the at-most-one rows again.
            formula.extend([-a - 1, -b - 1] for a, b in combinations(row, 2))
            continue
        for position, i in enumerate(row):
            seen += 1
            formula.append([-i - 1, seen])
            if position:
                formula.extend([[1 - seen, seen], [1 - seen, -i - 1]])
    for i in range(1, program.variables + 1):
        formula.append([i if program.maximize else -i], weight=1)
    start = time.perf_counter()
    with RC2(formula, solver="g4", adapt=True, exhaust=True, minz=True) as solver:
        alarm = Timer(limit, solver.interrupt)
        alarm.start()
        solved = solver.compute(expect_interrupt=True) is not None
        alarm.cancel()
        seconds = time.perf_counter() - start
        if seconds >= limit:
            return "limit", None, None, seconds
        value = program.variables - solver.cost if program.maximize else solver.cost
    return ("optimal", value, value, seconds) if solved else ("infeasible", None, None, seconds)


def highs(program: Program, limit: float) -> Result:
    import numpy as np
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    rows = program.at_most_one + program.at_least_one
    weights = [1] * sum(map(len, rows)) + [weight for each in program.linear for weight in each.weights]
    rows += [each.variables for each in program.linear]
    columns = [i for row in rows for i in row]
    starts = np.cumsum([0] + [len(row) for row in rows])
    matrix = csr_array((np.array(weights, dtype=float), columns, starts), shape=(len(rows), program.variables))
    lower = [0] * len(program.at_most_one) + [1] * len(program.at_least_one)
    upper = [1] * len(program.at_most_one) + [np.inf] * len(program.at_least_one)
    lower += [each.least for each in program.linear]
    upper += [each.least if each.is_equal else np.inf for each in program.linear]
    sign = -1 if program.maximize else 1
    start = time.perf_counter()
    result = milp(
        sign * np.array(program.objective()),
        constraints=LinearConstraint(matrix, lower, upper),
        integrality=np.ones(program.variables),
        bounds=Bounds(0, 1),
        options={"time_limit": limit, "mip_rel_gap": 0},
    )
    seconds = time.perf_counter() - start
    if result.status == 2:
        return "infeasible", None, None, seconds
    if result.x is None:
        return "limit", None, None, seconds
    return "optimal" if result.status == 0 else "limit", round(sign * result.fun), sign * result.mip_dual_bound, seconds


def scipy_matching(program: Program, _limit: float) -> Result:
    """Fire Net only: each variable is an edge between its two segments."""
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    ends: list[list[int]] = [[] for _ in range(program.variables)]
    for segment, row in enumerate(program.at_most_one):
        for i in row:
            ends[i].append(segment)
    left, right = np.array(ends, dtype=np.int32).T
    graph = csr_array((np.ones(len(left)), (left, right - right.min())))
    start = time.perf_counter()
    value = int((maximum_bipartite_matching(graph) >= 0).sum())
    return "optimal", value, value, time.perf_counter() - start


GENERAL: dict[str, Callable[[Program, float], Result]] = {
    "cpsat-core": partial(cpsat, optimize_with_core=True, linearization_level=0),
    "cpsat-lp": partial(cpsat, linearization_level=2),
    "cpsat-raw": partial(
        cpsat, linearization_level=2, cp_model_presolve=False, cp_model_probing_level=0, symmetry_level=0
    ),
    "rc2": rc2,
    "scip": scip,
    "highs": highs,
}
# The likely winner goes first, which shortens the others' runs.
FAVOURITES = {"firenet": "cpsat-lp", "lights": "cpsat-lp", "queen-domination": "cpsat-raw", "knight-domination": "rc2"}
PEERS: dict[str, Callable[[Program, float], Result]] = {**GENERAL, "scipy-matching": scipy_matching}


def one(peer: str, program: Program, limit: float) -> dict[str, Any]:
    status, value, bound, seconds = PEERS[peer](program, limit)
    value = None if value is None else round(value)
    answer = {"peer": peer, "status": status, "value": value, "bound": bound, "seconds": round(seconds, 4)}
    return answer | {"maximize": program.maximize}


def best(puzzle: str, path: str, maximize: bool, limit: float) -> dict[str, Any]:
    """Each peer is a child, because some overrun their limit; none gets longer than the fastest proof so far."""
    proof, stopped = None, []
    for peer in sorted(GENERAL, key=lambda peer: peer != FAVOURITES.get(puzzle)):
        command = [sys.executable, __file__, peer, puzzle, path, str(limit)]
        try:
            answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=limit + 6).stdout)
        except subprocess.TimeoutExpired:
            continue
        if answer["status"] == "limit":
            stopped.append(answer)
        elif answer["seconds"] < limit:
            proof, limit = answer, answer["seconds"]
    solved = [answer for answer in stopped if answer["value"] is not None]
    better, tighter = (max, min) if maximize else (min, max)
    return proof or {
        "peer": None,
        "status": "limit",
        "value": better((answer["value"] for answer in solved), default=None),
        "bound": tighter((answer["bound"] for answer in solved), default=None),
        "seconds": limit,
    }


def main() -> None:
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    peer, puzzle, path = sys.argv[1:4]
    limit = float(sys.argv[4]) if len(sys.argv) == 5 else 20
    text = Path(path).read_text()
    program = read_export(text) if puzzle == "opb" else PUZZLES[puzzle](text.split())
    print(json.dumps(best(puzzle, path, program.maximize, limit) if peer == "best" else one(peer, program, limit)))


if __name__ == "__main__":
    main()
