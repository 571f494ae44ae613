apsp_layer(io *.cc arrays/*.cc expression/*.cc formats/*.cc input/*.cc networks/*.cc output/*.cc
           result/*.cc scenario/*.cc)
target_link_libraries(apsp_io PUBLIC apsp_engine)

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
target_include_directories(apsp_io SYSTEM PRIVATE ${CGRAPH_INCLUDE_DIR} ${ZSTD_INCLUDE_DIR}
                                                  ${XXHASH_INCLUDE_DIR})
target_link_libraries(apsp_io PRIVATE apsp_highway ZLIB::ZLIB BZip2::BZip2 PNG::PNG muparser::muparser
                                      EXPAT::EXPAT SQLite::SQLite3 nlohmann_json::nlohmann_json
                                      ${CGRAPH_LIBRARY} ${ZSTD_LIBRARY} ${XXHASH_LIBRARY})

# libhdf5 is loaded on first use (arrays/hdf5.h), by the name that it gives itself. Tools that make
# packages follow only links, so packages hold apsp_hdf5, which is nothing but a link to it.
find_path(HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_library(HDF5_LIBRARY NAMES hdf5_serial hdf5 REQUIRED)
file(STRINGS ${HDF5_LIBRARY} hdf5_name REGEX "^libhdf5[a-z_]*[.]so[.][0-9]+$" LIMIT_COUNT 1)
file(CONFIGURE OUTPUT generated/hdf5_library.h CONTENT "#define APSP_HDF5_LIBRARY \"${hdf5_name}\"\n")
target_include_directories(apsp_io SYSTEM PRIVATE ${HDF5_INCLUDE_DIR}
                                                  ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(apsp_io PRIVATE ${CMAKE_DL_LIBS})
file(CONFIGURE OUTPUT generated/nothing.cc CONTENT "")
add_library(apsp_hdf5 MODULE ${CMAKE_CURRENT_BINARY_DIR}/generated/nothing.cc)
target_link_options(apsp_hdf5 PRIVATE LINKER:--no-as-needed)
target_link_libraries(apsp_hdf5 PRIVATE ${HDF5_LIBRARY})
add_dependencies(apsp_io apsp_hdf5)
