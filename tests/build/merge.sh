#!/usr/bin/env bash
# usage: merge.sh CASE PROGRAM
#
# Merges a level in a git repository, with the driver set up as docs/merging.md has it.
# shellcheck source=tests/build/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

command -v git >/dev/null || skip "it needs git"
driver=$2
level="levels/the cave.json"

# No setting of the person who runs the tests may matter.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 LC_ALL=C
git init -q -b ours .
git config user.name Test
git config user.email test@example.invalid
git config merge.tain.driver "'$driver' %O %A %B %P"
write .gitattributes '*.json merge=tain'

commit() {
  git add -A
  git commit -q -m "$1"
}

# Prints a level with the entities $1, whose boss has the health $2 and the speed $3.
level() {
  local refs name
  refs=$(for name in $1; do printf '        {"%sref": "%s"},\n' '$' "$name"; done)
  # shellcheck disable=SC2016  # they are JSON's keys
  {
    printf '{\n  "$scene": 1,\n  "root": {"$ref": "level"},\n  "objects": {\n'
    printf '    "boss": {\n      "$type": "Enemy",\n      "health": %s,\n      "speed": %s\n    },\n' "$2" "$3"
    printf '    "level": {\n      "$type": "Level",\n      "entities": [\n%s\n      ]\n    }' "${refs%,}"
    for name in $1; do
      [[ $name == boss ]] || printf ',\n    "%s": {\n      "$type": "Prop"\n    }' "$name"
    done
    printf '\n  }\n}\n'
  }
}

# Commits two texts as the level on two branches, and ends on ours, in the level's folder.
diverge() {
  commit base
  git checkout -q -b theirs
  write "$level" "$2"
  commit theirs
  git checkout -q ours
  write "$level" "$1"
  commit ours
  cd levels || exit
}

has_level() { diff -u <(level "$@") "the cave.json" || fail "the level is not as expected"; }

start() {
  mkdir levels
  level boss 100 2 >"$level"
}

test_clean() {
  start
  diverge "$(level "boss barrel" 150 2)" "$(level "boss candle" 100 3)"
  succeeds git merge -m merged theirs
  has_level "boss barrel candle" 150 3
  [[ -z $(git status --porcelain) ]] || fail "the merge is not committed"
}

test_conflict() {
  start
  diverge "$(level boss 150 2)" "$(level "boss candle" 175 3)"
  fails git merge -m merged theirs
  said "$level: objects[boss].health: both sides have changed it base: 100 ours: 150 theirs: 175"
  has_level "boss candle" 150 3
  [[ $(git status --porcelain) == UU* ]] || fail "git does not list the conflict"
  diff <(level "boss candle" 175 3) <(git show ":3:$level") || fail "theirs is lost"
}

test_added_by_both() {
  diverge "$(level "boss barrel" 100 2)" "$(level "boss candle" 100 2)"
  succeeds git merge -m merged theirs
  has_level "boss barrel candle" 100 2
}

test_bad_input() {
  start
  diverge "$(level boss 150 2)" "$(level boss many 2)"
  fails git merge -m merged theirs
  said "$level is not merged, and is still as ours has it: theirs.objects.boss.health"
  has_level boss 150 2
  fails "$driver" missing.json "the cave.json" "the cave.json"
  said missing.json
  has_level boss 150 2
}

"test_$1"
