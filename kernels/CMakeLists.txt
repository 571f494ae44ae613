find_package(hwy REQUIRED)

apsp_layer(kernels cpu/*.cc)
target_link_libraries(apsp_kernels PUBLIC Threads::Threads fmt::fmt PRIVATE hwy::hwy ${CMAKE_DL_LIBS})
# `#pragma omp simd` needs no OpenMP library.
target_compile_options(apsp_kernels PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)
# These targets have no instruction that the kernels use and their neighbours lack.
set(unused_targets HWY_SSSE3|HWY_AVX3_DL)
# The kernels keep arrays of vectors, which SVE's cannot form, as they have no size.
string(APPEND unused_targets |HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)
target_compile_definitions(apsp_kernels PRIVATE "HWY_DISABLED_TARGETS=(${unused_targets})")
if(APSP_HAS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.cu cuda/*.cc)
  target_sources(apsp_kernels PRIVATE ${cuda_sources})
  apsp_unite(apsp_kernels)
  target_link_libraries(apsp_kernels PRIVATE CUDA::cudart_static)
  target_compile_definitions(apsp_kernels PUBLIC APSP_HAS_CUDA)
  # Device code calls the constexpr functions that both back ends share. Warning 554 is that
  # View<const T> has a conversion to itself.
  target_compile_options(apsp_kernels PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-diag-suppress=554>")
endif()
# Nothing here reads floating-point flags, and a loop that chooses between floats vectorises only
# if the compiler knows that.
target_compile_options(apsp_kernels PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math>)
