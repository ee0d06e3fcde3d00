#!/usr/bin/env bash
# How long `clscout doctor` takes when PoCL has to compile its kernel.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

export POCL_CACHE_DIR=$SCRATCH/pocl
hyperfine --shell=none --style=none --runs=10 --prepare="rm -rf '$POCL_CACHE_DIR'" \
    --export-json="$SCRATCH/cold.json" "'$CLSCOUT' doctor" clinfo 2>"$SCRATCH/errors" ||
    { cat "$SCRATCH/errors" >&2; exit 1; }
read -r ours peer < <(jq -r '[.results[].median] | @tsv' "$SCRATCH/cold.json")
figure "doctor, with PoCL's cache cold" "$ours" s at-most 3 \
    "$(printf '%.2f times clinfo, which builds a kernel and does not run it' "$(calc "$ours / $peer")")"
