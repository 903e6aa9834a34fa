# One test for each must-not-compile case. check.sh describes the format.

# Older compilers cannot print a computed static_assert message, and Clang words and counts errors differently.
if(NOT TAIN_TEST_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  return()
endif()

set(check "${CMAKE_CURRENT_SOURCE_DIR}/check.sh")
separate_arguments(compile NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
# Computed messages are C++26, so the macro backend is compiled in that mode too.
list(PREPEND compile "${CMAKE_CXX_COMPILER}" -std=c++26 "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/tests")
if(TAIN_BACKEND STREQUAL "reflection")
  list(APPEND compile -freflection)
endif()
if(TARGET tain::json)
  list(APPEND compile "-idirafter$<JOIN:$<TARGET_PROPERTY:simdjson::simdjson,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-idirafter>")
endif()
if(TAIN_XXHASH_INCLUDE_DIR)
  list(APPEND compile "-idirafter${TAIN_XXHASH_INCLUDE_DIR}")
endif()

# Parsing the library is most of a case's time, so it is done once.
function(tain_precompile prelude)
  cmake_path(GET prelude STEM name)
  if(TARGET precompiled_${name})
    return()
  endif()
  file(CONFIGURE OUTPUT "${prelude}" CONTENT "#include <tain/${name}.hpp>\n")
  add_custom_command(OUTPUT "${prelude}.gch"
    COMMAND ${compile} -x c++-header "${prelude}" -o "${prelude}.gch" -MD -MF "${prelude}.d"
    DEPENDS "${prelude}"
    DEPFILE "${prelude}.d"
    COMMENT "Precompiling tain/${name}.hpp for the must-not-compile cases"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(precompiled_${name} ALL DEPENDS "${prelude}.gch")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources} "${check}")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  execute_process(COMMAND "${check}" list "${source}" ${TAIN_BACKEND}
    OUTPUT_VARIABLE cases COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" cases "${cases}")
  if(cases STREQUAL "")
    continue()
  endif()

  # simdjson takes seconds to parse, so the files that use it share a precompiled header of their own.
  set(prelude "${CMAKE_CURRENT_BINARY_DIR}/tain.hpp")
  file(STRINGS "${source}" uses_json REGEX "^#include <tain/json\\.hpp>")
  if(uses_json)
    if(NOT TARGET tain::json)
      message(NOTICE "Tain: skipping tests/compile_fail/${name}.cpp, which needs ${TAIN_json_NEEDS}")
      continue()
    endif()
    set(prelude "${CMAKE_CURRENT_BINARY_DIR}/json.hpp")
  endif()
  tain_precompile("${prelude}")

  foreach(case IN LISTS cases)
    add_test(NAME compile_fail.${name}.${case}
      COMMAND "${check}" run "${source}" ${TAIN_BACKEND} ${case} ${compile} -Winvalid-pch -include "${prelude}"
      COMMAND_EXPAND_LISTS)
  endforeach()
endforeach()
