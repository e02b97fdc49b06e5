cmake_minimum_required(VERSION 3.22)
project(inkmend VERSION 0.1.0 LANGUAGES C CXX)

option(INKMEND_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(INKMEND_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let checkouts in different folders share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

include(cmake/layers.cmake)
include(third_party/cuda.cmake)
include(third_party/engine.cmake)

foreach(layer kernels autograd nn data eval experiments bench cli)
  add_subdirectory(${layer})
endforeach()
if(INKMEND_TESTS)
  add_subdirectory(tests)
endif()
