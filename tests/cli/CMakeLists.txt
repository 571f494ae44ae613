# Each test_x.py is the test cli.x.
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli.\\1" name ${module})
  add_test(NAME ${name} COMMAND ${APSP_TEST_PYTHON} -m pytest -q -rs -p no:cacheprovider ${module})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "APSP=${APSP_PROGRAMS}/apsp" COST 1)
endforeach()
# CTest starts the costliest first, so that no long test is left to run alone at the end.
set_tests_properties(cli.large cli.mpi cli.turns PROPERTIES COST 2)

add_library(nfs_mock MODULE nfs_mock.cc)
target_compile_options(nfs_mock PRIVATE -fno-sanitize=all)
target_link_options(nfs_mock PRIVATE -fno-sanitize=all)
