# The extension module apsp._core and the command, which pyproject.toml puts in a wheel with apsp/.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The module and the command share one copy of the engine. PyTorch and CuPy bring their own CUDA
# runtime into the process, which ours must not mix with, so only our own names leave it.
# The module's names are hidden, so it would get its own copy of a variable that a header defines.
add_library(apsp_python_engine SHARED)
foreach(layer ${APSP_LIBRARY_LAYERS} apsp_job)
  target_sources(apsp_python_engine PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(GENERATE OUTPUT ${exports} CONTENT "{ global: *4apsp*; local: *; };\n")
target_link_options(apsp_python_engine PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions)
target_link_libraries(apsp_python_engine PRIVATE apsp_job INTERFACE fmt::fmt)
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
  set_property(TARGET apsp_python_engine PROPERTY
               INTERFACE_${property} $<TARGET_PROPERTY:apsp_job,INTERFACE_${property}>)
endforeach()
set_target_properties(apsp_python_engine PROPERTIES OUTPUT_NAME apsp_engine LINKER_LANGUAGE CXX)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cc)
if(SKBUILD_SABI_VERSION)
  # On Python 3.11, nanobind has the stable ABI only with its own code in a separate package.
  nanobind_add_module(apsp_python NB_SUPPRESS_WARNINGS NOMINSIZE BACKEND_MODULE nanobind_backend ${sources})
else()
  nanobind_add_module(apsp_python NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
  target_compile_options(nanobind-static PRIVATE -w)  # its warnings are not ours to mend
  set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
apsp_unite(apsp_python)
set_target_properties(apsp_python PROPERTIES OUTPUT_NAME _core INSTALL_RPATH $ORIGIN)
target_link_libraries(apsp_python PRIVATE apsp_python_engine)
install(TARGETS apsp_python apsp_python_engine apsp_hdf5
        LIBRARY DESTINATION apsp COMPONENT python EXCLUDE_FROM_ALL)

if(APSP_COMMAND)
  add_executable(apsp_python_command ../cli/program/main.cc $<TARGET_OBJECTS:apsp_cli>)
  target_include_directories(apsp_python_command PRIVATE ${PROJECT_BINARY_DIR}/layers/cli)
  target_link_libraries(apsp_python_command PRIVATE apsp_python_engine)
  set_target_properties(apsp_python_command PROPERTIES OUTPUT_NAME apsp INSTALL_RPATH $ORIGIN/..)
  install(TARGETS apsp_python_command RUNTIME DESTINATION apsp/bin COMPONENT python EXCLUDE_FROM_ALL)
  install(FILES _apsp_command.py DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
endif()

# The time goes in the library, so all but the loops over SciPy's arrays compiles quickly.
target_compile_options(apsp_python PRIVATE -O1)
set_source_files_properties(bindings/csgraph.cc PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
