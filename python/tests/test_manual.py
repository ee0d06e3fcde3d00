"""The manual's Python programs run as they are written, beside a driver that crashes."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAMS = [
    pytest.param(program, id=page.name)
    for page in PAGES
    for program in re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text())
]


def test_the_guide_has_a_program():
    assert "choosing.md" in [program.id for program in PROGRAMS]


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_prints_the_working_device(machine, python, program):
    machine("crash-in-loading")
    script = f"""
        import contextlib, io
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec({program!r})
        report(printed.getvalue(), clscout.select("cpu").name, is_loaded("bad"))
    """
    printed, name, has_loaded_the_broken_driver = python(script)
    assert name in printed
    assert not has_loaded_the_broken_driver
