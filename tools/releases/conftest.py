"""Runs each test in a folder of its own, with the inputs that the commands are given."""

import shutil

import pytest
from programs import SOURCE


@pytest.fixture(autouse=True)
def _in_a_folder_with_inputs(tmp_path, tmp_path_factory, monkeypatch):
    shutil.copytree(SOURCE / "samples", tmp_path / "samples")
    (tmp_path / "good.cl").write_text("kernel void up(global int *x) { x[0]++; }\n")
    (tmp_path / "bad.cl").write_text("kernel void up(\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("RUSTICL_ENABLE", "llvmpipe")
    monkeypatch.setenv("POCL_MEMORY_LIMIT", "1")
    monkeypatch.delenv("CLSCOUT_DEVICE", raising=False)
