#!/usr/bin/env bash
# Fuzzes each reader. Usage: fuzz.sh SECONDS [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=$1
shift
[ $# -gt 0 ] || set -- answer selector snapshot clinfo bug-report requirements

mkdir -p fuzz/corpus/{selector,snapshot,clinfo,bug-report,requirements}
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
# The examples in the manual, which are between backticks.
grep -o $'`[^`]*`' docs/selectors.md | tr -d $'`' | split -l 1 -a 3 - fuzz/corpus/selector/manual-

for target in "$@"; do
    # The readers have no unsafe code, so they need no sanitizer and no nightly compiler.
    cargo fuzz run --sanitizer none --debug-assertions "$target" -- \
        -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024
done
