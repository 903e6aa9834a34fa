#!/usr/bin/env bash
# Shows that the tutorial's test fails when the page's output, files or code are wrong.
#
#   tutorial_test.sh COMPILER PAGE PROGRAM…
set -euo pipefail

compiler=$1 page=$2 programs=("${@:3}")
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# refuses TEXT COMMAND…
refuses() {
  local output
  if output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
    printf 'expected a failure with %s for: %s\n%s\n' "$1" "${*:2}" "$output" >&2
    exit 1
  fi
}

# Checks the real programs against the real page, after this edit.
misstate() {
  sed "$1" "$page" >page.md
  "$here/tutorial.sh" page.md "${programs[@]}"
}

misstate ''
refuses '+hp' misstate 's/^hp$/health/'
refuses '+undone: health 10' misstate '/^undone: /d'
refuses '+  "gold": 12' misstate 's/"gold": 12/"gold": 13/'
refuses '+  "copper": 1250' misstate 's/"copper": 1250/"copper": 50/'
refuses 'save3.json' misstate 's/^\(.\)save2\.json/\1save3.json/'
refuses 'mark this block' misstate 's/^\(...\)text$/\1/'
refuses '2 versions' "$here/tutorial.sh" "$page" "${programs[0]}"

# Builds and checks a small page that claims to print 3. The argument is its line 12.
miscode() {
  local fence='```'
  printf '%s\n' "${fence}cpp" '#include <cstdio>' 'int main() {' '  int lamps = 1;' '}' "$fence" \
    "${fence}cpp" 'struct Room { int lamps = 2; };' "$fence" \
    "${fence}cpp" 'lamps += Room().lamps;' "$1" "$fence" "${fence}text" 3 "$fence" >page.md
  awk -v out=. -f "$here/../../examples/tutorial/follow.awk" page.md &&
    "$compiler" 1.cpp -o program && "$here/tutorial.sh" page.md "$PWD/program"
}

miscode 'std::printf("%d\n", lamps);'
refuses page.md:12: miscode 'std::printf("%d\n", lights);'
refuses +4 miscode 'std::printf("%d\n", lamps + 1);'
refuses '' miscode 'std::printf("%d\n", lamps); return 1;'
