# Each room includes only itself and those before it. The last is all that io and apps may include.
set(rooms runtime graph table metric tiles method dense search sparse routes solver bounds along api)

# A room's gpu/ drives the CUDA kernels; its no_gpu/ answers for that in a build without them.
if(APSP_HAS_CUDA)
  apsp_layer(engine */*.cc */gpu/*.cc)
else()
  apsp_layer(engine */*.cc */no_gpu/*.cc)
endif()
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
target_include_directories(apsp_engine SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(apsp_engine PUBLIC apsp_kernels PRIVATE ${XXHASH_LIBRARY})

add_custom_target(apsp_rooms
  COMMAND ${CMAKE_COMMAND} "-DROOMS=${rooms}" -DROOT=${PROJECT_SOURCE_DIR}
          -P ${PROJECT_SOURCE_DIR}/cmake/CheckRooms.cmake
  COMMENT "Checking the order of the engine's rooms" VERBATIM)
add_dependencies(apsp_engine apsp_rooms)
