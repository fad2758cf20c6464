"""What each native technique gains: `auto` with it against `auto` without."""

import re
from statistics import geometric_mean

from bench import Bench
from cases import Case, baseline, require_same
from timing import duration, heading, row, run_once

# Only cases that take less than this are tried, for up to `MOST` times as long.
LONGEST, MOST = 1.0, 4
# A change counts from this factor on, and from this many seconds.
FACTOR, NOISE = 1.5, 0.01


def switches(bench: Bench) -> list[str]:
    options = run_once([bench.binary, "engines"]).output.split("\nauto:\n")[1].split("\n\n")[0]
    return re.findall(r"^  ([\w-]+)=on", options, re.MULTILINE)


def ablation(bench: Bench) -> None:
    base = {case: it for case, it in baseline(bench).items() if it["done"] and it["seconds"] < LONGEST * bench.scale}
    columns = ["switched off", "mean time", "slower", "faster", "slowed most"]
    heading(f"Each technique switched off, on {len(base)} cases that take under {duration(LONGEST)}", columns)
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
