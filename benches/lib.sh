# shellcheck shell=bash
# What the benchmark scripts share. Each prints its figures as ratios to a peer in the same run.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# The release binary, which `make bench` builds first.
CLSCOUT=${CLSCOUT:-${CARGO_TARGET_DIR:-$ROOT/target}/release/clscout}
# A folder for the script's own files, removed at the end.
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT

# figure LABEL VALUE UNIT at-most|at-least TARGET [DETAIL]: prints one line of the results.
figure() {
    awk -v label="$1" -v value="$2" -v unit="$3" -v bound="$4" -v target="$5" -v detail="${6:-}" '
        BEGIN {
            met = bound == "at-most" ? value <= target : value >= target
            sub("-", " ", bound)
            printf "%-6s %-52s %8.3f %-3s (%s %s) %s\n",
                met ? "ok" : "MISSED", label, value, unit, bound, target, detail
        }'
}

# compute_benchmark NAME: runs a program of benches/compute.
compute_benchmark() {
    cargo run --quiet --locked --release --manifest-path "$ROOT/benches/compute/Cargo.toml" \
        --target-dir "${CARGO_TARGET_DIR:-$ROOT/target}/side" --bin "$1"
}

# program NAME: prints the path of a program of crates/clscout/benches.
program() {
    (cd "$ROOT" && cargo bench --locked --quiet --package clscout --all-features --bench "$1" \
        --no-run --message-format=json) | jq -r 'select(.target.kind == ["bench"]) | .executable'
}

# calc EXPRESSION: prints its value.
calc() {
    awk "BEGIN { print $1 }"
}

# medians COMMAND...: prints each command's median time in milliseconds, on one line. The commands
# take turns over ROUNDS rounds of RUNS runs, so that a drift in the machine hits them alike.
# Each run starts PAUSE seconds after the last. A command may end before its drivers are gone, and
# the next would pay for that: NVIDIA's driver does not start while another process unloads it.
medians() {
    local round
    for round in $(seq "${ROUNDS:-6}"); do
        hyperfine --shell=none --style=none --warmup=1 --runs="${RUNS:-10}" \
            --prepare="sleep ${PAUSE:-$([ -e /dev/nvidiactl ] && echo 0.3 || echo 0.03)}" \
            --export-json="$SCRATCH/round$round.json" "$@" 2>"$SCRATCH/errors" ||
            { cat "$SCRATCH/errors" >&2; return 1; }
    done
    jq -rs '[.[].results] | transpose | map([.[].times[]] | sort | .[length / 2 | floor] * 1000) | @tsv' \
        "$SCRATCH"/round*.json
    rm "$SCRATCH"/round*.json
}

# ratio LABEL MOST OURS PEER: times two commands, and prints ours over the peer's.
ratio() {
    local both ours peer
    both=$(medians "$3" "$4")
    read -r ours peer <<<"$both"
    figure "$1" "$(calc "$ours / $peer")" x at-most "$2" "$(printf '%.1f ms against %.1f' "$ours" "$peer")"
}

# peak_mib COMMAND...: prints the peak memory of the command's largest process.
peak_mib() {
    # Status 1 is an answer, and no failure.
    /usr/bin/time --format=%M --output="$SCRATCH/peak" "$@" >/dev/null 2>&1 || [ $? -eq 1 ]
    calc "$(tail -n 1 "$SCRATCH/peak") / 1024"
}
