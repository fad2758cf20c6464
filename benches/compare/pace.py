"""The public exact instances of PACE 2025."""

from pathlib import Path

from bench import ALONE, SHARED, Answer, Bench, claim, is_proved, unpacked
from timing import duration, heading, note, require, row

ARCHIVE = SHARED / "data/pace-2025.tar.xz"
FILES = "?s/exact/*gr"
# Each track's folder, and what its winner proved of 100 instances in 30 minutes each.
TRACKS = {"dominating set": ("ds", "81%"), "hitting set": ("hs", "79%")}


def is_solution(path: Path, chosen: set[int]) -> bool:
    header, *lines = (line.split() for line in path.read_text().splitlines() if line and line[0] != "c")
    hit = [members for members in ({int(word) for word in line} for line in lines) if members & chosen]
    return len(hit) == len(lines) if header[1] == "hs" else len(chosen.union(*hit)) == int(header[2])


def pace(bench: Bench) -> None:
    files = unpacked(bench, ARCHIVE, FILES)
    if not files:
        return
    limit, steps = 30 * bench.scale, [seconds * bench.scale for seconds in (1, 5, 30)]

    def solve(path: Path) -> Answer:
        answer = bench.attempt(limit, "--program", path, *ALONE)
        chosen = answer.pop("true_variables")
        require(chosen is None or (len(chosen) == answer["value"] and is_solution(path, set(chosen))), path.name)
        note(f"{path.name}: {claim(answer)}, {duration(answer['seconds'])}")
        return answer

    paths = [path for path in files if bench.wants(path.name)]
    answers = dict(zip(paths, bench.side_by_side(solve, paths), strict=True))
    columns = ["track", "files", *(f"proved in {step:g} s" for step in steps), "share", "the winner, in 30 minutes"]
    heading("PACE 2025", columns)
    losses = []
    for track, (folder, winner) in TRACKS.items():
        own = {path: answer for path, answer in answers.items() if path.parent.parent.name == folder}
        times = {path: answer["seconds"] for path, answer in own.items() if is_proved(answer)}
        counts = [sum(seconds <= step for seconds in times.values()) for step in steps]
        row([track, len(own), *counts, f"{counts[-1] / max(len(own), 1):.0%}", winner])
        missed = [path for path in own if path not in times or times[path] > limit]
        gaps = ", ".join(f"{path.stem.removeprefix('exact_')} ({claim(own[path])})" for path in missed)
        losses.append(f"\nNot proved in time, {track}: {gaps or 'none'}.")
    print("\n".join(losses))
