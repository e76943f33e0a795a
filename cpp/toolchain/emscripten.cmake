# Emscripten's own toolchain file, found from the em++ on PATH.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT
  OUTPUT_VARIABLE emscripten_root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten_root}/cmake/Modules/Platform/Emscripten.cmake)

# nlohmann_json is headers alone, so the host's copy serves.
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)
