#!/usr/bin/env bash
# usage: multiplayer.sh PROGRAM [MACRO_BUILD]
#
# Plays matches in real processes over loopback. With MACRO_BUILD, PROGRAM is a reflection build that serves it.
# shellcheck source=tests/build/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

server=$1 client=${2:-$1}

count() { grep -Ec "$1" <<<"$output" || true; }

succeeds "$server" --clients 3 --loss 0.3 --ticks 400 --client-program "$client"
(($(count '^state [0-9a-f]{16}$') == 4)) || fail "expected four states in:"$'\n'"$output"
(($(grep '^state ' <<<"$output" | sort -u | wc -l) == 1)) || fail "the states differ:"$'\n'"$output"
(($(count '^sent [1-9][0-9]* bytes$') == 1)) || fail "expected the bytes sent in:"$'\n'"$output"
# Harm is counted by a notify function. A shout is a call to the server, and then a multicast.
(($(count '^client .*saw [1-9][0-9]* harm, heard [1-9][0-9]* shouts') == 3)) ||
  fail "a client missed the match:"$'\n'"$output"
if (($# == 2)); then
  said 'server (reflection backend)'
  said 'client (macro backend)'
fi

# Each client fails by itself if its prediction is off, or if its enemies jump.
succeeds "$server" --clients 2 --loss 0.1 --delay 100 --ticks 400 --client-program "$client"
(($(count '^client: predicted up to [1-9][0-9]+ steps.*drew [1-9][0-9]+ moves') == 2)) ||
  fail "a client did not predict or interpolate:"$'\n'"$output"

for arguments in '--clients 0' '--loss 1.5' '--loss nan' '--ticks -1' '--ticks 4x' --ticks '--host x'; do
  read -ra words <<<"$arguments"
  fails "$server" "${words[@]}"
  said 'usage: multiplayer'
done

fails "$server" --client-program ./missing
said 'a client ended before the match did'

# A client that finds another digest exits as this one does.
write differs '#!/bin/sh' "\"$client\" \"\$@\"" 'exit 1'
# shellcheck disable=SC2016
write stuck '#!/bin/sh' 'echo $$ >pid' 'exec sleep 600'
chmod +x differs stuck
fails "$server" --clients 1 --ticks 1 --client-program ./differs
said 'a client failed'

fails "$server" --clients 1 --timeout 1 --client-program ./stuck
said 'timed out waiting for the clients to join'
[[ ! -s pid ]] || ! kill -0 "$(<pid)" 2>/dev/null || fail 'the server left its client behind'
