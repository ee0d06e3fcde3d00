#!/usr/bin/env bash
# Holds today's work to each release in tools/releases/commits.txt. Usage: test-release.sh TARGET PYTEST...
#
# A release's command and examples are built twice: as they were released, and "relinked", with
# today's library. The tests in tools/releases then compare both with today's command.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
target=$1
shift
# The compiled dependencies are shared with the main build. The programs are not put beside its own.
export CARGO_BUILD_BUILD_DIR=$target

# unpack COMMIT FOLDER: the release's sources, with its examples as further programs of the command.
unpack() {
    rm -rf "$2/source"
    mkdir -p "$2/source"
    git -C "$root" archive "$1" | tar -x -C "$2/source"
    cd "$2/source"
    cp -a crates/clscout/examples crates/clscout-cli/src/bin
    cp -a "$root/tools/releases/choices.rs" crates/clscout-cli/src/bin
}

# Cargo knows a crate by its path within the workspace. Under `crates`, it would take the release's
# builds for today's.
build_under() {
    mv crates "$1"
    sed -i "s|\"crates/|\"$1/|" Cargo.toml
    cargo build --package clscout-cli --bins --target-dir .. "${@:2}"
}

mapfile -t commits <"$root/tools/releases/commits.txt"
for commit in "${commits[@]}"; do
    if ! git -C "$root" cat-file -e "$commit^{commit}" 2>/dev/null; then
        echo "test-release.sh: the release $commit is not in this checkout's history;" \
            "in a shallow clone, run: git fetch --unshallow" >&2
        exit 1
    fi
    folder=$target/releases/$commit

    unpack "$commit" "$folder/released"
    build_under "released-$commit" --locked

    unpack "$commit" "$folder/relinked"
    sed -i -e "s|path = \"crates/|path = \"$root/crates/|" -e 's|"crates/\*"|"crates/clscout-cli"|' Cargo.toml
    cp "$root/Cargo.lock" .
    build_under "relinked-$commit"

    cd "$root"
    CLSCOUT=$target/debug/clscout CLSCOUT_RELEASE=$folder "$@" tools/releases
done
