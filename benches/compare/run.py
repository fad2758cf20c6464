#!/usr/bin/env python3
"""Races gridproof against other solvers, and prints the tables of docs/performance.md and docs/certificates.md.

needs: pip install ortools scipy pyscipopt python-sat exact graphillion; g++; GNU time
`unidom` and `cspuz-peer` are taken from the PATH, and other people's programs and data from ../shared. What is missing
is left out.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import ablation
import certificates
import counts
import groups
import own
import pace
import pencil
import programs
import races
import research
import specialists
from bench import ROOT, Bench, Cache

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "suite": races.against_peers,
    "release": races.against_release,
    "pace": pace.pace,
    "programs": programs.programs,
    "families": programs.families,
    "pencil": pencil.pencil,
    "research": research.research,
    "reach": own.reach,
    "auto": own.auto,
    "ablation": ablation.ablation,
    "threads": own.threads,
    "unproved": races.unproved,
    "agreement": races.agreement,
    "specialists": specialists.specialists,
    "batches": specialists.batches,
    "engines": specialists.engines,
    "counting": specialists.counting,
    "counts": counts.counts,
    "groups": groups.groups,
    "checked": certificates.default_check,
    "certified-models": certificates.models,
    "certified-programs": certificates.outside_programs,
}
PEERS_ALONE: dict[str, Callable[[Bench], object]] = {
    "suite": races.measure_peers,
    "pencil": pencil.measure_peers,
    "research": research.measure_peers,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="the tables to make")
    add("--rows", metavar="REGEX", default="", help="only the boards, files and models whose names match")
    add("--seed", type=int, default=1, help="another seed gives other boards of the same kinds")
    add("--binary", type=Path, help="a gridproof to time, in place of a fresh release build")
    add("--release", type=Path, metavar="BINARY", help="an earlier gridproof to race")
    add("--cspuz", type=Path, metavar="BINARY", default=shutil.which("cspuz-peer"), help="the driver of cspuz_core")
    add("--jobs", type=int, default=1, help="long runs side by side; no more than there are idle cores")
    add("--scale", type=float, default=1.0, help="multiplies every time limit")
    add("--cache", type=Path, metavar="FILE", help="keeps the peers' results, for later runs on this machine")
    add("--peers-only", action="store_true", help=f"only fills the cache, for {', '.join(PEERS_ALONE)}")
    options = parser.parse_args()
    if options.peers_only and not options.cache:
        parser.error("--peers-only needs --cache")
    return options


def main() -> None:
    options = parse_options()
    if not options.binary:
        subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", "target"], cwd=ROOT, check=True)
    sections = PEERS_ALONE if options.peers_only else SECTIONS
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            binary=options.binary or ROOT / "target/release/gridproof",
            folder=Path(folder),
            cache=Cache(options.cache),
            seed=options.seed,
            jobs=options.jobs,
            scale=options.scale,
            rows=options.rows,
            release=options.release,
            cspuz=options.cspuz,
        )
        for name in options.only:
            if name in sections:
                sections[name](bench)


if __name__ == "__main__":
    main()
