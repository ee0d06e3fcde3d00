#!/usr/bin/env bash
# Start-up, beside clinfo and beside a bare program that only calls the drivers.
# BARE and REMEMBERED name those two benchmark programs where cargo is not at hand.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

program() {
    (cd "$ROOT" && cargo bench --locked --quiet --package clscout --all-features --bench "$1" \
        --no-run --message-format=json) | jq -r 'select(.target.kind == ["bench"]) | .executable'
}
BARE=${BARE:-$(program bare)}
REMEMBERED=${REMEMBERED:-$(program remembered)}
export ROUNDS=${ROUNDS:-12} RUNS=${RUNS:-5}

ratio "list, over clinfo -l" 1.1 "'$CLSCOUT' list" "clinfo -l"
ratio "show --json, over a bare program" 1.15 "'$CLSCOUT' show --json" "'$BARE'"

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

# What starting the drivers side by side would gain. It is not what clscout does.
mapfile -t libraries < <("$CLSCOUT" show --json | jq -r '[.platforms[].library] | unique[]')
quoted=$(printf "'%s' " "${libraries[@]}")
"$BARE" serial "${libraries[@]}" | sed 's/^/       /'
times=$(medians "'$BARE' serial $quoted" "'$BARE' threads $quoted" "'$BARE' processes $quoted")
read -r serial threads processes <<<"$times"
printf '       drivers in turn %.1f ms, on threads %.1f, in processes %.1f\n' \
    "$serial" "$threads" "$processes"
