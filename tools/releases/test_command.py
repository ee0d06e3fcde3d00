"""Each command and flag in the release's help gives the same status, and JSON of the same shape."""

import json
import re

import pytest
from programs import RELEASED, RELINKED, TODAY, leaves, output, run

SAMPLE = "samples/nvidia.json"
# What a command cannot do without. `bench` takes one figure, for speed.
OPERANDS = {
    "bench": ["--only", "latency"],
    "build": ["good.cl"],
    "completions": ["bash"],
    "diff": [SAMPLE],
    "get": ["name", "memory", "max_work_item_sizes", "image_support", "extensions"],
    "man": ["pages"],
    "run": ["--", "true"],
}
# A value for each name that the help gives to one.
VALUES = {
    "FIGURE,...": "latency",
    "FILE": "saved.json",
    "NAME": "up",
    "P:D": "0:0",
    "PATH": SAMPLE,
    "SECONDS": "300",
    "SELECTOR": "cpu",
    "TEXT": "-DA=1",
}
# The flags that need another, or take the place of the operands.
WHOLE_LINES = {
    ("bench", "--only"): ["--only", "latency"],
    ("diff", "--against"): ["-d", "0:0", "--against", "0:0", SAMPLE],
    ("select", "--by"): ["--fastest", "--by", "latency"],
    ("select", "--fastest"): ["--fastest", "--by", "latency", "0:0"],
}
# What no single flag shows: each kind of "no" and of mistake, and JSON that is filled only then.
FAILURES = [
    ["build", "--json", "bad.cl"],
    ["build", "missing.cl"],
    ["diff", "--json", SAMPLE, "samples/pocl.json"],
    ["get", "no_such_name"],
    ["list", "--json", "--from", SAMPLE, "--from", "bad.cl"],
    ["list", "--from", "missing.json"],
    ["list", "--no-such-flag"],
    ["list", "-d", "memory >"],
    ["run", "--", "false"],
    ["run", "--", "no-such-program"],
    ["run", "-d", "custom", "--", "true"],
    ["select", "--json", "--from", SAMPLE, "custom"],
]


@pytest.fixture(autouse=True)
def _pocl_only(monkeypatch):
    """One driver starts in a third of the time that all take."""
    monkeypatch.setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")


def help_of(*command):
    return output(RELEASED / "clscout", *command, "--help")


def commands():
    section = help_of().split("Commands:\n")[1].split("\n\n")[0]
    return [name for name in re.findall(r"^  (\S+)", section, re.MULTILINE) if name != "help"]


def flags(*command):
    """Each spelling of each flag, with a value if it takes one."""
    pattern = r"^ {2,6}(?:(-\w), )?(--[\w-]+)(?: <?([A-Z:,.]+))?"
    found = re.findall(pattern, help_of(*command), re.MULTILINE)
    assert found, f"the help of {command} has no flag in the expected form"
    for short, long, value in found:
        for flag in filter(None, [short, long]):
            yield [flag, VALUES[value]] if value else [flag]


def command_lines():
    yield from flags()
    for command in commands():
        operands = OPERANDS.get(command, [])
        yield [command, *operands]
        for flag in flags(command):
            yield [command, *WHOLE_LINES.get((command, flag[0]), flag + operands)]


def shape(text):
    """The keys of a JSON document, and the type of each value that is known."""
    types = {bool: "boolean", int: "number", float: "number", str: "string", list: "array"}
    for path, value in leaves(json.loads(text)):
        path = re.sub(r"\[\d+\]", "[]", path)
        yield path
        if value is not None:
            yield f"{path}: {types.get(type(value), 'object')}"


def assert_alike(line):
    then = run(RELEASED / "clscout", *line)
    # The relinked command has the release's own flags, so only its answers are of interest.
    for folder in [TODAY, RELINKED] if "--json" in line or line[0] == "run" else [TODAY]:
        now = run(folder / "clscout", *line)
        assert now.returncode == then.returncode, f"{folder}: {now.stderr}"
        if then.stdout.startswith("{") and "--schema" not in line:
            assert sorted(set(shape(then.stdout)) - set(shape(now.stdout))) == [], folder
    return then


@pytest.mark.parametrize("line", list(command_lines()), ids=" ".join)
def test_a_flag_still_works(line):
    then = assert_alike(line)
    assert then.returncode != 2, (
        f"the release refuses this line, so it shows nothing: {then.stderr}"
    )


@pytest.mark.parametrize("line", FAILURES, ids=" ".join)
def test_a_failure_keeps_its_status(line):
    assert_alike(line)


@pytest.mark.parametrize("command", [it for it in commands() if ["--json"] in flags(it)])
def test_a_machine_with_a_missing_driver_keeps_its_status(command, tmp_path, monkeypatch):
    (tmp_path / "gone.icd").write_text("libgone.so\n")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    assert_alike([command, "--json", *OPERANDS.get(command, [])])
