cmake_minimum_required(VERSION 3.25...4.4)

file(STRINGS include/tain/version.hpp version REGEX "^#define TAIN_VERSION_")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
project(tain VERSION ${version} DESCRIPTION "Reflection for game engines, from the class definition alone" LANGUAGES CXX)

# First, since the libraries take their flags from the folder as it is when they are defined.
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/TainDevelopment.cmake)
endif()

include(cmake/TainTargets.cmake)
tain_define_targets("${PROJECT_SOURCE_DIR}/include")

option(TAIN_INSTALL "Install Tain's headers and CMake package" ${PROJECT_IS_TOP_LEVEL})
if(TAIN_INSTALL)
  include(cmake/TainInstall.cmake)
endif()

# A project that embeds Tain gets the targets and nothing else, whatever its own BUILD_TESTING says.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(BUILD_TESTING "Build the tests and the examples (needs GoogleTest)" ON)
option(TAIN_TEST_HEADERS "With the tests, compile each public header alone" ON)
option(TAIN_TEST_EXAMPLES "With the tests, build and run the examples" ON)
option(TAIN_BUILD_EXAMPLES "Build the examples even without the tests" OFF)

get_target_property(TAIN_BACKEND tain::tain TAIN_BACKEND)
if(TAIN_REQUIRE_REFLECTION AND NOT TAIN_BACKEND STREQUAL "reflection")
  message(FATAL_ERROR "This configuration needs C++26 reflection (GCC 16), which ${CMAKE_CXX_COMPILER} lacks.")
endif()

# An imported target's headers count as system headers, which would hide the warnings in ours.
set_target_properties(tain_headers PROPERTIES SYSTEM OFF)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TAIN_BUILD_EXAMPLES OR (BUILD_TESTING AND TAIN_TEST_EXAMPLES))
  add_subdirectory(examples)
endif()
