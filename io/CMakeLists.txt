apsp_layer(io *.cc expression/*.cc formats/*.cc input/*.cc networks/*.cc output/*.cc result/*.cc)
target_link_libraries(apsp_io PUBLIC apsp_engine)

find_package(hwy REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(PNG REQUIRED)
find_package(muparser REQUIRED)
find_package(EXPAT REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(CGRAPH_INCLUDE_DIR graphviz/cgraph.h REQUIRED)
find_library(CGRAPH_LIBRARY cgraph REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
target_include_directories(apsp_io SYSTEM PRIVATE ${CGRAPH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR}
                                                  ${XXHASH_INCLUDE_DIR})
target_link_libraries(apsp_io PRIVATE hwy::hwy ZLIB::ZLIB BZip2::BZip2 PNG::PNG muparser::muparser
                                      EXPAT::EXPAT SQLite::SQLite3 nlohmann_json::nlohmann_json
                                      ${CGRAPH_LIBRARY} ${ZSTD_LIBRARY} ${XXHASH_LIBRARY})
