#!/usr/bin/env bash
# Checks that a mistake gives exactly one compile error, and that the error says the right thing.
#
#   check.sh list FILE BACKEND                     prints the cases that apply to the backend
#   check.sh run FILE BACKEND CASE COMPILER ARG…   checks one of them
#
# A case is an `#if CASE == n` or `#elif CASE == n` block that opens with one or more of
#
#   // error: literal text
#   // error (reflection): literal text
#   // error (macro): literal text
#
# Case 0 selects no block and must compile, which shows that each error comes from its own block.
set -euo pipefail
# GCC quotes names with plain apostrophes only in this locale.
export LC_ALL=C

mode=$1 file=$2 backend=$3

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

# Prints "CASE TEXT" for each expectation on this backend. A slip in the format is an error, because it
# would otherwise drop a case in silence.
expectations() {
  local line current='' pending='' seen=' ' number=0
  local opening='^ *# *(el)?if +CASE *== *([0-9]+) *(//.*)?$' stray='^ *(# *(el)?if.*[^A-Z_]CASE|// error[ :])'
  local expectation='^ *// error( \((reflection|macro)\))?: (.+)$' comment='^ *//'
  while IFS= read -r line || [[ -n $line ]]; do
    number=$((number + 1))
    if [[ -n $current && $line =~ $expectation ]]; then
      pending=
      if [[ ${BASH_REMATCH[2]:-$backend} == "$backend" ]]; then echo "$current ${BASH_REMATCH[3]}"; fi
    elif [[ -n $pending ]]; then
      fail "$file:$number: case $current must open with an \"// error: …\" line"
    elif [[ -n $current && $line =~ $comment ]]; then
      fail "$file:$number: an expectation of case $current runs over two lines; shorten it"
    elif [[ $line =~ $opening ]]; then
      current=${BASH_REMATCH[2]} pending=yes
      [[ $seen != *" $current "* ]] || fail "$file:$number: case $current appears twice"
      seen+="$current "
      if [[ $current == 0 ]]; then current='' pending=''; fi
    elif [[ $line =~ $stray ]]; then
      fail "$file:$number: this is neither \"#if CASE == n\" nor an expectation right after one"
    else
      current=
    fi
  done <"$file"
  [[ $seen != ' ' ]] || fail "$file has no cases"
}

expected=$(expectations)

if [[ $mode == list ]]; then
  # A file with no case for this backend may use syntax that the backend lacks.
  if [[ -n $expected ]]; then echo 0 && cut -d' ' -f1 <<<"$expected" | uniq; fi
  exit
fi

case=$4
shift 4
status=0
# Quoted source lines are turned off, or they could supply the expected text themselves.
output=$("$@" -fsyntax-only -fdiagnostics-color=never -fno-diagnostics-show-caret "-DCASE=$case" "$file" 2>&1) ||
  status=$?
printf '%s\n' "$output"

if [[ $case == 0 ]]; then
  ((status == 0)) || fail "$file must compile when no case is selected"
  exit
fi

((status != 0)) || fail "case $case compiled"
errors=$(grep -c 'error: ' <<<"$output" || true)
((errors == 1)) || fail "case $case gave $errors errors instead of one"
texts=$(sed -n "s/^$case //p" <<<"$expected")
[[ -n $texts ]] || fail "$file has no case $case for the $backend backend"
while IFS= read -r text; do
  [[ $output == *"$text"* ]] || fail "case $case did not say: $text"
done <<<"$texts"
