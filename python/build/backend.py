"""maturin's build back end, with the `gridproof` command added: maturin packs a module or a binary, but not both.

`pip install --config-settings profile=dev .` builds both without optimisation.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

import maturin
from maturin import (
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

Settings = Mapping[str, str] | None

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
# maturin wants it to exist whatever it is asked.
SCRIPTS = Path(maturin.get_config()["data"]) / "scripts"
SCRIPTS.mkdir(parents=True, exist_ok=True)


def _build_command(settings: Settings) -> dict[str, list[str]]:
    """Puts the binary among the wheel's scripts, and returns the settings that build the module likewise."""
    profile = ["--profile", (settings or {}).get("profile", "release")]
    # With both packages named, their dependencies get the same features and are built once.
    command = ["cargo", "build", "--locked", "-p", "gridproof", "-p", "gridproof-python", "--bin", "gridproof"]
    built = subprocess.check_output([*command, *profile, "--message-format", "json-render-diagnostics"], text=True)
    (binary,) = filter(None, (json.loads(line).get("executable") for line in built.splitlines()))
    shutil.copy(binary, SCRIPTS)
    return {"maturin.build-args": [*maturin.get_maturin_pep517_args(settings), *profile]}


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    return maturin.build_wheel(wheel_directory, _build_command(config_settings), metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    return maturin.build_editable(wheel_directory, _build_command(config_settings), metadata_directory)
