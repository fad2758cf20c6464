"""CP-SAT's parameters reach it, and none makes it claim what is untrue."""

import gridproof as gp
import numpy as np
import pytest
from gridproof.engines import CpSat
from ortools.sat import sat_parameters_pb2
from ortools.sat.python import cp_model

QUEENS = gp.Model("queens")
ONE_QUEEN = [gp.Placement("queen", 1, 1)]


def named(parameters):
    parameters.name, parameters.linearization_level = "own", 2
    return parameters


@pytest.mark.parametrize(
    ("parameters", "logged"),
    [
        ({"num_search_workers": 2}, "num_search_workers: 2"),
        ({"num_workers": np.int64(2), "subsolvers": ["core", "max_lp"]}, 'subsolvers: "core" subsolvers: "max_lp"'),
        ({"ignore_subsolvers": "core"}, 'ignore_subsolvers: "core"'),
        ({"search_branching": cp_model.FIXED_SEARCH}, "search_branching: FIXED_SEARCH"),
        ({"search_branching": "LP_SEARCH"}, "search_branching: LP_SEARCH"),
        ({"search_branching": sat_parameters_pb2.SatParameters.LP_SEARCH}, "search_branching: LP_SEARCH"),
        ({"restart_algorithms": ("NO_RESTART",)}, "restart_algorithms: NO_RESTART"),
        ({"subsolver_params": [{"name": "own", "linearization_level": 2}]}, "linearization_level: 2"),
        ({"subsolver_params": [named(cp_model.SatParameters())]}, "linearization_level: 2"),
        ({"subsolver_params": [named(sat_parameters_pb2.SatParameters())]}, "linearization_level: 2"),
    ],
)
def test_a_parameter_of_any_kind_reaches_it(parameters, logged, capfd):
    answer = QUEENS.solve(size=5, engine=CpSat(log_search_progress=True, **parameters))
    assert (answer.status, answer.value) == ("optimal", 5)
    assert logged in capfd.readouterr().out


def test_a_refusal_has_its_reason():
    answer = QUEENS.solve(size=5, engine=CpSat(num_workers=2, subsolvers=["no_such_thing"]))
    assert answer.engines[0].status == "declined" and "no_such_thing" in answer.engines[0].message
    assert "no_such_thing" in str(answer)
    with pytest.raises(AttributeError, match="num_wrkers"):
        CpSat(subsolver_params=[{"num_wrkers": 4}])
    for wrong in [{"num_workers": "two"}, {"search_branching": "SIDEWAYS"}, {"subsolver_params": [3]}]:
        with pytest.raises(TypeError, match=next(iter(wrong))):
            CpSat(**wrong)


def test_a_search_that_is_fixed_to_the_start_proves_nothing():
    engine = CpSat(fix_variables_to_their_hinted_value=True)
    answer = QUEENS.solve(size=5, engine=engine, start=ONE_QUEEN, trace=True)
    assert (answer.status, answer.value, answer.bound) == ("feasible", 1, None)
    assert all(point.bound is None for point in answer.engines[0].trace)
    beside = QUEENS.solve(size=5, engine=[engine, "auto"], start=ONE_QUEEN)
    assert (beside.value, beside.crosscheck) == (5, "unconfirmed")
    assert QUEENS.solve(size=5, engine=engine).status == "optimal"


@pytest.mark.parametrize(
    "parameters",
    [
        {"use_exact_lp_reason": False},
        {"use_optional_variables": True},
        {"subsolver_params": [{"name": "max_lp", "use_exact_lp_reason": False}]},
    ],
)
def test_an_inexact_search_gives_only_solutions(parameters):
    engine = CpSat(**parameters)
    assert QUEENS.solve(size=5, engine=engine).status == "feasible"
    assert QUEENS.solve(size=3, bound=3, engine=engine).status == "unknown"
    assert gp.Model("sudoku").solve(size=4, engine=engine).status == "optimal"


@pytest.mark.parametrize(
    "parameters",
    [
        {"absolute_gap_limit": 50},
        {"relative_gap_limit": 0.9, "optimize_with_core": True},
        {"stop_after_first_solution": True},
        {"stop_after_presolve": True},
        {"stop_after_root_propagation": True},
        {"max_number_of_conflicts": 1},
    ],
)
def test_a_search_that_ends_early_keeps_a_true_bound(parameters):
    report = gp.Model("no-square").solve(size=7, engine=CpSat(**parameters)).engines[0]
    # OEIS A227133 has 32.
    assert report.status in ("feasible", "unknown") or (report.status, report.value) == ("optimal", 32)
    assert report.bound is None or report.bound >= 32
