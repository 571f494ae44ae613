# apsp_unite(TARGET) compiles the target's sources a folder at a time. Most of the time that one file
# takes goes in the headers it shares with its neighbours. So file-local names differ within a folder.
function(apsp_unite target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${APSP_UNITY} UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)"
    UNITY_BUILD_CODE_AFTER_INCLUDE "#undef APSP_INSTANTIATE")
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "[.]cc$")
  foreach(source ${sources})
    # Highway includes a file again for each instruction set, which needs a unit of its own.
    file(STRINGS ${source} repeated REGEX "hwy/foreach_target")
    if(NOT repeated)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER "${folder}" group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# apsp_layer(NAME SOURCE_GLOB...) makes the current folder the static library apsp_NAME.
#
# Its public headers are <apsp/x.h>, from include/. Its private ones are "NAME/x.h", through a link
# that only this library and those linked to it have on their include path, so an include that
# points the wrong way does not compile.
function(apsp_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(apsp_${name} STATIC ${sources})
  apsp_unite(apsp_${name})
  set(door ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${door})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${door}/${name} SYMBOLIC)
  target_include_directories(apsp_${name} PUBLIC ${door} ${CMAKE_CURRENT_SOURCE_DIR}/include)
endfunction()
