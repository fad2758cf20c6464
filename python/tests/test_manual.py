"""What the manual shows works, and everything public is documented."""

import doctest
import inspect
import re
import textwrap

import gridproof as gp
import nbformat
import pytest
from conftest import EXAMPLES, ROOT, python
from nbclient import NotebookClient


def execute(notebook):
    """The messages that the kernel displayed or updated, after its cells have run."""
    shown = []

    class Client(NotebookClient):
        def process_message(self, msg, cell, cell_index):
            shown.append((msg["msg_type"], msg["content"].get("data", {})))
            return super().process_message(msg, cell, cell_index)

    Client(notebook, timeout=300).execute()
    return shown


def test_the_examples_of_the_manual(tmp_path):
    for name in ("examples", "experiments"):
        (tmp_path / name).symlink_to(ROOT / name)
    text = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text()))
    test = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert failed == 0 and attempted > 20
    assert doctest.testmod(gp) == (0, 3)


def test_the_lines_of_the_readme():
    (lines,) = re.findall(r"(?m)^    import gridproof.*\n(?:    .*\n)+", (ROOT / "README.md").read_text())
    assert python(textwrap.dedent(lines)) == lines.split("# ")[-1]


def test_the_notebook_draws_a_board_a_table_and_a_plot():
    notebook = nbformat.read(EXAMPLES / "no-square.ipynb", as_version=4)
    kinds = {kind for _, data in execute(notebook) for kind in data}
    assert kinds >= {"image/svg+xml", "text/html", "image/png"}


def test_a_notebook_shows_progress_and_takes_it_away():
    cell = nbformat.v4.new_code_cell(
        "import gridproof as gp\ngp.Model('no-square').solve(size=16, engine='auto', time_limit=3);"
    )
    shown = [(kind, data["text/plain"]) for kind, data in execute(nbformat.v4.new_notebook(cells=[cell])) if data]
    assert shown[0][0] == "display_data" and ", best " in shown[0][1] and shown[-1] == ("update_display_data", "")


@pytest.mark.parametrize("module", [gp, gp.engines])
def test_everything_public_has_a_docstring(module):
    for name in module.__all__:
        subject = getattr(module, name)
        assert subject.__doc__, name
        for member, value in vars(subject).items() if isinstance(subject, type) else ():
            is_described = inspect.isroutine(value) or isinstance(value, property)
            assert member.startswith("_") or not is_described or inspect.getdoc(value), f"{name}.{member}"
