"""List, choose and diagnose OpenCL devices.

    import clscout

    device = clscout.select("gpu and free_memory >= 8GB else cpu")
    print(device.name, device.get("temperature"))
    context = clscout.context("gpu else cpu")  # a pyopencl.Context

Each function runs the `clscout` command that was installed with this module, so a driver that
crashes or hangs cannot take the interpreter with it. Only `context` loads OpenCL in this process.
"""

from ._api import check, context, devices, doctor, rank, select
from ._errors import DriverWarning, Error, InputError, NoDeviceError
from ._results import Assessment, Device, Diagnosis, Problem, Rejection, Selection

__all__ = [
    "Assessment",
    "Device",
    "Diagnosis",
    "DriverWarning",
    "Error",
    "InputError",
    "NoDeviceError",
    "Problem",
    "Rejection",
    "Selection",
    "check",
    "context",
    "devices",
    "doctor",
    "rank",
    "select",
]
