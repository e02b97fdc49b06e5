find_package(Boost 1.74 REQUIRED COMPONENTS context)

set(shared_sources
  support/test_ranks.cpp any_device/ranks_test.cpp any_device/perceptual_test.cpp any_device/degan_test.cpp
  any_device/adamw_test.cpp any_device/golden_test.cpp any_device/ladder_test.cpp any_device/parity_test.cpp
  any_device/sampler_test.cpp any_device/trainer_test.cpp any_device/worked_values_test.cpp)
set_property(SOURCE any_device/golden_test.cpp any_device/degan_test.cpp
  PROPERTY COMPILE_DEFINITIONS INKMEND_GOLDEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/golden")

add_library(inkmend_device_tests OBJECT ${shared_sources})
target_link_libraries(inkmend_device_tests PUBLIC inkmend_bench inkmend_test_main)
target_compile_options(inkmend_device_tests PRIVATE -O0)

function(inkmend_device_test name kind library)
  inkmend_test(${name} support/under_test.cpp ${ARGN})
  target_compile_definitions(${name}_tests PRIVATE INKMEND_KIND_UNDER_TEST=${kind})
  target_link_libraries(${name}_tests PRIVATE ${library})
endfunction()

inkmend_device_test(engine Cpu inkmend_device_tests
  bench_test.cpp cost_test.cpp gradient_test.cpp memory_test.cpp misuse_test.cpp model_test.cpp own_model_test.cpp
  switches_test.cpp)
inkmend_device_test(gpu Cuda inkmend_device_tests)

if(INKMEND_CUDA)
  inkmend_test(cudnn_plan cudnn_plan_test.cpp on_demand_test.cpp)
  target_link_libraries(cudnn_plan_tests PRIVATE inkmend_experiments CUDA::toolkit)
  target_include_directories(cudnn_plan_tests SYSTEM PRIVATE ${CUDNN_INCLUDE_DIR} ${NCCL_INCLUDE_DIR})
  target_compile_definitions(cudnn_plan_tests PRIVATE INKMEND_CONFIGS="${PROJECT_SOURCE_DIR}/configs")
endif()

# The CUDA back end as plain C++, against the emulator's headers, under AddressSanitizer. It needs no toolkit.
set(rungs ${PROJECT_SOURCE_DIR}/bench/ladders/rung_files.cu)
add_library(inkmend_emulated STATIC
  ${INKMEND_EMULATED_SOURCES} ${rungs} emulator/cublas.cpp emulator/cudnn.cpp emulator/nccl.cpp emulator/runtime.cpp
  emulator/simt.cpp)
set(kernel_sources ${INKMEND_EMULATED_SOURCES} ${rungs})
list(FILTER kernel_sources INCLUDE REGEX "\\.cu$")
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE CXX)
set(sanitizers -fsanitize=address,alignment -fno-sanitize-recover=all)
target_compile_options(inkmend_emulated PRIVATE -O1 -g1 ${sanitizers})
target_link_options(inkmend_emulated PUBLIC ${sanitizers})
target_compile_definitions(inkmend_emulated PUBLIC INKMEND_WITH_CUDA)
target_include_directories(inkmend_emulated PUBLIC emulator/include)
foreach(folder autograd bench tests)
  inkmend_expose(inkmend_emulated ${folder})
endforeach()
target_link_libraries(inkmend_emulated
  PUBLIC inkmend_cpu_twins inkmend_cpu_libraries inkmend_simd PRIVATE Boost::context inkmend_warnings)

# The layers above it know at compile time whether there is a CUDA back end, so they are compiled again too.
set(upper_sources)
foreach(layer autograd nn)
  get_target_property(sources inkmend_${layer} SOURCES)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/${layer}/ REGEX "^[^/]")
  list(APPEND upper_sources ${sources})
endforeach()
inkmend_device_test(emulated Cuda inkmend_emulated
  emulator/emulator_test.cpp emulator/h100_plan_test.cpp ${INKMEND_RIG_SOURCES} ${shared_sources} ${upper_sources})
inkmend_expose(emulated_tests nn)
target_link_libraries(emulated_tests PRIVATE nlohmann_json::nlohmann_json)
