#!/usr/bin/env bash
# Packs the release binary with its man pages and completions. Usage: deb.sh TARGET_FOLDER
set -euo pipefail
cd "$(dirname "$0")/.."

clscout=$1/release/clscout
assets=$1/release/assets
rm -rf "$assets"
"$clscout" man "$assets/man1"
gzip -9n "$assets"/man1/*.1
for shell in bash fish zsh; do
    "$clscout" completions "$shell" >"$assets/$shell"
done

package=$(cargo deb --package clscout-cli --no-build --no-strip)
contents=$(dpkg-deb --contents "$package")
for file in bin/clscout man1/clscout.1.gz man1/clscout-get.1.gz completions/clscout _clscout clscout.fish; do
    grep -q "/$file\$" <<<"$contents" || { echo "$package lacks $file" >&2; exit 1; }
done
echo "$package"
