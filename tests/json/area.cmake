tain_area_needs(json)
# For the structs of the LDtk example.
target_include_directories(${area_target} PRIVATE "${PROJECT_SOURCE_DIR}/examples")
