"""Finds the command that was installed with this module.

Another copy on PATH may be of another version, and the installer's folder is often not on PATH.
"""

from __future__ import annotations

import functools
import os
import sys

from ._errors import Error

_NAME = "clscout.exe" if sys.platform == "win32" else "clscout"
_SITE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


@functools.lru_cache(maxsize=None)
def command_path() -> str:
    # `pip install --target` moves the command here, and leaves its earlier place in the record.
    moved = os.path.join(_SITE, "bin", _NAME)
    if os.path.isfile(moved):
        return moved
    path = _recorded() or _beside_the_interpreter()
    if not os.path.isfile(path):
        raise Error(f"the clscout command is not at {path!r}; install the clscout package again")
    return path


def _recorded() -> str | None:
    """Where the installer says that it put the command. importlib.metadata is slow to import."""
    for name in os.listdir(_SITE) if os.path.isdir(_SITE) else []:
        record = os.path.join(_SITE, name, "RECORD")
        if name.startswith("clscout-") and os.path.isfile(record):
            import csv

            with open(record, encoding="utf-8", newline="") as lines:
                for row in csv.reader(lines):
                    if row and os.path.basename(row[0]) == _NAME:
                        return os.path.normpath(os.path.join(_SITE, row[0]))
    return None


def _beside_the_interpreter() -> str:
    """An editable install leaves the module in the checkout, away from its record."""
    import sysconfig

    return os.path.join(sysconfig.get_path("scripts"), _NAME)
