#!/usr/bin/env bash
# Usage: tools/fuzz.sh FOLDER [TARGET|all] [SECONDS]
# Runs the fuzzers that were built in FOLDER, one after another. Inputs worth keeping gather in
# FOLDER/corpus, and one that fails is left in FOLDER.
set -euo pipefail

cd "$1"
folder=$PWD
wanted=${2:-all}
seconds=${3:-60}

targets=("$folder/bin/fuzz_$wanted")
if [[ $wanted == all ]]; then targets=("$folder"/bin/fuzz_*); fi
if [[ ! -x ${targets[0]} ]]; then
    echo "fuzz: no target named '$wanted'; see tests/fuzz/fuzz_*.c" >&2
    exit 2
fi

for program in "${targets[@]}"; do
    name=${program##*/fuzz_}
    log=$folder/$name.log
    if ! "$program" -max_total_time="$seconds" -timeout=10 -max_len=4096 \
        -artifact_prefix="$name-" "$folder/corpus/$name" 2>"$log"; then
        tail -n 60 "$log" >&2
        # The command's targets can write only in their scratch folder.
        find . -path "./scratch-*/$name-*" -exec mv {} . \;
        rm -rf scratch-*
        exit 1
    fi
    echo "$name: $(tail -n 1 "$log")"
done
