"""Engines in Python, honest and otherwise."""

import itertools
import operator
import sys
import time

import gridproof as gp
import numpy as np
import pytest
from conftest import EXAMPLES, FIRENET, HARD, command_json
from gridproof.engines import CpSat, Engine, Outcome

TINY = [".X", ".."]
HOLDS = {"<=": operator.le, "==": operator.eq, ">=": operator.ge}


def is_connected(graph, values):
    present = {at for at, node in enumerate(graph.nodes) if node == 0 or values[abs(node) - 1] == (node > 0)}
    reached = set(sorted(present)[:1])
    for _ in present:
        reached |= {end for edge in graph.edges if reached & set(edge) for end in edge} & present
    return reached == present


class BruteForce(Engine):
    family = "ilp"
    takes_graphs = True

    def solve(self, program, request):
        rows = list(program.rows())
        legal = [
            values
            for values in itertools.product((0, 1), repeat=program.num_vars)
            if all(
                HOLDS[it.relation](sum(w * values[v] for v, w in zip(it.variables, it.weights)), it.rhs) for it in rows
            )
            and all(is_connected(graph, values) for graph in program.graphs)
        ]
        if not legal:
            return Outcome.infeasible()
        return Outcome.optimal(min(legal, key=lambda it: np.dot(program.costs, it)), stats={"legal": len(legal)})


class Scripted(Engine):
    family = "sat"

    def __init__(self, script):
        self.script = script

    def solve(self, program, request):
        return self.script(program, request)


def test_it_is_a_second_family():
    answer = gp.Model("firenet").solve(TINY, engine=["auto", BruteForce()])
    own = answer.engines[1]
    assert (answer.value, answer.crosscheck) == (2, "agreed")
    assert (own.name, own.family, own.value, own.stats) == ("BruteForce", "ilp", 2, {"legal": 5})
    assert gp.Model("queens").solve(size=3, bound=3, engine=BruteForce()).status == "infeasible"
    assert gp.Model("firenet").table("1..3", engine=["auto", BruteForce()], require="agreed")[2].value == 3


def test_it_gets_the_program_as_arrays_and_the_limits():
    seen = []

    def look(program, request):
        seen.extend([program, request.threads, request.seed, request.memory_limit, request.start, request.time_left])
        return Outcome.declined("only looking")

    model = gp.Model.from_program_text("min: +2 x1 -3 x2 ;\n+1 x1 +4 x2 >= 2 ;\n+1 x1 +1 x2 = 1 ;")
    options = {"threads": 3, "seed": 7, "memory_limit": "1G", "time_limit": 50, "start": [[0, 1]]}
    report = model.solve(engine=Scripted(look), **options).engines[0]
    program, *limits, time_left = seen
    arrays = [program.costs, program.starts, program.variables, program.weights, program.relations, program.rhs]
    assert [np.asarray(it).tolist() for it in arrays] == [
        [2, -3],
        [0, 2, 4],
        [0, 1, 0, 1],
        [1, 4, 1, 1],
        [1, 0],
        [2, 1],
    ]
    assert limits == [3, 7, 2**30, bytes([0, 1])] and 0 < time_left <= 50
    assert (report.status, report.message) == ("declined", "only looking")


def test_it_is_handed_connectivity_only_if_it_asks():
    model, programs = gp.Model("connected-domination"), []
    # OEIS A369692.
    assert model.solve(size=3, engine=["auto", BruteForce()], require="agreed").value == 3
    model.solve(size=3, engine=Scripted(lambda program, _: programs.append(program) or Outcome.stopped()))
    assert programs[0].graphs == [] and programs[0].num_vars > 9


@pytest.mark.parametrize(
    ("lie", "cause"),
    [
        (Outcome.optimal([1, 1, 1]), "referee refused"),
        (Outcome.optimal([0, 1, 0]), "none is better than 1"),
        (Outcome.optimal([1, 0]), "has 2 variables"),
        (Outcome.infeasible(), "there is none"),
        (Outcome.stopped(bound=-1), "none is better than 1"),
    ],
)
def test_one_that_lies_leaves_no_answer(lie, cause):
    with pytest.warns(gp.GridproofWarning, match="disagreed"):
        answer = gp.Model("firenet").solve(TINY, engine=["auto", Scripted(lambda *_: lie)])
    assert (answer.crosscheck, answer.status, answer.value, answer.placements) == ("disagreed", "unknown", None, ())
    assert cause in answer.disagreements[0]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (lambda *_: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda *_: sys.exit(3), "SystemExit"),
        (lambda *_: [1, 0, 1], "returns an Outcome, not list"),
        (lambda *_: Outcome.optimal([1, 0.5, 0]), "0 or 1"),
        (lambda *_: Outcome.stopped(bound=2**70), "OverflowError"),
        (lambda *_: Outcome(kind="optimal"), "no outcome"),
    ],
)
def test_one_that_raises_has_failed_and_the_others_go_on(script, cause):
    with pytest.warns(gp.GridproofWarning, match="Scripted failed"):
        answer = gp.Model("firenet").solve(TINY, engine=["auto", Scripted(script)])
    assert (answer.value, answer.crosscheck, answer.engines[1].status) == (2, "unconfirmed", "failed")
    assert cause in answer.engines[1].message


def test_it_hears_when_the_race_is_over_and_publishes_meanwhile():
    def wait(_, request):
        request.publish_solution([0, 1, 0])
        request.publish_bound(-3)
        while not request.should_stop():
            time.sleep(0.01)
        return Outcome.stopped([0, 1, 0], -3)

    own = gp.Model("firenet").solve(TINY, engine=["all", Scripted(wait)], patience=0, trace=True).engines[-1]
    assert (own.status, own.limit, [(it.value, it.bound) for it in own.trace]) == (
        "feasible",
        "time",
        [(1, None), (1, 3)],
    )


def test_a_taken_name_and_an_unknown_family_are_refused():
    model, stranger = gp.Model("firenet"), BruteForce()
    stranger.family = "quantum"
    for engines, cause in [
        ([CpSat(), CpSat()], "named `cp-sat`"),
        (CpSat("sat"), "named `sat`"),
        (stranger, "quantum"),
    ]:
        with pytest.raises(gp.InputError, match=cause):
            model.solve(TINY, engine=engines)


@pytest.mark.parametrize("engines", ["cpsat", "auto, cp-sat", ["auto", "CP_SAT"]])
def test_cp_sat_by_name_points_to_its_class(engines):
    with pytest.raises(gp.InputError, match=r"engines\.CpSat\(\)"):
        gp.Model("firenet").solve(TINY, engine=engines)


@pytest.mark.filterwarnings("ignore:.*no cell can take")
@pytest.mark.parametrize(
    ("name", "board", "value"),
    [
        ("firenet", {"board": FIRENET}, 5),
        ("firenet", {"board": ["X"]}, 0),
        ("lights", {"board": ["###", "#.#", "###"]}, None),
        ("queen-domination", {"size": 6}, 3),
        ("connected-domination", {"size": 4}, 7),
        ("sudoku", {"size": 4}, 0),
    ],
)
def test_cp_sat_agrees(name, board, value):
    answer = gp.Model(name).solve(**board, engine=[CpSat(), "auto"])
    assert (answer.value, answer.crosscheck) == (value, "agreed") and answer.engines[0].backend.startswith("OR-Tools")


def test_cp_sat_claims_no_more_than_it_has():
    model = gp.Model("no-square")
    for limit in (0.01, 0.5):
        report = model.solve(**HARD, engine=CpSat(), time_limit=limit).engines[0]
        # OEIS A227133 has a solution of 142.
        assert report.limit == "time" and (report.bound is None or report.bound >= 142)
    assert model.solve(size=9, engine=CpSat(relative_gap_limit=0.9)).status == "feasible"
    huge = gp.Model.from_program_text(f"min: +{2**53} x1 +{2**53 + 1} x2 ;\n+1 x1 +1 x2 >= 1 ;")
    assert huge.solve(engine=CpSat()).engines[0].status == "declined"
    assert gp.Model.from_program(EXAMPLES / "programs/petersen.gr").solve(engine=CpSat(num_workers=4)).value == 3
    with pytest.raises(AttributeError, match="num_wrkers"):
        CpSat(num_wrkers=4)


def test_cp_sat_is_an_engine_of_the_command():
    # OEIS A075458 and A354673.
    for model, side, value in [("queen-domination", 6, 3), ("decycling", 4, 4)]:
        (answer,) = command_json("solve", model, "--size", side, "--engine", "cp-sat")
        assert (answer["status"], answer["value"]) == ("optimal", value)
        assert answer["engines"][0]["backend"].startswith("OR-Tools")
    (answer,) = command_json("solve", "queens", "--size", 3, "--bound", 3, "--engine", "cp-sat")
    assert answer["status"] == "infeasible"


def test_the_commands_cp_sat_has_bounds_at_a_limit():
    (answer,) = command_json(
        "solve", "queen-domination", "--size", 20, "--engine", "cp-sat", "--time-limit", 6, "--threads", 1
    )
    assert answer["status"] == "feasible" and 0 < answer["bound"] < answer["value"]
