"""The module finds its own command, imports little, and is the command under `python -m`."""

import os
import subprocess
import sys

import pytest


def run(site, *arguments, **variables):
    """Runs a Python that has no package but those of `site`."""
    environment = {**os.environ, "PYTHONPATH": str(site), **variables}
    command = [sys.executable, "-S", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def write_record(site, command):
    (site / "clscout-0.1.0.dist-info").mkdir()
    lines = f'clscout/__init__.py,sha256=x,1\n"{command}",sha256=x,1\n'
    (site / "clscout-0.1.0.dist-info/RECORD").write_text(lines)


def write_impostor(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#!/bin/sh\necho impostor\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("site", "command", "recorded"),
    [
        ("lib/python3/site-packages", "bin/clscout", "../../../bin/clscout"),
        ("lib/site-packages", "a, b/clscout", "../../a, b/clscout"),
        ("other/one/target", "other/one/target/bin/clscout", "../../bin/clscout"),
    ],
)
def test_the_command_is_the_one_that_was_installed_with_it(
    install, tmp_path, site, command, recorded
):
    install(tmp_path / site, tmp_path / command)
    write_record(tmp_path / site, recorded)
    write_impostor(tmp_path / "other/bin/clscout")
    ran = run(tmp_path / site, "-m", "clscout", "--version", PATH=str(tmp_path / "other/bin"))
    assert ran.stdout.startswith("clscout "), ran


def test_an_editable_install_has_its_command_beside_the_interpreter(install, tmp_path):
    subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"])
    install(tmp_path / "checkout", tmp_path / "venv/bin/clscout")
    command = [tmp_path / "venv/bin/python", "-m", "clscout", "--version"]
    assert subprocess.check_output(command, cwd=tmp_path / "checkout").startswith(b"clscout ")


def test_a_lost_command_is_an_error_that_says_what_to_do(install, tmp_path):
    install(tmp_path, tmp_path / "elsewhere/clscout")
    write_record(tmp_path, "lost/clscout")
    ran = run(tmp_path, "-m", "clscout", PATH=str(tmp_path / "elsewhere"))
    assert ran.returncode == 2
    assert "install the clscout package again" in ran.stderr


def test_a_command_that_gives_no_json_is_an_error(install, tmp_path):
    install(tmp_path, tmp_path / "unused")
    write_impostor(tmp_path / "bin/clscout")
    ran = run(tmp_path, "-c", "import clscout; clscout.devices()")
    assert "Error: clscout list gave no answer" in ran.stderr


def test_python_m_passes_on_the_status_and_no_ignored_signal(site, samples):
    file = str(samples / "pocl.json")
    assert run(site, "-m", "clscout", "select", "gpu", "--from", file).returncode == 1
    program = ["--from", file, "--", "grep", "SigIgn", "/proc/self/status"]
    direct = subprocess.check_output([site / "bin/clscout", "run", *program], text=True)
    assert run(site, "-m", "clscout", "run", *program).stdout == direct


def test_select_imports_nothing_but_what_runs_a_command(site, samples):
    script = f"""
import __future__, json, subprocess, sys
before = set(sys.modules)
import clscout
clscout.select(source={str(samples / "pocl.json")!r})
print(*[name for name in set(sys.modules) - before if not name.startswith("clscout")], end="")
"""
    ran = run(site, "-c", script)
    assert (ran.returncode, ran.stdout) == (0, ""), ran


def test_context_without_pyopencl_says_what_to_install(site):
    ran = run(site, "-c", "import clscout; clscout.context()")
    assert "ModuleNotFoundError: clscout.context needs pyopencl" in ran.stderr
