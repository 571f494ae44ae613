# Makes a fetched apsp compile just as a checkout does, with the same flags and from its own build
# folder, so that ccache already has the objects. The project that fetches it is left alone.
set(CMAKE_CXX_FLAGS_RELEASE "-O3 -DNDEBUG")
foreach(language CXX CUDA)
  set(CMAKE_${language}_COMPILER_LAUNCHER env --chdir=${PROJECT_BINARY_DIR}
      CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} $ENV{CMAKE_${language}_COMPILER_LAUNCHER})
endforeach()
