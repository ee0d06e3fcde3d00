#!/usr/bin/env bash
# What the Python module adds to the command. PYTHON names another interpreter.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

PYTHON=${PYTHON:-/usr/bin/python3}
# The package, as `pip install --target` leaves it.
mkdir -p "$SCRATCH/site/bin"
cp -r "$ROOT/python/clscout" "$SCRATCH/site"
ln -s "$(realpath "$CLSCOUT")" "$SCRATCH/site/bin/clscout"
"$PYTHON" -m compileall -q "$SCRATCH/site"
export PYTHONPATH=$SCRATCH/site

# The call and the bare command take turns in one interpreter.
times=$("$PYTHON" - "$CLSCOUT" <<'PYTHON'
import os, statistics, sys, timeit
import clscout

def command():
    silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    arguments = [sys.argv[1], "select", "--json", "any"]
    _, status = os.waitpid(os.posix_spawn(sys.argv[1], arguments, os.environ, file_actions=silent), 0)
    assert status == 0

both = (lambda: clscout.select("any"), command)
rounds = [[timeit.timeit(call, number=1) * 1000 for call in both] for _ in range(60)]
print(*map(statistics.median, zip(*rounds)))
PYTHON
)
read -r call command <<<"$times"
figure "clscout.select adds" "$(calc "$call - $command")" ms at-most 10 \
    "$(printf '%.1f ms against %.1f' "$call" "$command")"

# A program also pays once for the import. A file's machine keeps the drivers' noise out of that.
file=$ROOT/samples/nvidia.json
times=$(medians "'$PYTHON' -c \"import clscout; clscout.select('any', source='$file')\"" \
    "'$CLSCOUT' select --json any --from '$file'" \
    "'$PYTHON' -c 'import json, subprocess'" "'$PYTHON' -c pass")
read -r program command standard bare <<<"$times"
figure "the same with its import, beyond json and subprocess" \
    "$(calc "$program - $command - $standard")" ms at-most 10 \
    "$(printf '%.1f ms against %.1f and %.1f' "$program" "$command" "$standard")"
printf '       those two take %.1f ms to import, in a program that has neither\n' \
    "$(calc "$standard - $bare")"
