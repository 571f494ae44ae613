# The topmost library: linking it gives <apsp/apsp.h> and all that it includes.
apsp_layer(analytics *.cc compare/*.cc paths/*.cc pictures/*.cc replay/*.cc)
target_link_libraries(apsp_analytics PUBLIC apsp_io)
# Boost.Graph, the reference that verify checks against, is all headers.
find_package(Boost REQUIRED CONFIG)
target_include_directories(apsp_analytics SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
set_source_files_properties(compare/reference.cc PROPERTIES
                            COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS APSP_VERSION="${PROJECT_VERSION}")
