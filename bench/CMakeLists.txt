# What the emulator in tests/ compiles again.
file(GLOB case_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cases/*.cpp)
set(rig_sources ${case_sources} cases.cpp check.cpp results.cpp rig.cpp ladders/rung.cpp)
list(TRANSFORM rig_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(INKMEND_RIG_SOURCES ${rig_sources} PARENT_SCOPE)

# ladders/LADDER/N_IDEA.cuh defines inkmend::LADDER_ladder::IDEA::rung<T>.
file(GLOB rungs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ladders ladders/*/*.cuh)
list(SORT rungs COMPARE NATURAL)
foreach(rung IN LISTS rungs)
  if(NOT rung MATCHES "^([a-z0-9_]+)/([0-9]+_([a-z][a-z0-9_]*))\\.cuh$")
    message(FATAL_ERROR "bench/ladders/${rung}: name a rung NUMBER_IDEA.cuh, in small letters, as in 7_wider_tiles.cuh")
  endif()
  set(code ".${CMAKE_MATCH_1} = ${CMAKE_MATCH_1}_ladder::${CMAKE_MATCH_3}::rung")
  string(APPEND rung_includes "#include \"bench/ladders/${rung}\"\n")
  string(APPEND rung_rows "{\"${CMAKE_MATCH_1}\", \"${CMAKE_MATCH_2}\", {${code}<float>}, {${code}<Bf16>}},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/bench/rung_includes.h CONTENT "${rung_includes}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/bench/rung_rows.h CONTENT "${rung_rows}")

# This much links none of data/, eval/ or experiments/, so that it packs small.
inkmend_layer(bench ${rig_sources}
  benchmark.cpp comparison.cpp kernels.cpp nvtx.cpp peaks.cpp probes_cpu.cpp profile.cpp results_json.cpp
  steps.cpp table.cpp timer.cpp)
target_link_libraries(inkmend_bench PUBLIC inkmend_nn PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
if(INKMEND_CUDA)
  target_sources(inkmend_bench PRIVATE ladders/rung_files.cu probes.cu profile_cuda.cpp)
  target_link_libraries(inkmend_bench PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()
set_source_files_properties(timer.cpp PROPERTIES  # for the quantile, which is only a header
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/include/experiments)
set_source_files_properties(probes_cpu.cpp PROPERTIES
  COMPILE_OPTIONS "$<TARGET_PROPERTY:inkmend_simd,INTERFACE_COMPILE_OPTIONS>")

add_library(inkmend_bench_files STATIC cost_table.cpp pages.cpp roofline.cpp scaling.cpp)
target_link_libraries(inkmend_bench_files PUBLIC inkmend_bench inkmend_experiments
  PRIVATE inkmend_warnings nlohmann_json::nlohmann_json)

add_executable(engine_bench engine_bench.cpp)
target_include_directories(engine_bench SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
target_link_libraries(engine_bench PRIVATE inkmend_bench inkmend_warnings)

# Nothing in these is hot, and they compile twice as fast this way.
set_source_files_properties(benchmark.cpp cases.cpp comparison.cpp cost_table.cpp engine_bench.cpp kernels.cpp
  ladders/rung.cpp pages.cpp peaks.cpp results_json.cpp roofline.cpp scaling.cpp steps.cpp table.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

if(INKMEND_TESTS)
  add_executable(align_bench align_bench.cpp)
  target_include_directories(align_bench SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
  target_link_libraries(align_bench PRIVATE inkmend_form_scans)
  target_compile_options(align_bench PRIVATE -O0)
endif()
