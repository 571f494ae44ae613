apsp_layer(io *.cc formats/*.cc input/*.cc output/*.cc result/*.cc)
target_link_libraries(apsp_io PUBLIC apsp_engine)

find_package(hwy REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(PNG REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
target_include_directories(apsp_io SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(apsp_io PRIVATE hwy::hwy ZLIB::ZLIB BZip2::BZip2 PNG::PNG
                                      ${ZSTD_LIBRARY} ${XXHASH_LIBRARY})
