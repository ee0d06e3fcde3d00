#!/usr/bin/env bash
# Runs a Windows program in the Wine prefix that `setup.sh wine` has made. Usage: wine.sh PROGRAM...
set -euo pipefail

export WINEPREFIX=${CLSCOUT_CONDA:?}/wine WINEDEBUG=${WINEDEBUG:--all} LC_ALL=C.UTF-8
# Khronos's loader and not Wine's, no offer to install Mono or Gecko, no debugger after a crash, and
# no DXGI, which needs a display.
export WINEDLLOVERRIDES="opencl=n;mscoree,mshtml,winedbg.exe,dxgi="
unset DISPLAY WAYLAND_DISPLAY

# Debian's Wine has no preloader to reserve the fixed addresses that Windows uses. With addresses at
# random, the heap covers one in some thousands of starts, and that process fails.
wine=(setarch --addr-no-randomize wine)

# Wine's own processes would inherit our streams and keep a pipe open, so they are started first.
# They end half a minute after the last program.
if wineserver --persistent=30 </dev/null >/dev/null 2>&1; then
    log=$WINEPREFIX/wineboot.log
    "${wine[@]}" wineboot </dev/null >"$log" 2>&1 || { echo "wineboot failed: $(<"$log")" >&2; exit 1; }
fi
exec "${wine[@]}" "$@"
