#!/usr/bin/env bash
# `clscout bench` beside clpeak, on every device here that is not a simulator.
# With an argument, on the devices that match that selector.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

CLPEAK=${CLPEAK:-clpeak}
REPEATS=${REPEATS:-3}

# ours KEY STATISTIC: min, median or max of a figure over the repeats; 0 if a repeat lacks it.
ours() {
    jq -s --arg key "$1" "def median: sort | .[length / 2 | floor];
        map(.devices[0][\$key]) | if all then $2 else 0 end" "$SCRATCH"/repeat*.json
}

# theirs HEADING: clpeak's best figure under a heading, over its vector widths; 0 if it has none.
theirs() {
    awk -v heading="$1" '
        index($0, heading) { inside = 1; next }
        inside && !/:/ { inside = 0 }
        inside && $NF > best { best = $NF }
        END { print best + 0 }' "$SCRATCH/clpeak"
}

# compare LABEL KEY HEADING LEAST: prints our median over clpeak's figure.
compare() {
    local mine peer
    mine=$(ours "$2" median)
    peer=$(theirs "$3")
    if [ "$peer" = 0 ]; then
        echo "       $1: clpeak gives no figure"
    else
        figure "$1 / clpeak's" "$(calc "$mine / $peer")" x at-least "$4" \
            "$(printf '%.1f against %.1f' "$mine" "$peer")"
    fi
}

# spread LABEL KEY: prints how far the repeats are apart.
spread() {
    figure "$1, spread of $REPEATS runs" "$(ours "$2" '(max / min - 1) * 100')" % at-most 2
}

# measure INDEX TYPE: runs both programs on one device.
measure() {
    local index=$1 type=$2 repeat start seconds peer tests=(--global-bandwidth --compute-sp)
    if [ "$type" != cpu ]; then
        tests+=(--compute-dp --compute-integer)
        CUDA_CACHE_PATH=$SCRATCH/nvidia$index XDG_CACHE_HOME=$SCRATCH/cache$index \
            "$CLSCOUT" bench -d "$index" --json >"$SCRATCH/cold.json"
    fi
    # This run fills the compiler's cache.
    "$CLSCOUT" bench -d "$index" >/dev/null
    for repeat in $(seq "$REPEATS"); do
        "$CLSCOUT" bench -d "$index" --json >"$SCRATCH/repeat$repeat.json"
    done
    start=$(date +%s.%N)
    "$CLPEAK" --platform "${index%:*}" --device "${index#*:}" "${tests[@]}" >"$SCRATCH/clpeak"
    peer=$(calc "$(date +%s.%N) - $start")

    seconds=$(ours seconds median)
    peer=$(printf "%.3f of clpeak's %.1f s for %d tests" "$(calc "$seconds / $peer")" "$peer" ${#tests[@]})
    if [ "$type" = cpu ]; then
        compare "bench $index FP32" fp32_gflops "Single-precision" 0.9
        compare "bench $index bandwidth" memory_gb_per_s "Global memory" 0.9
        figure "bench $index time, compiler cache warm" "$seconds" s at-most 5 "$peer"
        return
    fi
    while IFS=, read -r label key heading; do
        compare "bench $index $label" "$key" "$heading" 0.98
        [ "$(ours "$key" min)" = 0 ] || spread "bench $index $label" "$key"
    done <<'END'
FP32,fp32_gflops,Single-precision
FP64,fp64_gflops,Double-precision
INT32,int32_giops,Integer compute (
bandwidth,memory_gb_per_s,Global memory
END
    figure "bench $index time, compiler cache warm" "$seconds" s at-most 2 "$peer"
    figure "bench $index time, compiler cache empty" "$(jq '.devices[0].seconds' "$SCRATCH/cold.json")" s at-most 2
}

devices=$("$CLSCOUT" get index type name driver_version -d "${1:-not software}")
while IFS=$'\t' read -r -u 3 index type name driver; do
    echo "       $index is $name, driver $driver"
    measure "$index" "$type"
done 3<<<"$devices"
