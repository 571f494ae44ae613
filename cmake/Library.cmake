# apsp::apsp, the library that other projects link: the layers' objects as one shared library. It
# hands on the public headers and C++20, and none of our flags, private headers or dependencies.
add_library(apsp_library SHARED)
add_library(apsp::apsp ALIAS apsp_library)
foreach(layer ${APSP_LIBRARY_LAYERS})
  target_sources(apsp_library PRIVATE $<TARGET_OBJECTS:${layer}>)
  get_target_property(folder ${layer} SOURCE_DIR)
  list(APPEND APSP_PUBLIC_HEADERS ${folder}/include/)
  target_include_directories(apsp_library SYSTEM INTERFACE $<BUILD_INTERFACE:${folder}/include>)
endforeach()
target_link_libraries(apsp_library PRIVATE apsp_analytics)
target_compile_features(apsp_library INTERFACE cxx_std_20)

# Only the classes and functions that the public headers declare leave the library. So no program
# comes to depend on the rest, and its own Boost, fmt or CUDA runtime is never mixed with ours.
list(TRANSFORM APSP_PUBLIC_HEADERS APPEND apsp/*.h OUTPUT_VARIABLE patterns)
file(GLOB headers CONFIGURE_DEPENDS ${patterns})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(symbols "")
foreach(header ${headers})
  file(READ ${header} text)
  # Declarations start in the first column, as "class Name {", "class Name : ..." or "Type name(".
  string(REGEX MATCHALL "\n((class|struct) [A-Za-z]+ |[A-Za-z][^(\n;]* [a-z0-9_]+\\()" found "${text}")
  foreach(declaration ${found})
    string(REGEX REPLACE ".* (.+).$" "\\1" name "${declaration}")
    string(LENGTH ${name} length)
    # A function or a member, a const member, and a class's vtable and type information.
    foreach(prefix _ZN _ZNK _ZT?N)
      string(APPEND symbols "  ${prefix}4apsp${length}${name}*;\n")
    endforeach()
  endforeach()
endforeach()
set(exports ${PROJECT_BINARY_DIR}/exports.map)
file(GENERATE OUTPUT ${exports} CONTENT "{\nglobal:\n${symbols}local: *;\n};\n")
target_link_options(apsp_library PRIVATE LINKER:--version-script=${exports})
# Its threads last as long as the process, so dlclose must leave their code in place.
target_link_options(apsp_library PRIVATE LINKER:-z,nodelete)
# Before 1.0, a minor version may change the binary interface.
set_target_properties(apsp_library PROPERTIES
  OUTPUT_NAME apsp EXPORT_NAME apsp LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
