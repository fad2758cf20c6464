"""Counts subgraphs of a square grid with Graphillion, and prints the count with the seconds that it took."""

import json
import sys
import time

from graphillion import GraphSet


def main() -> None:
    kind, side = sys.argv[1], int(sys.argv[2])
    cells = range(1, side * side + 1)
    edges = [
        (cell, cell + step)
        for cell in cells
        for step in (1, side)
        if (cell % side or step > 1) and cell + step in cells
    ]
    start = time.perf_counter()
    GraphSet.set_universe(edges, traversal="as-is")
    if kind == "hamiltonian-cycles":
        graphs = GraphSet.cycles(is_hamilton=True)
    elif kind == "spanning-trees":
        graphs = GraphSet.trees(is_spanning=True)
    else:
        graphs = GraphSet.paths(cells[0], cells[-1])
    print(json.dumps({"count": str(graphs.len()), "seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
