#!/usr/bin/env bash
# usage: same_output.sh EXPECTED PROGRAM
#        same_output.sh --run OTHER_PROGRAM PROGRAM
#
# Passes if PROGRAM succeeds and prints exactly what the file EXPECTED holds, or what OTHER_PROGRAM prints.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if [[ $1 == --run ]]; then
  shift
  "$1" >"$scratch/expected"
else
  cp "$1" "$scratch/expected"
fi
"$2" >"$scratch/actual"

if [[ ! -s $scratch/actual ]]; then
  echo "$2 printed nothing" >&2
  exit 1
fi
diff -u --label "$1" --label "$2" "$scratch/expected" "$scratch/actual"
