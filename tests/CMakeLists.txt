find_package(GTest REQUIRED)
find_package(Boost REQUIRED CONFIG)
include(GoogleTest)

# Tests spend their time in the library, so they are compiled for a quick build.
add_compile_options(-O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

add_subdirectory(support)

# apsp_suite(FOLDER LIBRARY) makes FOLDER/*.cc the program build/tests/FOLDER_tests.
function(apsp_suite folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  if(NOT APSP_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "/cuda_[^/]*$")
  endif()
  if(sources)
    add_executable(${folder}_tests ${sources})
    apsp_unite(${folder}_tests)
    target_link_libraries(${folder}_tests PRIVATE ${library} apsp_support GTest::gmock_main)
    target_compile_definitions(${folder}_tests PRIVATE APSP_TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST)
  endif()
endfunction()

apsp_suite(kernels apsp_kernels)
apsp_suite(engine apsp_engine)
apsp_suite(io apsp_io)
apsp_suite(analytics apsp_analytics)
add_subdirectory(cards)

# A program with OpenMP of its own, whose runtime ThreadSanitizer cannot follow.
find_package(OpenMP COMPONENTS CXX)
if(OpenMP_FOUND AND NOT APSP_SANITIZE_THREADS)
  add_executable(openmp_tests openmp/host_test.cc)
  target_link_libraries(openmp_tests PRIVATE apsp_kernels OpenMP::OpenMP_CXX GTest::gtest_main)
  add_test(NAME openmp COMMAND openmp_tests)
  set_tests_properties(openmp PROPERTIES ENVIRONMENT OMP_PROC_BIND=true)
endif()

# The python3 on the PATH may not be the one that the system's packages were installed for.
foreach(python python3 /usr/bin/python3)
  set(APSP_TEST_PYTHON ${python})
  execute_process(COMMAND ${python} -c "import h5py, numpy, pytest" RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    break()
  endif()
endforeach()

# Scripts start the programs that we build from this folder. In a cross build, it holds launchers
# that run them in the emulator.
set(APSP_PROGRAMS ${PROJECT_BINARY_DIR})
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(APSP_PROGRAMS ${PROJECT_BINARY_DIR}/emulated)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  foreach(program apsp tests/dataset_oracle tests/release/release_client)
    file(GENERATE OUTPUT ${APSP_PROGRAMS}/${program}
         CONTENT "#!/bin/sh\nexec '${emulator}' '${PROJECT_BINARY_DIR}/${program}' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
endif()
add_subdirectory(cli)
add_subdirectory(datasets)
add_subdirectory(mixes)
add_subdirectory(release)
