"""Draws `clscout doctor` finding a real fault, as an SVG. Usage: picture.py CLSCOUT OUTPUT

The fault is a common one: Mesa's rusticl is the only driver, and RUSTICL_ENABLE is not set.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import CONSOLE_SVG_FORMAT, Console  # type: ignore[attr-defined]
from rich.text import Text

COLUMNS = 96
VENDORS = "/etc/OpenCL/vendors"


def diagnose(clscout: Path, folder: Path) -> str:
    """Returns what the doctor prints, with its colours."""
    vendors, root = folder / "vendors", folder / "root"
    vendors.mkdir()
    root.mkdir()
    shutil.copy(f"{VENDORS}/rusticl.icd", vendors)
    variables = {
        "PATH": "/usr/bin:/bin",
        "HOME": str(root),
        "SHELL": "/bin/sh",
        "COLUMNS": str(COLUMNS),
        "CLICOLOR_FORCE": "1",
        # An empty root hides this machine's GPUs.
        "CLSCOUT_ROOT": str(root),
    }
    # In a mount namespace of its own, the temporary folder stands at the usual path.
    script = f'mount --bind "$1" {VENDORS} && exec "$0" doctor'
    command = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        script,
        str(clscout),
        str(vendors),
    ]
    output = subprocess.run(command, env=variables, stdout=subprocess.PIPE, text=True).stdout
    if "The fix was tried" not in " ".join(output.split()):
        sys.exit(f"picture.py: the doctor did not find the fault:\n{output}")
    # This line describes the machine that draws the picture.
    return re.sub(r"(?m)^System: .*\n(  .*\n)*", "", output)


def draw(output: str) -> str:
    console = Console(record=True, width=COLUMNS, force_terminal=True)
    console.print("[dim]$[/] [bold]clscout doctor[/]")
    console.print(Text.from_ansi(output.rstrip()))
    # rich's template would download a font.
    template = re.sub(r"(?s)@font-face \{\{.*?\}\}\s*", "", CONSOLE_SVG_FORMAT)
    template = template.replace("Fira Code", "Menlo, Consolas, 'DejaVu Sans Mono'")
    return console.export_svg(title="", code_format=template, unique_id="t")


if __name__ == "__main__":
    clscout, picture = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        svg = draw(diagnose(Path(clscout).resolve(), Path(folder)))
    Path(picture).write_text(svg)
