"""Runs the command, with no shell, and reads its JSON."""

from __future__ import annotations

import json
import os
import subprocess

from ._errors import Error, InputError
from ._locate import command_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


class Answer:
    """What a command printed, whether its answer was yes or no."""

    def __init__(self, document: dict[str, Any], remarks: str) -> None:
        self.document = document
        self.remarks = remarks

    def log_remarks(self) -> None:
        """Passes on the command's warnings, such as that a driver has crashed."""
        if self.remarks:
            import logging

            logging.getLogger("clscout").warning("%s", self.remarks)


def ask(
    command: str,
    options: Mapping[str, object],
    *operands: str,
    variables: Mapping[str, str] | None = None,
) -> Answer:
    """Runs `clscout COMMAND --json`. An option is a flag if it is True, and absent if None."""
    # After `=` and after `--`, a value that starts with a dash cannot be taken for an option.
    arguments = [command_path(), command, "--json"]
    for name, value in options.items():
        if value is not None:
            arguments.append(f"--{name}" if value is True else f"--{name}={value}")
    if operands:
        arguments += ["--", *operands]
    environment = {**os.environ, "NO_COLOR": "1", **(variables or {})}
    try:
        ran = subprocess.run(
            arguments, stdin=subprocess.DEVNULL, capture_output=True, env=environment, check=False
        )
    except ValueError as error:
        raise InputError(f"an argument cannot be passed to clscout: {error}") from None
    except OSError as error:
        raise Error(f"cannot run {arguments[0]!r}: {error.strerror}") from error

    remarks = ran.stderr.decode(errors="replace").strip()
    if remarks.startswith("error: "):
        remarks = remarks[len("error: ") :]
    if ran.returncode == 2:
        raise InputError(remarks or "no machine could be read")
    try:
        return Answer(json.loads(ran.stdout), remarks)
    except ValueError:
        message = f"clscout {command} gave no answer, and ended with status {ran.returncode}"
        raise Error(f"{message}\n{remarks}".strip()) from None
