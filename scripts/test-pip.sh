#!/usr/bin/env bash
# Has pip build and install the package from an sdist and from a git URL, and uses both away from the
# checkout. Git sees only what is committed. To save time both are debug builds, in one target folder.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
maturin=${CLSCOUT_VENV:-$root/target/python}/bin/maturin
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}/pip CARGO_INCREMENTAL=0
export MATURIN_PEP517_ARGS="--profile dev"
# shellcheck source=scripts/installed.sh
source "$root/scripts/installed.sh"

# install_and_use VENV REQUIREMENT
install_and_use() {
    # Cargo goes by the times of files, and would take another copy's build for this one's.
    cargo clean --quiet --manifest-path "$root/Cargo.toml" \
        --package clscout --package clscout-cli --package clscout-shim
    /usr/bin/python3 -m venv "$1"
    "$1/bin/pip" install --quiet "$2"
    package_works "$1"
}

echo "== From an sdist"
(cd "$root" && "$maturin" sdist --out "$scratch")
install_and_use from-sdist clscout-*.tar.gz

echo "== From git"
git clone --quiet "$root" clone
install_and_use from-git "git+file://$scratch/clone"
echo "Both work."
