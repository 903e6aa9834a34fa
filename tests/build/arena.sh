#!/usr/bin/env bash
# usage: arena.sh PROGRAM
#
# Drives the arena without a window, in a copy of its content.
set -euo pipefail

arena=$1
example=$(dirname -- "${BASH_SOURCE[0]}")/../../examples/arena
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$example/content" "$scratch/original"

if grep -Eq '#include ".*game' "$example"/editor/*; then
  echo "the editor includes a header of the game" >&2
  exit 1
fi

cd "$scratch"

# Reads lines of the form `COMMAND` or `COMMAND => PATTERN`, runs them on fresh content, and matches what they print.
# A line that starts with `!` is for the shell, which plays a colleague who changes a file meanwhile.
expect() {
  local script output patterns lines i
  script=$(cat)
  rm -rf content
  cp -r original content
  output=$(awk -F ' => ' '{ print $1 }' <<<"$script" | sed 's/^!\(.*\)/lua do assert(os.execute [=[\1 ]=]) end/' |
    env -u DISPLAY "$arena" --headless --content content 2>&1)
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

expect "an instance's name and position are its own" <<'END'
set goblin2.strength 9
prefab goblin2 goblin
place goblin
get goblin4.position => {x=0, y=0}
get goblin.name => goblin
revert goblin3
get goblin3.health => 40
get goblin3.position => {x=3, y=-3.2}
END

expect "undoing apply and unpack" <<'END'
set goblin2.strength 9
prefab goblin2 goblin
undo
! cmp original/prefabs/goblin.json content/prefabs/goblin.json
get goblin3.strength => 3
get goblin2.strength => 9
redo
get goblin3.strength => 9
unpack goblin3
revert goblin3 => error: *no instance*
undo
revert goblin3
get goblin3.health => 40
END

expect "play runs on a copy" <<'END'
stop => error: *not playing
set ogre.health 200
save before.json
set ogre.strength 50
select goblin2
lua held = find("ogre")
play
status => before.json\*, playing, goblin2 selected
undo => error: *nothing to undo
tick 600
lua find("level").clock > 9.9 => true
lua find("hero").position.x > -9 => true
set ogre.strength 1
delete pillar
spawn Enemy extra
lua held.health = 1 => error: *ogre belongs to the level*
prefab goblin3 goblin => error: *stop it first
open goblin => error: *stop it first
reload => *objects*
undo
get extra.health => error: *extra*
save during.json => saved during.json as it was before play
stop
status => during.json, goblin2 selected
save after.json
! cmp during.json after.json
lua held.strength => 50
undo
status => after.json\*, goblin2 selected
save after.json
! cmp before.json after.json
undo
get ogre.health => 220
play
tick 60
load before.json
status => before.json
play
quit
END
cmp original/arena.json content/arena.json

expect "opening a prefab keeps the level's history" <<'END'
set hero.health 61
delete pillar
select hero
open goblin
status => Prefab goblin, goblin selected
undo => error: *nothing to undo
set goblin.strength 7
set goblin.strength 8
status => Prefab goblin\*, goblin selected
reload => *objects*
undo
play => error: *close it first
close save
status => arena.json\*, hero selected
get goblin3.strength => 7
open brazier
set brazier.radius 2
close discard
get brazier2.radius => 0.3
undo
get pillar.radius => 0.7
undo
get hero.health => 100
status => arena.json, hero selected
END

expect "a scene that changes on disk" <<'END'
set hero.health 61
! touch content/arena.json
save content/arena.json
set hero.health 62
! sed -i 's/"health": 220/"health": 111/' content/arena.json
save ./content/../content/arena.json => arena.json has changed on disk
 => error: arena.json has changed on disk, so nothing was saved*force*
status => arena.json\*, changed on disk
load content/arena.json
get ogre.health => 111
save content/arena.json
! echo '<<<<<<< ours' >>content/arena.json
load content/arena.json => arena.json has changed on disk
 => error: content/arena.json*
save content/arena.json => error: *nothing was saved*
save mine.bin
save content/arena.json => error: *nothing was saved*
! grep -q ours content/arena.json
force save content/arena.json
load content/arena.json
! rm content/arena.json
status => arena.json has been deleted
 => arena.json\*
save content/arena.json
status => arena.json
END

expect "a prefab that changes on disk" <<'END'
! sed -i 's/"strength": 3/"strength": 14/' content/prefabs/goblin.json
get goblin3.strength => the prefab goblin has changed on disk
 => 14
prefab ogre goblin => error: goblin.json has changed on disk, so nothing was saved*
set goblin.sight 9
prefab goblin goblin
! grep -q '"strength": 14' content/prefabs/goblin.json
open goblin
set goblin.max_health 50
! sed -i 's/"strength": 14/"strength": 5/' content/prefabs/goblin.json
close save => the prefab goblin has changed on disk
 => error: goblin.json has changed on disk, so nothing was saved*
status => Prefab goblin\*, changed on disk, goblin selected
! grep -q '"strength": 5' content/prefabs/goblin.json
force close save
get goblin3.max_health => 50
get goblin3.strength => 14
! echo '<<<<<<< ours' >>content/prefabs/goblin.json
get goblin3.strength => the prefab goblin has changed on disk
 => error: *goblin.json*
 => 14
prefab goblin2 goblin => error: *goblin.json*
! grep -q ours content/prefabs/goblin.json
END

expect "undoing an apply after the prefab has changed on disk" <<'END'
set goblin.strength 9
prefab goblin goblin
! sed -i 's/"speed": 2.5/"speed": 4.25/' content/prefabs/goblin.json
undo => the prefab goblin has changed on disk
 => error: *
! grep -q '"speed": 4.25' content/prefabs/goblin.json
END

expect "a damaged scene" <<'END'
problems => no problems
! sed -i 's/{".ref": "pillar"}/{"$ref": "statue"}/; s/"set": "temper"/"set": "mood"/' content/arena.json
! sed -i 's/prefab": "brazier"/prefab": "torch"/' content/arena.json && mv content/arena.json damaged.json => *changed*
load damaged.json => arena.json has been deleted
 => missing_prefab *
 => missing_prefab *
 => dangling *
 => kept *mood*
 => kept *pillar*
problems => 1 missing prefab at level.entities\[5\]: *torch*
 => 2 missing prefab at level.entities\[6\]: *torch*
 => 3 dangling reference at level.entities\[7\]: *statue*
 => 4 lost override at goblin2.mood: *goblin*
problems 5 => error: there is no problem 5*
problems 4
status => damaged.json, goblin2 selected
revert goblin2 mood
delete hero
spawn Enemy probe
undo
play
tick 5
stop
tick
gc => freed *
save damaged.json
! cp content/prefabs/brazier.json content/prefabs/torch.json
load damaged.json => the prefab torch has changed on disk
 => open the scene again to get its instances back
 => dangling *
 => kept *pillar*
get brazier2.position => {x=3.5, y=2.5}
problems => 1 dangling reference at level.entities\[6\]: *statue*
END
