# A project whose attributes GCC ignores: some rightly, and some because they are annotations gone wrong.
cmake_minimum_required(VERSION 3.25)
project(attributes LANGUAGES CXX)

find_package(tain REQUIRED)

# An object library then does not wait for Tain's own.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

add_library(vendors OBJECT vendors.cpp without_tain.cpp)
target_link_libraries(vendors PRIVATE tain::tain)
target_compile_options(vendors PRIVATE -Wno-attributes=engine::)

add_library(dropped OBJECT dropped.cpp)
target_link_libraries(dropped PRIVATE tain::tain)
# The harder case: the compiler must bring the strictness out of a precompiled header.
target_precompile_headers(dropped PRIVATE <tain/annotations.hpp>)
