"""The tests use the installed package. They read the checkout's examples and docs, and write only to a scratch folder."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
FIRENET = [".X..", "....", "XX..", "...."]
LIGHTS = ["####", "..##", "#...", "##.."]
# No engine settles it in hours.
HARD = {"size": 16}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments):
    """Runs the wheel's `gridproof`."""
    words = [Path(sys.executable).with_name("gridproof"), *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False)


def command_json(*arguments):
    return [json.loads(line) for line in command(*arguments, "--format", "json").stdout.splitlines()]


def python(script):
    """Runs a script in an interpreter of its own, and returns what it printed."""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout
