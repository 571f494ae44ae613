set(APSP_DATASETS "" CACHE STRING "More folders of graphs, each with an expected.json")

add_executable(dataset_oracle oracle.cc)
target_link_libraries(dataset_oracle PRIVATE apsp_cli apsp_support)
set_target_properties(dataset_oracle PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# apsp_datasets(NAME FOLDER [FLAG...]) checks a folder, passing the flags to every solve.
function(apsp_datasets name folder)
  add_test(NAME datasets.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${APSP_TEST_PYTHON} tests/datasets/check.py ${APSP_PROGRAMS}/apsp ${folder} -- ${ARGN})
  set_tests_properties(datasets.${name} PROPERTIES COST 2)
endfunction()

foreach(method auto dense sparse search)
  apsp_datasets(${method} datasets --method ${method})
endforeach()
foreach(folder ${APSP_DATASETS})
  cmake_path(NORMAL_PATH folder)
  apsp_datasets(${folder} ${folder})
endforeach()
