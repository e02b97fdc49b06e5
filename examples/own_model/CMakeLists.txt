cmake_minimum_required(VERSION 3.22)
project(own_model LANGUAGES CXX)

# Takes the installed inkmend, unless -DINKMEND_GIT=URL names a repository to build it from.
if(INKMEND_GIT)
  include(FetchContent)
  FetchContent_Declare(inkmend GIT_REPOSITORY ${INKMEND_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(inkmend)
else()
  find_package(inkmend 0.1 REQUIRED)
endif()

add_executable(own_model main.cpp)
target_link_libraries(own_model PRIVATE inkmend::nn)
