# Programs written against version 0.1.0, each with what that version printed. Neither may be edited
# to make a later version pass. scripts/test-python runs test_client.py.
add_executable(release_client client.cc)
target_link_libraries(release_client PRIVATE apsp_analytics Boost::headers)
add_test(NAME release.library
  COMMAND sh -c "cp $0/roads.csv . && $1 roads.csv | diff $0/client.txt -"
          ${CMAKE_CURRENT_SOURCE_DIR} ${APSP_PROGRAMS}/tests/release/release_client)
add_test(NAME release.commands
  COMMAND ${APSP_TEST_PYTHON} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_commands.py)
set_tests_properties(release.library release.commands PROPERTIES
  ENVIRONMENT "APSP=${APSP_PROGRAMS}/apsp")
