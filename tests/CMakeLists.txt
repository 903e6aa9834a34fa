# One executable for each folder that holds *_test.cpp files. docs/building.md has the conventions.

option(TAIN_UNITY_TESTS "Compile each test area as one translation unit" ON)
option(TAIN_TEST_BUILD "Test the packaging, the scripts and the must-not-compile cases" ON)
set(TAIN_TEST_AREAS "" CACHE STRING "Build only these test areas; empty for all")
set(TAIN_TEST_FILTER "" CACHE STRING "A GoogleTest filter for every area")

find_package(GTest CONFIG QUIET)
if(NOT TARGET GTest::gmock_main)
  message(FATAL_ERROR "Tain's tests need GoogleTest and GoogleMock. tests/run installs them if micromamba, "
                      "mamba or conda is on PATH. To install Tain without tests, pass -DBUILD_TESTING=OFF.")
endif()
find_package(Threads REQUIRED)

add_library(tain_test_support INTERFACE)
target_include_directories(tain_test_support INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(tain_test_support INTERFACE TAIN_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

# For area.cmake: links what the area needs (see tain_resolve_needs), or skips the area if something is lacking.
macro(tain_area_needs)
  tain_resolve_needs(area_libraries area_lacks ${ARGN})
  if(area_lacks)
    return()
  endif()
  target_link_libraries(${area_target} PRIVATE ${area_libraries})
  if(rapidcheck IN_LIST area_libraries)
    # RapidCheck reports a failure by throwing, and names types through typeid.
    target_compile_options(${area_target} PRIVATE -fexceptions -frtti)
    # It also uses std::aligned_storage, which Clang reports even from a system header.
    target_compile_options(${area_target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  endif()
endmacro()

function(tain_add_area area)
  set(area_dir "${CMAKE_CURRENT_SOURCE_DIR}/${area}")
  set(area_target ${area}_tests)
  file(GLOB sources CONFIGURE_DEPENDS "${area_dir}/*_test.cpp")
  if(NOT TAIN_BACKEND STREQUAL "reflection")
    list(FILTER sources EXCLUDE REGEX "[/_]reflection_test\\.cpp$")
  endif()
  if(NOT sources)
    return()
  endif()

  add_executable(${area_target} ${sources})
  target_link_libraries(${area_target} PRIVATE tain::tain tain_test_support GTest::gmock_main Threads::Threads)
  set_target_properties(${area_target} PROPERTIES UNITY_BUILD ${TAIN_UNITY_TESTS} UNITY_BUILD_BATCH_SIZE 0)

  set(area_lacks "")
  # A glob, so that creating the file is noticed.
  file(GLOB extras CONFIGURE_DEPENDS "${area_dir}/area.cmake")
  if(extras)
    include("${extras}")
  endif()

  if(area_lacks)
    message(NOTICE "Tain: skipping tests/${area}, which needs ${area_lacks}")
    set_target_properties(${area_target} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME ${area} COMMAND ${area_target})
    set_tests_properties(${area} PROPERTIES DISABLED ON)
    return()
  endif()
  add_test(NAME ${area} COMMAND ${area_target} --gtest_brief=1)
  if(TAIN_TEST_FILTER)
    set_property(TEST ${area} APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=${TAIN_TEST_FILTER}")
  endif()
endfunction()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*/*_test.cpp")
list(TRANSFORM areas REPLACE "/.*" "")
list(REMOVE_DUPLICATES areas)
foreach(area IN LISTS areas)
  if(NOT TAIN_TEST_AREAS OR area IN_LIST TAIN_TEST_AREAS)
    tain_add_area(${area})
  endif()
endforeach()

if(NOT TAIN_TEST_AREAS)
  add_subdirectory(build)
  add_subdirectory(compile_fail)
endif()
