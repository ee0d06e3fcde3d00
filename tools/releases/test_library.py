"""A program that was written against the release works with today's library."""

import re

import pytest
from programs import RELEASED, RELINKED, ROOT, SOURCE, output

(LIBRARY,) = SOURCE.glob("*/clscout")
EXAMPLES = sorted(path.stem for path in LIBRARY.glob("examples/*"))
DURATION = r"[\d.]+[nµm]?s\b"


def listing(library):
    """The API. A derived method is spelled unlike a written one, and its trait fixes its type."""
    text = (library / "public-api.txt").read_text()
    return set(re.sub(r"(::(eq|serialize|deserialize))[<(].*", r"\1", text).splitlines())


def test_no_line_of_the_api_is_gone():
    assert sorted(listing(LIBRARY) - listing(ROOT / "crates/clscout")) == []


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_prints_the_same(example):
    then, now = (re.sub(DURATION, "", output(folder / example)) for folder in [RELEASED, RELINKED])
    assert now == then


def test_a_remembered_choice_opens_the_same_device():
    remembered = [line.split(" ", 1) for line in output(RELEASED / "choices").splitlines()]
    assert len(remembered) >= 2, "install pocl-opencl-icd and mesa-opencl-icd"
    for choice, name in remembered:
        assert output(RELINKED / "choices", choice) == name + "\n"
