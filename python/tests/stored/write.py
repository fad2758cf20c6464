"""Pickles what users store, with the installed release: `python write.py VERSION.pickle.gz`, in an empty folder.

The file holds each pickle beside the facts that its release saw. A later release adds a file, and changes none.
"""

import gzip
import hashlib
import pickle
import sys
import warnings
from pathlib import Path
from typing import Any

import gridproof as gp

EXAMPLES = Path(__file__).parents[3] / "examples"
EXPERIMENT = 'engines = ["sat"]\n[[boards]]\nmodel = "queens"\nsizes = [4]\ndensities = [0]\n'


def answers() -> dict[str, Any]:
    names = ["masyu", "sudoku", "minesweeper", "star-battle", "hashi", "nonogram", "kakuro", "killer-sudoku", "lights"]
    found = {}
    for name in names:
        model = gp.Model(name)
        found[name] = model.solve(model.boards(EXAMPLES / f"{name}.in")[0], engine="auto")
    towers, tiled = gp.Model("watchtowers"), gp.Model("firenet", tiles={"wall": "#"})
    found["one column"] = towers.solve([[123], [456], [78]], params={"budget": 1})
    found["one cell"] = towers.solve([[123]])
    found["one row"] = towers.solve([[1, 200, 300]])
    found["no total"] = gp.Model("minesweeper").solve(["1-", "--"], params={"mines": -1})
    found["default total"] = gp.Model("minesweeper").solve(["1-", "--"])
    found["oblong sudoku"] = gp.Model("sudoku").solve(size=(2, 4))
    found["blank masyu"] = gp.Model("masyu").solve(size=3)
    found["given link"] = gp.Model("masyu").solve(size=3, given="place across 1 1\nforbid across 2 2")
    found["varied"] = tiled.solve([".#", ".."], given="forbid blockhouse 1 1", bound=1, trace=True)
    found["symmetric"] = gp.Model("queens").solve(size=4, symmetric="half-turn")
    found["certified"] = gp.Model("queens").certify(size=4, proof="proofs")
    found["durable"] = gp.Model("queens").solve(size=5, engine="auto", work="work")
    for name in ["knapsack.opb", "triangle.wcnf", "petersen.gr", "fano.hgr"]:
        found[name] = gp.Model.from_program(EXAMPLES / "programs" / name).solve()
    return found


def raised(call: Any) -> gp.Error:
    try:
        call()
    except gp.Error as error:
        return error
    raise AssertionError("it raised nothing")


def others() -> dict[str, Any]:
    queens, firenet = gp.Model("queens"), gp.Model("firenet")
    Path("e.toml").write_text(EXPERIMENT)
    results = gp.run_experiment("e.toml", "results")
    # They would name the writer's machine.
    results._folder = Path("results")
    for row in results._fields["rows"]:
        for column in ("host", "cpu"):
            row[results._fields["columns"].index(column)] = column
    return {
        "model": gp.Model.from_text('tile free "." piece p on free maximize count(p)'),
        "board": firenet.generate(4, seed=3),
        "count": queens.count(size=8, distinct=True),
        "masyu count": gp.Model("masyu").count(size=3),
        "common": firenet.count([".X", ".."], common=True),
        "solution": next(queens.list(size=4, distinct=True)),
        "table": gp.Model("no-square").table(range(1, 5)),
        "table of counts": queens.table(range(4, 7), count=True),
        "witness": firenet.explain([".X", ".."]),
        "conflict": queens.explain(size=3, bound=3),
        "judgement": queens.verify(size=4, solution=[gp.Placement("queen", 1, 1), gp.Placement("queen", 2, 2)]),
        "results": results,
        "work": gp.Work("work", slice=5),
        "progress": gp.Progress(seconds=1.5, value=3, bound=4, text="best 3"),
        "board error": raised(lambda: firenet.board(["..", ".?"])),
        "check error": raised(lambda: queens.solve(size=4, engine="sat", start=[gp.Placement("queen", 9, 9)])),
        "engine": gp.engines.CpSat(num_workers=2),
    }


def facts(item: Any) -> dict[str, Any]:
    """What can be seen of an object without solving, in plain types."""
    seen: dict[str, Any] = {"class": type(item).__name__}
    if hasattr(item, "to_dict"):
        seen["fields"] = item.to_dict()
    if isinstance(item, gp.Table):
        seen["bfile"] = item.format("bfile")
    subject = item.answer if isinstance(item, gp.Explanation) else item
    board = subject if isinstance(subject, gp.Board) else getattr(subject, "board", None)
    model = subject if isinstance(subject, gp.Model) else getattr(subject, "model", None)
    if isinstance(board, gp.Board):
        seen["cells"] = board.cells
    if model:
        seen["model"] = (model.source, model.params, model.pieces, model.sense)
    if model and isinstance(board, gp.Board):
        rows = [line for line in model.export(board, to="opb").splitlines() if not line.startswith("*")]
        seen["program"] = hashlib.sha256("\n".join(rows).encode()).hexdigest()
    return seen


if __name__ == "__main__":
    warnings.simplefilter("ignore", gp.GridproofWarning)
    stored = {name: (pickle.dumps(item), facts(item)) for name, item in (answers() | others()).items()}
    Path(sys.argv[1]).write_bytes(gzip.compress(pickle.dumps(stored), mtime=0))
