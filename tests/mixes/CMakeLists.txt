add_test(NAME mixes COMMAND ${APSP_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/mixes.py
                            ${APSP_PROGRAMS}/apsp --count 800 --seconds 15)
