"""Each thing that the library does. Expected values are the statements' samples, the OEIS's, or a brute force's."""

import itertools
import random
from pathlib import Path

import gridproof as gp
import pandas as pd
import pytest
from conftest import EXAMPLES, FIRENET, HARD, LIGHTS, ROOT, command, command_json

ROOKS = """
tile square "."
param k = 1
piece rook on square
rule "k to a line" for s in segments(square): count(rook in s) <= k
maximize count(rook)
"""


def most_blockhouses(rows):
    cells = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "."]

    def see(one, other):
        (r, c), (s, d) = one, other
        between = rows[r][c:d] if r == s else "".join(row[c] for row in rows[r:s]) if c == d else "X"
        return "X" not in between

    choices = (chosen for n in range(len(cells), -1, -1) for chosen in itertools.combinations(cells, n))
    return len(next(chosen for chosen in choices if not any(see(*pair) for pair in itertools.combinations(chosen, 2))))


def test_the_default_race_agrees():
    answer = gp.Model("lights").solve(LIGHTS)
    assert (answer.value, answer.bound, answer.status, answer.crosscheck) == (3, 3, "optimal", "agreed")
    assert {engine.family for engine in answer.engines if engine.status == "optimal"} >= {"native", "sat"}
    assert "optimal: 3, agreed by" in str(answer) and len(answer.placements) == 3


def test_random_boards_match_a_brute_force():
    model, dice = gp.Model("firenet"), random.Random(1)
    for _ in range(60):
        rows = ["." + "".join(dice.choices("..X", k=3)) for _ in range(3)]
        assert model.solve(rows, engine="auto").value == most_blockhouses(rows), rows


def test_an_answer_has_the_fields_of_the_command():
    (line,) = command_json("solve", "queens", "--size", 5, "--engine", "backtrack", "--threads", 1)
    fields = gp.Model("queens").solve(size=5, engine="backtrack").to_dict()
    assert fields.keys() == line.keys() - {"file", "board"} and fields["placements"] == line["placements"]


def test_options_change_one_call_alone():
    rooks = gp.Model.from_text(ROOKS)
    assert rooks.solve(size=12, engine="auto", time_limit=60, params={"k": 2}).value == 24
    assert (rooks.solve(size=(3, 5)).value, rooks.params) == (3, {"k": 1})
    assert rooks.solve(size="3x3", bound=4).status == "infeasible"
    Path("corner.given").write_text("place rook 1 2", encoding="utf-16")
    for given in ["place rook 1 2", "corner.given", Path("corner.given")]:
        assert set(rooks.solve(size=2, given=given).placements) == {
            gp.Placement("rook", 1, 2),
            gp.Placement("rook", 2, 1),
        }
    mirrored = rooks.solve(size=3, symmetric="mirror")
    assert (mirrored.value, mirrored.symmetric) == (1, ("mirror",))


def test_a_limit_leaves_the_best_solution_and_bound():
    answer = gp.Model("no-square").solve(**HARD, engine="auto", time_limit=1, trace=True)
    assert answer.status == "feasible" and answer.value < answer.bound and answer.engines[0].limit == "time"
    assert answer.engines[0].trace[-1].value == answer.value == len(answer.placements)


def test_a_requirement_that_fails_raises_with_the_answer():
    model = gp.Model("firenet")
    assert model.solve(FIRENET, engine="auto", require="agreed").crosscheck == "agreed"
    with pytest.raises(gp.CheckError, match="two families") as caught:
        model.solve(FIRENET, engine="dp", require="agreed")
    assert caught.value.answer.value == 5
    with pytest.raises(gp.CheckError, match="two families"):
        model.count(FIRENET, engine="dp", require="agreed")


def test_counts():
    queens = gp.Model("queens")
    tally = queens.count(size=8, distinct=True)
    assert (tally.count, tally.total, tally.crosscheck, len(tally.symmetries)) == (12, 92, "agreed", 8)
    two = queens.count(size=4, unique=True)
    assert two.count == 2 and len({solution.placements for solution in two.solutions}) == 2
    common = queens.count(size=4, common=True).common
    assert common.always == () and len(common.never) == 8
    assert queens.count(size=3, bound=3).count == 0


def test_a_count_may_be_longer_than_int_reads():
    pairs = ["..X" * 7500, "XXX" * 7500, "..X" * 7500]
    assert gp.Model("firenet").count(pairs, engine="auto").count == 2**15_000


def test_a_list_has_each_solution_once():
    listing = gp.Model("queens").list(size=6)
    found = {tuple(queen.col - 1 for queen in solution.placements) for solution in listing}
    safe = {
        p
        for p in itertools.permutations(range(6))
        if all(len({c + s * r for r, c in enumerate(p)}) == 6 for s in (1, -1))
    }
    assert found == safe and listing.tally.count == 4 and list(listing) == []
    assert len(list(gp.Model("queens").list(size=8, distinct=True))) == 12
    assert list(gp.Model("queens").list(size=3, bound=3)) == []


def test_an_endless_list_is_read_lazily_and_says_when_it_is_cut_short():
    rooks = gp.Model.from_text(ROOKS)
    with rooks.list(size=20, engine="auto") as listing:
        assert len({solution.placements for solution in itertools.islice(listing, 100)}) == 100
    with pytest.raises(gp.UnprovedError, match="not complete"):
        sum(1 for _ in rooks.list(size=20, engine="auto", time_limit=0.3))


def test_explanations():
    conflict = gp.Model("lights").explain(["###", "#.#", "###"])
    assert (conflict.kind, conflict.minimal, conflict.answer.status) == ("conflict", True, "infeasible")
    assert (2, 2) in conflict.members[0].cells and conflict.members[0].rule in str(conflict)
    witness = gp.Model("firenet").explain(FIRENET)
    assert (witness.kind, len(witness.members)) == ("witness", 5)
    with pytest.raises(gp.UnprovedError) as caught:
        gp.Model("no-square").explain(**HARD, engine="auto", time_limit=0.2)
    assert caught.value.answer.status != "optimal"


def test_certificates():
    model = gp.Model("queen-domination")
    answer = model.certify(size=6, proof="proofs", number=2)
    assert (answer.value, answer.certified, answer.certificate.proof) == (3, True, Path("proofs/board-2.pbp"))
    assert model.verify_certificate(size=6, proof="proofs", number=2) == 3
    with pytest.raises(gp.CheckError, match="another board"):
        model.verify_certificate(size=7, proof="proofs", number=2)
    unkept = model.certify(size=5, bound=2)
    assert (unkept.status, unkept.certified, unkept.certificate) == ("infeasible", True, None)
    assert not model.solve(size=5, proof="written").certified
    assert "certified optimal: 3" in command("verify", "queen-domination", "--size", 5, "--proof", "written").stdout


def test_an_answer_is_checked_unasked(monkeypatch):
    model = gp.Model("queen-domination")
    # OEIS A075458. No other family proves side 12 within the patience.
    assert [(it.value, it.check) for it in (model.solve(size=12), model.solve(size=12, engine="auto"))] == [
        (6, "certified"),
        (6, None),
    ]
    terms = model.table([12], proof="terms")
    assert [(len(term.placements), term.check) for term in terms] == [(6, "certified")]
    assert command("verify", "--proof", "terms").stdout.count("certified optimal") == 1
    monkeypatch.setenv("GRIDPROOF_VERIPB", "missing")
    answer = model.solve(size=12)
    assert (answer.value, answer.check) == (6, None) and "no program" in answer.unchecked


def test_a_solution_is_judged_in_each_of_its_forms():
    model = gp.Model("firenet")
    answer = model.solve(FIRENET)
    Path("solution").write_text(answer.grid())
    forms = [answer, answer.placements, answer.array(), answer.array() > 0, answer.grid(), answer.grid().splitlines()]
    for solution in [*forms, "solution", Path("solution")]:
        judgement = model.verify(FIRENET, solution=solution)
        assert (judgement.legal, judgement.optimal, judgement.value) == (True, True, 5)
    one, clash = (
        [gp.Placement("blockhouse", 2, 1)],
        [gp.Placement("blockhouse", 2, 1), gp.Placement("blockhouse", 2, 3)],
    )
    assert (model.verify(FIRENET, solution=one).optimal, model.verify(FIRENET, solution=[]).best) == (False, 5)
    assert model.verify(FIRENET, solution=clash).broken[0].rule == "no blockhouse can shoot another"
    assert model.solve(FIRENET, start=one).start == 1
    with pytest.raises(gp.CheckError, match="illegal"):
        model.solve(FIRENET, start=clash)
    for array in [[[1, 0], [0, 1]], [[0] * 4, [0] * 5, [0] * 4, [0] * 4], answer.array() * 2]:
        with pytest.raises(gp.InputError):
            model.verify(FIRENET, solution=array)
    listed = command("count", "queens", "--size", 4, "--list", "--format", "json").stdout
    assert [it.legal for it in gp.Model("queens").verify_all(size=4, solutions=listed)] == [True, True]


@pytest.mark.parametrize("to", ["opb", "lp", "wcnf", "wcnf2022"])
def test_exports_are_the_commands(to):
    assert gp.Model("kings").export(size=3, to=to) == command("export", "kings", "--size", 3, "--to", to).stdout


def test_a_seed_generates_the_commands_board():
    board = gp.Model("lights").generate((6, 9), seed=7, planted=True, max_open=15)
    assert (
        str(board) == command("generate", "lights", "--size", "6x9", "--seed", 7, "--planted", "--max-open", 15).stdout
    )
    assert gp.Model("lights").solve(board).status == "optimal"


def test_tables():
    table = gp.Model("no-square").table(range(1, 6), require="agreed")
    assert [term.value for term in table] == [1, 3, 7, 12, 17] and table[-1].check == "agreed"
    assert table.compare(EXAMPLES / "b227133.txt") == ["same"] * 5
    assert table.compare("1 1\n2 4\n") == ["same", "different", "unlisted", "unlisted", "unlisted"]
    assert table.format("bfile") == "1 1\n2 3\n3 7\n4 12\n5 17\n" and "tabular" in table.format("latex")
    assert table.to_pandas().set_index("n").value.to_dict() == {1: 1, 2: 3, 3: 7, 4: 12, 5: 17}
    assert gp.Model("queens").table("4..6", distinct=True).format("bfile") == "4 1\n5 2\n6 1\n"
    assert [(term.n, term.value) for term in gp.Model("kings").table([(2, 3), (2, 5)])] == [(3, 2), (5, 3)]


def test_a_frame_keeps_large_counts_exact():
    rules = """
    tile square "."
    piece mark on square
    rule "anything goes" count(mark) >= 0
    satisfy
    """
    frame = gp.Model.from_text(rules).table([2, 9], count=True, engine="auto").to_pandas()
    assert list(frame["count"]) == [2**4, 2**81]


def test_program_files():
    petersen = gp.Model.from_program(EXAMPLES / "programs/petersen.gr")
    answer = petersen.solve()
    assert (answer.value, len(answer.true_variables), petersen.count().count) == (3, 3, 10)
    assert answer.competition_output().split() == ["3", *map(str, answer.true_variables)]
    assert petersen.verify(solution=answer.competition_output()).optimal and answer._repr_svg_() is None
    cheaper = gp.Model.from_program_text("min: +2 x1 +3 x2 ;\n+1 x1 +1 x2 >= 1 ;").solve()
    assert (cheaper.value, cheaper.true_variables, cheaper.array().tolist()) == (2, [1], [[1, 0]])
    named = gp.Model.from_program_text("min: +3 x0 +2 v7 ;\n+1 x0 +1 v7 >= 1 ;").solve()
    assert (named.true_variables, named.competition_output().splitlines()[-1]) == (["v7"], "v v7 -x0")
    assert gp.Model.from_program(EXAMPLES / "programs/pigeons.cnf").count().count == 2


def test_durable_work_is_shared_with_the_command():
    work = gp.Work("runs", slice=1e-6)
    tally = gp.Model("queens").count(size=8, engine="backtrack", work=work)
    assert tally.count == 92 and tally.work.finished == tally.work.subproblems > 1
    (line,) = command_json("count", "queens", "--size", 8, "--engine", "backtrack", "--work", "runs")
    assert line["work"] == tally.work.to_dict()
    with pytest.raises(gp.InputError, match="another board"):
        gp.Model("queens").solve(size=7, work="runs")


def test_experiments():
    Path("e.toml").write_text(
        'engines = ["auto", "sat"]\n[[boards]]\nmodel = "queens"\nsizes = [4, 5]\ndensities = [0]\n'
    )
    results = gp.run_experiment("e.toml", "out", jobs=2)
    frame = results.to_pandas()
    assert sorted(zip(frame.engine, frame.value)) == [("auto", 4), ("auto", 5), ("sat", 4), ("sat", 5)]
    assert (results.missing, results.has_conflicts) == (0, False) and "No run contradicts" in str(results)
    assert results.report().is_file() and gp.Results.read("out").runs == results.runs
    assert list(frame.columns) == Path("out/results.csv").read_text().splitlines()[0].split(",")
    Path("e.toml").write_text("engins = []")
    with pytest.raises(gp.InputError, match="line 1.*did you mean `engines`"):
        gp.run_experiment("e.toml", "out")


def test_the_models_are_those_of_the_checkout():
    assert gp.models() == sorted(path.stem for path in (ROOT / "models").iterdir())
    assert gp.Model(ROOT / "models/firenet.gp") == gp.Model("firenet")


def test_a_table_compares_with_terms_by_n():
    # OEIS A227133 begins 1, 3, 7.
    table, published = gp.Model("no-square").table(range(1, 4)), {1: 1, 2: 10**5000, 3: None, 9: 51}
    for terms in [published, published.items(), {"1": "1", "2": 4}, pd.Series([1, 4], index=[1, 2])]:
        assert table.compare(terms) == ["same", "different", "unlisted"]
    assert table.compare(enumerate([1, 3, 7], 1)) == ["same"] * 3
    assert table.compare({}) == ["unlisted"] * 3
    for wrong in [[1, 3, 7], ["11", "23"], {1: 1.5}, 7]:
        with pytest.raises(TypeError, match="enumerate"):
            table.compare(wrong)


def test_counts_by_value_and_tables_with_an_index():
    kings = gp.Model("kings")
    assert kings.count(size=(2, 3), by_value=True).by_value == {0: 1, 1: 6, 2: 4}
    assert kings.count(size=2).by_value is None
    assert [term.by_value for term in kings.table([1, 2], by_value=True)] == [{0: 1, 1: 1}, {0: 1, 1: 4}]
    assert kings.table([(1, 2), (3, 4)], index="rows * cols").format("bfile") == "2 1\n12 4\n"
    table = gp.Model("queen-domination").table([2, 30, 31], stop_at_unproved=True, engine="auto", time_limit=0.3)
    assert [term.rows for term in table] == [2, 30]
