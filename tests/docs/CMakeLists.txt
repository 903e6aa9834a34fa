# Compiles the code samples of README.md and docs/, as one translation unit. context.hpp declares what they assume.

if(NOT TAIN_TEST_BUILD OR NOT TAIN_BACKEND STREQUAL "reflection")
  return()
endif()

tain_resolve_needs(libraries lacking json binary imgui lua module enet entt_imgui)
find_program(TAIN_LUAC NAMES luac5.4 luac DOC "The Lua compiler, which checks the manual's scripts")
if(NOT lacking AND NOT TAIN_LUAC)
  if(TAIN_REQUIRE_LIBRARIES)
    message(FATAL_ERROR "tests/docs needs luac")
  endif()
  set(lacking luac)
endif()

# What `tests/run docs` builds.
add_custom_target(docs_tests)

# Never built: it gathers the libraries' include folders and definitions.
add_library(docs_context OBJECT EXCLUDE_FROM_ALL context.hpp)
set_target_properties(docs_context PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(docs_context PRIVATE ${libraries} GTest::gtest)
set(folders "$<FILTER:$<TARGET_PROPERTY:docs_context,INCLUDE_DIRECTORIES>,EXCLUDE,^${PROJECT_SOURCE_DIR}/include$>")
set(definitions "$<TARGET_PROPERTY:docs_context,COMPILE_DEFINITIONS>")

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
# Its blocks continue one another. examples/tutorial builds them into programs, and adds the tests that run those.
list(REMOVE_ITEM pages "${PROJECT_SOURCE_DIR}/docs/tutorial.md")
add_test(NAME docs.samples
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" ${pages} -- "${CMAKE_CXX_COMPILER}" -std=c++26 -freflection
    # Searched last, so that a folder such as /usr/include cannot get ahead of the standard library's.
    "-I${PROJECT_SOURCE_DIR}/include" "-idirafter$<JOIN:${folders},;-idirafter>"
    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>" -include "${CMAKE_CURRENT_SOURCE_DIR}/context.hpp"
  COMMAND_EXPAND_LISTS)
add_test(NAME docs.broken_samples_fail COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_test.sh" "${CMAKE_CXX_COMPILER}")
add_test(NAME docs.index COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/index.sh")

set_tests_properties(docs.samples docs.broken_samples_fail PROPERTIES ENVIRONMENT "LUAC=${TAIN_LUAC}")
# Among the longest tests, so it starts first.
set_tests_properties(docs.samples PROPERTIES COST 100)
if(lacking)
  message(NOTICE "Tain: skipping tests/docs, which needs ${lacking}")
  set_tests_properties(docs.samples docs.broken_samples_fail PROPERTIES DISABLED ON)
endif()
