"""Pickles that earlier releases wrote, each beside what its own release saw in it."""

import gzip
import pickle
from pathlib import Path
from xml.etree import ElementTree

import gridproof as gp
import pytest
from stored.write import facts

STORED = {
    f"{file.name.removesuffix('.pickle.gz')} {name}": entry
    for file in sorted(Path(__file__).with_name("stored").glob("*.pickle.gz"))
    for name, entry in pickle.loads(gzip.decompress(file.read_bytes())).items()
}


def opened(name):
    return pickle.loads(STORED[f"0.1.0 {name}"][0])


@pytest.mark.parametrize("name", STORED)
def test_a_pickle_of_a_release_opens_whole(name):
    written, seen = STORED[name]
    item = pickle.loads(written)
    found = facts(item)
    assert found == facts(pickle.loads(pickle.dumps(item)))
    # Its digest is that of an export, in which the rows for a graph have changed since that release.
    if name.startswith("0.1.0") and "program" in seen and "connected(" in seen["model"][0]:
        seen = seen | {"program": found["program"]}
    assert found == seen
    assert str(item) and repr(item)
    if isinstance(item, gp.Explanation | gp.Board) or isinstance(item, gp.Solution) and not item.model.is_program:
        ElementTree.fromstring(item.svg())


@pytest.mark.filterwarnings("ignore::gridproof.GridproofWarning")
@pytest.mark.parametrize("name", [name for name, (_, seen) in STORED.items() if seen["class"] == "Answer"])
def test_a_stored_answer_is_still_the_answer_to_its_model_and_board(name):
    answer = pickle.loads(STORED[name][0])
    again = answer.model.solve(answer.board, engine="auto")
    assert (again.status, again.value) == (answer.status, answer.value)
    if answer.value is not None:
        assert answer.model.verify(answer.board, solution=answer, engine="auto").optimal


def test_the_other_stored_objects_still_work():
    assert opened("one column").board.cells == [["123"], ["456"], ["78"]]
    # OEIS A002562 and A227133.
    assert opened("count").count == 12
    assert opened("table").compare("1 1\n2 3\n3 7\n4 12\n") == ["same"] * 4
    assert opened("results").to_pandas().value.tolist() == [4]
    assert opened("work") == gp.Work("work", slice=5)
    assert (opened("board error").line, opened("board error").column) == (2, 2)
    assert gp.Model("queens").solve(size=5, engine=opened("engine")).value == 5
