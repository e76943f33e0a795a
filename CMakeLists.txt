cmake_minimum_required(VERSION 3.25)
project(shardshift LANGUAGES CXX)

option(SHARDSHIFT_TESTS "Build the tests, tools and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SHARDSHIFT_UNITY "Compile each folder as one file" ON)
option(SHARDSHIFT_FUZZ "Build the libFuzzer targets" OFF)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
include(cpp/toolchain/libraries.cmake)

# Each folder of cpp/ is a library, and links only what it may use. HOT code runs once a layout, and
# JSON code is slow to optimise, so a preset may give either its own flags.
shardshift_library(base)
shardshift_library(domain USES base)
shardshift_library(cost USES domain TIER HOT)
shardshift_library(frameworks USES domain)
shardshift_library(io USES domain TIER JSON)
shardshift_library(search USES cost frameworks TIER HOT)
shardshift_library(packing USES search TIER HOT)
shardshift_library(fit USES cost frameworks)
shardshift_library(control USES search fit packing TIER HOT)
shardshift_library(analysis USES control fit packing)
shardshift_library(api USES analysis io TIER JSON)
shardshift_forward_moved_headers()
# It brings every Rejection into its namespace, which its neighbours must not see.
set_source_files_properties(cpp/frameworks/rules.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The installed copy if there is one, and else a download.
include(FetchContent)
FetchContent_Declare(nlohmann_json
  GIT_REPOSITORY https://github.com/nlohmann/json.git GIT_TAG v3.12.0 GIT_SHALLOW ON SYSTEM
  FIND_PACKAGE_ARGS 3.11)
if(NOT TARGET nlohmann_json::nlohmann_json)
  FetchContent_MakeAvailable(nlohmann_json)
endif()
target_link_libraries(shardshift_io PUBLIC nlohmann_json::nlohmann_json)

if(EMSCRIPTEN AND PROJECT_IS_TOP_LEVEL)
  shardshift_small_copy(small_hot_code cost search control)
  add_subdirectory(cpp/bindings)
elseif(SHARDSHIFT_TESTS)
  enable_testing()
  add_subdirectory(cpp/fit_tool)
  add_subdirectory(tests)
endif()
