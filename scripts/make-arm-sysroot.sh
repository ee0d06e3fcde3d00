#!/usr/bin/env bash
# Unpacks Debian's arm64 loader, PoCL and clinfo into a folder, for qemu.sh.
# APT keeps its state in a scratch folder, so this needs no root and changes nothing on the system.
set -euo pipefail
cd "$(dirname "$0")/.."

sysroot=${CLSCOUT_CONDA:?}/arm64
if [ ! -f "$sysroot/installed" ]; then
    echo "Missing, so unpacking: Debian's arm64 loader, PoCL and clinfo" >&2
    state=$(mktemp -d)
    trap 'rm -rf "$state"' EXIT
    chmod 755 "$state"
    mkdir -p "$state"/{lists,cache/archives}/partial "$sysroot/path"
    cat >"$state/apt.conf" <<END
#clear APT::Update;
#clear APT::Architectures;
APT::Architecture "arm64";
APT::Architectures { "arm64"; };
Dir::State::Lists "$state/lists";
Dir::State::Status "/dev/null";
Dir::Cache "$state/cache";
Debug::NoLocking "true";
END
    apt=(apt-get -qq --config-file "$state/apt.conf")
    # A source that has nothing for arm64 should not stop what the others can give.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install --download-only --no-install-recommends --yes \
        ocl-icd-libopencl1 pocl-opencl-icd clinfo >&2
    for package in "$state"/cache/archives/*.deb; do
        dpkg-deb --extract "$package" "$sysroot"
    done
    ln -sf ../usr/bin/clinfo "$sysroot/path/clinfo"
    # PoCL links each kernel with `ld`, and against libgcc.
    libgcc=$(dirname "$(aarch64-linux-gnu-gcc -print-libgcc-file-name)")
    printf '#!/bin/sh\nexec aarch64-linux-gnu-ld "$@" -L%s\n' "$libgcc" >"$sysroot/path/ld"
    chmod +x "$sysroot/path/ld"
    touch "$sysroot/installed"
fi
for system in aarch64-linux-gnu x86_64-linux-gnu; do
    library=$sysroot/preload/lib/$system/through-qemu.so
    [ scripts/through-qemu.c -nt "$library" ] || continue
    mkdir -p "$(dirname "$library")"
    "$system-gcc" -shared -fPIC -Wall -DQEMU="\"$(command -v qemu-aarch64)\"" -o "$library" \
        scripts/through-qemu.c
done
