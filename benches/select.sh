#!/usr/bin/env bash
# Choosing among 1,000 recorded devices.
source "$(dirname "$0")/lib.sh"

times=$(cd "$ROOT" && cargo bench --quiet --package clscout --all-features --bench select)
read -r first again <<<"$times"
figure "select among 1,000 devices" "$first" ms at-most 5 "$(printf '%.2f ms when asked again' "$again")"
