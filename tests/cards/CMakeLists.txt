# The host's code for finding and sharing cards, compiled against a mock of CUDA. It needs no nvcc.
set(sources kernels/cuda/buffer.cc kernels/cuda/check.cc kernels/cuda/context.cc
            kernels/cuda/device.cc kernels/cuda/sharing.cc engine/runtime/gpu/card.cc)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(cards_tests ${CMAKE_CURRENT_SOURCE_DIR}/cards_test.cc ${sources})
apsp_unite(cards_tests)
target_include_directories(cards_tests PRIVATE . ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/kernels/include ${PROJECT_SOURCE_DIR}/engine/include)
target_link_libraries(cards_tests PRIVATE fmt::fmt GTest::gtest_main)
add_test(NAME cards COMMAND cards_tests)
