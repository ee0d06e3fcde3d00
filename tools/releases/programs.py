"""The programs that scripts/test-release.sh has built, and how to run them."""

import json
import os
import subprocess
from pathlib import Path

_RELEASE = Path(os.environ["CLSCOUT_RELEASE"])

ROOT = Path(__file__).parents[2]
# The sources of the release.
SOURCE = _RELEASE / "released/source"
# Folders of programs: the release's own, the same with today's library, and today's.
RELEASED = _RELEASE / "released/debug"
RELINKED = _RELEASE / "relinked/debug"
TODAY = Path(os.environ["CLSCOUT"]).parent

SAMPLES = sorted(f"samples/{file.name}" for file in SOURCE.glob("samples/*.json"))


def run(program, *arguments):
    return subprocess.run(
        [program, *arguments], input="", capture_output=True, text=True, timeout=600
    )


def output(program, *arguments):
    """What a program prints that must succeed."""
    result = run(program, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def json_of(folder, *arguments):
    return json.loads(output(folder / "clscout", *arguments))


def leaves(value, path=""):
    """Each value in a JSON document with its path, and each list and object as an empty one."""
    if isinstance(value, dict):
        yield path, {}
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}")
    elif isinstance(value, list):
        yield path, []
        for position, item in enumerate(value):
            yield from leaves(item, f"{path}[{position}]")
    else:
        yield path, value
