# The extension module apsp._core. pyproject.toml puts it in a wheel with the files of apsp/.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cc)
nanobind_add_module(apsp_python NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
apsp_unite(apsp_python)
target_compile_options(nanobind-static PRIVATE -w)  # its warnings are not ours to mend
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_target_properties(apsp_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(apsp_python PRIVATE apsp_job)
# PyTorch and CuPy bring their own CUDA runtime into the process, which ours must not mix with.
target_link_options(apsp_python PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS apsp_python apsp_hdf5 LIBRARY DESTINATION apsp COMPONENT python EXCLUDE_FROM_ALL)

# The time goes in the library, so all but the loops over SciPy's arrays compiles quickly.
target_compile_options(apsp_python PRIVATE -O1)
set_source_files_properties(bindings/csgraph.cc PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
