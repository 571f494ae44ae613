apsp_layer(kernels cpu/*.cc)
target_link_libraries(apsp_kernels PUBLIC Threads::Threads fmt::fmt PRIVATE apsp_highway ${CMAKE_DL_LIBS})
# `#pragma omp simd` needs no OpenMP library.
target_compile_options(apsp_kernels PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)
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
