"""The large pencil puzzles, from the file to a solution that is shown to be unique, against cspuz_core."""

from pathlib import Path
from statistics import geometric_mean, median

from bench import ALONE, SHARED, Answer, Bench, is_there
from timing import duration, heading, ratio, require, row, run, run_once

PUZZLES = SHARED / "data/pencil"
CSPUZ_KINDS = ["hashi", "heyawake", "hitori", "kakuro", "masyu", "nonogram", "slitherlink", "sudoku", "yajilin"]


def large_puzzles(bench: Bench) -> dict[str, list[Path]]:
    kinds: dict[str, list[Path]] = {}
    for path in sorted(PUZZLES.glob("*/large/*.txt")) if is_there(PUZZLES) else []:
        if bench.wants(f"{path.parent.parent.name}/{path.stem}"):
            kinds.setdefault(path.parent.parent.name, []).append(path)
    return kinds


def cspuz(bench: Bench, kind: str, path: Path) -> float | None:
    """Its solving time, unless it has no solver for the kind or breaks down."""
    driver = bench.cspuz
    if not driver or kind not in CSPUZ_KINDS:
        return None

    def measure() -> Answer:
        ended = run_once([driver, kind, path])
        return ended.answers()[0] if ended.code == 0 else {"seconds": None}

    seconds: float | None = bench.cache.recall(f"cspuz {kind}", path, measure)["seconds"]
    return seconds


def measure_peers(bench: Bench) -> None:
    for kind, paths in large_puzzles(bench).items():
        print(f"{kind}: {[cspuz(bench, kind, path) for path in paths]}", flush=True)


def uniqueness(bench: Bench, kind: str, path: Path) -> float | None:
    """The time of the whole process, unless the limit comes first."""
    question = ["count", kind, str(path), "--unique", "--format", "judge", "--time-limit", str(bench.limit)]
    ended = run([bench.binary, *question, *ALONE], seconds=0.3)
    # The collection has a puzzle with several solutions.
    require(ended.code == 3 or (ended.code == 0 and ended.output in ("1\n", "2\n")), f"{kind}/{path.stem}")
    return ended.seconds if ended.code == 0 else None


def pencil(bench: Bench) -> None:
    kinds = large_puzzles(bench)
    if not kinds:
        return
    columns = ["kind", "median", "slowest", "cspuz_core's median", "its slowest", "faster by", "boards lost"]
    heading("Pencil puzzles", columns)
    start = min(run_once([bench.binary, "--version"]).seconds for _ in range(20))
    gains, late = {}, []
    for kind, paths in kinds.items():
        times = [uniqueness(bench, kind, path) for path in paths]
        ours = [bench.limit if seconds is None else max(seconds - start, 1e-5) for seconds in times]
        slowest = f"{times.count(None)} past {duration(bench.limit)}" if None in times else duration(max(ours))
        late += [f"`{kind}/{path.stem}`" for path, seconds in zip(paths, ours, strict=True) if seconds > 2]
        theirs = {at: seconds for at, path in enumerate(paths) if (seconds := cspuz(bench, kind, path))}
        versus = [""] * 4
        if theirs:
            gains[kind] = geometric_mean(seconds / ours[at] for at, seconds in theirs.items())
            lost = f"{sum(seconds < ours[at] for at, seconds in theirs.items())} of {len(theirs)}"
            versus = [duration(median(theirs.values())), duration(max(theirs.values())), ratio(gains[kind], 1), lost]
        row([f"`{kind}`", duration(median(ours)), slowest, *versus])
    print(f"\nThe process's start, {duration(start)}, is taken off. Past 2 s: {', '.join(late) or 'none'}.")
    if gains:
        slower = ", ".join(f"`{kind}`" for kind, gain in gains.items() if gain < 1) or "none"
        print(f"Geometric mean over {len(gains)} kinds: {geometric_mean(gains.values()):.1f}×. Slower on: {slower}.")
    if not bench.cspuz:
        print("Left out: cspuz_core. Put its driver on the PATH as `cspuz-peer`, or name it with `--cspuz`.")
