# Copied, with the files beside it, into the project that ../generate writes.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_subdirectory("${TAIN_SOURCE_DIR}" tain)
add_compile_options(-Wall -Wextra -Werror)

# The baselines get the same language as Tain's users, and nothing else of Tain's.
add_library(same_language INTERFACE)
target_compile_options(same_language INTERFACE -std=gnu++26 -freflection)

add_library(floor OBJECT floor.cpp)
target_link_libraries(floor PRIVATE same_language)

add_executable(one_class one_class.cpp)
target_link_libraries(one_class PRIVATE tain::json tain::binary)

add_executable(json_only json_only.cpp)
target_link_libraries(json_only PRIVATE tain::json)

# Like Tain's libraries, it does not depend on the header that is touched.
add_library(macro_json STATIC macro_json.cpp)
target_link_libraries(macro_json PUBLIC same_language)

foreach(game spread_tain shared_tain spread_macro shared_macro)
  file(GLOB sources ${game}/*.cpp)
  add_executable(${game} ${sources})
  if(game MATCHES tain)
    target_link_libraries(${game} PRIVATE tain::json)
  else()
    target_link_libraries(${game} PRIVATE macro_json)
  endif()
endforeach()
