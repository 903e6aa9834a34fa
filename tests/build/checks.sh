#!/usr/bin/env bash
# Gives each of the build's checks bad input, to show that it can fail and for the right reason.
# shellcheck source=tests/build/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

test_layers_reports_each_breach() {
  local layers=(cmake "-DINCLUDE_DIR=$PWD" -P "$root/tests/build/layers.cmake")
  write tain/annotations.hpp '#include <cstddef>'
  write tain/markers.hpp '#if __cpp_impl_reflection' '#include <tain/detail/describe/a.hpp>' '#endif'
  write tain/detail/describe/a.hpp '#include <tain/annotations.hpp>' '#ifdef __cpp_impl_reflection' '#endif'
  write tain/detail/type/b.hpp '#include "../describe/a.hpp"' '// #include <tain/detail/value/c.hpp>'
  write tain/detail/value/c.hpp '#include "tain/detail/type/b.hpp"'
  write tain/detail/json/d.hpp '#include <simdjson.h>'
  write tain/detail/json/d.ipp '#include <tain/detail/json/d.hpp>' '#include <tain/json.hpp>'
  write tain/detail/check/f.hpp '#include <tain/json.hpp>'
  write tain/tain.hpp '#include "detail/value/c.hpp"'
  write tain/json.hpp '#include <tain/tain.hpp>' '#ifndef TAIN_COMPILED' '#include <tain/detail/json/d.ipp>' '#endif'
  succeeds "${layers[@]}"

  # Adds the line $2 to the header $1, expects the complaint $3, and takes the line out again.
  breach() {
    cp "tain/$1" original
    echo "$2" >>"tain/$1"
    fails "${layers[@]}"
    said "$3"
    mv original "tain/$1"
  }
  breach detail/type/b.hpp '#include <tain/detail/value/c.hpp>' 'type/b.hpp includes tain/detail/value/c.hpp'
  breach detail/type/b.hpp '#  include "../value/c.hpp"' 'type/b.hpp includes tain/detail/value/c.hpp'
  breach detail/value/c.hpp '#include <tain/json.hpp>' 'value/c.hpp includes tain/json.hpp'
  breach detail/json/d.hpp '#include <tain/detail/check/f.hpp>' 'json/d.hpp includes tain/detail/check/f.hpp'
  breach annotations.hpp '#include <tain/detail/type/b.hpp>' 'tain/annotations.hpp reaches the tables'
  breach markers.hpp '#include "tain.hpp"' 'tain/markers.hpp reaches the tables in tain/detail/type/b.hpp'
  breach tain.hpp '#include <tain/detail/json/d.hpp>' 'third-party header simdjson.h through tain/detail/json/d.hpp'
  breach tain.hpp '#include <tain/detail/json/d.hpp>' 'tain/tain.hpp reaches tain/detail/json/d.hpp but not its def'
  breach detail/value/c.hpp '#include <windows.h>' 'tain/json.hpp reaches windows.h through tain/detail/value/c.hpp'
  breach tain.hpp '#include <tain/detail/json/d.ipp>' 'reaches tain/detail/json/d.ipp even with TAIN_COMPILED'
  breach detail/value/c.hpp '#if __cpp_impl_reflection' 'value/c.hpp tests for reflection'
  write tain/detail/json/e.ipp ''
  write tain/detail/misc/e.hpp ''
  fails "${layers[@]}"
  said 'tain/json.hpp does not reach tain/detail/json/e.ipp'
  said 'tain/detail/misc/e.hpp has no place'
}

test_a_header_that_cannot_stand_alone_fails_the_build() {
  skeleton
  write project/include/tain/leans.hpp '#pragma once' 'inline std::string text;'
  write project/include/tain/warns.hpp '#pragma once' 'inline void ignore(int value) {}'
  write project/include/tain/unguarded.hpp 'struct Twice {};'
  succeeds cmake -S project -B tree -DTAIN_TEST_BUILD=OFF -DTAIN_REFLECTION=OFF
  succeeds cmake --build tree --target alone_tain
  fails cmake --build tree --target alone_leans
  said 'leans.hpp:2'
  fails cmake --build tree --target alone_warns
  said 'unused-parameter'
  fails cmake --build tree --target alone_unguarded
  said 'redefinition'

  rm project/include/tain/{leans,warns,unguarded}.hpp
  succeeds cmake --build tree --target all_headers
  write project/include/tain/defines.hpp '#pragma once' 'int not_inline = 1;'
  fails cmake --build tree --target all_headers
  said 'not_inline'
}

# A switch with a default would swallow the new shape, and so would be missing from the errors.
test_a_new_shape_is_an_error_in_every_switch_over_shapes() {
  [[ -n ${TAIN_ENV:-} ]] || skip 'only the pinned environment is sure to have the libraries'
  local switches errors
  cp -R "$root/include" .
  sed -i '/^enum class Shape /a\  novel,' include/tain/detail/type/data.hpp
  # Where each switch is, whose next line is a case of a shape.
  switches=$(grep -rnE -B1 '^ *case (detail::)?Shape::' include | sed -n 's/^\(.*pp\)-\([0-9]*\)- *switch .*/\1:\2/p' | sort)
  printf '#include <tain/%s.hpp>\n' binary check edit file imgui json lua module net schema >all.cpp
  fails "$CXX" -std=c++23 -fsyntax-only --param=ggc-min-heapsize=1000000 -Werror=switch -Iinclude -isystem "$TAIN_ENV/include" \
    -DTAIN_CHECK_{JSON,BINARY,IMGUI,LUA,MODULE} all.cpp
  errors=$(sed -n 's/^\([^:]*:[0-9]*\):[0-9]*: error: .*novel.*/\1/p' <<<"$output" | sort -u)
  [[ -n $switches && $errors == "$switches" ]] || fail "$(diff <(echo "$switches") <(echo "$errors"))"
}

test_compile_fail_accepts_only_the_one_expected_error() {
  local check=$root/tests/compile_fail/check.sh
  write cases.cpp \
    '#if CASE == 1' '// error: a; [[=b]] *' 'static_assert(false, "a; [[=b]] *");' \
    '#elif CASE == 2' '// error: compiles' \
    '#elif CASE == 3' '// error: wanted' 'static_assert(false, "other");  // wanted' \
    '#elif CASE == 4' '// error: first' 'static_assert(false, "first");' 'static_assert(false, "second");' \
    '#elif CASE == 5' '// error (reflection): absent' '// error (macro): here' 'static_assert(false, "here");' \
    '#elif CASE == 6' '// error (reflection): only' \
    '#endif'
  succeeds "$check" list cases.cpp macro
  [[ $output == $'0\n1\n2\n3\n4\n5' ]] || fail "listed $output"
  succeeds "$check" run cases.cpp macro 0 "$CXX"
  succeeds "$check" run cases.cpp macro 1 "$CXX"
  fails "$check" run cases.cpp macro 2 "$CXX"
  said 'case 2 compiled'
  fails "$check" run cases.cpp macro 3 "$CXX"
  said 'did not say: wanted'
  fails "$check" run cases.cpp macro 4 "$CXX"
  said '2 errors instead of one'
  succeeds "$check" run cases.cpp macro 5 "$CXX"
  fails "$check" run cases.cpp reflection 5 "$CXX"
  said 'did not say: absent'

  echo 'broken' >>cases.cpp
  fails "$check" run cases.cpp macro 0 "$CXX"
  said 'must compile'

  write cases.cpp '#if CASE == 1' '// error (reflexion): text' '#endif'
  fails "$check" list cases.cpp macro
  said 'case 1 must open with'
  write cases.cpp '#if CASE == 1' '// error: a' '#elif CASE == 1' '// error: b' '#endif'
  fails "$check" list cases.cpp macro
  said 'appears twice'
}

test_same_output_refuses_a_difference_silence_and_a_crash() {
  local check=$root/tests/build/same_output.sh
  write one '#!/bin/sh' 'echo 1'
  write two '#!/bin/sh' 'echo 2'
  write silent '#!/bin/sh'
  write crash '#!/bin/sh' 'echo 1' 'exit 3'
  chmod +x one two silent crash
  write expected 1
  succeeds "$check" expected ./one
  succeeds "$check" --run ./one ./one
  fails "$check" expected ./two
  fails "$check" --run ./one ./two
  fails "$check" --run ./silent ./silent
  fails "$check" expected ./crash
  fails "$check" --run ./crash ./one
}

"test_$1"
