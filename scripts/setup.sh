#!/usr/bin/env bash
# Says what a make target lacks, and installs it. Usage: setup.sh NEED...
set -euo pipefail

scripts=$(dirname "$0")
# The Debian packages that are missing.
missing=()

have() {
    command -v "$1" >/dev/null
}

have_library() {
    { ldconfig -p || /sbin/ldconfig -p; } 2>/dev/null | grep -F "$1" >/dev/null
}

# need PACKAGE TEST...: notes PACKAGE as missing unless TEST passes.
need() {
    local package=$1
    shift
    "$@" >/dev/null 2>&1 || missing+=("$package")
}

# A driver that is installed but not registered counts: `clscout doctor` explains that one.
have_driver() {
    [ -n "${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-}" ] ||
        compgen -G '/etc/OpenCL/vendors/*.icd' ||
        have_library libnvidia-opencl.so
}

install_missing() {
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! have apt-get; then
        echo "Install what Debian calls: ${missing[*]}" >&2
        exit 1
    fi
    echo "Missing, so installing: ${missing[*]}" >&2
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [ "$(id -u)" -ne 0 ]; then
        have sudo || { echo "As root, run: apt-get install ${missing[*]}" >&2; exit 1; }
        as_root=(sudo "${as_root[@]}")
    fi
    # One unreachable source should not stop what the others can give.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
    missing=()
}

# conda_prefix NAME PACKAGE...: installs packages from conda-forge into a prefix of their own.
conda_prefix() {
    local prefix=${CLSCOUT_CONDA:?}/$1
    shift
    [ ! -f "$prefix/installed" ] || [ "$(cat "$prefix/installed")" != "$*" ] || return 0
    have micromamba || { echo "Install micromamba: it fetches $* from conda-forge" >&2; exit 1; }
    echo "Missing, so installing from conda-forge: $*" >&2
    micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
    echo "$*" >"$prefix/installed"
}

# Installs the pinned Python tools into a virtual environment of their own.
python_tools() {
    local root venv
    root=$(cd "$(dirname "$0")/.." && pwd)
    venv=${CLSCOUT_VENV:-$root/target/python}
    ! cmp --silent "$root/python/requirements.txt" "$venv/installed" || return 0
    echo "Missing, so installing into $venv: python/requirements.txt" >&2
    /usr/bin/python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --requirement "$root/python/requirements.txt" >&2
    cp "$root/python/requirements.txt" "$venv/installed"
}

have cargo || { echo "Install Rust first: https://rustup.rs" >&2; exit 1; }
for wanted in "$@"; do
    case $wanted in
    run)
        # macOS has OpenCL built in.
        [ "$(uname)" != Darwin ] || continue
        need build-essential have cc
        need ocl-icd-libopencl1 have_library libOpenCL.so.1
        need pocl-opencl-icd have_driver
        ;;
    test)
        need build-essential have cc
        need ocl-icd-libopencl1 have_library libOpenCL.so.1
        need pocl-opencl-icd test -f /etc/OpenCL/vendors/pocl.icd
        need mesa-opencl-icd test -f /etc/OpenCL/vendors/rusticl.icd
        need python3-pyopencl /usr/bin/python3 -c 'import pyopencl'
        need darktable have darktable-cltest
        need prometheus have promtool
        need prometheus-node-exporter have prometheus-node-exporter
        need clustershell have clush
        need pdsh have dshbak
        need libglib2.0-bin have gio
        need systemd have systemd-analyze
        for program in clinfo clpeak ffmpeg git hashcat jq oclgrind; do
            need "$program" have "$program"
        done
        ;;
    slurm)
        need iproute2 have ip
        need munge test -x /usr/sbin/munged
        need slurm-client have srun
        need slurmctld test -x /usr/sbin/slurmctld
        need slurmd test -x /usr/sbin/slurmd
        ;;
    python)
        need python3-venv /usr/bin/python3 -c 'import ensurepip'
        install_missing
        python_tools
        ;;
    valgrind) need valgrind have valgrind ;;
    lint) need shellcheck have shellcheck ;;
    bench)
        need hyperfine have hyperfine
        need ocl-icd-opencl-dev test -e "$(cc -print-file-name=libOpenCL.so)"
        need time test -x /usr/bin/time
        ;;
    conda-drivers)
        conda_prefix intel intel-opencl-rt
        conda_prefix pocl pocl-cpu=7.1
        ;;
    conda-rust)
        oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$scripts/../Cargo.toml")
        conda_prefix rust "rust=$oldest" \
            "rust-std-x86_64-pc-windows-msvc=$oldest" "rust-std-aarch64-apple-darwin=$oldest" \
            "rust-std-aarch64-unknown-linux-gnu=$oldest" "rust-src=$oldest"
        ;;
    mingw)
        need gcc-mingw-w64-x86-64-win32 have x86_64-w64-mingw32-gcc
        install_missing
        "$0" conda-rust
        [ -d "$CLSCOUT_CONDA/rust/lib/rustlib/x86_64-pc-windows-gnu" ] ||
            "$scripts/build-windows-std.sh" "$CLSCOUT_CONDA/rust"
        ;;
    wine)
        need gcc-mingw-w64-x86-64-win32 have x86_64-w64-mingw32-gcc
        need python3-pip python3 -m pip --version
        need wine have wine
        need wine64 have wineserver
        install_missing
        "$scripts/make-wine-prefix.sh"
        ;;
    windows-python) conda_prefix windows-python --platform win-64 python=3.11 ;;
    qemu)
        need qemu-user have qemu-aarch64
        need gcc-aarch64-linux-gnu have aarch64-linux-gnu-gcc
        need libc6-dev-arm64-cross test -e /usr/aarch64-linux-gnu/lib/libc.so
        install_missing
        "$scripts/make-arm-sysroot.sh"
        ;;
    deb)
        need binutils have readelf
        need dpkg have dpkg-deb
        need jq have jq
        ;;
    dist)
        need zip have zip
        "$0" deb python conda-rust
        "$CLSCOUT_VENV/bin/pip" install --quiet ziglang==0.17.1 >&2
        ;;
    old-glibc)
        for program in file patchelf unzip; do
            need "$program" have "$program"
        done
        conda_prefix glibc sysroot_linux-64=2.17 ocl-icd=2.3.2
        ;;
    cargo-fuzz) cargo fuzz --version >/dev/null 2>&1 || cargo install --locked cargo-fuzz ;;
    *) echo "setup.sh: unknown need: $wanted" >&2; exit 2 ;;
    esac
    install_missing
done
