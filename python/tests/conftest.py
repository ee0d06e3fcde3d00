"""Installs the module beside the debug build of the command, and lays out machines.

`make test-python` builds the command and the testkit's `machine` example first.
"""

import contextlib
import faulthandler
import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"


@pytest.fixture(autouse=True)
def _watchdog():
    faulthandler.dump_traceback_later(600, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture(scope="session")
def samples():
    return ROOT / "samples"


@pytest.fixture(scope="session")
def install():
    """Copies the module into a folder, and links the command at a path."""

    def install(site, command):
        shutil.copytree(ROOT / "python/clscout", site / "clscout")
        command.parent.mkdir(parents=True, exist_ok=True)
        command.symlink_to((BUILT / "clscout").resolve(strict=True))

    return install


@pytest.fixture(scope="session")
def site(install, tmp_path_factory):
    """A folder as `pip install --target` leaves it."""
    site = tmp_path_factory.mktemp("site")
    install(site, site / "bin/clscout")
    return site


@pytest.fixture(scope="session")
def clscout(site):
    sys.path.insert(0, str(site))
    import clscout

    return clscout


@pytest.fixture
def machine(monkeypatch):
    """Makes this process, and all that it starts, see a machine of `examples/machine.rs`."""
    with contextlib.ExitStack() as running:

        def lay_out(name):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            example = subprocess.Popen([BUILT / "examples/machine", name], **pipes)
            running.enter_context(example)
            for line in example.stdout:
                variable, is_set, value = line.rstrip("\n").partition("=")
                if not variable:
                    return Path(os.environ["OCL_ICD_VENDORS"])
                if is_set:
                    monkeypatch.setenv(variable, value)
                else:
                    monkeypatch.delenv(variable, raising=False)
            pytest.fail(f"the machine {name} was not laid out")

        yield lay_out


PRELUDE = """
import json, os, subprocess, sys, warnings
import clscout

def report(*values):
    print(json.dumps(values))

def is_loaded(driver):
    return f"/lib{driver}.so" in open("/proc/self/maps").read()

def mark(context):
    [device] = context.devices
    return device.max_clock_frequency - 1000

def warned(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = call()
    ours = [it for it in caught if it.category is clscout.DriverWarning]
    assert all(it.filename == "<string>" for it in ours), ours
    return result, [str(it.message) for it in ours]

warnings.simplefilter("error", clscout.DriverWarning)
"""


@pytest.fixture(params=["/usr/bin/python3", sys.executable], ids=["debian", "pypi"])
def python(request, site):
    """Runs a script in a new interpreter that has pyopencl, and returns what it reports.

    Debian's pyopencl uses the system's loader, and PyPI's brings its own.
    """

    def run(script, *launcher):
        ran = subprocess.run(
            [*launcher, request.param, "-c", PRELUDE + textwrap.dedent(script)],
            env={**os.environ, "PYTHONPATH": str(site)},
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, f"status {ran.returncode}\n{ran.stderr}"
        return json.loads(ran.stdout)

    return run
