#!/usr/bin/env bash
# Unpacks each artefact of `make dist` away from the checkout, and uses it with no Rust on PATH.
# Usage: test-dist.sh FOLDER PLATFORM...
set -euo pipefail

scripts=$(cd "$(dirname "$0")" && pwd)
dist=$(realpath "$1")
shift
# shellcheck source=scripts/installed.sh
source "$scripts/installed.sh"
(cd "$dist" && sha256sum --check --quiet SHA256SUMS)
"$scripts/test-wheel.sh" "$dist"/clscout-*manylinux*_x86_64.whl
leave_rust_out
echo 'kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }' >twice.cl

# unpack NAME ARCHIVE: makes the folder NAME, and checks that it is whole.
unpack() {
    mkdir "$1.unpacked"
    if [[ $2 == *.zip ]]; then unzip -q "$2" -d "$1.unpacked"; else tar -xzf "$2" -C "$1.unpacked"; fi
    mv "$1.unpacked"/* "$1"
    ls "$1"/share/{man/man1/clscout{,-get}.1,bash-completion/completions/clscout} \
        "$1"/share/doc/clscout/LICENSE-{APACHE,MIT} >/dev/null
    grep -q '^==== libloading' "$1/share/doc/clscout/LICENSE-THIRD-PARTY"
}

# same_binary_in WHEEL BINARY
same_binary_in() {
    unzip -p "$1" "*/scripts/$(basename "$2")" | cmp - "$2"
}

# runs_kernels COMMAND...
runs_kernels() {
    expect twice "$@" build twice.cl
    expect "OpenCL works" "$@" doctor
}

# windows_python PYTHON ARGUMENT...: under Wine, it fails to start if its errors go to a file.
windows_python() {
    "$scripts/wine.sh" "$@" </dev/null 2>&1
}

linux-x86_64() {
    unpack linux "$dist"/clscout-*-linux-x86_64.tar.gz
    command_works "$scratch/linux/bin/clscout"
    runs_kernels linux/bin/clscout

    dpkg-deb --extract "$dist"/clscout_*.deb debian
    command_works "$scratch/debian/usr/bin/clscout"
    ls debian/usr/share/{man/man1/clscout.1.gz,zsh/vendor-completions/_clscout} >/dev/null
    expect "libc6 (>= 2.1" dpkg-deb --field "$dist"/clscout_*.deb Depends

    # The workers are copies of the binary, so the binary itself must name the old dynamic linker.
    local glibc=${CLSCOUT_CONDA:?}/glibc/x86_64-conda-linux-gnu/sysroot/lib64 old=$scratch/old second
    cp linux/bin/clscout "$old"
    patchelf --set-interpreter "$glibc/ld-2.17.so" --force-rpath \
        --set-rpath "$glibc:$CLSCOUT_CONDA/glibc/lib" "$old"
    expect "$glibc/libc.so.6" env LD_TRACE_LOADED_OBJECTS=1 "$old"
    # No driver here is built for it but ours, which replays a machine through conda-forge's loader.
    linux/bin/clscout snapshot -o machine.json
    second=$(linux/bin/clscout get name -d 0:1)
    expect "$second" env OCL_ICD_VENDORS=/nowhere \
        "$old" run --from machine.json -- "$old" run -d 0:1 -- "$old" get name -d 0:0
}

linux-aarch64() {
    unpack arm "$dist"/clscout-*-linux-aarch64.tar.gz
    same_binary_in "$dist"/clscout-*manylinux*_aarch64.whl arm/bin/clscout
    expect "0.0: pthread" "$scripts/qemu.sh" arm/bin/clscout run -d 0:1 -- clinfo --raw -l
    runs_kernels "$scripts/qemu.sh" arm/bin/clscout
}

windows-x86_64() {
    unpack windows "$dist"/clscout-*-windows-x86_64.zip
    same_binary_in "$dist"/clscout-*win_amd64.whl windows/bin/clscout.exe
    expect "Intel(R) OpenCL" "$scripts/wine.sh" windows/bin/clscout.exe list
    runs_kernels "$scripts/wine.sh" windows/bin/clscout.exe

    local python=(windows_python venv/Scripts/python.exe)
    expect "" windows_python "$CLSCOUT_CONDA/windows-python/python.exe" -m venv venv
    expect installed "${python[@]}" -m pip install --no-index "Z:$(echo "$dist"/*win_amd64.whl)"
    expect "Intel(R) OpenCL" "${python[@]}" -m clscout list
    expect cpu "${python[@]}" -c 'import clscout; print(clscout.select().get("type"))'
}

macos-arm64() {
    unpack macos "$dist"/clscout-*-macos-arm64-never-run.tar.gz
    same_binary_in "$dist"/clscout-*macosx*arm64.whl macos/bin/clscout
    expect "Mach-O 64-bit arm64 executable" file macos/bin/clscout
}

for platform in "$@"; do
    echo "== $platform"
    "$platform"
done
echo "Every artefact works, as far as it can run here."
