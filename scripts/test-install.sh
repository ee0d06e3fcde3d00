#!/usr/bin/env bash
# Installs the command from the packaged crates and from git, builds an application against the
# library by its git URL, and uses all three away from the checkout. Git sees only what is committed.
# These are debug builds; test-dist.sh uses the optimised one.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/install}
# shellcheck source=scripts/installed.sh
source "$root/scripts/installed.sh"

does_every_job() {
    local clscout=$1/bin/clscout
    echo 'kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }' >twice.cl
    expect "Portable Computing Language" "$clscout" list
    expect "Compute units" "$clscout" show
    expect cpu "$clscout" get type
    expect 0: "$clscout" select cpu
    expect twice "$clscout" build twice.cl
    expect pocl.icd "$clscout" doctor
    "$clscout" snapshot -o machine.json
    "$clscout" diff machine.json
    expect "#DEVICES" "$clscout" clinfo --raw
    expect fp32_gflops "$clscout" bench -d 0:1 --json
    expect _clscout "$clscout" completions zsh
    local second
    second=$("$clscout" get name -d 0:1)
    expect "0.0: $second" "$clscout" run -d 0:1 -- clinfo --raw -l
    OCL_ICD_VENDORS=$scratch/none expect "Device #1" "$clscout" run --from machine.json -- clinfo -l
}

echo "== From the packaged crates"
rm -f "$CARGO_TARGET_DIR"/package/*.crate
cargo package --manifest-path "$root/Cargo.toml" --workspace --locked --allow-dirty --no-verify
for crate in clscout clscout-cli clscout-shim; do
    mkdir "$crate"
    tar -xzf "$CARGO_TARGET_DIR/package/$crate"-[0-9]*.crate -C "$crate" --strip-components=1 --touch
done
cargo install --debug --path clscout-cli --root packaged \
    --config "patch.crates-io.clscout.path='$scratch/clscout'" \
    --config "patch.crates-io.clscout-shim.path='$scratch/clscout-shim'"
rm -r clscout clscout-cli clscout-shim
does_every_job "$scratch/packaged"

echo "== From git"
git clone --quiet "$root" clone
cargo install --debug --locked --git "file://$scratch/clone" clscout-cli --root from-git

echo "== The README's example, in a new project"
cargo new --quiet --vcs none application
awk '/^```/ { if (inside) exit; inside = /^```rust/; next } inside' "$root/README.md" >application/src/main.rs
cargo add --quiet --manifest-path application/Cargo.toml --git "file://$scratch/clone" clscout
expect "[2.0, 4.0, 6.0]" cargo run --manifest-path application/Cargo.toml

rm -rf clone
does_every_job "$scratch/from-git"
echo "All three work."
