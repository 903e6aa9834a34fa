#!/usr/bin/env bash
# Tests the run scripts and cmake/toolchain.sh on a skeleton project, with a stand-in for the conda client.
# shellcheck source=tests/build/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# Leaves a machine that has a compiler and CMake, but no conda client and no environment.
bare_machine() {
  local tool path
  mkdir bin
  for tool in as basename bash cat cksum cmake dirname flock getconf grep ld make mkdir mv ninja nproc rm sed \
    sh sleep touch tr uname chmod wc; do
    if path=$(command -v "$tool"); then ln -s "$path" bin; fi
  done
  unset "${!TAIN_@}" MAMBA_EXE CONDA_EXE CMAKE_CXX_COMPILER_LAUNCHER
  export PATH=$PWD/bin XDG_CACHE_HOME=$PWD/cache
  hash -r
  # The folder of links goes with the scratch folder, so the clean-up needs the real program.
  # shellcheck disable=SC2064
  trap "$(command -p -v rm) -rf '$scratch'" EXIT
}

test_examples_run_without_conda() {
  if command -v g++-12 >/dev/null; then
    CXX=$(command -v g++-12)
  elif [[ $BEST_BACKEND == reflection ]]; then
    skip 'there is no compiler without reflection'
  fi
  skeleton
  bare_machine
  write project/examples/quickstart.cpp '// needs: reflection' 'int main() {}'
  write project/examples/broken.cpp 'this is never built'
  write project/examples/show.cpp '#include <cstdio>' \
    'int main(int, char** argv) { std::putchar(std::fgetc(std::fopen(argv[1], "r"))); return 7; }'
  write 'elsewhere/an input' x
  cd elsewhere

  local status=0
  ../project/examples/run show 'an input' >stdout 2>stderr || status=$?
  output=$(<stderr)
  said 'found no micromamba, mamba or conda'
  said 'this is the macro backend'
  said 'To get GCC 16'
  [[ $status == 7 && $(<stdout) == x ]] || fail "the example exited with $status and printed: $(<stdout)"

  fails ../project/examples/run
  said 'the quickstart example needs C++26 reflection (GCC 16)'
  said 'can build: broken show'
  fails ../project/examples/run shw
  said 'no example called "shw". The examples are: broken quickstart show'
}

test_enet_is_skipped_without_apt_unless_it_is_required() {
  skeleton
  bare_machine
  write project/examples/online.cpp '// needs: enet' 'int main() {}'
  # Hides an ENet that this machine has installed.
  write nothing.cmake "set(CMAKE_FIND_ROOT_PATH \"$PWD\")" 'set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)'
  export CMAKE_TOOLCHAIN_FILE=$PWD/nothing.cmake
  fails project/examples/run online
  said 'ENet is skipped'
  said 'the online example needs ENet 1.3'

  succeeds cmake project/build/examples -DTAIN_REQUIRE_LIBRARIES=ON
  fails cmake project/build/examples -DTAIN_REQUIRE_ENET=ON
  said 'Could not find ENet 1.3'
  TAIN_REQUIRE_ENET=1 fails project/tests/run macro
  said 'must not skip ENet'
}

test_google_benchmarks_flags_reach_each_topic() {
  skeleton
  mkdir -p project/bench
  cp "$root/bench/run" project/bench
  bare_machine
  local topic
  write project/bench/CMakeLists.txt 'cmake_minimum_required(VERSION 3.25)' 'project(bench NONE)' \
    'file(COPY bin DESTINATION .)' 'add_custom_target(bench_heap)' 'add_custom_target(bench_net)'
  for topic in heap net; do
    write "project/bench/topics/$topic.cpp" ''
    write "project/bench/bin/$topic" '#!/bin/sh' "echo \"$topic: \$*\""
    chmod +x "project/bench/bin/$topic"
  done
  succeeds project/bench/run --benchmark_repetitions=3 --benchmark_out=all.json
  said 'heap: --benchmark_repetitions=3 --benchmark_out=all-heap.json'
  said 'net: --benchmark_repetitions=3 --benchmark_out=all-net.json'
  succeeds project/bench/run --benchmark_out=one.json net/tick --check
  said 'net: --check --benchmark_out=one.json tick'
}

test_a_failure_in_a_merged_area_fails_the_run_and_an_area_builds_alone() {
  [[ -n ${TAIN_ENV:-} ]] || skip 'only the pinned environment is sure to have GoogleTest'
  skeleton
  export TAIN_BUILD_DIR=$PWD/build
  unset GTEST_FILTER
  write project/tests/good/a_test.cpp '#include <gtest/gtest.h>' 'TEST(Good, Passes) {}'
  write project/tests/bad/a_test.cpp '#include <gtest/gtest.h>' 'TEST(Bad, Fails) { FAIL() << REASON; }'
  # shellcheck disable=SC2016
  write project/tests/bad/area.cmake 'target_compile_definitions(${area_target} PRIVATE REASON="on purpose")'
  fails project/tests/run macro
  said 'bad+good'
  said 'on purpose'

  write project/tests/bad/a_test.cpp 'this is never built'
  succeeds project/tests/run macro -R good
  fails project/tests/run macro ugly
  said 'no test preset or area called "ugly"'
}

test_an_environment_is_installed_once_and_never_used_half_made() {
  command -v flock >/dev/null || skip 'there is no flock'
  bare_machine
  cat >bin/conda <<'END'
#!/usr/bin/env bash
while [[ $1 != --prefix ]]; do shift; done
mkdir "$2" || exit
echo "$*" >>calls
sleep 0.2
[[ ! -e interrupt ]]
END
  chmod +x bin/conda
  # shellcheck source=cmake/toolchain.sh
  source "$root/cmake/toolchain.sh"
  calls_are() { (($(wc -l <calls) == $1)) || fail "expected $1 installs, saw: $(<calls)"; }
  write environment.yml 'name: test' 'channels:' '  - conda-forge' 'dependencies:' '  # Why.' '  - gxx=16'

  touch interrupt
  fails tain_environment environment.yml
  rm interrupt

  tain_environment environment.yml >first &
  tain_environment environment.yml >second
  wait $!
  calls_are 2
  [[ -d $(<first) && $(<first) == "$(<second)" ]] || fail 'two runs at once got different environments'
  output=$(<calls)
  said '--override-channels --channel conda-forge gxx=16'

  echo '  - ninja=1' >>environment.yml
  tain_environment environment.yml >third
  calls_are 3
}

"test_$1"
