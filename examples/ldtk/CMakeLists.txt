# needs: json
add_executable(example_ldtk main.cpp)
