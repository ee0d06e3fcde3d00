#!/usr/bin/env bash
# How long a card stays idle between the end of one job and the start of one that waits for it.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

# These jobs share the device with one another only.
export CLSCOUT_RESERVATION=$SCRATCH
mkfifo "$SCRATCH/go" "$SCRATCH/held" "$SCRATCH/news"

# handover SELECTOR: prints the milliseconds from the holder's last act to the waiter's first.
handover() {
    local job=("$CLSCOUT" run --reserve -d "$1" --)
    # shellcheck disable=SC2016
    "${job[@]}" sh -c 'echo >"$0/held"; read -r _ <"$0/go"; exec date +%s%N' "$SCRATCH" >"$SCRATCH/ended" &
    read -r _ <"$SCRATCH/held"
    "${job[@]}" date +%s%N >"$SCRATCH/started" 2>"$SCRATCH/news" &
    grep -q -m 1 'waiting until' "$SCRATCH/news"
    # The holder ends at no particular point between two of the waiter's looks.
    sleep "0.1$((RANDOM % 10))$((RANDOM % 10))"
    echo >"$SCRATCH/go"
    wait
    calc "$(($(<"$SCRATCH/started") - $(<"$SCRATCH/ended"))) / 1000000"
}

# slowest LABEL SELECTOR MOST
slowest() {
    local times
    for _ in $(seq "${RUNS:-21}"); do handover "$2"; done >"$SCRATCH/times"
    mapfile -t times < <(sort -n "$SCRATCH/times")
    figure "$1" "${times[-1]}" ms at-most "$3" \
        "$(printf 'the slowest of %d, median %.1f' "${#times[@]}" "${times[${#times[@]} / 2]}")"
}

discovery=$(medians "'$CLSCOUT' select cpu")
slowest "a freed card to a waiting job" cpu 100
slowest "the same with free_memory in the selector" "cpu and free_memory >= 1MB" "$(calc "int(100 + $discovery)")"
