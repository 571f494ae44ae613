# Language levels, warnings, sanitizers and the optional CUDA compiler.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  # A parent project with no build type would otherwise get our kernels without optimisation.
  add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
endif()

# Contraction would let float results differ between instruction sets.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=off;-fno-semantic-interposition>")
if(APSP_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>
                      $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
if(APSP_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=address,undefined)
  # The checks' tables hold over a million pointers, which each start would have to relocate.
  add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>)
endif()
if(APSP_SANITIZE_THREADS)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=thread>)
  add_link_options(-fsanitize=thread)
endif()
if(APSP_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake)
apsp_choose_cuda()
if(APSP_HAS_CUDA)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  # CMake before 3.25.2 does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  message(STATUS "Building for the GPU architectures ${CMAKE_CUDA_ARCHITECTURES}")
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# apsp_highway is Highway with the instruction sets that we use.
find_package(hwy REQUIRED)
add_library(apsp_highway INTERFACE)
target_link_libraries(apsp_highway INTERFACE hwy::hwy)
# These targets have no instruction that the kernels use and their neighbours lack.
set(unused_targets HWY_SSSE3|HWY_AVX3_DL)
# The kernels keep arrays of vectors, which SVE's cannot form, as they have no size.
string(APPEND unused_targets |HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)
target_compile_definitions(apsp_highway INTERFACE "HWY_DISABLED_TARGETS=(${unused_targets})")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # Every aarch64 has NEON, so Highway is told not to ask the CPU. To dispatch, it marks functions
  # as needing AES, and GCC then refuses to inline a vector's constructor into an implicit one.
  target_compile_definitions(apsp_highway INTERFACE TOOLCHAIN_MISS_SYS_AUXV_H)
endif()
