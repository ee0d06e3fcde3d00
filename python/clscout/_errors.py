"""The exceptions and the warning."""

from __future__ import annotations

TYPE_CHECKING = False  # Importing `typing` would take longer than the rest of this package.
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ._results import Problem, Rejection


class Error(Exception):
    """Something could not be done. The text says why, and is safe to print."""


class InputError(Error, ValueError):
    """A selector, a name, an option or a file is not valid."""


class NoDeviceError(Error, LookupError):
    """No device matches, or there is none."""

    rejected: list[Rejection]
    """Each device, with the reasons against it."""
    problems: list[Problem]
    """The broken drivers or, where there is no device at all, the likely causes."""

    def __init__(
        self, message: str, rejected: Iterable[Rejection] = (), problems: Iterable[Problem] = ()
    ) -> None:
        super().__init__(message)
        self.rejected = list(rejected)
        self.problems = list(problems)

    @property
    def reasons(self) -> list[str]:
        """The sentences of `rejected`, each after its device's index, and those of `problems`."""
        against = [f"{it.device.index}: {text}" for it in self.rejected for text in it.reasons]
        return against + [problem.message for problem in self.problems]


class DriverWarning(RuntimeWarning):
    """`context` could not keep broken drivers out, or could not tell two devices apart."""
