#!/usr/bin/env bash
# Fuzzes each reader. Usage: fuzz.sh CLSCOUT SECONDS [TARGET...]
set -euo pipefail
scripts=$(realpath "$(dirname "$0")")
"$scripts/fuzz-seeds.sh" "$1" "$scripts/../fuzz/corpus"
cd "$scripts/.."
seconds=$2
shift 2
targets=${*:-$(cargo fuzz list)}

# The readers have no unsafe code, so they need no sanitizer and no nightly compiler. Tracing each
# comparison, and weighing seeds by entropy, each took over half of a slow target's time. The
# dictionary gives the words that tracing would have found.
for target in $targets; do
    cargo fuzz run --sanitizer none --debug-assertions --no-trace-compares "$target" -- \
        -dict="fuzz/corpus/$target.dict" -entropic=0 \
        -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024
done
