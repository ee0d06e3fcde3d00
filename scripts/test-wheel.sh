#!/usr/bin/env bash
# Installs a Linux wheel in each usual way, away from the checkout and with no Rust on PATH, and uses
# the command and the module. Usage: test-wheel.sh WHEEL
set -euo pipefail

[ $# -eq 1 ] || { echo "usage: test-wheel.sh WHEEL" >&2; exit 2; }
wheel=$(realpath --canonicalize-existing "$1")
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh" test python
pipx=${CLSCOUT_VENV:-$root/target/python}/bin/pipx
# shellcheck source=scripts/installed.sh
source "$root/scripts/installed.sh"

leave_rust_out

echo "== In a virtual environment"
/usr/bin/python3 -m venv venv
venv/bin/pip install --quiet --no-index "$wheel"
package_works venv
ls venv/lib/python3*/site-packages/clscout{/py.typed,-*.dist-info/licenses/LICENSE-{APACHE,MIT,THIRD-PARTY}} >/dev/null

echo "== With --target, and with --user beside Debian's pyopencl"
venv/bin/pip install --quiet --no-index --target target "$wheel"
PYTHONPATH=$scratch/target module_works /usr/bin/python3
/usr/bin/python3 -m venv --without-pip --system-site-packages system
(
    export PYTHONUSERBASE=$scratch/user
    venv/bin/pip --python system/bin/python install --quiet --no-index --no-warn-script-location \
        --user "$wheel"
    module_works system/bin/python
    expect pthread system/bin/python -c 'import clscout; print(clscout.context("name ~ pthread"))'
)

echo "== With pipx"
PIPX_HOME=$scratch/pipx PIPX_BIN_DIR=$scratch/pipx-bin XDG_DATA_HOME=$scratch/data \
    "$pipx" install --quiet "$wheel"
command_works pipx-bin/clscout
echo "The wheel works."
