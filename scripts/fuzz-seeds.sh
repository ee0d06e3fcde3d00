#!/usr/bin/env bash
# Writes each fuzz target's seeds and dictionary. Usage: fuzz-seeds.sh CLSCOUT FOLDER
#
# An input costs time by its length, and a random edit of a long one seldom hits what matters. So a
# sample is cut into many small machines, which together have all of its answers.
set -euo pipefail
clscout=$(realpath "$1")
mkdir -p "$2"/{answer,baseline,bug-report,clinfo,cluster,files,requirements,selector,snapshot,text}
corpus=$(realpath "$2")
cd "$(dirname "$0")/.."

# each_line PREFIX: makes a seed of each line of the input.
each_line() {
    split --lines=1 --suffix-length=3 - "$corpus/$1-"
}

# `small(N)` cuts a platform or a device down to what identifies it and its Nth dozen of answers.
# shellcheck disable=SC2016
small='def small($part):
    (.properties | keys_unsorted[12 * $part:12 * $part + 12]) as $dozen
    | def kept: IN($dozen[]) or test("^CL_(DEVICE|PLATFORM)_(NAME|TYPE|VERSION)$");
    {index, icd, library, properties, raw, errors: [.errors[:1][] | .queries |= .[$part:$part + 1]]}
        + ({image_formats: .image_formats[:1], free_memory, kernel_work_group_multiple} | select($part == 0) // {})
    | (.properties, .raw) |= with_entries(select(.key | kept))
    | (.properties[] | arrays) |= .[:4]
    | with_entries(select(.value != null));'

for sample in samples/*.json; do
    # shellcheck disable=SC2016
    jq --compact-output "$small"'
        (.platforms[], .devices[]) |= small(0),
        (.devices[] as $device | range($device.properties | length / 12) as $part
            | .devices = [$device | small($part)]
            | .platforms |= map(select(.devices | index($device.index)) | small($part)))' "$sample" |
        each_line "snapshot/$(basename "$sample" .json)"
done

for machine in "$corpus"/snapshot/*-???; do
    for form in --human --raw --json --list; do
        # A report names each query that the machine has no answer to.
        "$clscout" clinfo --from "$machine" "$form" 2>/dev/null | grep -v ': error -[0-9]*>' \
            >"$corpus/clinfo/$(basename "$machine")$form"
    done
done

# One driver and one trial of a remedy in each. The devices are the snapshot target's business.
for report in crates/clscout-cli/tests/it/doctor/*_report.json; do
    # shellcheck disable=SC2016
    jq --compact-output '
        .problems = [] | (.platforms[], .devices[]) |= {index, icd, library, properties: {}}
        | range([.doctor.drivers, .doctor.attempts] | map(length) | max) as $n
        | .doctor.attempts |= .[$n:$n + 1] | .doctor.drivers |= [.[$n % length]]' "$report" |
        each_line "bug-report/$(basename "$report" .json)"
done

for node in node1 ' 7' 'node[2-3]'; do
    printf '%s: %s\n' "$node" 'Number of platforms  1' "$node" '  Platform Name  A' \
        "$node" 'Number of devices  1' "$node" '  Device Name  B'
done >"$corpus/cluster/labels"
printf '%s\n' 'clush: a[1-2] (2): timeout' 'pdsh@b: c: timeout' 'srun: error: d: tasks 1-2: Killed' \
    --------------- 'e[1-2] (2)' --------------- '{"format": "clscout-snapshot"}' >"$corpus/cluster/tools"
grep --with-filename '' "$corpus"/snapshot/pocl-aa[cd] | sed 's|^[^:]*/||; s|:|: |' >"$corpus/cluster/snapshots"

# Each rule of a program is a file of its own.
for program in crates/clscout/src/check/programs/*.toml; do
    grep -v '^#' "$program" | csplit --quiet --elide-empty-files \
        --prefix="$corpus/requirements/$(basename "$program" .toml)-" - '/^\[/' '{*}'
done

"$clscout" list --json --from samples/nvidia.json |
    jq '{devices: [.devices[] | {id, name, platform, fp32_gflops: 1.5, launch_latency_us: 8}]}' \
        >"$corpus/baseline/nvidia"

# The examples in the manual, which are between backticks.
grep -o $'`[^`]*`' docs/selectors.md | tr -d $'`' | each_line selector/manual

printf '%s\n' 'a.cl:1:2: error: text' 'warning: a.cl:1:2 <Spelling=b.h:3:4>: text' \
    '"a.cl", line 1: note: text' 'ptxas error   : text' pocl-cpu@pocl.icd+1 0:1 0000:03:00.0 3.0.1 \
    01234567-89ab-cdef-0123-456789abcdef | each_line text/form

# words TARGET PATH...: a dictionary of the short strings in the source of the target's reader.
words() {
    LC_ALL=C grep -rohP '"[^"\\]*"' "${@:2}" | LC_ALL=C grep -xP '"[ -z]{2,40}"' | sort -u >"$corpus/$1.dict"
}
cd crates/clscout/src
words answer catalog/decode.rs catalog/format.rs
words baseline bench/baseline collect/bench/figure.rs
words bug-report diagnosis collect/facts
words clinfo formats/clinfo/read formats/clinfo/table snapshot/input
words cluster formats/cluster snapshot/input
words files system collect/facts hardware/distribution/os_release.rs install/loader.rs
words requirements check machine/select
words selector machine/select machine/keys.rs
words snapshot formats/snapshot hardware
words text compute/diagnostic.rs isolate/choice.rs
