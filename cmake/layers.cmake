add_library(inkmend_warnings INTERFACE)
target_compile_options(inkmend_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;$<$<BOOL:${INKMEND_WERROR}>:-Werror>>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=-warn-spills;$<$<BOOL:${INKMEND_WERROR}>:--Werror=all-warnings>>")

# Lets `target` and its dependents include "FOLDER/…", and no other folder of the project. Each folder gets an include
# root that holds only a link to it, so an include that points up the layers does not compile.
function(inkmend_expose target folder)
  set(root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# The static library inkmend_FOLDER, which other projects know as inkmend::FOLDER, from the sources that follow.
function(inkmend_layer folder)
  add_library(inkmend_${folder} STATIC ${ARGN})
  add_library(inkmend::${folder} ALIAS inkmend_${folder})
  set_target_properties(inkmend_${folder} PROPERTIES EXPORT_NAME ${folder})
  inkmend_expose(inkmend_${folder} ${folder})
  target_compile_features(inkmend_${folder} PUBLIC cxx_std_20)
  target_link_libraries(inkmend_${folder} PUBLIC fmt::fmt PRIVATE $<BUILD_INTERFACE:inkmend_warnings>)
endfunction()

# Another project may link `target` into a plug-in or a Python module. Without the option, g++ would stop inlining.
function(inkmend_allow_in_shared_libraries target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
endfunction()

# Sets `variable` to every C++ source in and below the current folder.
function(inkmend_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
