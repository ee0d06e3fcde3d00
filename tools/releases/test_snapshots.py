"""What the release has stored keeps its meaning: snapshots, and the ids of devices."""

import json
from pathlib import Path

import pytest
from programs import RELEASED, SAMPLES, TODAY, json_of, leaves, output, run

# This machine, and each sample.
MACHINES = [[], *(["--from", sample] for sample in SAMPLES)]
FORMS = [[], ["--deep"], ["--redact"], ["--deep", "--redact"], ["-d", "cpu"]]


@pytest.mark.parametrize("form", FORMS, ids=" ".join)
@pytest.mark.parametrize("machine", MACHINES, ids=" ".join)
def test_a_snapshot_opens_whole(machine, form):
    saved = output(RELEASED / "clscout", "snapshot", *machine, *form)
    Path("saved.json").write_text(saved)
    again = run(TODAY / "clscout", "snapshot", "--from", "saved.json")
    assert (again.returncode, again.stderr) == (0, "")
    then, now = (dict(leaves(json.loads(text))) for text in [saved, again.stdout])
    del then[".generator"]
    assert ".devices[0].properties.CL_DEVICE_NAME" in then
    assert {path: now.get(path, "gone") for path in then} == then


@pytest.mark.parametrize("form", [[], ["--deep"]], ids=" ".join)
def test_a_snapshot_of_this_machine_shows_no_difference_from_it(form):
    output(RELEASED / "clscout", "snapshot", "-o", "saved.json", *form)
    result = run(TODAY / "clscout", "diff", "saved.json", *form)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("machine", MACHINES, ids=" ".join)
def test_an_id_selects_the_same_device(machine):
    devices = json_of(RELEASED, "list", "--json", *machine)["devices"]
    assert devices
    for device in devices:
        found = output(TODAY / "clscout", "get", "index", "-d", device["id"], *machine)
        assert found == device["index"] + "\n"
