"""Boards in all their forms, the errors about them, pictures and pickles."""

import pickle
import warnings
from pathlib import Path
from xml.etree import ElementTree

import gridproof as gp
import numpy as np
import pandas as pd
import pytest
from conftest import EXAMPLES, FIRENET, command, python

CELLS = [list(row) for row in FIRENET]
WITH_EXAMPLES = [name for name in gp.models() if (EXAMPLES / f"{name}.in").exists()]


def test_every_form_is_the_same_board():
    model, text = gp.Model("firenet"), "\n".join(FIRENET)
    Path("city.in").write_text("4\r\n" + text.replace("\n", "\r\n") + "\r\n0\r\n", encoding="utf-16")
    texts = [text, f"\n{text}\n\n", "\n".join("    " + row for row in FIRENET), "\ufeff" + text, f"4\n{text}\n0"]
    rows = [FIRENET, tuple(FIRENET), iter(FIRENET), [row + "\n" for row in FIRENET], CELLS]
    arrays = [np.array(FIRENET), np.array(CELLS), np.array(CELLS, "S1"), np.asfortranarray(CELLS), pd.DataFrame(CELLS)]
    for form in [*texts, *rows, *arrays, list(np.array(CELLS)), "city.in", Path("city.in"), model.board(text).array()]:
        assert model.board(form).cells == CELLS, form


def test_an_array_of_numbers_needs_tiles_that_have_them():
    walls = np.array(CELLS) == "X"
    with pytest.raises(gp.BoardError, match="tiles="):
        gp.Model("firenet").solve(walls)
    model = gp.Model("firenet", tiles={"street": "0", "wall": "1"})
    for array in [walls, walls.astype("uint8"), walls.astype(float)]:
        assert model.solve(array).value == 5


def test_a_sudoku_goes_from_array_to_array():
    model, givens = gp.Model("sudoku"), np.array([[1, 0, 0, 0], [0, 0, 3, 0], [0, 4, 0, 0], [0, 0, 0, 2]])
    digits = model.solve(givens).array()
    assert digits.tolist() == [[1, 3, 2, 4], [4, 2, 3, 1], [2, 4, 1, 3], [3, 1, 4, 2]]
    assert model.verify(givens, solution=digits).legal and not model.verify(givens, solution=digits.T).legal


@pytest.mark.parametrize(
    "array",
    [
        np.array([[1, np.nan], [0, 0]]),
        np.array([[1, 0.5], [0, 0]]),
        np.ma.array([[1, 2], [0, 0]], mask=[[0, 1], [0, 0]]),
        np.zeros((2, 2, 2), int),
        np.zeros((0, 3), int),
        [["1", ""], ["0", ""]],
        [["1 2"], ["0 0"]],
        [["1,2"], ["0,0"]],
        [[1, 2], [0]],
        [[1, 2], [], [0, 0]],
    ],
)
def test_an_array_that_is_no_board_is_refused(array):
    with pytest.raises(gp.BoardError):
        gp.Model("sudoku").board(array)


def test_a_file_of_several_boards_is_never_taken_for_its_first():
    model = gp.Model("firenet")
    with pytest.raises(gp.BoardError, match="Model.boards"):
        model.solve(EXAMPLES / "firenet.in")
    expected = command("solve", "firenet", EXAMPLES / "firenet.in", "--format", "judge").stdout.split()
    with warnings.catch_warnings(action="ignore"):
        assert [str(model.solve(board).value) for board in model.boards(EXAMPLES / "firenet.in")] == expected


def test_errors_are_the_commands():
    Path("city.in").write_text("3\n...\n.Xé\n...\n0\n")
    with pytest.raises(gp.BoardError) as board:
        gp.Model("firenet").solve("city.in")
    assert f"error: {board.value}\n" == command("solve", "firenet", "city.in").stderr
    assert (board.value.line, board.value.column) == (3, 3)
    Path("typo.gp").write_text('tile street "."\nrule "é" count(tower) <= 1\n')
    with pytest.raises(gp.ModelError) as model:
        gp.Model("typo.gp")
    assert f"error: {model.value}\n" == command("solve", "typo.gp", "--size", 1).stderr
    assert (model.value.line, model.value.column) == (2, 16) and "typo.gp:2:16" in str(model.value)
    copy = pickle.loads(pickle.dumps(model.value))
    assert (str(copy), copy.line, copy.column) == (str(model.value), 2, 16)


def test_warnings_are_the_commands_and_point_at_the_caller():
    Path("bare.in").write_text("aabb\naabb\nccdd\nccdd\n")
    with pytest.warns(gp.GridproofWarning) as heard:
        gp.Model("star-battle").solve("bare.in")
    assert f"warning: {heard[0].message}\n" == command("solve", "star-battle", "bare.in").stderr
    assert heard[0].filename == __file__


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"size": 3, "timelimit": 1}, TypeError, "timelimit"),
        ({"size": 3, "engine": "backtrak"}, gp.InputError, "did you mean `backtrack`"),
        ({"size": 3, "engine": []}, gp.InputError, "no engine"),
        ({"size": 3, "engine": gp.engines.CpSat}, TypeError, "instance"),
        ({"size": 3, "time_limit": -1}, gp.InputError, "time_limit"),
        ({"size": 3, "time_limit": float("nan")}, gp.InputError, "time_limit"),
        ({"size": 3, "memory_limit": "lots"}, gp.InputError, "memory_limit"),
        ({"size": 3, "require": "sure"}, gp.InputError, "agreed, certified, checked"),
        ({"size": 3, "params": {"k": 1}}, gp.ModelError, "no parameter `k`"),
        ({"size": 3, "symmetric": "miror"}, gp.ModelError, "did you mean `mirror`"),
        ({"size": 0}, gp.InputError, "a side"),
        ({"size": 10**6}, gp.BoardError, "past the limit"),
        ({"size": 2.5}, TypeError, "float"),
        ({}, TypeError, "either a board or a size"),
        ({"board": FIRENET, "size": 4}, TypeError, "either a board or a size"),
        ({"board": "missing.in"}, gp.BoardError, "no file of this name"),
        ({"board": 4}, TypeError, "expected rows"),
        ({"board": Path("missing.in")}, FileNotFoundError, "missing.in"),
        ({"board": gp.Model("lights").board(size=2)}, gp.InputError, "other tiles"),
    ],
)
def test_bad_arguments_are_named(options, error, cause):
    with pytest.raises(error, match=cause):
        gp.Model("firenet").solve(**options)


@pytest.mark.filterwarnings("ignore::gridproof.GridproofWarning")
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_an_example_survives_a_pickle_and_draws_as_the_command_does(name):
    model, file = gp.Model(name), EXAMPLES / f"{name}.in"
    answer = model.solve(model.boards(file)[0], engine="auto")
    copy = pickle.loads(pickle.dumps(answer))
    assert copy == answer and copy.model.export(copy.board, to="opb") == model.export(answer.board, to="opb")
    ElementTree.fromstring(copy.board._repr_svg_())
    command("solve", name, file, "--engine", "auto", "--threads", 1, "--svg", ".", "--tikz", ".")
    assert copy.tikz() == Path("board-1.tex").read_text()
    if answer.value is not None:
        assert copy._repr_svg_() == Path("board-1.svg").read_text()
        assert model.verify(answer.board, solution=copy, engine="auto").optimal


def test_other_results_survive_a_pickle():
    model = gp.Model("firenet", tiles={"wall": "#"})
    explanation = model.explain([".#", ".."], given="place blockhouse 2 1", bound=2)
    program = gp.Model.from_program(EXAMPLES / "programs/petersen.gr").solve()
    for result in [explanation, model.count(FIRENET), model.verify(FIRENET, solution=[]), program, model.table("1..2")]:
        assert str(pickle.loads(pickle.dumps(result))) == str(result)
    copy = pickle.loads(pickle.dumps(explanation))
    assert (
        'class="explained"' in copy._repr_svg_() and copy.answer.model.solve(copy.answer.board).status == "infeasible"
    )
    assert b"gridproof._" not in pickle.dumps(explanation)


def test_an_array_of_a_solution():
    tiling = gp.Model("pentominoes").solve(size=(3, 20), engine="auto").array()
    assert np.bincount(tiling.ravel()).tolist() == [0] + [5] * 12
    with pytest.raises(gp.InputError, match="no solution"):
        gp.Model("queens").solve(size=3, bound=3).array()
    loop = gp.Model("masyu").solve(EXAMPLES / "masyu.in", engine="auto")
    with pytest.raises(gp.InputError, match="name the one"):
        loop.array()
    ends = {cell for link in loop.placements if link.piece == "across" for cell in link.cells}
    assert {(row + 1, col + 1) for row, col in np.argwhere(loop.array("across"))} == ends


def test_numpy_pandas_and_or_tools_are_optional():
    script = """
import sys
sys.modules.update(numpy=None, pandas=None, ortools=None)
import gridproof as gp
model = gp.Model("kings")
answer, table = model.solve([[".", "."], [".", "."]]), model.table("1..2")
for call in (answer.array, table.to_pandas, gp.engines.CpSat):
    try:
        call()
    except ImportError as error:
        print(str(error).split()[-1])
"""
    assert python(script).split() == ["'gridproof[numpy]'", "'gridproof[pandas]'", "'gridproof[cpsat]'"]


def test_a_board_is_held_to_what_its_model_expects_and_has_one_reading():
    sudoku = gp.Model("sudoku")
    assert sudoku.solve("1..4.4.22.4..3.1").array()[0].tolist() == [1, 2, 3, 4]
    with pytest.raises(gp.BoardError, match="a Sudoku is a square"):
        sudoku.solve(np.zeros((3, 9), int))
    towers = gp.Model("watchtowers")
    with pytest.raises(gp.BoardError, match="may be one number"):
        towers.board(["123", "456"])
    assert [towers.board(["123", "456"], layout=layout).cols for layout in ("grid", "packed")] == [1, 3]
    assert gp.Model("firenet").solve(["." * 16]).value == 1
    assert gp.Model("minesweeper").count(["1-", "--"]).count == 3


def test_a_pickle_keeps_a_board_that_a_file_could_not():
    unexpected = gp.Model("sudoku").generate(4)
    without_tallest = gp.Model("skyscrapers").board("2 2\n" + "- -\n" * 6)
    with_ten_mines = gp.Model("minesweeper").board(size=(3, 4))
    for board in (unexpected, without_tallest, with_ten_mines):
        assert pickle.loads(pickle.dumps(board)) == board
    assert gp.Model("minesweeper").count(pickle.loads(pickle.dumps(with_ten_mines))).count == 66
