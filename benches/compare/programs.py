"""Outside 0-1 programs, each against the one of CP-SAT, SCIP, RC2 and Exact that is known to be fastest on it."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

import cases
from bench import HERE, Answer, Bench, is_proved
from cases import Case
from timing import heading, require, row

LIMIT = 5.0
# Any quicker time counts as this, as the start of a process takes a good part of it.
QUICKEST = 0.01


def peer(bench: Bench, name: str, case: Case) -> Answer:
    path = Path(str(case.arguments[-1]))

    def measure() -> Answer:
        command = [sys.executable, str(HERE / "program_peer.py"), name, str(path), str(LIMIT)]
        answer: Answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1])
        return answer | {"done": is_proved(answer)}

    return bench.cache.recall(f"program {name}", path, measure)


def gain(case: Case, ours: Answer, theirs: Answer) -> float:
    if ours["done"] and theirs["done"]:
        require((ours["status"], ours["value"] or 0) == (theirs["status"], theirs["value"] or 0), case.name)
    slower, faster = (max(each["seconds"] if each["done"] else LIMIT, QUICKEST) for each in (theirs, ours))
    return slower / faster


def summarise(name: str, races: list[tuple[Case, Answer, Answer]]) -> None:
    gains = [gain(*race) for race in races]
    ours, theirs = sum(race[1]["done"] for race in races), sum(race[2]["done"] for race in races)
    row([name, len(races), ours, theirs, f"{geometric_mean(gains):.2g}×", f"{min(gains):.2g}×"])


def programs(bench: Bench) -> None:
    if not (files := cases.programs(bench)):
        return
    known = json.loads((bench.folder / "programs/answers.json").read_text())
    families = defaultdict(list)
    for case in files:
        theirs = peer(bench, known[case.name]["peer"] or "cpsat", case)
        families[case.name.split("/")[0]].append((case, case.attempt(bench.binary, LIMIT), theirs))
    heading("Outside programs", ["family", "files", "gridproof proves", "the peers prove", "faster by", "at the least"])
    together = [each for own in families.values() for each in own]
    for family, races in (families | {"all": together}).items():
        summarise(family, races)


def families(bench: Bench) -> None:
    """The other two families, each against what it has to beat."""

    def race(case: Case) -> tuple[Case, Answer, Answer]:
        if case.name.endswith(".wcnf"):
            return case, case.attempt(bench.binary, LIMIT, "sat"), peer(bench, "rc2", case)
        return case, case.attempt(bench.binary, LIMIT, "ilp"), case.attempt(bench.binary, LIMIT, "ilp:textbook=on")

    results = list(bench.side_by_side(race, cases.programs(bench)))
    heading("SAT and ILP", ["race", "files", "the first proves", "the second", "faster by", "at the least"])
    for name, suffix in {"`sat` against RC2": ".wcnf", "`ilp` against `ilp:textbook=on`": ".opb"}.items():
        if races := [each for each in results if each[0].name.endswith(suffix)]:
            summarise(name, races)
