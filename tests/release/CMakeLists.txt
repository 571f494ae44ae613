# Programs written against version 0.1.0, and against what 0.2.0 added, with the answers of those
# versions. None may be edited to make a later version pass. scripts/test-python runs test_client*.py.
add_executable(release_client client.cc)
target_link_libraries(release_client PRIVATE apsp_analytics Boost::headers)
add_test(NAME release.library
  COMMAND sh -c "cp $0/roads.csv . && $1 roads.csv | diff $0/client.txt -"
          ${CMAKE_CURRENT_SOURCE_DIR} ${APSP_PROGRAMS}/tests/release/release_client)
add_executable(release_client_0_2 client_0_2.cc)
target_link_libraries(release_client_0_2 PRIVATE apsp_analytics)
add_test(NAME release.library_0_2 COMMAND release_client_0_2 ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME release.commands
  COMMAND ${APSP_TEST_PYTHON} -m pytest -q -p no:cacheprovider test_commands.py test_commands_0_2.py
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(release.library release.library_0_2 release.commands PROPERTIES
  ENVIRONMENT "APSP=${APSP_PROGRAMS}/apsp")
