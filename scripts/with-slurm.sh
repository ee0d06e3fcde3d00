#!/usr/bin/env bash
# Runs a command beside a Slurm cluster of one node, `node1`. Usage: with-slurm.sh COMMAND...
#
# The cluster lives in namespaces of its own: it has no network but its own loopback, and all of its
# processes end with the command. Its key, sockets and logs are in a temporary folder. It needs root.
set -euo pipefail

if [ -z "${CLSCOUT_SLURM:-}" ]; then
    [ "$(id -u)" -eq 0 ] || { echo "Slurm's daemons need root: run this with sudo" >&2; exit 1; }
    CLSCOUT_SLURM=$(mktemp -d)
    export CLSCOUT_SLURM
    trap 'rm -rf "$CLSCOUT_SLURM"' EXIT
    unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"
    exit
fi

folder=$CLSCOUT_SLURM
export SLURM_CONF=$folder/slurm.conf
chmod 755 "$folder"
hostname node1
ip link set lo up
# Slurm looks names up with AI_ADDRCONFIG, for which 127.0.0.1 does not count as an address:
# https://man7.org/linux/man-pages/man3/getaddrinfo.3.html
ip address add 127.0.0.2/8 dev lo

# The tests put their health check in check.sh. Until they do, the node is healthy.
touch "$folder/check.sh"
printf '#!/bin/sh\n. "%s/check.sh"\n' "$folder" >"$folder/health-check"
chmod +x "$folder/health-check"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=node1(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
HealthCheckProgram=$folder/health-check
HealthCheckInterval=2
HealthCheckNodeState=IDLE
NodeName=node1 NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=node1 Default=YES
END

mkdir "$folder/state" "$folder/spool"
mungekey --keyfile="$folder/munge.key"
munged --force --origin=127.0.0.1 --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
    --pid-file="$folder/munge.pid" --seed-file="$folder/munge.seed" --log-file="$folder/munge.log"
slurmctld -D >"$folder/slurmctld.log" 2>&1 &
slurmd -D >"$folder/slurmd.log" 2>&1 &

for _ in $(seq 120); do
    if [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; then
        "$@"
        exit
    fi
    sleep 0.5
done
echo "The node did not come up" >&2
cat "$folder"/*.log >&2
exit 1
