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

  # The heap's standard headers take seconds to parse, so its cases have a precompiled header of their own.
  set(prelude "${CMAKE_CURRENT_BINARY_DIR}/tain.hpp")
  file(STRINGS "${source}" uses_heap REGEX "^#include <tain/heap\\.hpp>")
  if(uses_heap)
    set(prelude "${CMAKE_CURRENT_BINARY_DIR}/heap.hpp")
  endif()
  tain_precompile("${prelude}")

  foreach(case IN LISTS cases)
    add_test(NAME compile_fail.${name}.${case}
      COMMAND "${check}" run "${source}" ${TAIN_BACKEND} ${case} ${compile} -Winvalid-pch -include "${prelude}"
      COMMAND_EXPAND_LISTS)
  endforeach()
endforeach()
