#!/usr/bin/env bash
# Reading snapshots: one file, and `list`, `check` and `diff` on fleets of 1,000 and 10,000.
# shellcheck source=benches/lib.sh
source "$(dirname "$0")/lib.sh"

sample=$ROOT/samples/nvidia.json

# fleet COUNT: makes a folder of that many snapshots, and the same as one labelled stream beside it.
# As on real nodes, each has its own UUID, and a CPU with a little more or less memory. One in 250
# has another driver.
fleet() {
    mkdir "$SCRATCH/$1"
    python3 - "$sample" "$SCRATCH/$1" "$1" <<'END'
import json, sys
text, folder, count = open(sys.argv[1]).read(), sys.argv[2], int(sys.argv[3])
text = text.replace('"redacted": true', '"redacted": false')
cpu, gpu = json.loads(text)["devices"]
with open(folder + ".txt", "w") as stream:
    for number in range(1, count + 1):
        node = text.replace(str(cpu["memory"]), str(cpu["memory"] + 4096 * number))
        uuid = f'"CL_DEVICE_UUID": "{number:08x}-0000-0000-0000-000000000000",'
        node = node.replace('"CL_DEVICE_WARP_SIZE_NV"', f'{uuid} "CL_DEVICE_WARP_SIZE_NV"')
        if number % 250 == 0:
            node = node.replace(gpu["driver_version"], "470.63")
        open(f"{folder}/node{number}.json", "w").write(node)
        stream.writelines(f"node{number}: {line}\n" for line in node.splitlines())
END
}

# growth LABEL SUFFIX ARGUMENT...: times a command whose last argument is a fleet, on both fleets.
growth() {
    local label=$1 suffix=$2 both thousand ten_thousand
    shift 2
    both=$(ROUNDS=3 RUNS=1 medians --ignore-failure \
        "'$CLSCOUT' $* '$small$suffix'" "'$CLSCOUT' $* '$large$suffix'")
    read -r thousand ten_thousand <<<"$both"
    figure "$label, 1,000 snapshots" "$(calc "$thousand / 1000")" s at-most 1
    figure "$label, 10,000 against 1,000" "$(calc "$ten_thousand / $thousand")" x at-most 11
}

# memory LABEL SUFFIX ARGUMENT...: the same for its memory, where only the names may take more.
memory() {
    local label=$1 suffix=$2 few many
    shift 2
    few=$(peak_mib "$CLSCOUT" "$@" "$small$suffix")
    many=$(peak_mib "$CLSCOUT" "$@" "$large$suffix")
    figure "$label, memory of 10,000 against 1,000" "$(calc "$many / $few")" x at-most 1.5 \
        "$(printf '%.1f MiB against %.1f' "$many" "$few")"
}

fleet 1000
fleet 10000
small=$SCRATCH/1000
large=$SCRATCH/10000

one=$(medians "'$CLSCOUT' list --from '$sample'")
figure "list --from one snapshot" "$one" ms at-most 5
figure "list --from one snapshot, memory" "$(peak_mib "$CLSCOUT" list --from "$sample")" MiB at-most 16

growth list "" list --from
growth check "" check darktable --from
growth diff "" diff
growth "diff of a stream" .txt diff
memory "list, no row" "" list -d accelerator --from
memory check "" check darktable --from
memory diff "" diff
memory "diff of a stream" .txt diff
