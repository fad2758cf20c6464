"""OR-Tools' CP-SAT as an engine."""

from __future__ import annotations

import math
import threading
from typing import Any

from .._errors import optional
from .._records import Family
from ._cpsat_parameters import is_exact, parameters_of
from ._interface import Engine, Outcome, Request
from ._program import Program

POLL = 0.02
# CP-SAT gives its bounds as floats, which are whole and exact up to here.
LARGEST_COST = 2**53


class CpSat(Engine):
    """OR-Tools' CP-SAT, from `pip install 'gridproof[cpsat]'`. Further keywords are its parameters, as in `num_workers=8`.

    A repeated one is a list, a nested one a dict, and an enum its name or a constant of `cp_model`.
    It counts as a SAT engine, and keeps to the time limit but not to the memory limit.
    """

    family: Family = "sat"

    def __init__(self, name: str = "cp-sat", **parameters: object) -> None:
        self.name, self._parameters = name, parameters
        self.backend = f"OR-Tools {optional('ortools', 'cpsat').__version__}"
        # A misspelt parameter is refused here, and not in the race.
        parameters_of(parameters)

    def _parameters_for(self, request: Request) -> Any:
        # Its own handler would take Ctrl-C from Python.
        defaults = {"catch_sigint_signal": False, "absolute_gap_limit": 0.0, "random_seed": request.seed % 2**31}
        parameters = parameters_of(defaults | self._parameters)
        # It refuses to be told the number under both names.
        if not parameters.HasField("num_workers") and not parameters.HasField("num_search_workers"):
            parameters.num_workers = request.threads
        # Below eight workers none of its own has the full LP, without which a covering has no bound.
        workers = parameters.num_workers or parameters.num_search_workers
        if 0 < workers < 8 and not self._parameters.keys() & {"linearization_level", "subsolvers", "extra_subsolvers"}:
            if workers == 1:
                parameters.linearization_level = 2
            else:
                parameters.extra_subsolvers.append("max_lp")
        return parameters

    def solve(self, program: Program, request: Request) -> Outcome:
        """States the rows as linear constraints, and leaves the rest to CP-SAT's presolve."""
        if sum(map(abs, program.costs)) >= LARGEST_COST:
            return Outcome.declined("its bounds are not exact for costs of 2^53 or more")
        cp_model, stated = _cp_model(), _state(program, request)
        if stated is None:
            return Outcome.stopped()
        solver, parameters = cp_model.CpSolver(), self._parameters_for(request)
        solver.parameters.parse_text_format(str(parameters))
        proves = is_exact(parameters, has_hint=request.start is not None)
        # Until it has announced a bound, the one in its response is 0 and means nothing.
        bounds: list[int] = []

        def hear_bound(bound: float) -> None:
            if proves and math.isfinite(bound):
                bounds.append(round(bound))
                request.publish_bound(bounds[-1])

        def hear_solution(callback: Any) -> None:
            request.publish_solution(callback.response_proto.solution)

        # Its base cannot be named until OR-Tools is imported.
        listener = type("Listener", (cp_model.CpSolverSolutionCallback,), {"on_solution_callback": hear_solution})
        solver.best_bound_callback = hear_bound
        status = _solve_until_stopped(solver, stated, listener(), request)
        if status == cp_model.MODEL_INVALID:
            return Outcome.declined(solver.response_proto.solution_info or "CP-SAT calls the model invalid")
        stats = {"conflicts": solver.num_conflicts, "branches": solver.num_branches}
        if status == cp_model.INFEASIBLE and proves:
            return Outcome.infeasible(stats=stats)
        if status in (cp_model.UNKNOWN, cp_model.INFEASIBLE):
            return Outcome.stopped(None, max(bounds, default=None), stats=stats)
        best = list(solver.response_proto.solution)
        if not proves and any(program.costs):
            return Outcome.stopped(best, stats=stats)
        # With a gap among its parameters it says OPTIMAL too soon, so the bound decides.
        bound = round(solver.best_objective_bound)
        if bound >= sum(cost for cost, value in zip(program.costs, best, strict=True) if value):
            return Outcome.optimal(best, stats=stats)
        return Outcome.stopped(best, bound, stats=stats)


def _cp_model() -> Any:
    return optional("ortools.sat.python.cp_model", "cpsat")


def _state(program: Program, request: Request) -> Any:
    """The program as a `CpModel`, or None if it was stopped first."""
    cp_model = _cp_model()
    model, total = cp_model.CpModel(), cp_model.LinearExpr.weighted_sum
    variables = []
    for _ in range(program.num_vars):
        if request.should_stop():
            return None
        variables.append(model.new_bool_var(""))
    for row in program.rows():
        if request.should_stop():
            return None
        least = cp_model.INT_MIN if row.relation == "<=" else row.rhs
        most = cp_model.INT_MAX if row.relation == ">=" else row.rhs
        model.add_linear_constraint(total([variables[at] for at in row.variables], list(row.weights)), least, most)
    if any(program.costs):
        model.minimize(total(variables, list(program.costs)))
    for variable, value in zip(variables, request.start or b""):
        model.add_hint(variable, value)
    return model


def _solve_until_stopped(solver: Any, model: Any, listener: Any, request: Request) -> Any:
    ended = threading.Event()

    def watch() -> None:
        # It is told again and again, as it does not hear before it has begun.
        while not ended.wait(POLL):
            if request.should_stop():
                solver.stop_search()

    threading.Thread(target=watch, daemon=True).start()
    try:
        return solver.solve(model, listener)
    finally:
        ended.set()
