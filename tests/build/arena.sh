#!/usr/bin/env bash
# usage: arena.sh PROGRAM
#
# Drives the arena without a window, in a copy of its content.
set -euo pipefail

arena=$1
example=$(dirname -- "${BASH_SOURCE[0]}")/../../examples/arena
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$example/content" "$scratch/content"

if grep -Eq '#include ".*game' "$example"/editor/*; then
  echo "the editor includes a header of the game" >&2
  exit 1
fi

cd "$scratch"

# Reads lines of the form `COMMAND` or `COMMAND => PATTERN`, runs the commands, and matches all that is printed.
expect() {
  local script output patterns lines i
  script=$(cat)
  output=$(awk -F ' => ' '{ print $1 }' <<<"$script" | env -u DISPLAY "$arena" --headless --content content 2>&1)
  mapfile -t patterns < <(awk -F ' => ' 'NF > 1 { print $2 }' <<<"$script")
  mapfile -t lines <<<"$output"
  for ((i = 0; i < ${#patterns[@]} || i < ${#lines[@]}; ++i)); do
    # shellcheck disable=SC2053  # it is a pattern
    if [[ ${lines[i]-<nothing>} != ${patterns[i]-<nothing more>} ]]; then
      printf '%s: expected "%s" as line %d of:\n%s\n' "$1" "${patterns[i]-}" $((i + 1)) "$output" >&2
      exit 1
    fi
  done
}

expect "editing and undoing" <<'END'
spawn Enemy probe
set probe.health 61
get probe.health => 61
call probe.hurt 10 => 51
undo
get probe.health => 61
undo
undo
get probe.health => error: *probe*
redo
redo
get probe.health => 61
gc => freed *
delete probe
gc => freed 0 of *
undo
get probe.health => 61
END

expect "mistakes" <<'END'
spawn Enemi => error: *Enemy*
spawn Glow => error: *cannot be spawned*
spawn Enemy hero => error: *already*
set hero.health 5000 => error: *bounds*
tick -1 => error: *number of ticks*
load missing.json => error: missing.json*
save => error: usage: save FILE
prefab level whole => error: *level itself*
help save => save FILE *
get hero.health => 100
quit
get hero.health
END

expect "undoing after the game has removed an earlier entity" <<'END'
spawn Enemy first
spawn Enemy second
set goblin.health 0
tick
undo
undo
list Enemy => ogre *
 => goblin2 *
 => goblin3 *
 => first *
END

expect "saving, loading and reloading" <<'END'
gc => freed *
spawn arena::Enemy probe
set probe.health 61
attach probe Regeneration
save one.json
save "two words.bin"
tick 61
get probe.health => 65
reload => *objects*
get probe.health => 65
undo
get probe.components => \[\]
load one.json
get probe.health => 61
gc => freed 13 of 26 objects
set probe.health 1
load two words.bin
get probe.components[Regeneration].per_second => 4
get probe.health => 61
END

printf '\xef\xbb\xbfprint("first")\r\n\r\nfind("probe").helth = 1\r\n' >"my script.lua"
expect "scripts" <<'END'
spawn Enemy probe
lua find("probe").health = 61
get probe.health => 61
lua print(find("probe"):hurt(10), 'a # b', # "\65") => 51?a # b?1
undo
lua find("probe").health => 61
lua find("probe"):heal(0) => 61
lua find("nobody").health = 1 => error: console:1: attempt to index a nil value*
lua x = = 1 => error: console:1: unexpected symbol*
lua error({}) => error: table: *
run my script.lua => first
 => error: my script.lua:3: arena::Enemy has no property "helth"; did you mean "health"?
run missing.lua => error: cannot open missing.lua*
lua held = find("probe").position
reload => *objects*
lua held.x = 3
get probe.position.x => 3
delete probe
lua print(held.x) => error: console:1: *has been destroyed
definitions arena.d.lua
END
grep -q '^---@class arena.Enemy-members$' arena.d.lua
grep -q '^function find(name) end$' arena.d.lua

expect "an enemy whose behaviour is a script" <<'END'
set hero.position {x=-12, y=-7}
lua start = tain.clone(find("ogre").position)
tick 30
lua find("ogre").position.x > start.x + 0.2 => true
set ogre.health 10
reload => *objects*
tick
get ogre.strength => 20
set ogre.behaviour dance
tick => error: *behaviours.lua:*unknown behaviour dance
END

expect "prefabs" <<'END'
set goblin2.strength 9
prefab goblin2 goblin
get goblin3.strength => 9
get goblin3.health => 25
prefab ogre boss
place boss second
get second.max_health => 300
END

expect "an edit that is undone after a reload leaves no override" <<'END'
set goblin3.strength 99
reload => *objects*
undo
set goblin.strength 8
prefab goblin goblin
get goblin3.strength => 8
END
