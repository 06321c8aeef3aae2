find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Everything but main, so that tests can call it.
add_library(yoke_bench STATIC
  common/ceilings.cpp common/operations.cpp common/products.cpp common/reference.cpp common/results.cpp
  common/selection.cpp common/shape.cpp common/stage.cpp common/timing.cpp
  program/compare.cpp program/compare_table.cpp program/info.cpp)
target_include_directories(yoke_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(yoke_bench PUBLIC yoke::yoke PRIVATE nlohmann_json::nlohmann_json)
yoke_set_flags(yoke_bench)
yoke_add_kernels(yoke_bench common/data.cpp common/patterns.cpp)

yoke_add_program(yoke_program program/main.cpp)
set_target_properties(yoke_program PROPERTIES OUTPUT_NAME yoke)
target_compile_definitions(yoke_program PRIVATE YOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(yoke_program PRIVATE yoke_bench CLI11::CLI11)
yoke_skip_optimising(common/results.cpp program/main.cpp)

add_subdirectory(peers)
