"""Checks the certificates beside this file with VeriPB 3, and without gridproof.

    python3 recheck.py [board-1.json ...]

It runs `veripb`, or the command in the variable VERIPB. A verdict is about the rows of the .opb, whose comments say what
each means, and about the graphs in the .json. The present nodes of each must be connected, or hold no cycle, or form groups
about which each gate's literal gives the true answer.

A literal is a variable's number, negated for false. A clause is a set of literals.
"""

import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]
Row: TypeAlias = tuple[list[tuple[int, int]], str, int]  # weights with variables, relation, right-hand side


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise ValueError(complaint)


def least_cost(formula: Path, proof: Path) -> int | None:
    """VeriPB's verdict, or None for no solution. It also exits with 0 on loose bounds and on unchecked assumptions."""
    command = [*shlex.split(os.environ.get("VERIPB", "veripb")), "--opb", "--", str(formula), str(proof)]
    ended = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    require(ended.returncode == 0 and "warning" not in ended.stdout.lower(), f"VeriPB refuses {proof.name}")
    (verdict,) = re.findall(r"^s VERIFIED (.*)", ended.stdout, re.MULTILINE)
    if verdict in ("BOUNDS INF <= obj <= INF", "UNSATISFIABLE"):
        return None
    if verdict == "SATISFIABLE" and not re.search(r"^\s*m(in|ax):", formula.read_text("utf-8"), re.MULTILINE):
        return 0
    tight = re.fullmatch(r"BOUNDS (-?\d+) <= obj <= \1", verdict)
    require(tight, f"{proof.name} does not settle the optimum")
    return int(verdict.split()[1])


def read_formula(formula: Path) -> tuple[list[tuple[int, int]], list[Row]]:
    """The objective's terms, and the rows."""
    lines = formula.read_bytes().decode().replace("\r\n", "\n").split("\n")
    require(not any("\r" in line for line in lines), "the formula has a stray carriage return")
    first, *rest = [line for line in lines if line and line[0] != "*"]

    def terms(text: str) -> list[tuple[int, int]]:
        require(re.fullmatch(r"([+-]\d+ x[1-9]\d* )*", text, re.ASCII), f"this is no sum: {text}")
        return [(int(weight), int(variable)) for weight, variable in re.findall(r"(\S+) x(\d+)", text)]

    rows = [re.findall(r"^(.*?)(>?=) (-?\d+) ;$", line, re.ASCII)[0] for line in rest]
    return terms(re.findall(r"^min: (.*);$", first)[0]), [(terms(text), sign, int(rhs)) for text, sign, rhs in rows]


def as_row(clause: Iterable[int]) -> Row:
    terms = [(1 if literal > 0 else -1, abs(literal)) for literal in clause]
    return terms, ">=", 1 - sum(weight < 0 for weight, _ in terms)


def refute(formula: str, rows: Iterable[Row], proof: Path) -> None:
    """The formula with these further rows must have no solution."""
    lines = ["".join(f"{weight:+} x{it} " for weight, it in terms) + f"{sign} {rhs} ;\n" for terms, sign, rhs in rows]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "part.opb").write_text(formula + "\n" + "".join(lines), "utf-8")
        require(least_cost(Path(folder, "part.opb"), proof) is None, f"{proof.name} refutes nothing")


def groups(graph: Json, admitted: set[int]) -> dict[int, tuple[int, int]]:
    """For each admitted node, the lowest node and the weight of its group."""
    found: dict[int, tuple[int, int]] = {}
    for first in sorted(admitted):
        group, waiting = set(), {first} - found.keys()
        while waiting:
            group.add(node := waiting.pop())
            waiting |= admitted.intersection(graph["neighbours"][node]) - group
        found |= dict.fromkeys(group, (first, sum(graph["weights"][it] for it in group) if "weights" in graph else 0))
    return found


def is_broken(graph: Json, true: set[int]) -> bool:
    """Whether these literals break a graph, whatever the others are. Literal 0 always holds."""
    nodes = list(enumerate(graph["nodes"]))
    sure = groups(graph, {node for node, it in nodes if it == 0 or it in true})
    possible = groups(graph, {node for node, it in nodes if -it not in true})
    if "demand" not in graph:
        return len({possible[node] for node in sure}) > 1
    if graph["demand"] == "acyclic":
        edges = sum(node < it and it in sure for node in sure for it in set(graph["neighbours"][node]))
        return edges > len(sure) - len(set(sure.values()))
    ranges: dict[int, tuple[float, float]] = {}  # what the gates say of each sure group's weight
    for literal, question, u, v, number in graph["gates"]:
        if not (claim := literal == 0 or literal in true) and -literal not in true:
            continue
        (first, least), (lowest, most) = sure.get(u, (-1, 0)), possible.get(u, (-1, 0))
        is_joined = u in sure and sure[u] == sure.get(v)
        gaps = (0, 0) if is_joined else (least - possible.get(v, (0, 0))[1], most - sure.get(v, (0, 0))[1])
        must, may = {
            "at_least": (least >= number, most >= number),
            "heavier": (gaps[0] >= number, gaps[1] >= number),
            "bit": (least >> max(number, 0) & 1 == 1,) * 2 if least == most else (False, True),
            "joined": (is_joined, u in possible and possible[u] == possible.get(v)),
            "first": (first == lowest == u, u in possible and first in (u, -1)),
        }[question]
        low, high = ranges.get(first, (0, float("inf")))
        if question == "at_least" and u in sure:
            low, high = ranges[first] = (max(low, number), high) if claim else (low, min(high, number))
        if low >= high or (not may if claim else must):
            return True
    return False


def linking(graph: Json, order: list[int], steps: int, fresh: Iterator[int]) -> Iterator[list[int]]:
    """Clauses that any connected set meets, if the fresh variables mean this. Nodes go by their places in `order`.

    stray: a node outside the order is present.  over[u]: no node from u on is.
    link[u, v]: u and v are present, and joined by an edge or by present nodes before u.  way: that path's latest node is w.
    """
    places = {node: place for place, node in enumerate(order)}
    require(len(places) == len(order) >= steps and min(order, default=0) >= 0, "this is no order of the nodes")
    true, stray, *over = itertools.islice(fresh, len(order) + 3)
    present = [graph["nodes"][node] or true for node in order]
    yield [true]
    yield [-stray, *(literal or true for node, literal in enumerate(graph["nodes"]) if node not in places)]
    for u in range(len(order)):
        yield from ([-over[u], over[u + 1]], [-over[u], -present[u]])
    link: list[dict[int, int]] = [{} for _ in order]
    for u, node in enumerate(order):
        for v in sorted(places[it] for it in graph["neighbours"][node] if places.get(it, -1) > u):
            link[u][v] = next(fresh)
            yield from ([-link[u][v], present[u]], [-link[u][v], present[v]])
    ways: dict[tuple[int, int], list[int]] = {}  # for the links that are no edges
    for w in range(steps):
        later = sorted(link[w])
        # A path from w to any later node meets a first one.
        yield [-present[w], stray, over[w + 1], *link[w].values()]
        for at, u in enumerate(later):
            if (w, u) in ways:
                yield [-link[w][u], *ways[w, u]]
            for v in later[at + 1 :]:
                if v not in link[u]:
                    link[u][v], ways[u, v] = next(fresh), []
                if (u, v) in ways:
                    ways[u, v].append(way := next(fresh))
                    yield from ([-way, link[w][u]], [-way, link[w][v]])


def linkings(record: Json, eliminations: list[Json]) -> list[list[int]]:
    graphs, fresh = record["graphs"], itertools.count(record["variables"] + 1)
    require(all("demand" not in graphs[it["graph"]] for it in eliminations), "this graph need not be connected")
    return [row for it in eliminations for row in linking(graphs[it["graph"]], it["order"], it["steps"], fresh)]


def require_cut(record: Json, clause: set[int]) -> None:
    """If the clause were false, some graph would be broken."""
    falsified = {-literal for literal in clause}
    require(any(is_broken(it, falsified) for it in record["graphs"]), f"{sorted(clause)} is no cut")


def cost_of(record: Json, objective: list[tuple[int, int]], rows: list[Row], true: set[int]) -> int:
    """That of a solution, which is given by its true variables."""
    for terms, sign, rhs in rows:
        total = sum(weight for weight, variable in terms if variable in true)
        require(total == rhs or sign == ">=" and total > rhs, "the solution breaks a row")
    literals = {it if it in true else -it for it in range(1, record["variables"] + 1)}
    for graph in record["graphs"]:
        require(not is_broken(graph, literals), f"the solution is not {graph.get('demand', 'connected')} as it must be")
    return sum(weight for weight, variable in objective if variable in true)


def proved_cost(path: Path, record: Json) -> int | None:
    formula, proof, split = path.with_suffix(".opb"), path.with_suffix(".pbp"), record.get("split")
    if not split and record["graphs"] == []:
        return least_cost(formula, proof)
    objective, rows = read_formula(formula)
    own, added = rows[: record["rows"]], rows[record["rows"] :]
    used = [it for terms in [objective, *(row[0] for row in own)] for _, it in terms]
    for graph in record["graphs"]:
        used += map(abs, graph["nodes"] + [gate[0] for gate in graph.get("gates", [])])
        require(min(graph.get("weights", [0])) >= 0, "a weight is negative")
        edges = {(node, it) for node, around in enumerate(graph["neighbours"]) for it in around}
        require(edges == {(it, node) for node, it in edges}, "an edge leads one way only")
    require(max(used, default=0) <= record["variables"], "the puzzle has more variables than it says")

    # What stands in for the graphs must hold in every solution.
    linked = set(map(frozenset, linkings(record, record.get("eliminations", []))))
    for row in added:
        clause = [weight * variable for weight, variable in row[0]]
        require(not split and row == as_row(clause), "an added row is no clause")
        if frozenset(clause) not in linked:
            require_cut(record, set(clause))
    if not split:
        cost = least_cost(formula, proof)
        if cost is not None:
            with proof.open("rb") as text:
                text.seek(max(0, proof.stat().st_size - 4096 - 32 * (record["variables"] + len(linked))))
                true = set(map(int, re.findall(rb" x(\d+)", text.read().rpartition(b"conclusion")[2])))
            require(cost_of(record, objective, own, true) == cost, "the solution does not reach the bound")
        return cost

    # Every assignment lies in some subproblem, and none of those has a better solution.
    cost = None if split["solution"] is None else cost_of(record, objective, own, set(split["solution"]))
    refute("min: ;", [as_row(-literal for literal in part["fixes"]) for part in split["subproblems"]], proof)
    for part in split["subproblems"]:
        require(part["proof"], "the proof of a subproblem was discarded")
        require(all(0 < abs(it) <= record["variables"] for it in part["fixes"]), "it fixes no variable of the puzzle")
        more = [as_row([literal]) for literal in part["fixes"]]
        if part["below"] is not None:
            require(cost is not None and cost <= part["below"], "a subproblem may hold a better solution")
            more.append(([(-weight, it) for weight, it in objective], ">=", 1 - part["below"]))
        for cut in part.get("cuts", []):
            require_cut(record, set(cut))
        more += map(as_row, linkings(record, part.get("eliminations", [])) + part.get("cuts", []))
        refute(formula.read_text("utf-8"), more, path.with_suffix(".parts") / part["proof"])
    return cost


def main() -> int:
    paths, failures = [*map(Path, sys.argv[1:])] or sorted(Path(__file__).parent.glob("board-*.json")), 0
    for path in paths:
        try:
            record = json.loads(path.read_text("utf-8-sig"))
            require("graphs" in record, "its record is from before this script; write it again")
            cost, objective = proved_cost(path, record), record["objective"]
            value = None if cost is None else objective["sign"] * cost + objective["offset"]
            status = "infeasible" if cost is None else "optimal"
            require((record["status"], record["value"]) == (status, value), "it claims another answer than it proves")
            print(f"{path.name}: {status}" + ("" if value is None else f" {value}"))
        except (ValueError, LookupError, TypeError, OSError) as cause:
            failures += 1
            print(f"{path.name}: REFUSED: {cause!r}")
    return int(failures > 0 or not paths)


if __name__ == "__main__":
    sys.exit(main())
