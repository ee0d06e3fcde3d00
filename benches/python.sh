#!/usr/bin/env bash
# What the Python module adds to the command.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

# As `pip install --target` leaves it.
PYTHON=${PYTHON:-/usr/bin/python3}
mkdir -p "$SCRATCH/site/bin"
cp -r "$ROOT/python/clscout" "$SCRATCH/site"
ln -s "$(realpath "$CLSCOUT")" "$SCRATCH/site/bin/clscout"
"$PYTHON" -m compileall -q "$SCRATCH/site"
export PYTHONPATH=$SCRATCH/site

# added LABEL FILE: the median time of `clscout.select` in a running interpreter, less the command's.
added() {
    local call command
    command=$(medians "'$CLSCOUT' select --json -d any ${2:+--from '$2'}")
    call=$("$PYTHON" -c '
import statistics, sys, timeit
import clscout
calls = timeit.repeat(lambda: clscout.select("any", source=sys.argv[1] or None), number=1, repeat=60)
print(statistics.median(calls) * 1000)' "$2")
    figure "$1" "$(calc "$call - $command")" ms at-most 10 \
        "$(printf '%.1f ms against %.1f' "$call" "$command")"
}

file=$ROOT/samples/nvidia.json
added "clscout.select adds, on this machine" ""
added "clscout.select adds, on a file" "$file"

# The first call of a program also pays for the import.
first="import clscout; clscout.select('any', source='$file')"
times=$(medians "'$PYTHON' -c \"$first\"" "'$CLSCOUT' select --json -d any --from '$file'" \
    "'$PYTHON' -c 'import json, subprocess'" "'$PYTHON' -c pass")
read -r program command with_imports bare <<<"$times"
figure "with its import, beyond json and subprocess" "$(calc "$program - $command - $with_imports")" \
    ms at-most 10 "$(printf '%.1f ms against %.1f and %.1f' "$program" "$command" "$with_imports")"
figure "with its import, in a bare interpreter" "$(calc "$program - $command - $bare")" \
    ms at-most 10 "$(printf '%.1f ms against %.1f and %.1f' "$program" "$command" "$bare")"
