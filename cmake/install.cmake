# What `cmake --install` and `cpack` put in a prefix. Nothing there names the prefix, so it can move.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spindrift)
set(assets_folder share/spindrift) # the program looks here, from bin/

install(TARGETS spindrift_cli DESTINATION bin)
install(TARGETS spindrift spindrift_kernels spindrift_settings spindrift_exact EXPORT spindrift-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY host/include/spindrift TYPE INCLUDE)
install(DIRECTORY assets/scenes assets/images assets/meshes DESTINATION ${assets_folder})
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

install(EXPORT spindrift-targets NAMESPACE spindrift:: DESTINATION ${package_folder})
configure_package_config_file(cmake/spindrift-config.cmake.in package/spindrift-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS assets_folder NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/spindrift-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES cmake/link_assets.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_VENDOR "The Spindrift authors")
  set(CPACK_PACKAGE_CONTACT "The Spindrift authors")
  set(CPACK_PACKAGE_DESCRIPTION "The spindrift program, its built-in scenes, and a static C++ library with a CMake package.")
  set(CPACK_PACKAGE_FILE_NAME spindrift-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What the program opens or runs when asked, and what a project needs to link the library.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgl1, libgl1-mesa-dri, ffmpeg")
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS pkg-config libglm-dev libfmt-dev libtomlplusplus-dev libpng-dev
    libopenexr-dev zlib1g-dev libassimp-dev libutf8proc-dev)
  include(CPack)
endif()
