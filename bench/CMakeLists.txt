if(NOT YOKE_FETCH)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
endif()

# Its speed does not matter, and its headers are slow to optimise.
add_library(yoke_report OBJECT
  report/chart.cpp report/csv.cpp report/kernel_sections.cpp report/markup.cpp report/operations_section.cpp report/outputs.cpp
  report/page.cpp report/ruler.cpp report/scaling_sections.cpp report/sections.cpp report/solve_page.cpp
  report/survey.cpp report/terminal.cpp report/words.cpp)
target_include_directories(yoke_report PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(yoke_report PRIVATE yoke::yoke nlohmann_json::nlohmann_json)
yoke_set_flags(yoke_report)
target_compile_options(yoke_report PRIVATE -O0)

# Everything but main, so that tests can call it.
add_library(yoke_bench STATIC
  common/ceilings.cpp common/json_rows.cpp common/operations.cpp common/products.cpp common/reference.cpp
  common/results.cpp common/results_file.cpp common/selection.cpp common/shape.cpp common/sparse.cpp common/stage.cpp
  common/strided.cpp common/timing.cpp lab/built_ins.cpp lab/lab.cpp lab/memory.cpp lab/room.cpp
  program/compare.cpp program/compare_table.cpp program/info.cpp program/lab_command.cpp program/solve.cpp
  $<TARGET_OBJECTS:yoke_report>)
target_include_directories(yoke_bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(yoke_bench PUBLIC yoke::yoke PRIVATE nlohmann_json::nlohmann_json)
yoke_set_flags(yoke_bench)
yoke_list_kernels(bench_kernels common/data.cpp common/functions.cpp common/particles.cpp common/patterns.cpp
                  lab/coalescing.cpp lab/divergence.cpp lab/launch.cpp lab/matmul.cpp)
yoke_add_kernels(yoke_bench ${bench_kernels})

yoke_add_program(yoke_program program/main.cpp)
set_target_properties(yoke_program PROPERTIES OUTPUT_NAME yoke)
target_compile_definitions(yoke_program PRIVATE YOKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(yoke_program PRIVATE yoke_bench CLI11::CLI11)
yoke_skip_optimising(common/results_file.cpp program/lab_command.cpp program/main.cpp)

if(NOT SKBUILD)
  add_subdirectory(peers)
  if(YOKE_PYTHON)
    add_subdirectory(python)
  endif()
endif()
