"""The public functions.

`source` is a snapshot, a bug report or a clinfo report to read in place of this machine. `timeout`
is the seconds for which a driver may stay silent.
"""

from __future__ import annotations

import os

from ._command import ask
from ._errors import InputError, NoDeviceError
from ._results import Assessment, Device, Diagnosis, Selection, with_records

TYPE_CHECKING = False
if TYPE_CHECKING:
    import pyopencl


def devices(
    selector: str | None = None,
    *,
    source: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
) -> list[Device]:
    """Every device, or those that match, in the loader's order. The list may be empty."""
    options = _options(selector, source, timeout)
    answer = ask("list", options)
    found = [Device(values, options) for values in answer.document["devices"]]
    if answer.document["problems"]:
        answer.log_remarks()
    return found


def select(
    selector: str | None = None,
    *,
    working: bool = False,
    source: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
) -> Device:
    """The best device that matches `selector`, or else $CLSCOUT_DEVICE, or else any.

    With `working`, it must also run a tiny kernel now. Raises NoDeviceError, with the reasons.
    """
    options = _options(selector, source, timeout, working)
    answer = ask("select", options)
    selection = Selection(with_records(answer.document, options))
    if not selection.selected:
        raise NoDeviceError(answer.remarks, selection.rejected, selection.problems)
    answer.log_remarks()
    return selection.selected[0]


def rank(
    selector: str | None = None,
    *,
    working: bool = False,
    source: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
) -> Selection:
    """Like `select`, but every matching card, and the reasons against the other devices."""
    options = _options(selector, source, timeout, working)
    return Selection(with_records(ask("select", {**options, "all": True}).document, options))


def doctor(
    *, source: str | os.PathLike[str] | None = None, timeout: float | None = None
) -> Diagnosis:
    """Finds what is broken, and how to fix it. It runs a tiny kernel on every device."""
    options = _options(None, source, timeout)
    document = ask("doctor", options).document
    return Diagnosis(with_records({**document, **document["verdict"]}, options))


def check(
    program: str | os.PathLike[str] | None = None,
    *,
    selector: str | None = None,
    count: int | None = None,
    working: bool = False,
    source: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
) -> Assessment:
    """Whether the machine has what a program needs, or `count` cards that match `selector`.

    `program` is a name of `clscout check --list`, or a requirement file.
    """
    options = _options(selector, source, timeout, working)
    if isinstance(program, os.PathLike):
        program = os.path.abspath(program)
    operands = [] if program is None else [program]
    document = ask("check", {**options, "count": count}, *operands).document
    machines = document["machines"]
    if len(machines) != 1:
        raise InputError(f"check takes one machine, and {source!r} has {len(machines)}")
    return Assessment(with_records({**document, **machines[0]}, options))


def context(
    selector: str | Device | None = None, *, working: bool = False, timeout: float | None = None
) -> pyopencl.Context:
    """A `pyopencl.Context` on the best device that matches, or on the one that is given.

    Call it before anything else uses OpenCL: on Linux it then keeps broken drivers out of this
    process. Where it cannot, it gives a DriverWarning. Raises NoDeviceError, with the reasons.
    """
    try:
        from ._context import open_context
    except ModuleNotFoundError as error:
        message = f"clscout.context needs pyopencl ({error}): pip install pyopencl"
        raise ModuleNotFoundError(message, name=error.name) from error

    if isinstance(selector, Device):
        if selector.source is not None:
            raise InputError(f"{selector!r} was read from a file, and cannot be opened")
        selector = selector.id
    elif selector is None:
        selector = os.environ.get("CLSCOUT_DEVICE", "").strip() or "any"
    return open_context(_options(selector, None, timeout, working))


def _options(
    selector: str | None,
    source: str | os.PathLike[str] | None,
    timeout: float | None,
    working: bool = False,
) -> dict[str, object]:
    if not isinstance(selector, (str, type(None))):
        raise TypeError(f"a selector is a str, not {type(selector).__name__}")
    return {
        "device": selector,
        # `Device.get` may come after a change of folder.
        "from": None if source is None else os.path.abspath(os.fsdecode(source)),
        "timeout": timeout,
        "working": True if working else None,
    }
