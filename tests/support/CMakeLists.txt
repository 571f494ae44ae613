# The oracle and the seeded graphs that tests and benchmarks share.
apsp_layer(support *.cc)
target_link_libraries(apsp_support PUBLIC apsp_engine Boost::headers)
