find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Everything but main() is a library, for other programs that offer the same commands.
apsp_layer(cli *.cc commands/*.cc heap/*.cc)
target_link_libraries(apsp_cli PUBLIC apsp_job
                               PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# The time goes in the library, so this code is compiled for a quick build.
target_compile_options(apsp_cli PRIVATE -O1)

add_executable(apsp program/main.cc)
target_link_libraries(apsp PRIVATE apsp_cli)
set_target_properties(apsp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
