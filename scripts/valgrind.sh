#!/usr/bin/env bash
# Runs the tests of compute and of the shim under valgrind, with the processes that they start.
set -euo pipefail
cd "$(dirname "$0")/.."

# Some tests crash a driver on purpose, and valgrind would leave a core file in the checkout.
ulimit -c 0

# Other people's programs are not ours to check, and clinfo reads past the end of an array.
export VALGRIND_OPTS="--quiet --error-exitcode=99 --suppressions=$PWD/scripts/valgrind.supp \
--trace-children=yes --trace-children-skip=*/clinfo,*/ld,*-ld,*/clang*,*/cc"

under_valgrind() {
    cargo test --config 'target."cfg(unix)".runner="valgrind"' --all-features --locked "$@"
}

under_valgrind --package clscout-shim --lib
under_valgrind --package clscout-cli --test it -- run::layer:: run::replay_calls::
under_valgrind --package clscout --test it -- compute::
