"""`clscout.context`, each case in a new interpreter and under both builds of pyopencl."""

import os
import shutil

import pytest


def test_the_machine_does_crash_a_plain_program(machine, python):
    machine("crash-in-loading")
    with pytest.raises(AssertionError, match="status -11"):
        python("import pyopencl; pyopencl.get_platforms()")


@pytest.mark.parametrize("name", ["crash-in-loading", "hang-in-listing", "crash-in-a-query"])
def test_a_kernel_runs_beside_a_broken_driver_that_is_never_loaded(machine, python, name):
    machine(name)
    script = """
        context = clscout.context("gpu else name ~ pthread", timeout=3)
        import numpy, pyopencl as cl
        source = "kernel void square(global int *x) { int i = get_global_id(0); x[i] = i * i; }"
        queue, out = cl.CommandQueue(context), numpy.zeros(4, "i4")
        buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, out.nbytes)
        cl.Program(context, source).build().square(queue, (4,), None, buffer)
        cl.enqueue_copy(queue, out, buffer)
        report(context.devices[0].name[:7], out.tolist(), is_loaded("bad"))
    """
    assert python(script) == ["pthread", [0, 1, 4, 9], False]


def test_a_recorded_device_is_not_taken_for_one_of_this_machine(machine, python, samples):
    machine("crash-in-loading")
    with pytest.raises(AssertionError, match=r"InputError: .* was read from a file"):
        python(f"clscout.context(clscout.select(source={str(samples / 'pocl.json')!r}))")


def test_importing_pyopencl_first_is_early_enough_and_later_calls_get_other_devices(
    machine, python
):
    machine("crash-in-loading")
    script = """
        import pyopencl
        contexts = [clscout.context(f"name ~ {name}") for name in ("pthread", "basic")]
        report([it.devices[0].name[:5] for it in contexts], len(pyopencl.get_platforms()))
    """
    assert python(script) == [["pthre", "basic"], 1]


def test_threads_may_call_at_once(machine, python):
    machine("crash-in-loading")
    script = """
        from concurrent.futures import ThreadPoolExecutor
        before = os.environ["OCL_ICD_VENDORS"]
        contexts = ThreadPoolExecutor().map(clscout.context, ["name ~ basic", "name ~ pthread"] * 2)
        report([it.devices[0].name[0] for it in contexts], os.environ["OCL_ICD_VENDORS"] == before)
    """
    assert python(script) == [list("bpbp"), True]


def test_children_inherit_no_change_and_no_file_is_left(machine, python, tmp_path, monkeypatch):
    machine("twins")
    for name in ("TMPDIR", "HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PYOPENCL_CTX", "0:1")
    script = """
        import pyopencl
        inherited = lambda: sorted(subprocess.check_output(["env", "-0"]).split(b"\\0"))
        before = inherited()
        clscout.context()
        report(inherited() == before)
    """
    assert python(script) == [True]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_late_call_works_and_warns_of_the_driver_that_is_in(machine, python):
    machine("crash-in-a-query")
    script = """
        import pyopencl
        pyopencl.get_platforms()
        context, messages = warned(lambda: clscout.context("gpu else name ~ basic"))
        report(context.devices[0].name[:5], messages)
    """
    name, [message] = python(script)
    assert name == "basic"
    assert "OpenCL was loaded before" in message
    assert "bad.icd" in message


def test_each_of_ten_twins_is_found(machine, python):
    machine("twins")
    script = (
        "report(*[mark(clscout.context(f'max_clock_frequency = {n}')) for n in range(1001, 1011)])"
    )
    assert python(script) == list(range(1, 11))


def test_twins_are_found_where_pyopencl_has_another_order(machine, python, monkeypatch):
    monkeypatch.setenv("REVERSED", str(machine("twins-reversed")))
    machine("twins")
    script = """
        import pyopencl
        ours, os.environ["OCL_ICD_VENDORS"] = os.environ["OCL_ICD_VENDORS"], os.environ["REVERSED"]
        os.environ["OCL_ICD_PLATFORM_SORT"] = "none"
        first = pyopencl.get_platforms()[0].name
        os.environ["OCL_ICD_VENDORS"] = ours
        devices = [clscout.select(f"max_clock_frequency = {n}") for n in range(1001, 1011)]
        report(first, [mark(clscout.context(device)) for device in devices])
    """
    assert python(script) == ["nothing", list(range(1, 11))]


def test_twins_under_twin_drivers_are_certain_only_in_an_early_call(machine, python):
    machine("twin-drivers")
    early = "report(*[mark(clscout.context(f'max_clock_frequency = {n}')) for n in (1002, 1001)])"
    assert python(early) == [2, 1]
    late = (
        "import pyopencl; pyopencl.get_platforms(); report(*warned(lambda: clscout.context())[1])"
    )
    loaded, order = python(late)
    assert "None is broken now" in loaded
    assert "only the loader's order" in order


def test_a_driver_that_is_registered_twice_is_one_driver(machine, python):
    vendors = machine("twins")
    for icd in list(vendors.iterdir()):
        shutil.copy(icd, icd.with_suffix(".copy.icd"))
    script = """
        devices = clscout.devices("platform = nothing")
        report(*[mark(clscout.context(device)) for device in devices])
    """
    assert python(script) == [9, 10, 9, 10]


def test_of_drivers_that_clash_the_chosen_one_is_loaded_and_the_other_refused(machine, python):
    machine("clash")
    script = """
        first = mark(clscout.context("max_clock_frequency = 1001"))
        try:
            clscout.context("max_clock_frequency = 1009")
        except clscout.Error as error:
            report(first, is_loaded("strong"), str(error))
    """
    first, is_loaded, message = python(script)
    assert (first, is_loaded) == (1, False)
    assert "clashing" in message


def test_no_match_raises_and_leaves_opencl_unloaded(machine, python, monkeypatch):
    machine("crash-in-a-query")
    monkeypatch.setenv("CLSCOUT_DEVICE", "gpu")
    script = """
        try:
            clscout.context()
        except clscout.NoDeviceError as error:
            report(error.reasons, is_loaded("bad"), clscout.context("cpu").num_devices)
    """
    reasons, is_loaded, count = python(script)
    assert any("its driver has just failed" in reason for reason in reasons)
    assert (is_loaded, count) == (False, 1)


def test_inside_a_run_it_chooses_from_what_that_shows(machine, python, site):
    machine("twins")
    run = [site / "bin/clscout", "run", "-d", "max_clock_frequency = 1010", "--"]
    assert python("report(mark(clscout.context()))", *run) == [10]


def test_where_drivers_cannot_be_hidden_it_says_so_and_goes_on(
    machine, python, tmp_path, monkeypatch
):
    machine("crash-in-a-query")
    # No loader can read a path with a colon. Windows and macOS take the same way.
    unfit = tmp_path / "a:b"
    unfit.mkdir()
    for name in ("TMPDIR", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(unfit))
    script = """
        context, messages = warned(lambda: clscout.context("name ~ basic"))
        report(context.devices[0].name[:5], messages)
    """
    name, [message] = python(script)
    assert name == "basic"
    assert "no folder is safe" in message
    assert "bad.icd" in message


def test_pyopencls_own_loader_serves_where_the_system_has_none(
    machine, python, tmp_path, monkeypatch
):
    machine("crash-in-loading")
    (tmp_path / "libOpenCL.so.1").write_text("not a library")
    (tmp_path / "libOpenCL.so").write_text("not a library")
    monkeypatch.setenv("BROKEN", os.fspath(tmp_path))
    script = """
        import pyopencl
        os.environ["LD_LIBRARY_PATH"] = os.environ["BROKEN"]
        report(clscout.devices(), clscout.context("name ~ basic").devices[0].name[:5])
    """
    assert python(script) == [[], "basic"]
