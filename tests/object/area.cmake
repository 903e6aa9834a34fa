# Real libraries, and the files that must be translation units of their own.

add_library(object_static STATIC "${area_dir}/fixtures/static_library.cpp")
target_link_libraries(object_static PRIVATE tain::tain tain_test_support)

# One source makes two modules. The second uses the other backend where the compiler has both.
foreach(number 1 2)
  add_library(object_module_${number} SHARED "${area_dir}/fixtures/module.cpp")
  target_compile_definitions(object_module_${number} PRIVATE MODULE_NUMBER=${number})
  target_link_libraries(object_module_${number} PRIVATE tain_test_support)
  set_target_properties(object_module_${number} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endforeach()
target_link_libraries(object_module_1 PRIVATE tain::tain)
target_include_directories(object_module_2 PRIVATE "${PROJECT_SOURCE_DIR}/include")
if(TAIN_BACKEND STREQUAL "macro" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
  target_compile_options(object_module_2 PRIVATE -std=c++26 -freflection)
else()
  target_compile_features(object_module_2 PRIVATE cxx_std_23)
endif()

target_link_libraries(${area_target} PRIVATE object_static object_module_1 object_module_2)

set(optimised_files optimised)
# It holds tests of its own, and takes long to compile.
if(NOT TAIN_TEST_WORD)
  list(APPEND optimised_files declared_types)
endif()
foreach(name IN LISTS optimised_files)
  target_sources(${area_target} PRIVATE "${area_dir}/fixtures/${name}.cpp")
  set_source_files_properties("${area_dir}/fixtures/${name}.cpp" PROPERTIES COMPILE_OPTIONS -O2)
endforeach()
if(TAIN_BACKEND STREQUAL "reflection")
  target_sources(${area_target} PRIVATE "${area_dir}/fixtures/other_scan.cpp")
  set_source_files_properties("${area_dir}/fixtures/other_scan.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
