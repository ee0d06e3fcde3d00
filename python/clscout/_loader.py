"""The OpenCL loader that pyopencl uses, which may be its own copy. pyopencl must be imported."""

from __future__ import annotations

import ctypes
import functools
import os
import pathlib
import sys


@functools.lru_cache(maxsize=None)
def _library() -> ctypes.CDLL:
    if sys.platform == "win32":
        # Any loader will do: `clGetDeviceInfo` goes through the table in the device's handle. See
        # https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/icd_dispatch_generated.c
        return ctypes.WinDLL("OpenCL.dll")
    # dlsym(3) also searches the libraries that were loaded along with this one.
    return ctypes.CDLL(sys.modules["pyopencl._cl"].__file__)


def device_info(handle: int, query: int, size: int) -> bytes | None:
    """The answer to a query, padded with zeros to `size`. pyopencl lacks some queries."""
    answer = ctypes.create_string_buffer(size)
    arguments = ctypes.c_void_p(handle), ctypes.c_uint32(query), ctypes.c_size_t(size), answer, None
    return answer.raw if _library().clGetDeviceInfo(*arguments) == 0 else None


def path() -> str:
    """The loader's file, on Linux."""
    # dladdr(3) fills four pointers, of which the first is the name of the file.
    info = (ctypes.c_char_p * 4)()
    ctypes.CDLL(None).dladdr(_library().clGetDeviceInfo, info)
    return os.fsdecode(info[0] or b"")


def has_a_driver_of(vendors: str) -> bool:
    """Whether this process has loaded a driver that a vendors folder names, on Linux."""
    for icd in pathlib.Path(vendors).glob("*.icd"):
        try:
            ctypes.CDLL(os.fsdecode(icd.read_bytes().rstrip(b"\n")), mode=os.RTLD_NOLOAD)
        except OSError:
            continue
        return True
    return False
