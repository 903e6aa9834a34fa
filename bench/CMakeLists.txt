# The benchmarks are a project of their own, so that they use Tain as any other project does.
cmake_minimum_required(VERSION 3.25)
project(tain_bench LANGUAGES CXX)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Where a loop of under a nanosecond falls in a cache line can matter more than what is in it.
# Loops get less than functions because an inner loop runs through its padding on every entry.
add_compile_options(-falign-functions=64 -falign-loops=32)
add_subdirectory(.. tain)

find_package(benchmark REQUIRED)
find_package(EnTT REQUIRED)

add_library(tain_bench_harness STATIC
  harness/google.cpp harness/main.cpp harness/process.cpp harness/suite.cpp harness/timing.cpp
  workload/character.cpp workload/shapes.cpp)
target_include_directories(tain_bench_harness PUBLIC .)
target_link_libraries(tain_bench_harness PUBLIC tain::tain EnTT::EnTT PRIVATE benchmark::benchmark)
target_compile_options(tain_bench_harness PUBLIC -Wall -Wextra -Werror)

# RTTR's own CMake package names absolute paths, which are wrong in a private prefix.
set(BENCH_RTTR_PREFIX "" CACHE PATH "A folder that holds RTTR's include/ and lib/")
find_path(rttr_include rttr/registration HINTS "${BENCH_RTTR_PREFIX}/include" NO_CACHE)
find_library(rttr_library rttr_core HINTS "${BENCH_RTTR_PREFIX}/lib" NO_CACHE)
if(rttr_include AND rttr_library)
  target_include_directories(tain_bench_harness SYSTEM PUBLIC "${rttr_include}")
  target_link_libraries(tain_bench_harness PUBLIC "${rttr_library}")
  target_compile_definitions(tain_bench_harness PUBLIC BENCH_HAS_RTTR)
endif()

# A topic is topics/NAME.cpp, together with any sources in topics/NAME/.
file(GLOB topics CONFIGURE_DEPENDS topics/*.cpp)
foreach(source IN LISTS topics)
  cmake_path(GET source STEM name)
  file(GLOB parts CONFIGURE_DEPENDS "topics/${name}/*.cpp")
  add_executable(bench_${name} "${source}" ${parts})
  target_link_libraries(bench_${name} PRIVATE tain_bench_harness)
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY bin)
endforeach()

cmake_path(GET TAIN_XXHASH_INCLUDE_DIR PARENT_PATH library_prefix)
foreach(topic compile project)
  target_compile_definitions(bench_${topic} PRIVATE
    BENCH_COMPILER="${CMAKE_CXX_COMPILER}"
    BENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    BENCH_SCRATCH_DIR="${PROJECT_BINARY_DIR}/generated")
endforeach()
target_compile_definitions(bench_project PRIVATE BENCH_CMAKE="${CMAKE_COMMAND}" BENCH_STRIP="${CMAKE_STRIP}")
target_compile_definitions(bench_compile PRIVATE
  BENCH_LIBRARY_PREFIX="${library_prefix}"
  BENCH_READELF="${CMAKE_READELF}"
  BENCH_CORE_LIBRARY="$<TARGET_FILE:tain_tain>"
  "BENCH_GAME_LIBRARIES=\"$<TARGET_FILE:tain_json>\",\"$<TARGET_FILE:tain_binary>\",\"$<TARGET_FILE:tain_imgui>\"")
add_dependencies(bench_compile tain_json tain_binary tain_imgui)

# Never built here. It shows clang-tidy the part of that project which needs no reflection.
add_library(bench_project_baseline OBJECT EXCLUDE_FROM_ALL topics/project/files/macro_json.cpp)
target_compile_features(bench_project_baseline PRIVATE cxx_std_23)

find_package(cereal REQUIRED)
target_link_libraries(bench_saves PRIVATE tain::binary cereal::cereal)
target_include_directories(bench_saves SYSTEM PRIVATE "${TAIN_XXHASH_INCLUDE_DIR}")
target_link_libraries(bench_scenes PRIVATE tain::binary tain::json cereal::cereal)
target_include_directories(bench_scenes SYSTEM PRIVATE "${TAIN_XXHASH_INCLUDE_DIR}")

find_package(nlohmann_json REQUIRED)
find_package(simdjson CONFIG REQUIRED)
target_link_libraries(bench_json PRIVATE tain::json nlohmann_json::nlohmann_json simdjson::simdjson)

find_path(boehm_include gc/gc.h REQUIRED)
find_library(boehm_library gc REQUIRED)
target_include_directories(bench_heap SYSTEM PRIVATE "${boehm_include}")
target_link_libraries(bench_heap PRIVATE "${boehm_library}")

foreach(build 1 2)
  tain_add_module(bench_game_${build} topics/reload/module/game.cpp)
  target_include_directories(bench_game_${build} PRIVATE .)
  target_compile_definitions(bench_game_${build} PRIVATE BUILD=${build})
  add_dependencies(bench_reload bench_game_${build})
endforeach()
target_link_libraries(bench_reload PRIVATE tain::binary tain::module)
target_compile_definitions(bench_reload PRIVATE BENCH_MODULES="${PROJECT_BINARY_DIR}")

target_link_libraries(bench_entt PRIVATE tain::entt tain::binary)
target_link_libraries(bench_inspector PRIVATE tain::imgui)
target_link_libraries(bench_lua PRIVATE tain::lua)
