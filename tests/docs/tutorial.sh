#!/usr/bin/env bash
# Runs the versions of a tutorial's program, in order and in one folder. Passes if each prints what the page says,
# and leaves the files that the page shows.
#
#   tutorial.sh PAGE PROGRAM…
set -euo pipefail
shopt -s nullglob

page=$1
shift
stated=$(mktemp -d)
trap 'rm -rf "$stated"' EXIT
awk -v out="$stated" -f "$(dirname "$0")/../../examples/tutorial/follow.awk" "$page"

sources=("$stated"/*.cpp)
if ((${#sources[@]} != $#)); then
  echo "$page has ${#sources[@]} versions of its program, but $# were built" >&2
  exit 1
fi

mkdir "$stated/game"
cd "$stated/game"
version=0
for program in "$@"; do
  ((++version))
  "$program" >"$stated/printed"
  diff -u --label "$page" --label "the output of version $version" "$stated/$version.txt" "$stated/printed"
  file=0
  while IFS= read -r name; do
    ((++file))
    diff -u --label "$page" --label "$name" "$stated/$version.file.$file" "$name"
  done <"$stated/$version.files"
done
