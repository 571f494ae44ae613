# libFuzzer programs, build-fuzz/tests/fuzz/NAME. docs/regression-tests.md says how to run them.
add_library(fuzz_harness OBJECT harness.cc)
add_library(fuzz_graph OBJECT graph.cc)
target_link_libraries(fuzz_harness PUBLIC apsp_io)
target_link_libraries(fuzz_graph PUBLIC apsp_io)

function(apsp_fuzzer name source)
  add_executable(fuzz_${name} ${source})
  set_target_properties(fuzz_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

foreach(format auto dimacs edges mtx metis tntp matrix npy
               graphml gexf gml pajek dot json sif adjlist sqlite)
  apsp_fuzzer(${format} $<TARGET_OBJECTS:fuzz_graph>)
endforeach()
foreach(name labels numbers result tables)
  apsp_fuzzer(${name} ${name}.cc)
endforeach()
