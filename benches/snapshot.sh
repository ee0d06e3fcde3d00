#!/usr/bin/env bash
# Reading snapshots: one file, and fleets of 1,000 and 10,000.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

sample=$ROOT/samples/nvidia.json

# fleet COUNT: makes a folder of that many snapshots (a multiple of 500), and prints its path.
fleet() {
    local first files
    mkdir "$SCRATCH/$1"
    for first in $(seq 1 500 "$1"); do
        mapfile -t files < <(seq -f "$SCRATCH/$1/node%.0f.json" "$first" $((first + 499)))
        tee "${files[@]}" <"$sample" >/dev/null
    done
    echo "$SCRATCH/$1"
}

small=$(fleet 1000)
large=$(fleet 10000)

one=$(medians "'$CLSCOUT' list --from '$sample'")
figure "list --from one snapshot" "$one" ms at-most 5
figure "list --from one snapshot, memory" "$(peak_mib "$CLSCOUT" list --from "$sample")" MiB at-most 16

both=$(ROUNDS=3 RUNS=1 medians "'$CLSCOUT' list --from '$small'" "'$CLSCOUT' list --from '$large'")
read -r thousand ten_thousand <<<"$both"
figure "list --from 1,000 snapshots" "$(calc "$thousand / 1000")" s at-most 1
figure "list --from 10,000 snapshots, against 1,000" "$(calc "$ten_thousand / $thousand")" x at-most 11

# One row is printed, so only the names of the files may take more memory.
cp "$ROOT/samples/rusticl.json" "$small"
cp "$ROOT/samples/rusticl.json" "$large"
few=$(peak_mib "$CLSCOUT" list --from "$small" -d "name ~ llvmpipe")
many=$(peak_mib "$CLSCOUT" list --from "$large" -d "name ~ llvmpipe")
figure "one row of 10,000 snapshots, memory against 1,000" "$(calc "$many / $few")" x at-most 1.5 \
    "$(printf '%.1f MiB against %.1f' "$many" "$few")"
