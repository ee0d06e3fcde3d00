"""Devices, properties, selection, doctor and check."""

import json
import os
import pickle
import shutil
import subprocess

import pytest


def test_a_device_has_every_key_of_the_json(clscout, site, samples):
    file = samples / "nvidia.json"
    printed = subprocess.check_output([site / "bin/clscout", "list", "--json", "--from", file])
    devices = clscout.devices(source=file)
    assert [device.index for device in devices] == ["0:0", "1:0"]
    for device, values in zip(devices, json.loads(printed)["devices"]):
        values["class_"] = values.pop("class")
        assert {name: getattr(device, name) for name in values} == values
    assert clscout.devices("gpu", source=file) == devices[1:]
    assert clscout.devices("accelerator", source=file) == []


def test_get_gives_python_values_also_from_another_folder(clscout, samples, monkeypatch):
    monkeypatch.chdir(samples)
    device = clscout.select("gpu", source="nvidia.json")
    monkeypatch.chdir("/")
    assert device.get("CL_DEVICE_MAX_WORK_ITEM_SIZES") == [1024, 1024, 64]
    assert device.get("fp64") is True
    assert device.get("board_name") is None
    assert device.get("source") == device.source
    with pytest.raises(clscout.InputError, match="did you mean `memory`"):
        device.get("memroy")
    with pytest.raises(clscout.InputError, match="--help"):
        device.get("--help")


def test_get_asks_the_right_machine_of_a_fleet(clscout, samples, tmp_path):
    for name in ("a.json", "b.json"):
        shutil.copy(samples / "pocl.json", tmp_path / name)
    first, second = clscout.devices(source=tmp_path)
    assert (first.id, first != second) == (second.id, True)
    assert second.get("source") == str(tmp_path / "b.json")
    with pytest.raises(clscout.InputError, match="one machine"):
        clscout.check(source=tmp_path)


def test_get_follows_its_device_into_a_new_order_and_says_when_it_is_gone(clscout, machine):
    machine("twins")
    device = clscout.select("platform = pci and max_clock_frequency = 1002")
    machine("twins-reversed")
    assert device.get("max_clock_frequency") == 1002
    assert device.get("index") != device.index
    machine("empty")
    with pytest.raises(clscout.NoDeviceError, match="is gone"):
        device.get("name")


def test_a_broken_driver_costs_a_line_in_the_log(clscout, machine, caplog):
    machine("hang-in-listing")
    assert clscout.select("gpu else cpu", timeout=2).platform == "Portable Computing Language"
    assert "bad.icd" in caplog.text


def test_no_match_raises_with_the_reasons(clscout, samples, monkeypatch):
    monkeypatch.setenv("CLICOLOR_FORCE", "1")
    with pytest.raises(clscout.NoDeviceError) as raised:
        clscout.select("gpu and memory > 1TB", source=samples / "nvidia.json")
    # A pool of processes hands exceptions back in this way.
    error = pickle.loads(pickle.dumps(raised.value))
    assert str(error).startswith("no device matches `gpu and memory > 1TB`")
    assert "needs gpu" in str(error)
    assert error.rejected[1].device.name == "NVIDIA H200"
    assert error.reasons[-1] == "1:0: memory is 0.15 TB, needs more than 1 TB"


def test_no_device_raises_with_the_causes(clscout, machine):
    machine("empty")
    assert clscout.devices() == []
    with pytest.raises(clscout.NoDeviceError) as raised:
        clscout.select()
    assert raised.value.problems[0].severity == "error"
    assert raised.value.reasons[0] in str(raised.value)


def test_the_default_selector_is_the_variable(clscout, samples, monkeypatch):
    monkeypatch.setenv("CLSCOUT_DEVICE", "cpu")
    assert clscout.select(source=samples / "nvidia.json").type == "cpu"


def test_rank_gives_every_card_and_the_reasons_against_the_rest(clscout, samples):
    assert [it.type for it in clscout.rank("any", source=samples / "nvidia.json").selected] == [
        "gpu",
        "cpu",
    ]
    [rejection] = clscout.rank("gpu", source=samples / "nvidia.json").rejected
    assert (rejection.device.index, rejection.reasons) == ("0:0", ["type is cpu, needs gpu"])


def test_working_passes_over_a_device_that_computes_nothing(clscout, machine):
    machine("crash-in-a-query")
    assert clscout.select("gpu else cpu").name == "bad"
    assert clscout.select("gpu else cpu", working=True).type == "cpu"


@pytest.mark.parametrize(
    "selector", ["--help", "-v", "-", "$(touch ran)", "gpu; touch ran", "a\0b", "\ud800"]
)
def test_a_selector_is_only_ever_a_selector(clscout, samples, tmp_path, monkeypatch, selector):
    monkeypatch.chdir(tmp_path)
    for function in (clscout.devices, clscout.select, clscout.rank):
        with pytest.raises(clscout.InputError):
            function(selector, source=samples / "pocl.json")
    assert os.listdir() == []


def test_other_bad_input_names_its_cause(clscout, tmp_path):
    with pytest.raises(clscout.InputError, match=r"missing\.json"):
        clscout.doctor(source=tmp_path / "missing.json")
    with pytest.raises(clscout.InputError, match="seconds above 0"):
        clscout.devices(timeout=-1)
    with pytest.raises(clscout.InputError, match="--list"):
        clscout.check("--list")
    with pytest.raises(clscout.Error, match="too long"):
        clscout.select("x" * 10_000_000)
    with pytest.raises(TypeError, match="a selector is a str"):
        clscout.select(0)


def test_doctor_names_a_crashing_driver_and_its_fix(clscout, machine, samples):
    machine("crash-in-loading")
    diagnosis = clscout.doctor()
    [crash] = [problem for problem in diagnosis.problems if problem.kind == "crash"]
    assert not diagnosis
    assert crash.driver.endswith("bad.icd")
    assert diagnosis.first_fix == crash.fix
    assert len(diagnosis.devices) == 2
    assert clscout.doctor(source=samples / "pocl.json")


def test_check_takes_a_program_a_file_or_a_count(clscout, samples, tmp_path):
    file = samples / "nvidia.json"
    darktable = clscout.check("darktable", source=file)
    assert darktable
    assert [device.name for device in darktable.devices] == ["NVIDIA H200"]
    assert "darktable uses no CPU" in darktable.rejected[0].reasons[0]

    node = clscout.check(selector="gpu", count=8, source=file)
    assert (bool(node), node.cards) == (False, 1)
    assert "1 of 8" in node.reasons[0]

    needs = tmp_path / "darktable"
    needs.write_text("count = 2\n")
    assert clscout.check(needs, source=file).cards == 2
