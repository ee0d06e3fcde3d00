#!/usr/bin/env bash
# Lays out a release as it is installed under a prefix such as /usr: the binary, man pages,
# completions, the manual with its samples, and the licences.
# Usage: stage.sh FOLDER TARGET BINARY HOST_BINARY
# HOST_BINARY is a build that runs here. It writes the pages and the completions.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$1 target=$2 binary=$3 host=$4
share=$folder/share

# completion SHELL FILE
completion() {
    "$host" completions "$1" | install -D -m 644 /dev/stdin "$share/$2"
}

# The licence files of each crate that is compiled into the binary.
third_party_licences() {
    local used
    used=$(cargo tree --locked --package clscout-cli --target "$target" --edges normal,no-proc-macro \
        --prefix none --format '{p}' | cut -d ' ' -f 1,2)
    cargo metadata --locked --format-version 1 --filter-platform "$target" |
        jq -r --arg used "$used" '.packages[] | select(.source)
            | select("\(.name) v\(.version)" | IN($used | splits("\n")))
            | [.name, .version, .license, .manifest_path] | @tsv' |
        while IFS=$'\t' read -r name version licence manifest; do
            printf '\n==== %s %s (%s)\n\n' "$name" "$version" "$licence"
            find "$(dirname "$manifest")" -maxdepth 1 -type f \
                \( -iname 'licen[sc]e*' -o -iname 'copy*' -o -iname 'notice*' \) -print0 |
                sort -z | xargs -0 -r cat
        done
}

rm -rf "$folder"
install -D -t "$folder/bin" "$binary"
"$host" man "$share/man/man1"
completion bash bash-completion/completions/clscout
completion fish fish/vendor_completions.d/clscout.fish
completion zsh zsh/site-functions/_clscout
completion powershell powershell/clscout.ps1
install -D -m 644 -t "$share/doc/clscout" README.md CONTRIBUTING.md LICENSE-APACHE LICENSE-MIT
install -D -m 644 -t "$share/doc/clscout/docs" docs/*
install -D -m 644 -t "$share/doc/clscout/samples" samples/*
third_party_licences >"$share/doc/clscout/LICENSE-THIRD-PARTY"
