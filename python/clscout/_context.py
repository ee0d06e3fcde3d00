"""Opens a pyopencl context, and keeps broken drivers out of this process on the way.

A loader reads its variables once, at the first call
(`_initClIcd` in https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c, and
`khrIcdOsVendorsEnumerateOnce` in
https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/linux/icd_linux.c).
So the variables of `clscout env` are set for that call alone, and child processes do not inherit
them. They name every sound driver, so that a later call can open another device.
"""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator, Mapping

import pyopencl

from . import _loader
from ._command import ask
from ._errors import DriverWarning, Error, InputError, NoDeviceError
from ._identity import find_again
from ._results import Device, with_records

# The kinds of problem that can end or stop a process.
_FAULTS = ("crash", "exit", "hang", "clash")

# Calls take turns, since the variables belong to the whole process.
_lock = threading.Lock()
_loaded_by_us = False


class _Choice:
    """The command's answer: the devices, and the variables that hide the broken drivers."""

    def __init__(self, options: Mapping[str, object], variables: Mapping[str, str]) -> None:
        self.obstacle = None
        try:
            self.answer = ask("env", {**options, "keep-others": True}, variables=variables)
        except InputError as error:
            # It is not Linux, or the files have no place. If the input is bad, this raises too.
            self.obstacle = str(error).splitlines()[-1]
            self.answer = ask("select", options, variables=variables)
        found = with_records(self.answer.document, options)
        self.matching: list[Device] = found["devices"] + found["selected"]
        self.rejected = found["rejected"]
        self.problems = found["problems"]
        self.faults = [problem for problem in self.problems if problem.kind in _FAULTS]
        self.variables: dict[str, str | None] = found.get("variables", {})


def open_context(options: Mapping[str, object]) -> pyopencl.Context:
    global _loaded_by_us
    with _lock, contextlib.ExitStack() as cleanup:
        variables = {}
        # Where there is no temporary folder, the command uses its usual one.
        with contextlib.suppress(OSError):
            folder = tempfile.TemporaryDirectory(prefix="clscout-")
            variables["XDG_STATE_HOME"] = cleanup.enter_context(folder)
        choice = _choose(options, variables)
        vendors = choice.variables.get("OCL_ICD_VENDORS")
        is_late = not _loaded_by_us and vendors is not None and _loader.has_a_driver_of(vendors)
        if is_late:
            _warn_unprotected("OpenCL was loaded before the first clscout.context", choice)
        elif vendors is None and choice.faults and not _loaded_by_us:
            _warn_unprotected(choice.obstacle or "the loader cannot be given other drivers", choice)
        with _variables_set(choice.variables):
            platforms = _platforms()
        _loaded_by_us = _loaded_by_us or (vendors is not None and not is_late)

    device = choice.matching[0]
    others = choice.matching[1:] + [rejection.device for rejection in choice.rejected]
    match = find_again(device, others, platforms)
    if match is None:
        raise Error(
            f"pyopencl does not list {device!r}. A process keeps the drivers that it first "
            "loaded: they were others then, or this one was left out as broken or clashing"
        )
    if match.rests_on_platform_order and not _loaded_by_us:
        message = f"only the loader's order tells {device!r} from its twin under another driver"
        warnings.warn(message, DriverWarning, stacklevel=3)
    return pyopencl.Context([match.device])


def _choose(options: Mapping[str, object], variables: Mapping[str, str]) -> _Choice:
    choice = _Choice(options, variables)
    # The loader of pyopencl's wheel, or of conda, may be the only one, or have the only drivers.
    sees_nothing = not (choice.matching or choice.rejected or choice.faults)
    if sees_nothing and sys.platform == "linux" and "CLSCOUT_LOADER" not in os.environ:
        second = _Choice(options, {**variables, "CLSCOUT_LOADER": _loader.path()})
        if second.matching or second.rejected:
            choice = second
    if not choice.matching:
        raise NoDeviceError(choice.answer.remarks, choice.rejected, choice.problems)
    choice.answer.log_remarks()
    return choice


def _warn_unprotected(cause: str, choice: _Choice) -> None:
    drivers = ", ".join(sorted({repr(fault.driver or fault.message) for fault in choice.faults}))
    found = f"These have just failed: {drivers}" if drivers else "None is broken now"
    message = f"broken drivers cannot be kept out of this process: {cause}. {found}"
    warnings.warn(message, DriverWarning, stacklevel=4)


def _platforms() -> list[pyopencl.Platform]:
    try:
        return list(pyopencl.get_platforms())
    except pyopencl.Error:
        return []


@contextlib.contextmanager
def _variables_set(variables: Mapping[str, str | None]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in variables}
    try:
        _assign(variables)
        yield
    finally:
        _assign(before)


def _assign(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
