"""Work that others have written a program for, and single engines and counts."""

import random
import shutil
import subprocess
from collections.abc import Iterable

from bench import ALONE, SHARED, Bench, run_peer
from boards import LAMPS, Board, planted_lights, scatter
from timing import Run, duration, heading, in_turns, megabytes, ratio, require, row, run, run_once


def specialists(bench: Bench) -> None:
    heading("Specialists, and growth", ["work", "gridproof", "against", "its time", "its time over ours"])

    def versus(work: str, ours: Run, rival: str, seconds: float, memory: str = "") -> None:
        require(ours.code == 0, work)
        row([work, duration(ours.seconds) + memory, rival, duration(seconds), ratio(seconds, ours.seconds)])

    large, larger = (bench.write(f"walls-{n}", scatter(n, n, "X", 0.2, bench.seed)) for n in (1000, 3162))
    ours, theirs = bench.solve("firenet", large, *ALONE), run_peer("scipy-matching", "firenet", large, bench.limit)
    require(int(ours.output) == theirs["value"], "Fire Net 1000×1000")
    memory = f", {megabytes(bench.command('firenet', large, *ALONE)):.0f} MB"
    *times, scipy = in_turns(
        lambda: run_once(bench.command("firenet", large, *ALONE)).seconds,
        lambda: run_once(bench.command("firenet", large, *ALONE, form="json")).seconds,
        lambda: run_peer("scipy-matching", "firenet", large, bench.limit)["seconds"],
    )
    plain, listed = (Run(seconds, ours.code, ours.output, ours.errors) for seconds in times)
    versus("Fire Net 1000×1000, 20% walls", plain, "SciPy's matching call", scipy, memory)
    versus("the same", plain, "gridproof on 3162×3162", bench.solve("firenet", larger, *ALONE).seconds)
    versus("the same, listing every piece as JSON", listed, "SciPy's matching call", scipy)

    planted = bench.write("planted", planted_lights(200, 200, 0.4, bench.seed))
    three = bench.solve("lights", planted, *ALONE, "--set", "specials=3")
    require(three.code == 0, "three special lamps")
    versus("`lights/planted40-200`", bench.solve("lights", planted, *ALONE), "`--set specials=3`", three.seconds)

    for size in (12, 13) if shutil.which("unidom") else ():
        rival = run(["unidom", "-I", "queen", "-n", size, "-S", "MDD"])
        ours = bench.solve("queen-domination", "--size", size, *ALONE)
        require(ours.output.strip() == rival.output.splitlines()[-2].split()[0], f"queens {size}")
        versus(f"queen domination {size}×{size}", ours, "`unidom -S MDD`", rival.seconds)
    two, one = (bench.command("queen-domination", "--size", 14, "--engine", "auto", "--threads", n) for n in (2, 1))
    ours = run_once(two)
    require(ours.output == run_once(one).output == "8\n", "queens 14, which OEIS A075458 gives as 8")
    ours.seconds, alone = in_turns(lambda: run_once(two).seconds, lambda: run_once(one).seconds)
    versus("queen domination 14×14, two threads", ours, "one thread", alone)

    official = SHARED / "data/contests/nocheating_set2.in"
    if official.exists():
        ours = bench.solve("no-cheating", official, *ALONE)
        require(ours.output == official.with_suffix(".out").read_text(), official.name)
        row([f"`{official.name}`", duration(ours.seconds), "", "", ""])
    else:
        print(f"\nLeft out: {official.name} is not in ../shared.")
    if not shutil.which("unidom"):
        print("\nLeft out: `unidom` is not on the PATH.")


def small_firenets(count: int) -> Iterable[str]:
    for board in range(count):
        cells = f"{board * 40503 % 65536:016b}".replace("0", ".").replace("1", "X")
        yield from ["4", cells[:4], cells[4:8], cells[8:12], cells[12:]]
    yield "0"


def sparse_bank(rng: random.Random) -> Board:
    """Fifteen fragile rooms, lit by lamps that stand close enough together to overlap."""
    top, left = rng.randrange(1, 190), rng.randrange(1, 190)
    rooms: set[tuple[int, int]] = set()
    while len(rooms) < 15:
        r, c, shape = top + rng.randrange(6), left + rng.randrange(6), LAMPS[0 if rooms else rng.randrange(4)]
        grown = rooms | {(r + dr, c + dc) for dr, dc in shape}
        rooms = grown if len(grown) <= 15 else set()
    board = ["#" * 200] * 200
    for r, c in rooms:
        board[r] = board[r][:c] + "." + board[r][c + 1 :]
    return board


def batches(bench: Bench) -> None:
    heading("Contest batches", ["batch", "contest program", "`auto`", "`backtrack`", "`all`, every board agreed"])
    rng = random.Random(bench.seed)
    banks = bench.write("banks", [line for _ in range(1000) for line in ["200 200", *sparse_bank(rng)]] + ["0 0"])
    for model, name, path in [
        ("firenet", "10,000 Fire Net boards of 4×4", bench.write("some", small_firenets(10_000))),
        ("firenet", "all 65,536 of them", bench.write("all", small_firenets(65_536))),
        ("lights", "1,000 Lights boards of 200×200 with 15 fragile rooms", banks),
    ]:
        source, baseline = SHARED / f"baselines/{model}.cpp", "not in ../shared"
        if source.exists():
            subprocess.run(["g++", "-O2", "-w", "-o", bench.folder / model, source], check=True)
            baseline = duration(run([bench.folder / model], stdin=path).seconds)
        auto, backtrack, every = (bench.solve(model, path, "--engine", each) for each in ("auto", "backtrack", "all"))
        require(auto.code == 0 and auto.output == backtrack.output == every.output, name)
        require(all(each["crosscheck"] == "agreed" for each in bench.solve(model, path, form="json").answers()), name)
        memory = megabytes(bench.command(model, path))
        row(
            [
                name,
                baseline,
                duration(auto.seconds),
                duration(backtrack.seconds),
                f"{duration(every.seconds)}, {memory:.0f} MB",
            ]
        )

    heading("A long file, with `auto`", ["Fire Net boards of 4×4", "time", "memory"])
    for count in (100_000, 1_000_000):
        command = bench.command("firenet", bench.write("long", small_firenets(count)), "--engine", "auto")
        row([f"{count:,}", duration(run(command).seconds), f"{megabytes(command):.0f} MB"])


def engines(bench: Bench) -> None:
    names = ["sat", "ilp", "backtrack"]
    heading("Each engine alone", ["board", *(f"`{name}`" for name in names), "best peer"])
    for model, name, board in [
        ("firenet", "Fire Net 30×30, empty", ["." * 30] * 30),
        ("firenet", "Fire Net 20×20, 20% walls", scatter(20, 20, "X", 0.2, bench.seed)),
        ("lights", "Lights 8×8, open", ["." * 8] * 8),
    ]:
        path = bench.write("single", board)
        runs = [
            bench.solve(model, path, "--engine", each, "--threads", 1, "--time-limit", bench.limit) for each in names
        ]
        theirs = bench.peer("best", model, path, bench.limit)
        require(all(each.output == f"{theirs['value']}\n" for each in runs), name)
        row([name, *(duration(each.seconds) for each in runs), f"{theirs['peer']}, {duration(theirs['seconds'])}"])


def counting(bench: Bench) -> None:
    heading("Counting, with `auto`", ["board", "solutions", "time"])
    published = [
        ("queens", "12", 14_200),
        ("queen-domination", "8", 4_860),
        ("kings", "10", 32_572_756),
        ("pentominoes", "6x10", 9_356),
    ]
    for model, size, count in published:
        ours = run([bench.binary, "count", model, "--size", size, *ALONE, "--format", "judge"])
        require(ours.output == f"{count}\n", f"{model} {size}")
        row([f"`{model} --size {size}`", f"{count:,}", duration(ours.seconds)])
