#!/usr/bin/env bash
# What `clscout run` adds to a program, beyond the one discovery that `clscout status` also makes.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

# Two devices on one platform, so that choosing one takes the layer too.
export POCL_DEVICES="pthread basic"
"$CLSCOUT" snapshot -o "$SCRATCH/machine.json" >/dev/null

# added LABEL OPTIONS
added() {
    local all run discovery program
    all=$(ROUNDS=10 medians "'$CLSCOUT' run $2 -- true" "'$CLSCOUT' status $2" true)
    read -r run discovery program <<<"$all"
    figure "$1" "$(calc "$run - $discovery - $program")" ms at-most 5 \
        "$(printf '%.1f ms against %.1f and %.1f' "$run" "$discovery" "$program")"
}

added "run -d, beyond one discovery" "-d 'name ~ pthread'"
added "run --from, beyond reading the file" "--from '$SCRATCH/machine.json'"

cd "$ROOT"
cargo bench --quiet --package clscout --all-features --bench layer
