# needs: reflection, json, imgui
#
# The game's code is in docs/tutorial.md and nowhere else. This builds both of its versions from the page.
set(page "${PROJECT_SOURCE_DIR}/docs/tutorial.md")
set(follow "${CMAKE_CURRENT_SOURCE_DIR}/follow.awk")

add_custom_command(OUTPUT 1.cpp 2.cpp COMMAND awk -v out=. -f "${follow}" "${page}" DEPENDS "${page}" "${follow}" VERBATIM)
# Or each of the two programs would run the command, perhaps at once.
add_custom_target(tutorial_sources DEPENDS 1.cpp 2.cpp)

# The programs get the targets that the page tells its reader to link, and no others.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
file(STRINGS "${page}" linking REGEX "^target_link_libraries")
string(REGEX MATCHALL "tain::[a-z]+" targets "${linking}")

foreach(version 1 2)
  add_executable(tutorial_${version} "${CMAKE_CURRENT_BINARY_DIR}/${version}.cpp")
  target_link_libraries(tutorial_${version} PRIVATE ${targets})
  add_dependencies(tutorial_${version} tutorial_sources)
endforeach()

add_executable(example_tutorial main.cpp)
add_dependencies(example_tutorial tutorial_1 tutorial_2)
target_compile_definitions(example_tutorial PRIVATE TUTORIAL_1="$<TARGET_FILE:tutorial_1>"
  TUTORIAL_2="$<TARGET_FILE:tutorial_2>" TUTORIAL_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/game")

if(TARGET docs_tests)
  add_dependencies(docs_tests tutorial_1 tutorial_2)
  set(scripts "${PROJECT_SOURCE_DIR}/tests/docs")
  set(programs $<TARGET_FILE:tutorial_1> $<TARGET_FILE:tutorial_2>)
  add_test(NAME docs.tutorial COMMAND "${scripts}/tutorial.sh" "${page}" ${programs})
  add_test(NAME docs.broken_tutorial_fails
    COMMAND "${scripts}/tutorial_test.sh" "${CMAKE_CXX_COMPILER}" "${page}" ${programs})
  add_test(NAME docs.tutorial_project
    COMMAND "${scripts}/tutorial_project.sh" "${page}" "${CMAKE_COMMAND}" -G "${CMAKE_GENERATOR}"
      "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
endif()
