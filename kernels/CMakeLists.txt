# A folder OP of our own holds OP.cu and its twin OP_cpu.cpp.
set(operations
  activation adamw adapter attention deform depthwise features form_loss fusion group_norm head layer_norm layout
  masked_l1 patch_loss pixel_shuffle sample scaling ssim stroke_target sum_rows)

set(host_sources core/device.cpp core/memory_plan.cpp core/program.cpp core/recorder.cpp)
set(cuda_sources
  cuda/cuda.cpp cuda/graph.cpp collective/all_reduce_nccl.cpp conv/conv_cudnn.cpp conv/cudnn_plan.cpp gemm/gemm_cublas.cpp)
set(twin_sources)
foreach(op IN LISTS operations)
  list(APPEND cuda_sources ${op}/${op}.cu)
  list(APPEND twin_sources ${op}/${op}_cpu.cpp)
endforeach()

add_library(inkmend_simd INTERFACE)
target_compile_options(inkmend_simd INTERFACE -ffp-contract=fast -fno-math-errno -Wno-psabi)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The generic tuning copies structs in 16-byte halves, which stalls each 32-byte load that follows.
  target_compile_options(inkmend_simd INTERFACE -mavx2 -mfma -mtune=skylake)
  list(APPEND twin_sources depthwise/depthwise_avx512.cpp)
  set_source_files_properties(depthwise/depthwise_avx512.cpp
    PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512bw;-mavx512dq;-mavx512vl")
endif()

add_library(inkmend_cpu_twins OBJECT ${twin_sources})
target_link_libraries(inkmend_cpu_twins PRIVATE inkmend_simd)
add_library(inkmend_cpu_libraries OBJECT
  cpu/available_memory.cpp cpu/cpu.cpp collective/all_reduce_cpu.cpp collective/group.cpp conv/conv_cpu.cpp
  gemm/gemm_cpu.cpp)
target_link_libraries(inkmend_cpu_libraries PUBLIC gloo)
foreach(part inkmend_cpu_twins inkmend_cpu_libraries)
  inkmend_expose(${part} kernels)
  inkmend_allow_in_shared_libraries(${part})
  target_link_libraries(${part} PUBLIC fmt::fmt inkmend::dnnl OpenMP::OpenMP_CXX PRIVATE inkmend_warnings)
endforeach()

inkmend_layer(kernels ${host_sources})
target_sources(inkmend_kernels PRIVATE $<TARGET_OBJECTS:inkmend_cpu_twins> $<TARGET_OBJECTS:inkmend_cpu_libraries>)
target_link_libraries(inkmend_kernels PRIVATE gloo inkmend::dnnl OpenMP::OpenMP_CXX)
if(INKMEND_CUDA)
  include(${PROJECT_SOURCE_DIR}/third_party/nvidia_libraries.cmake)
  target_sources(inkmend_kernels PRIVATE ${cuda_sources} cuda/on_demand.cpp)
  # Or a shared library would offer these stand-ins to all others in its process.
  set_source_files_properties(cuda/on_demand.cpp PROPERTIES COMPILE_OPTIONS -fvisibility=hidden)
  target_compile_definitions(inkmend_kernels PUBLIC INKMEND_WITH_CUDA)
  target_link_libraries(inkmend_kernels PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_include_directories(inkmend_kernels SYSTEM PRIVATE ${CUDNN_INCLUDE_DIR} ${NCCL_INCLUDE_DIR})
  # These are loaded on demand, and may lie where the loader does not look.
  foreach(library ${CUDA_cublasLt_LIBRARY} ${CUDNN_LIBRARY} ${NCCL_LIBRARY})
    cmake_path(GET library PARENT_PATH folder)
    target_link_options(inkmend_kernels INTERFACE LINKER:-rpath,${folder})
  endforeach()
endif()

# The emulator in tests/ compiles these again.
set(emulated ${host_sources} ${cuda_sources})
list(TRANSFORM emulated PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(INKMEND_EMULATED_SOURCES ${emulated} PARENT_SCOPE)
