apsp_layer(job *.cc)
target_link_libraries(apsp_job PUBLIC apsp_analytics)
