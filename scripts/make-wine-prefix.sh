#!/usr/bin/env bash
# Makes a Wine prefix with Khronos's loader and Intel's CPU runtime, both from Intel's wheels.
set -euo pipefail
cd "$(dirname "$0")/.."

prefix=${CLSCOUT_CONDA:?}/wine
windows=$prefix/drive_c/windows
hook=crates/clscout-testkit/src/windows/machine.c

if [ ! -f "$prefix/installed" ]; then
    echo "Missing, so making: a Wine prefix with Intel's runtime" >&2
    mkdir -p "$prefix"
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    python3 -m pip install --quiet --no-deps --only-binary :all: --platform win_amd64 \
        --target "$scratch" intel-opencl-rt==2026.2.1 tbb==2023.2.0
    scripts/wine.sh reg add 'HKLM\SOFTWARE\Khronos\OpenCL\Vendors' /f \
        /v 'C:\windows\intel\intelocl64.dll' /t REG_DWORD /d 0 >/dev/null
    # Wine would search these at the start of every process.
    scripts/wine.sh reg delete 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Time Zones' /f >/dev/null
    rm -rf "$windows/intel"
    mv "$scratch/Library/bin" "$windows/intel"
    mv "$windows/intel/OpenCL.dll" "$windows/system32/opencl.dll"
    touch "$prefix/installed"
fi
if [ "$hook" -nt "$windows/system32/bcryptprimitives.dll" ]; then
    x86_64-w64-mingw32-gcc -shared -o "$windows/system32/bcryptprimitives.dll" "$hook" -ladvapi32
fi
