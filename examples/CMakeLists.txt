# Each NAME.cpp, and each NAME/CMakeLists.txt, defines the program example_NAME.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")

# examples/run reads the file NAME here to say why it cannot build an example.
set(lacks_dir "${CMAKE_CURRENT_BINARY_DIR}/lacks")

function(tain_add_example name file)
  # A line such as `// needs: reflection, json` (`# needs: …` in CMake).
  file(STRINGS "${file}" needs REGEX "^(//|#) needs:")
  list(TRANSFORM needs REPLACE "^.*needs:" "")
  string(REGEX MATCHALL "[A-Za-z0-9_]+" needs "${needs}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")

  tain_resolve_needs(libraries lacking ${needs})
  if(lacking)
    file(WRITE "${lacks_dir}/${name}" "${lacking}\n")
    return()
  endif()
  file(REMOVE "${lacks_dir}/${name}")

  if(file MATCHES "\\.cpp$")
    add_executable(example_${name} "${file}")
  else()
    add_subdirectory(${name})
  endif()
  target_link_libraries(example_${name} PRIVATE ${libraries})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})

  # A glob, so that creating the file is noticed.
  file(GLOB expected CONFIGURE_DEPENDS ${name}.expected)
  if(BUILD_TESTING AND expected)
    add_test(NAME example.${name}
      COMMAND "${PROJECT_SOURCE_DIR}/tests/build/same_output.sh" "${expected}" $<TARGET_FILE:example_${name}>)
  endif()
endfunction()

file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp */CMakeLists.txt)
foreach(file IN LISTS files)
  string(REGEX REPLACE "(\\.cpp|/CMakeLists\\.txt)$" "" name "${file}")
  tain_add_example(${name} "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
endforeach()

if(BUILD_TESTING AND TARGET example_merge)
  foreach(case clean conflict added_by_both bad_input)
    add_test(NAME example.merge.${case}
      COMMAND "${PROJECT_SOURCE_DIR}/tests/build/merge.sh" ${case} $<TARGET_FILE:example_merge>)
    set_tests_properties(example.merge.${case} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()
