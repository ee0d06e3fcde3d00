#!/usr/bin/env bash
# The commands that people wait for, beside clinfo and beside a bare program that only calls the
# drivers. BARE names that program where cargo is not at hand.
source "$(dirname "$0")/lib.sh"

BARE=${BARE:-$(program bare)}
export ROUNDS=${ROUNDS:-20} RUNS=${RUNS:-3}

most=1
[ -z "$("$CLSCOUT" get -d 'nvidia and gpu' index 2>/dev/null)" ] || most=0.82
for command in list "get name memory" "select any"; do
    ratio "$command, over clinfo -l" "$most" "'$CLSCOUT' $command" "clinfo -l"
done
ratio "show --json, over the bare program" 1.05 "'$CLSCOUT' show --json" "'$BARE'"
ratio "the same, over one that does not wait either" 1.05 "'$CLSCOUT' show --json" "'$BARE' forked"
ratio "show --json, over clinfo --json" 0.5 "'$CLSCOUT' show --json" "clinfo --json"

# A worker counts only if it is waited for, as `snapshot` does and `show --json` does not.
ours=$(peak_mib "$CLSCOUT" snapshot)
peer=$(peak_mib clinfo -l)
figure "memory of a snapshot, above clinfo -l" "$(calc "$ours - $peer")" MiB at-most 8 \
    "$(printf '%.1f MiB against %.1f, in the largest process' "$ours" "$peer")"
