# One executable for each file that matches, named after it.
function(shardshift_programs pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE shardshift::api ${ARGN})
  endforeach()
endfunction()

include_directories(cpp)
add_compile_definitions(SHARDSHIFT_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

shardshift_programs(fuzz/*_fuzzer.cpp -fsanitize=fuzzer)
if(SHARDSHIFT_FUZZ)
  return()
endif()
set_target_properties(api_fuzzer json_fuzzer log_fuzzer text_fuzzer PROPERTIES
  EXCLUDE_FROM_ALL ON)

shardshift_programs(tools/*.cpp)
shardshift_programs(bench/*.cpp)
# It needs no more, so that `npm run contract` builds little.
set_target_properties(describe_fields PROPERTIES LINK_LIBRARIES shardshift::io)

find_package(Catch2 3 REQUIRED)

# Catch2's headers take longer to compile than most tests do, so they are compiled once.
file(CONFIGURE OUTPUT catch_headers.cpp CONTENT "")
add_library(catch_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/catch_headers.cpp)
target_link_libraries(catch_headers PUBLIC shardshift_options Catch2::Catch2WithMain)
target_precompile_headers(catch_headers PRIVATE
  <catch2/catch_test_macros.hpp> <catch2/catch_approx.hpp>
  <catch2/matchers/catch_matchers_floating_point.hpp> <catch2/matchers/catch_matchers_string.hpp>
  <algorithm> <cmath> <expected> <functional> <map> <optional> <span> <variant>)
# Tests spend their time in the engine, so their own code is not worth optimising.
target_compile_options(catch_headers PUBLIC -O0)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cpp cpp/*)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/${folder}/*.cpp)
  if(sources)
    add_executable(test_${folder} ${sources})
    # Random jobs draw their options from the field tables in io.
    target_link_libraries(test_${folder} PRIVATE catch_headers shardshift::${folder} shardshift::io)
    target_precompile_headers(test_${folder} REUSE_FROM catch_headers)
    add_test(NAME ${folder} COMMAND test_${folder})
  endif()
endforeach()
