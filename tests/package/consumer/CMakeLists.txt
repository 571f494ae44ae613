# A project that uses apsp: fetched if APSP_URL is set, else as an installed package.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
enable_testing()

if(APSP_URL)
  include(FetchContent)
  FetchContent_Declare(apsp GIT_REPOSITORY ${APSP_URL} GIT_TAG main ${APSP_FETCH})
  FetchContent_MakeAvailable(apsp)
else()
  find_package(apsp 0.1 REQUIRED)
endif()

add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE apsp::apsp)
add_test(NAME consumer COMMAND consumer)
