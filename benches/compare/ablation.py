"""What each native technique gains: `auto` with it against `auto` without."""

import math
import re
from functools import partial
from statistics import geometric_mean

from bench import Answer, Bench
from boards import planted_lights
from cases import Case, baseline, require_same
from timing import duration, heading, row, run_once

# Only cases that take less than this are tried, for up to `MOST` times as long.
LONGEST, MOST = 1.0, 4
# A change counts from this factor on, and from this many seconds.
FACTOR, NOISE = 1.5, 0.01
STOPPED = [("knight-domination", 40), ("connected-domination", 30), ("grid-domination", 600)]


def switches(bench: Bench) -> list[str]:
    options = run_once([bench.binary, "engines"]).output.split("\nauto:\n")[1].split("\n\n")[0]
    return re.findall(r"^  ([\w-]+)=on", options, re.MULTILINE)


def ablation(bench: Bench) -> None:
    base = {case: it for case, it in baseline(bench).items() if it["done"] and it["seconds"] < LONGEST * bench.scale}
    columns = ["switched off", "mean time", "slower", "faster", "slowed most"]
    heading(
        f"Each technique switched off, on {len(base)} cases that take under {duration(LONGEST * bench.scale)}", columns
    )
    for switch in switches(bench):

        def slowdown(case: Case, engine: str = f"auto:{switch}=off") -> float:
            ours = base[case]
            without = case.attempt(bench.binary, MOST * ours["seconds"] + NOISE, engine)
            require_same(case, ours, without)
            if not without["done"]:
                return MOST
            # The run with it is repeated beside the other, as the machine's speed drifts.
            is_changed = abs(without["seconds"] - ours["seconds"]) > NOISE
            seconds: float = case.attempt(bench.binary, 5 * bench.scale)["seconds"] if is_changed else ours["seconds"]
            return min(MOST, float(without["seconds"]) / seconds) if is_changed else 1.0

        ratios = dict(zip(base, bench.side_by_side(slowdown, base), strict=True))
        slower = [case for case in base if ratios[case] >= FACTOR]
        slower.sort(key=lambda case: (-ratios[case], -base[case]["seconds"]))
        faster = sum(times * FACTOR <= 1 for times in ratios.values())
        worst = ", ".join(
            f"`{case.name}` {ratios[case]:.1f}×".replace(f"{MOST}.0×", f"{MOST}×+") for case in slower[:2]
        )
        row([f"`{switch}`", f"{geometric_mean(ratios.values()):.2f}×", len(slower), faster, worst])
    gaps(bench)


def gap(answer: Answer) -> float:
    return math.inf if None in (answer.get("value"), answer.get("bound")) else abs(answer["value"] - answer["bound"])


def gaps(bench: Bench) -> None:
    """Some techniques are there for the runs that a limit stops."""
    lights = bench.write("planted70-60", planted_lights(60, 60, 0.7, bench.seed))
    cases = [Case("stopped", "lights/planted70-60", ("solve", "lights", lights))]
    cases += [Case("stopped", f"{model} {side}", ("solve", model, "--size", side)) for model, side in STOPPED]
    heading(f"Gaps that are a quarter wider after {duration(bench.scale)}", ["switched off", "case", "gap", "without"])
    base = [gap(case.attempt(bench.binary, bench.scale)) for case in cases]
    for switch in switches(bench):
        attempt = partial(Case.attempt, binary=bench.binary, limit=bench.scale, engine=f"auto:{switch}=off")
        for case, ours, without in zip(cases, base, map(gap, bench.side_by_side(attempt, cases)), strict=True):
            if without > 1.25 * ours:
                row([f"`{switch}`", f"`{case.name}`", ours, without])
