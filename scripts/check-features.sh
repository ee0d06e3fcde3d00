#!/usr/bin/env bash
# Each feature of the library builds alone, and the default build stays small.
set -euo pipefail
cd "$(dirname "$0")/.."

MOST_CRATES=12

features=$(sed -n '/^\[features\]/,/^\[d/s/^\([a-z_-]*\) = .*/\1/p' crates/clscout/Cargo.toml)
for feature in "" $features; do
    echo "Feature: ${feature:-none}"
    cargo clippy --quiet --locked --package clscout --features "$feature" -- -D warnings
done

crates=$(cargo tree --locked --package clscout --edges normal,build --prefix none | cut -d' ' -f1 | sort -u | wc -l)
echo "The default features build $crates crates, of at most $MOST_CRATES."
[ "$crates" -le "$MOST_CRATES" ]
