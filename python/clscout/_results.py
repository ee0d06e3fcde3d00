"""What the functions return. The attributes are the keys of the command's JSON."""

from __future__ import annotations

from ._command import ask
from ._errors import NoDeviceError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


class _Record:
    """Has an attribute for each annotation of its class. `dataclasses` is slow to import."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        for name in type(self).__annotations__:
            setattr(self, name, values[name.rstrip("_")])

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in type(self).__annotations__)
        return f"{type(self).__name__}({values})"


class Device(_Record):
    """One device under one driver, as it was when it was listed. What is unknown is None."""

    index: str
    """Platform and device, as in "0:1". It changes when drivers come and go."""
    id: str
    """A selector to store: it outlives a new order and a driver update."""
    name: str | None
    vendor: str | None
    maker: str | None
    platform: str | None
    driver_version: str | None
    type: str | None
    class_: str | None
    opencl: str | None
    compute_units: int | None
    memory: int | None
    """In bytes, as is `free_memory`."""
    free_memory: int | None
    pci: str | None
    uuid: str | None
    board_name: str | None
    same_hardware_as: list[str]
    """The indices of the same card under other drivers."""
    source: str | None
    """The file that it was read from."""

    def __init__(self, values: Mapping[str, Any], options: Mapping[str, object]) -> None:
        super().__init__(values)
        self._options = {name: options.get(name) for name in ("from", "timeout")}

    def get(self, name: str) -> Any:
        """Asks anew for a value, by any name that `clscout get` takes. None if it has none.

        Raises InputError for an unknown name, and NoDeviceError if the device is gone.
        """
        answer = ask("get", {**self._options, "device": self.id}, "source", name)
        for values in answer.document["devices"]:
            if values["source"] == self.source:
                return values[name]
        problems = map(Problem, answer.document["problems"])
        raise NoDeviceError(f"the device {self.id} is gone", problems=problems)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and (self.id, self.source) == (other.id, other.source)

    def __hash__(self) -> int:
        return hash((self.id, self.source))

    def __repr__(self) -> str:
        return f"<clscout.Device {self.index} {self.name!r} id={self.id}>"


class Problem(_Record):
    """Something that is wrong with a driver or the machine."""

    kind: str
    severity: str
    """One of "error", "warning" and "note"."""
    driver: str | None
    message: str
    fix: str | None
    """A shell command. Where `source` is set it may be that file's own, and so anything."""
    tried: bool
    """Whether the doctor has tried the fix, and it worked."""
    device: str | None
    """The index of the device that it is about."""
    source: str | None


class Rejection(_Record):
    """A device that was passed over, and why."""

    device: Device
    reasons: list[str]


class Selection(_Record):
    """The result of `rank`."""

    selected: list[Device]
    """Each matching card once, best first, under its best driver."""
    rejected: list[Rejection]
    problems: list[Problem]


class Diagnosis(_Record):
    """The result of `doctor`. It is true if the machine is healthy."""

    healthy: bool
    summary: str
    first_fix: str | None
    devices: list[Device]
    problems: list[Problem]

    def __bool__(self) -> bool:
        return self.healthy


class Assessment(_Record):
    """The result of `check`. It is true if the machine passes."""

    ok: bool
    cards: int
    """How many physical cards are usable."""
    devices: list[Device]
    """Those that are usable."""
    rejected: list[Rejection]
    reasons: list[str]
    """Why the machine does not pass."""
    problems: list[Problem]

    def __bool__(self) -> bool:
        return self.ok


def with_records(document: Mapping[str, Any], options: Mapping[str, object]) -> dict[str, Any]:
    """A copy of `document` whose lists hold the classes above."""
    return {
        **document,
        "devices": [Device(values, options) for values in document.get("devices", ())],
        "selected": [Device(values, options) for values in document.get("selected", ())],
        "rejected": [
            Rejection({"device": Device(values, options), "reasons": values["reasons"]})
            for values in document.get("rejected", ())
        ],
        "problems": [Problem(values) for values in document["problems"]],
    }
