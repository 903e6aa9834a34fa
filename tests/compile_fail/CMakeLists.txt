# One test for each must-not-compile case and backend. check.sh describes the format.

# Both backends are tried from the reflection tree. Compilers without reflection cannot print a computed
# static_assert message, or word and count errors differently.
if(NOT TAIN_TEST_BUILD OR NOT TAIN_BACKEND STREQUAL "reflection" OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  return()
endif()

set(check "${CMAKE_CURRENT_SOURCE_DIR}/check.sh")
separate_arguments(common NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
# Computed messages are C++26, so the macro backend is compiled in that mode too.
list(PREPEND common "${CMAKE_CXX_COMPILER}" -std=c++26 -DTAIN_COMPILED
  "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/tests")
set(compile_reflection ${common} -freflection)
set(compile_macro ${common} -frtti -fexceptions)

add_custom_target(compile_fail_tests ALL)

# Parsing the library is most of a case's time, so it is done once. Sets `prelude` to the header to include.
function(tain_precompile backend name)
  set(prelude "${CMAKE_CURRENT_BINARY_DIR}/${backend}/${name}.hpp")
  set(prelude "${prelude}" PARENT_SCOPE)
  if(TARGET precompiled_${backend}_${name})
    return()
  endif()
  file(CONFIGURE OUTPUT "${prelude}" CONTENT "#include <tain/${name}.hpp>\n")
  add_custom_command(OUTPUT "${prelude}.gch"
    COMMAND ${compile_${backend}} -x c++-header "${prelude}" -o "${prelude}.gch" -MD -MF "${prelude}.d"
    DEPENDS "${prelude}"
    DEPFILE "${prelude}.d"
    COMMENT "Precompiling tain/${name}.hpp for the must-not-compile cases of the ${backend} backend"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(precompiled_${backend}_${name} DEPENDS "${prelude}.gch")
  add_dependencies(compile_fail_tests precompiled_${backend}_${name})
endfunction()

function(tain_add_cases source backend)
  cmake_path(GET source STEM name)
  execute_process(COMMAND "${check}" list "${source}" ${backend} OUTPUT_VARIABLE cases COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" cases "${cases}")
  if(cases STREQUAL "")
    return()
  endif()

  # The heap's standard headers take seconds to parse, so its cases have a precompiled header of their own.
  file(STRINGS "${source}" uses_heap REGEX "^#include <tain/heap\\.hpp>")
  if(uses_heap)
    tain_precompile(${backend} heap)
  else()
    tain_precompile(${backend} tain)
  endif()

  if(name STREQUAL "entt")
    set(includes "-idirafter$<JOIN:$<TARGET_PROPERTY:tain::entt,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-idirafter>")
  endif()

  foreach(case IN LISTS cases)
    add_test(NAME compile_fail.${name}.${case}.${backend}
      COMMAND "${check}" run "${source}" ${backend} ${case} ${compile_${backend}} -Winvalid-pch -include "${prelude}"
        ${includes}
      COMMAND_EXPAND_LISTS)
  endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT TARGET tain::entt)
  list(FILTER sources EXCLUDE REGEX "/entt\\.cpp$")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources} "${check}")
foreach(source IN LISTS sources)
  tain_add_cases("${source}" reflection)
  tain_add_cases("${source}" macro)
endforeach()

# Forgetting tain::tain leaves the compiler at an older standard. The first error must also be the last.
add_test(NAME compile_fail.old_standard
  COMMAND ${common} -std=c++20 -fsyntax-only -x c++ "${PROJECT_SOURCE_DIR}/include/tain/markers.hpp"
  COMMAND_EXPAND_LISTS)
set_tests_properties(compile_fail.old_standard PROPERTIES
  PASS_REGULAR_EXPRESSION "fatal error: Tain needs C..23" FAIL_REGULAR_EXPRESSION "error: .*error: " ENVIRONMENT LC_ALL=C)

# A misspelt annotation in a marker gives four errors at most, and the last points back to the first.
string(REPEAT "error: .*" 5 five_errors)
foreach(backend reflection macro)
  tain_precompile(${backend} tain)
  add_test(NAME compile_fail.cascade.${backend}
    COMMAND ${compile_${backend}} -fsyntax-only -include "${prelude}" "${CMAKE_CURRENT_SOURCE_DIR}/cascade/misspelt.cpp"
    COMMAND_EXPAND_LISTS)
  set_tests_properties(compile_fail.cascade.${backend} PROPERTIES ENVIRONMENT LC_ALL=C
    PASS_REGULAR_EXPRESSION "error: 'editible'.*mend the first error above" FAIL_REGULAR_EXPRESSION "${five_errors}")
endforeach()
