#!/usr/bin/env bash
# A full report beside clinfo's, and the memory that clscout adds to the drivers' own.
source "$(dirname "$0")/lib.sh"

ratio "show --json, over clinfo --json" 0.6 "'$CLSCOUT' show --json" "clinfo --json"

ours=$(peak_mib "$CLSCOUT" show --json)
peer=$(peak_mib clinfo -l)
figure "memory of show --json, above clinfo -l" "$(calc "$ours - $peer")" MiB at-most 8 \
    "$(printf '%.1f MiB against %.1f, in the largest process' "$ours" "$peer")"
