#!/usr/bin/env bash
# Packs a Linux binary for this processor as a Debian package. Usage: deb.sh BINARY OUTPUT_FOLDER
set -euo pipefail
umask 022

binary=$(realpath "$1")
mkdir -p "$2"
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
chmod 755 "$tree"

"$(dirname "$0")/stage.sh" "$tree/usr" "$(rustc --print host-tuple)" "$binary" "$binary"
share=$tree/usr/share
gzip -9n "$share"/man/man1/*.1
mv "$share/zsh/site-functions" "$share/zsh/vendor-completions"
rm -r "$share/powershell"
cat "$share"/doc/clscout/LICENSE-MIT >"$share/doc/clscout/copyright"

version=$("$binary" --version | cut -d ' ' -f 2)
glibc=$(readelf --version-info "$binary" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
mkdir "$tree/DEBIAN"
cat >"$tree/DEBIAN/control" <<END
Package: clscout
Version: $version-1
Architecture: $(dpkg --print-architecture)
Maintainer: The clscout contributors
Section: utils
Priority: optional
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: libc6 (>= ${glibc#GLIBC_})
Recommends: ocl-icd-libopencl1 | libopencl1
Description: list, choose, diagnose, record and benchmark OpenCL devices
 clscout finds the OpenCL devices of a machine, says what each can do, picks the
 right one, and explains what is broken when there is none.
END
dpkg-deb --root-owner-group -Zxz --build "$tree" "$2"
