# shellcheck shell=bash
# What the tests of installed copies share: a scratch folder to work in, and two real devices.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

mkdir vendors
cp /etc/OpenCL/vendors/pocl.icd vendors
export OCL_ICD_VENDORS=$scratch/vendors POCL_DEVICES="pthread basic" POCL_MEMORY_LIMIT=1
export XDG_CACHE_HOME=$scratch/cache XDG_STATE_HOME=$scratch/state
unset OCL_ICD_FILENAMES CLSCOUT_DEVICE PYTHONPATH

# Leaves on the PATH only the system's programs, without Rust and without a clscout.
leave_rust_out() {
    mkdir path
    ln -s /usr/bin/* path
    rm -f path/{cargo,rustc,rustup,clscout}
    export PATH=$scratch/path
}

# expect TEXT COMMAND...: the command succeeds, and prints TEXT.
expect() {
    local wanted=$1 output
    shift
    output=$("$@") || { printf 'failed: %s\n%s\n' "$*" "$output" >&2; exit 1; }
    grep -qF -- "$wanted" <<<"$output" || { printf 'no "%s" from %s:\n%s\n' "$wanted" "$*" "$output" >&2; exit 1; }
}

# command_works COMMAND...: it lists, and the layer that it carries loads.
command_works() {
    local second
    expect "Portable Computing Language" "$@" list
    second=$("$@" get name -d 0:1)
    expect "0.0: $second" "$@" run -d 0:1 -- clinfo --raw -l
    expect "0.0: $second" sh -c "$("$@" env -d 0:1)"$'\nclinfo --raw -l'
}

# module_works PYTHON
module_works() {
    command_works "$1" -m clscout
    expect "cpu True" "$1" -c \
        'import clscout; print(clscout.select("gpu else cpu").get("type"), clscout.check().ok)'
}

# package_works VENV
package_works() {
    command_works "$1/bin/clscout"
    module_works "$1/bin/python"
}
