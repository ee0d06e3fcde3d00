"""`python -m clscout`: the command itself."""

import os
import signal
import subprocess
import sys

from ._errors import Error
from ._locate import command_path


def main() -> int:
    try:
        command = [command_path(), *sys.argv[1:]]
        if sys.platform == "win32":
            # Ctrl-C reaches the command too, whose status is then ours.
            signal.signal(signal.SIGINT, lambda *_: None)
            return subprocess.call(command)
        # Python ignores these, and `clscout run` would pass that on to its program.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.execv(command[0], command)
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
