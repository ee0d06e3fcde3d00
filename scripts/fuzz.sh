#!/usr/bin/env bash
# Fuzzes each reader. Usage: fuzz.sh SECONDS [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=$1
shift
[ $# -gt 0 ] || set -- answer selector snapshot clinfo bug-report requirements cluster

mkdir -p fuzz/corpus/{selector,snapshot,clinfo,bug-report,requirements,cluster}
cp crates/clscout/src/check/programs/*.toml fuzz/corpus/requirements
# The devices are the snapshot target's business, so their answers are left out.
jq --compact-output '(.platforms[], .devices[]).properties = {}' \
    crates/clscout-cli/tests/it/doctor/bug_report.json >fuzz/corpus/bug-report/frozen
for sample in samples/*.json; do
    name=$(basename "$sample" .json)
    cp "$sample" fuzz/corpus/snapshot
    for form in --human --raw --json --list; do
        cargo run --quiet --package clscout-cli -- clinfo --from "$sample" "$form" \
            >"fuzz/corpus/clinfo/$name$form"
    done
done
for node in node1 ' 7' 'node[2-3]'; do
    printf '%s: %s\n' "$node" 'Number of platforms  1' "$node" '  Platform Name  A' \
        "$node" 'Number of devices  1' "$node" '  Device Name  B'
done >fuzz/corpus/cluster/labels
printf '%s\n' 'clush: a[1-2] (2): timeout' 'pdsh@b: c: timeout' 'srun: error: d: tasks 1-2: Killed' \
    --------------- 'e[1-2] (2)' --------------- '{"format": "clscout-snapshot"}' >fuzz/corpus/cluster/tools
# The examples in the manual, which are between backticks.
grep -o $'`[^`]*`' docs/selectors.md | tr -d $'`' | split -l 1 -a 3 - fuzz/corpus/selector/manual-

for target in "$@"; do
    # The readers have no unsafe code, so they need no sanitizer and no nightly compiler.
    cargo fuzz run --sanitizer none --debug-assertions "$target" -- \
        -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024
done
