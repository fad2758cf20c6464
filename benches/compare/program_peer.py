#!/usr/bin/env python3
"""Solve a linear OPB or a WCNF file with a peer on one thread; print its status, value and seconds.

usage: program_peer.py cpsat|scip|rc2|exact FILE SECONDS
needs: pip install ortools pyscipopt python-sat exact
The time is the solve call's alone. A soft clause of several literals gets a variable that relaxes it.
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

# Weights by variable, numbered from 1. Variable 0 is the constant 1.
Sum = Counter[int]
Result = tuple[str, float | None, float]


@dataclass
class Program:
    costs: Sum = field(default_factory=Counter)
    # Each sum is 0, if the flag is set, or else at least 0.
    rows: list[tuple[Sum, bool]] = field(default_factory=list)

    def variables(self) -> list[int]:
        return sorted(set(self.costs).union(*(terms for terms, _ in self.rows)) - {0})


def linear(terms: list[tuple[int, int]], constant: int = 0) -> Sum:
    """The sum of weighted literals, which are negative where negated."""
    total = Counter({0: constant})
    for weight, literal in terms:
        total.update({literal: weight} if literal > 0 else {0: weight, -literal: -weight})
    return total


def read_opb(text: str) -> Program:
    program, numbers = Program(), dict[str, int]()

    def terms(words: list[str]) -> list[tuple[int, int]]:
        return [
            (int(weight), numbers.setdefault(name.lstrip("~"), len(numbers) + 1) * (-1 if name[0] == "~" else 1))
            for weight, name in zip(words[::2], words[1::2], strict=True)
        ]

    body = " ".join(line for line in text.splitlines() if not line.startswith("*"))
    for words in filter(None, map(str.split, body.replace("min:", "min: ").replace("=", "= ").split(";"))):
        if words[0] == "min:":
            program.costs = linear(terms(words[1:]))
        else:
            program.rows.append((linear(terms(words[:-2]), -int(words[-1])), words[-2] == "="))
    return program


def read_wcnf(path: str) -> Program:
    from pysat.formula import WCNF

    formula, program = WCNF(from_file=path), Program()
    clauses = list(formula.hard)
    for fresh, (clause, weight) in enumerate(zip(formula.soft, formula.wght, strict=True), formula.nv + 1):
        program.costs.update(linear([(weight, -clause[0] if len(clause) == 1 else fresh)]))
        clauses += [] if len(clause) == 1 else [[*clause, fresh]]
    program.rows = [(linear([(1, literal) for literal in clause], -1), False) for clause in clauses]
    return program


def read(path: str) -> Program:
    return read_wcnf(path) if path.endswith(".wcnf") else read_opb(Path(path).read_text())


def timed(solve: Callable[[], object]) -> tuple[object, float]:
    start = time.perf_counter()
    return solve(), time.perf_counter() - start


def cpsat(path: str, limit: float) -> Result:
    from ortools.sat.python import cp_model

    program, model, solver = read(path), cp_model.CpModel(), cp_model.CpSolver()
    x = {0: 1} | {variable: model.new_bool_var("") for variable in program.variables()}
    for terms, is_equal in program.rows:
        total = cp_model.LinearExpr.weighted_sum([x[each] for each in terms], list(terms.values()))
        model.add(total == 0 if is_equal else total >= 0)
    if program.costs:
        model.minimize(sum(weight * x[each] for each, weight in program.costs.items()))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, limit
    status, seconds = timed(lambda: solver.solve(model))
    if status == cp_model.OPTIMAL:
        return "optimal", solver.objective_value, seconds
    return "infeasible" if status == cp_model.INFEASIBLE else "limit", None, seconds


def scip(path: str, limit: float) -> Result:
    from pyscipopt import Model, quicksum

    program, model = read(path), Model()
    model.hideOutput()
    x = {0: 1} | {variable: model.addVar(vtype="B") for variable in program.variables()}
    for terms, is_equal in program.rows:
        total = quicksum(weight * x[each] for each, weight in terms.items())
        model.addCons(total == 0 if is_equal else total >= 0)
    model.setObjective(quicksum(weight * x[each] for each, weight in program.costs.items()))
    model.setParam("limits/time", limit)
    _, seconds = timed(model.optimize)
    if model.getStatus() == "optimal":
        return "optimal", model.getObjVal(), seconds
    return "infeasible" if model.getStatus() == "infeasible" else "limit", None, seconds


def exact(path: str, limit: float) -> Result:
    from exact import Exact

    program, solver = read(path), Exact([("verbosity", "0")])

    def named(terms: Sum) -> list[tuple[int, str]]:
        return [(weight, str(each)) for each, weight in terms.items() if each]

    for variable in program.variables():
        solver.addVariable(str(variable))
    for terms, is_equal in program.rows:
        solver.addConstraint(named(terms), True, -terms[0], is_equal, -terms[0])
    solver.setObjective(named(program.costs))
    state, seconds = timed(lambda: solver.runFull(bool(program.costs), limit))
    if state == "TIMEOUT":
        return "limit", None, seconds
    if not solver.hasSolution():
        return "infeasible", None, seconds
    return "optimal", solver.getBestSoFar() + program.costs[0] if program.costs else 0, seconds


def rc2(path: str, limit: float) -> Result:
    from threading import Timer

    from pysat.examples.rc2 import RC2, RC2Stratified
    from pysat.formula import WCNF

    formula, offset = WCNF(from_file=path if path.endswith(".wcnf") else None), 0
    if not path.endswith(".wcnf"):
        program = read(path)
        for terms, is_equal in program.rows:
            clause = [each if weight > 0 else -each for each, weight in terms.items() if each]
            weights = [terms[abs(literal)] for literal in clause]
            if is_equal or set(weights) - {1, -1} or terms[0] != weights.count(-1) - 1:
                sys.exit("RC2 takes only clauses")
            formula.append(clause)
        for each, weight in program.costs.items():
            offset += min(weight, 0) if each else weight
            if each and weight:
                formula.append([-each if weight > 0 else each], weight=abs(weight))
    kind = RC2Stratified if len(set(formula.wght)) > 1 else RC2
    with kind(formula, solver="g4", adapt=True, exhaust=True, minz=True) as solver:
        alarm = Timer(limit, solver.interrupt)
        alarm.start()
        model, seconds = timed(lambda: solver.compute(expect_interrupt=True))
        alarm.cancel()
        if seconds >= limit:
            return "limit", None, seconds
        return ("infeasible", None, seconds) if model is None else ("optimal", solver.cost + offset, seconds)


PEERS: dict[str, Callable[[str, float], Result]] = {"cpsat": cpsat, "scip": scip, "rc2": rc2, "exact": exact}


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    status, value, seconds = PEERS[sys.argv[1]](sys.argv[2], float(sys.argv[3]))
    print(json.dumps({"status": status, "value": None if value is None else round(value), "seconds": seconds}))


if __name__ == "__main__":
    main()
