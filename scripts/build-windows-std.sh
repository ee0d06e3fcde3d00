#!/usr/bin/env bash
# Compiles Rust's standard library for MinGW, which conda-forge does not have, into a toolchain.
# Usage: build-windows-std.sh TOOLCHAIN_FOLDER
set -euo pipefail

target=x86_64-pc-windows-gnu
rustlib=$1/lib/rustlib
export PATH=$1/bin:$PATH RUSTC_BOOTSTRAP=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cargo init --quiet --lib --vcs none --name empty
# The bitcode is for the release profile's link-time optimisation.
RUSTFLAGS=-Cembed-bitcode=yes cargo build --quiet --release --target $target --target-dir built \
    -Zbuild-std=std,panic_abort,test

mkdir lib
cp built/$target/release/deps/*.rlib lib
rm lib/libempty-*
# Every program for this target is linked between these two objects.
for object in rsbegin rsend; do
    rustc --target $target --emit obj -o lib/$object.o "$rustlib/src/rust/library/rtstartup/$object.rs"
done
mkdir -p "$rustlib/$target"
mv lib "$rustlib/$target"
