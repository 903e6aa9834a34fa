#!/usr/bin/env bash
# Configures the tutorial's CMakeLists.txt as a project of its own, laid out as the page says. Building it would
# compile once more what examples/tutorial has compiled with the same targets.
#
#   tutorial_project.sh PAGE CMAKE ARG…
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT

awk -v out="$project" -f "$root/examples/tutorial/follow.awk" "$1"
mv "$project/1.cpp" "$project/main.cpp"
ln -s "$root" "$project/tain"
"${@:2}" -S "$project" -B "$project/build"
