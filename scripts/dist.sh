#!/usr/bin/env bash
# Builds an archive and a wheel for each platform, the Debian package, and their checksums.
# It runs on Linux x86-64. Usage: dist.sh FOLDER PLATFORM...
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

dist=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
host=${CARGO_TARGET_DIR:?}/x86_64-unknown-linux-gnu/release/clscout

# repack WHEEL LICENCE: puts the wheel into the folder, with one more file among its licences.
repack() {
    wheel unpack --dest "$1.unpacked" "$1"
    cp "$2" "$1.unpacked"/*/*.dist-info/licenses/
    wheel pack --dest-dir "$dist" "$1.unpacked"/*
}

# release PLATFORM: maturin builds the binary, and the archive takes the same one as the wheel.
release() {
    local name=$1 target options binary=clscout
    case $1 in
    linux-x86_64 | linux-aarch64)
        # Zig links against glibc 2.17, which is what manylinux2014 means (PEP 599).
        target=${1#linux-}-unknown-linux-gnu options=(--zig --compatibility manylinux2014)
        ;;
    windows-x86_64) target=x86_64-pc-windows-gnu options=() binary=clscout.exe ;;
    macos-arm64) target=aarch64-apple-darwin options=(--zig) name=$1-never-run ;;
    *) echo "dist.sh: unknown platform: $1" >&2; exit 2 ;;
    esac
    maturin build --locked --release --target "$target" "${options[@]}" --out "$scratch/$1"

    name=$("$host" --version | tr ' ' -)-$name
    scripts/stage.sh "$scratch/$name" "$target" "$CARGO_TARGET_DIR/$target/release/$binary" "$host"
    repack "$scratch/$1"/*.whl "$scratch/$name/share/doc/clscout/LICENSE-THIRD-PARTY"
    if [ "$1" = windows-x86_64 ]; then
        (cd "$scratch" && zip -qrX "$dist/$name.zip" "$name")
    else
        tar -C "$scratch" --sort=name --owner=0 --group=0 -czf "$dist/$name.tar.gz" "$name"
    fi
}

rm -rf "$dist"
mkdir -p "$dist"
# This one is always built: it writes the man pages and completions of the others.
release linux-x86_64
for platform in "$@"; do
    [ "$platform" = linux-x86_64 ] || release "$platform"
done
scripts/deb.sh "$host" "$dist"
maturin sdist --out "$dist"
(cd "$dist" && sha256sum clscout* >SHA256SUMS && ls -l)
