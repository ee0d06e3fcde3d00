#!/usr/bin/env bash
# What isolation costs a program, beside a bare one that only calls the drivers.
# BARE and REMEMBERED name those two benchmark programs where cargo is not at hand.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

BARE=${BARE:-$(program bare)}
REMEMBERED=${REMEMBERED:-$(program remembered)}
export ROUNDS=${ROUNDS:-12} RUNS=${RUNS:-5}

times=$(medians "'$REMEMBERED' isolated" "'$REMEMBERED' in-process")
read -r isolated in_process <<<"$times"
figure "isolation adds" "$(calc "$isolated - $in_process")" ms at-most 3 \
    "$(printf '%.1f ms against %.1f' "$isolated" "$in_process")"

# A slow driver beside the chosen one must cost nothing.
best=$("$REMEMBERED")
read -r choice library <<<"$best"
# With isolation the driver starts twice: in a worker, and then in the program.
RUSTICL_ENABLE=llvmpipe ratio "a remembered choice, over its driver alone" 1.1 \
    "'$REMEMBERED' open $choice" "'$BARE' open '$library'"
RUSTICL_ENABLE=llvmpipe ratio "the same without isolation" 1.1 \
    "'$REMEMBERED' open $choice in-process" "'$BARE' open '$library'"
