#!/usr/bin/env bash
# Runs an aarch64 program in the sysroot that `setup.sh qemu` has made. Usage: qemu.sh PROGRAM...
set -euo pipefail

export QEMU_LD_PREFIX=${CLSCOUT_CONDA:?}/arm64
# The default has every extension, and takes long to emulate pointer authentication.
export QEMU_CPU=cortex-a72
PATH=$QEMU_LD_PREFIX/path:$PATH exec qemu-aarch64 "$@"
