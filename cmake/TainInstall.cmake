# Installs the headers and a relocatable package that depends on neither this compiler nor this machine.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/tain")
configure_package_config_file(cmake/tainConfig.cmake.in package/tainConfig.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/tainConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/tain TYPE INCLUDE)
install(
  FILES
    "${PROJECT_BINARY_DIR}/package/tainConfig.cmake"
    "${PROJECT_BINARY_DIR}/package/tainConfigVersion.cmake"
    cmake/TainLibraries.cmake
    cmake/TainTargets.cmake
    cmake/has_reflection.cpp
  DESTINATION "${package_dir}")
