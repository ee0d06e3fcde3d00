#!/usr/bin/env bash
# The Linux build of `make dist` beside the native one, and the size of its wheels.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

DIST_FOLDER=${CARGO_TARGET_DIR:-$ROOT/target}/dist
tar -xzf "$DIST_FOLDER"/clscout-*-linux-x86_64.tar.gz -C "$SCRATCH" --strip-components=1
ROUNDS=20 ratio "list, portable over native" 1.03 "'$SCRATCH/bin/clscout' list" "'$CLSCOUT' list"

for wheel in "$DIST_FOLDER"/*.whl; do
    platform=$(basename "$wheel" .whl)
    figure "wheel for ${platform##*[-.]}" "$(calc "$(stat -c %s "$wheel") / 1e6")" MB at-most 6
done
