"""The GIL, Ctrl-C, child processes and progress."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import gridproof as gp
import pytest
from conftest import HARD, python
from gridproof.engines import CpSat, Engine

MODEL = gp.Model("no-square")


def ctrl_c_at_first(progress):
    """The signal is sent once the call has something to hand in, whatever the machine's speed."""
    if progress.value is not None:
        os.kill(os.getpid(), signal.SIGINT)


def children():
    tasks = Path("/proc/self/task").iterdir()
    found = []
    for task in tasks:
        with suppress(OSError):
            found += map(int, (task / "children").read_text().split())
    return found


@pytest.mark.parametrize("engine", ["auto", "all", CpSat()])
def test_ctrl_c_raises_with_the_best_answer(engine):
    with pytest.raises(KeyboardInterrupt) as caught:
        MODEL.solve(**HARD, engine=engine, progress=ctrl_c_at_first)
    answer = caught.value.answer
    assert answer.status == "feasible" and answer.value == len(answer.placements)
    assert MODEL.solve(size=3, engine=engine).value == 7


def test_ctrl_c_keeps_the_terms_of_a_table():
    with pytest.raises(gp.Interrupted) as caught:
        MODEL.table([2, 3, 16, 17], engine="auto", progress=ctrl_c_at_first)
    assert [(term.n, term.status) for term in caught.value.answer] == [(2, "optimal"), (3, "optimal"), (16, "feasible")]


def test_ctrl_c_does_not_wait_for_an_engine_that_never_looks():
    released = threading.Event()

    class Deaf(Engine):
        family = "sat"

        def solve(self, program, request):
            released.wait()

    with pytest.raises(KeyboardInterrupt) as caught:
        MODEL.solve(**HARD, engine=["auto", Deaf()], progress=ctrl_c_at_first)
    released.set()
    assert [engine.status for engine in caught.value.answer.engines] == ["feasible", "unknown"]


def test_the_interpreter_exits_while_work_goes_on():
    script = """
import threading, gridproof as gp
model = gp.Model("no-square")
listing = gp.Model("kings").list(size=20, engine="auto")
next(listing)
begun = threading.Event()
options = dict(size=16, engine=["all", gp.engines.CpSat()], progress=lambda _: begun.set())
threading.Thread(target=model.solve, kwargs=options, daemon=True).start()
print(begun.wait())
"""
    assert python(script) == "True\n"


@pytest.mark.parametrize("step", ["sum(range(1000))", "time.sleep(0.001)", "request.publish_bound(-25)"])
def test_the_interpreter_exits_after_ctrl_c_has_left_an_engine_behind(step):
    # The last object's end gives the engine's thread its turn while the interpreter shuts down.
    script = f"""
import os, signal, sys, time, gridproof as gp
class Last:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
sys.last = Last()
class Deaf(gp.engines.Engine):
    family = "native"
    def solve(self, program, request):
        os.kill(os.getpid(), signal.SIGINT)
        while True:
            {step}
try:
    gp.Model("no-square").solve(size=5, engine=Deaf())
except gp.Interrupted:
    print("interrupted")
"""
    assert python(script) == "interrupted\n"


def test_an_engine_is_stopped_before_the_interpreter_exits():
    script = """
import threading, time, gridproof as gp
begun = threading.Event()
class Patient(gp.engines.Engine):
    family = "native"
    def solve(self, program, request):
        begun.set()
        while not request.should_stop():
            time.sleep(0.01)
        print("stopped")
        return gp.engines.Outcome.stopped()
threading.Thread(target=gp.Model("no-square").solve, kwargs=dict(size=5, engine=Patient()), daemon=True).start()
begun.wait()
"""
    assert python(script) == "stopped\n"


def test_python_runs_while_the_library_solves():
    heard = threading.Event()

    def end_it(_):
        if heard.is_set():
            raise TimeoutError

    with ThreadPoolExecutor(2) as pool:
        endless = pool.submit(MODEL.solve, **HARD, engine="auto", progress=end_it)
        values = [pool.submit(MODEL.solve, size=side).result().value for side in (2, 3, 4)]
        heard.set()
        assert values == [3, 7, 12] and isinstance(endless.exception(), TimeoutError)


def solve_side(side):
    return MODEL.solve(size=side)


def test_a_forked_process_solves_and_sends_its_answers_back():
    solve_side(2)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert [answer.value for answer in pool.map_async(solve_side, [2, 3, 4]).get(60)] == [3, 7, 12]


def test_a_back_end_dies_in_the_wheels_binary_and_not_here(monkeypatch):
    monkeypatch.setenv("PATH", "")
    victims = []

    def kill(_):
        for child in children():
            with suppress(OSError):
                victims.append(Path(f"/proc/{child}/exe").readlink())
                os.kill(child, signal.SIGABRT)

    with pytest.warns(gp.GridproofWarning, match="sat failed: its process died"):
        answer = MODEL.solve(size=24, engine="sat", progress=kill)
    assert answer.engines[0].status == "failed" and victims[0].samefile(Path(sys.executable).with_name("gridproof"))


def test_the_memory_limit_holds():
    assert MODEL.solve(size=60, engine="sat", memory_limit=20).engines[0].limit == "memory"


def test_progress_is_shown_only_where_it_is_wanted(capsys):
    MODEL.solve(**HARD, engine="auto", time_limit=1.3)
    assert capsys.readouterr().err == ""
    MODEL.solve(**HARD, engine="auto", time_limit=2.5, progress=True)
    assert ", best " in capsys.readouterr().err
