# The relocatable package: the command, the library, its headers and find_package(apsp).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS apsp_library EXPORT apsp INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS apsp_hdf5 LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY ${APSP_PUBLIC_HEADERS} TYPE INCLUDE)

# The library has no dependency to find, so the exported target is the whole configuration.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/apsp)
install(EXPORT apsp NAMESPACE apsp:: FILE apspConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(apspConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/apspConfigVersion.cmake DESTINATION ${package_folder})

if(APSP_COMMAND)
  install(TARGETS apsp)
  install(FILES README.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
  install(FILES ${PROJECT_BINARY_DIR}/NOTICES.txt TYPE DOC OPTIONAL)  # from scripts/release
endif()
if(TARGET apsp-mpi)
  install(TARGETS apsp-mpi OPTIONAL)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_VENDOR apsp)
  set(CPACK_PACKAGE_CONTACT apsp)
  set(CPACK_PACKAGE_FILE_NAME apsp-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
