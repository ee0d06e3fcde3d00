#!/usr/bin/env bash
# Runs an aarch64 program in the sysroot that `setup.sh qemu` has made. Usage: qemu.sh PROGRAM...
set -euo pipefail

export QEMU_LD_PREFIX=${CLSCOUT_CONDA:?}/arm64
# qemu looks under that prefix when a file is opened, but not when it is only examined.
export LD_LIBRARY_PATH=$QEMU_LD_PREFIX/usr/lib/aarch64-linux-gnu
# The default has every extension, and takes long to emulate pointer authentication.
export QEMU_CPU=cortex-a72
# A child of a program with threads can inherit the lock of GLib's slice allocator, and hang in
# `g_slice_alloc` (the workaround is from <https://github.com/lovell/sharp/issues/3448>).
export G_SLICE=always-malloc
# The dynamic linker of each processor puts its own folder for $LIB (ld.so(8)).
export LD_PRELOAD=$QEMU_LD_PREFIX/preload/\$LIB/through-qemu.so
PATH=$QEMU_LD_PREFIX/path:$PATH exec qemu-aarch64 "$@"
